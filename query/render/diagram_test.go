package render

import (
	"encoding/xml"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bd-explore/query/answer"
)

func mustDiagram(t *testing.T, b *answer.Blast, format string, budget int) string {
	t.Helper()
	lines, err := blastDiagram(b, format, budget)
	if err != nil {
		t.Fatal(err)
	}
	return lines.String()
}

func TestDiagrams(t *testing.T) {
	t.Parallel()
	b := deck{
		graphCard("a", "open", "A title that is long enough to wrap", "parent-child e", "waits-for b"),
		graphCard("b", "closed", "Done"),
		graphCard("e", "open", "Epic", "blocks x"),
		graphCard("x", "open", ""),
	}.blast("a")
	sameText(t, mustDiagram(t, b, "mermaid", 24000), `flowchart LR
  classDef focus fill:#ffe9a8,stroke:#9a6700,color:#000
  n0("a [open]<br>A title that is long<br>enough to wrap"):::focus
  classDef live fill:#ddeeff,stroke:#336699,color:#000
  n1("e [open]<br>Epic<br>(0 of 1 closed)"):::live
  n2("x [open]"):::live
  classDef done fill:#eeeeee,stroke:#aaaaaa,color:#000
  n3("b [closed]<br>Done"):::done
  n1 -.->|"child"| n0
  n3 -->|"waits-for"| n0
  n2 --> n1
  n2 -.->|"through e"| n0
%% now (the export file)
`)
	sameText(t, mustDiagram(t, b, "dot", 24000), `digraph {
  rankdir=LR; node [shape=box style="rounded,filled" fillcolor=white fontname=Helvetica]; edge [fontname=Helvetica fontsize=11]
  n0 [label="a [open]\nA title that is long\nenough to wrap" fillcolor="#ffe9a8" color="#9a6700"]
  n1 [label="e [open]\nEpic\n(0 of 1 closed)" fillcolor="#ddeeff" color="#336699"]
  n2 [label="x [open]" fillcolor="#ddeeff" color="#336699"]
  n3 [label="b [closed]\nDone" fillcolor="#eeeeee" color="#aaaaaa"]
  n1 -> n0 [style=dashed] [label="child"]
  n3 -> n0 [label="waits-for"]
  n2 -> n1
  n2 -> n0 [style=dashed] [label="through e"]
}
// now (the export file)
`)
	if _, err := blastDiagram(b, "svg", 24000); err == nil {
		t.Error("an unknown format is no error")
	}
}

// hostileDeck has titles that mean something to one of the notations.
func hostileDeck() deck {
	d := deck{graphCard(`root"]; end`, "open", "")}
	for _, title := range []string{
		`"]; x -> y; z [label="`, `a\ \N \l \`, "<b>&amp;</b> #quot;", "`**bold**` _it_", "%%{init: {}}%%",
		"direction TB", "fa:fa-car $$x^2$$", "one\ntwo\x1b[2J", "세션 🎉", `") --> evil("`,
	} {
		d = append(d, graphCard("t-"+string(rune('a'+len(d))), "open", title, "blocks "+d[0].ID))
	}
	return d
}

// mermaidLine matches the statements we write, with only inert text in labels.
var mermaidLine = func() *regexp.Regexp {
	const label = `"([\pL\pN \-.,/'?()\[\]…]|#\d+;|<br>)*"`
	return regexp.MustCompile(`^(flowchart LR|%% .*|  classDef .*|  n\d+\(` + label + `\)(:::\w+)?|  n\d+ -\.?->(\|` + label + `\|)? n\d+)\n$`)
}()

func TestMermaidIsValidUnderAnyBudget(t *testing.T) {
	t.Parallel()
	for _, b := range []*answer.Blast{shopDeck().blast("s-api"), hostileDeck().blast(hostileDeck()[0].ID)} {
		check := func(budget int, text string) {
			for line := range strings.Lines(text) {
				if !mermaidLine.MatchString(line) || strings.Contains(line, "direction ") || strings.Contains(line, "#36;#36;") {
					t.Fatalf("a budget of %d gave the line %q", budget, line)
				}
			}
		}
		checkBudgets(t, func(budget int) string { return mustDiagram(t, b, "mermaid", budget) }, check)
		check(24000, mustDiagram(t, b, "mermaid", 24000))
	}
}

func TestMermaidKeepsToItsEdgeLimit(t *testing.T) {
	t.Parallel()
	text := mustDiagram(t, chainDeck(600).blast("c-0000"), "mermaid", 1<<20)
	// One edge is dashed: the first bead's blocker is outside the store.
	edges := strings.Count(text, "-->") + strings.Count(text, ".->")
	if edges != mermaidEdges || !strings.Contains(text, "… 100 more downstream") {
		t.Errorf("%d edges, or the cut is not marked", edges)
	}
}

func TestGraphvizShowsTitlesAsText(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("needs Graphviz")
	}
	shown := func(source string) []string {
		dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
		dot.Stdin = strings.NewReader(source)
		svg, err := dot.Output()
		var picture struct {
			Lines []string `xml:"g>g>text"`
		}
		if err != nil || xml.Unmarshal(svg, &picture) != nil {
			t.Fatalf("dot: %v, from:\n%s", err, source)
		}
		return picture.Lines
	}
	d := hostileDeck()
	b := d.blast(d[0].ID)
	lines := shown(mustDiagram(t, b, "dot", 24000))
	for _, c := range d[1:] {
		if want := strings.NewReplacer("\n", " ", "\x1b", "␛").Replace(c.Title); !slices.Contains(lines, want) {
			t.Errorf("missing %q in %q", want, lines)
		}
	}
	for _, budget := range []int{100, 400, 800} {
		text := mustDiagram(t, b, "dot", budget)
		if size(text) > budget || !strings.Contains(strings.Join(shown(text), "\n"), "…") {
			t.Errorf("a budget of %d gave:\n%s", budget, text)
		}
	}
}
