package render

import (
	"fmt"
	"sort"
	"strings"
	"unicode"

	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

const (
	// A box holds this much of a title, in lines of about boxWidth.
	boxTitle, boxWidth = 72, 26
	// Mermaid's defaults refuse a diagram with more edges or characters than this.
	mermaidEdges, mermaidSize = 500, 50_000
)

// diagram is a blast as boxes and arrows, in no particular notation. Boxes are
// known by their position, so nothing from the store is ever a name.
type diagram struct {
	boxes  []box
	arrows []arrow
}

type box struct {
	lines []string
	look  look
}

// look is how a box is drawn. An empty colour is the tool's own.
type look struct{ name, fill, stroke string }

type arrow struct {
	from, to int
	label    string
	// dashed marks an arrow that is not a blocker edge between its two ends.
	dashed bool
}

// blastDiagram draws a blast in mermaid or dot. Arrows lead from a blocker to
// what it blocks, and from a parent to its child.
func blastDiagram(b *answer.Blast, format string, budget int) (styled.Lines, error) {
	most := blastEntries(b)
	var write func(*diagram, *page)
	var comment string
	switch format {
	case "dot":
		write, comment = (*diagram).dot, "// "
	case "mermaid":
		write, comment = (*diagram).mermaid, "%% "
		budget = min(budget, mermaidSize)
		most = sort.Search(min(most, mermaidEdges), func(n int) bool { return len(newDiagram(b, n+1).arrows) > mermaidEdges })
	default:
		return nil, fmt.Errorf("no diagram format is called %q; use mermaid or dot", format)
	}
	footer := func(p *page) { p.unbrokenf("", "%s%s", comment, reflects(b.Snapshot)) }
	n := 0
	lines, fits := fit(budget, func(p *page) {
		write(newDiagram(b, n), p)
		footer(p)
	}, upTo(&n, most))
	if fits {
		return lines, nil
	}
	withFooter := 0
	lines, _ = fit(budget, func(p *page) {
		write(&diagram{boxes: []box{{lines: []string{"… cut; raise --budget"}}}}, p)
		if withFooter == 1 {
			footer(p)
		}
	}, upTo(&withFooter, 1))
	return lines, nil
}

// newDiagram lays out the root and up to n beads of each list, with every edge
// between them.
func newDiagram(b *answer.Blast, n int) *diagram {
	d := &diagram{}
	at := map[string]int{}
	var refs []answer.Ref
	add := func(e answer.Epic) {
		if _, drawn := at[e.ID]; !drawn {
			at[e.ID] = len(refs)
			refs = append(refs, e.Ref)
			d.boxes = append(d.boxes, newBox(e, e.ID == b.Root.ID))
		}
	}
	add(b.Root)
	ancestors := first(b.Ancestors, n)
	for _, e := range ancestors {
		add(e)
	}
	up, down := splitSide(b.Upstream), splitSide(b.Downstream)
	past := pastEntries(n, up, down)
	shown := func(s side) int { return min(n, len(s.live)) + min(past, len(s.past)) }
	upstream, downstream := b.Upstream[:shown(up)], b.Downstream[:shown(down)]
	for _, steps := range [][]answer.Step{upstream, downstream} {
		for _, s := range steps {
			add(answer.Epic{Ref: s.Ref})
		}
	}

	for to, r := range refs {
		for _, e := range r.Edges {
			switch from, drawn := at[e.To]; {
			case drawn && e.IsParent():
				d.arrows = append(d.arrows, arrow{from, to, "child", true})
			case drawn && e.Type == bead.Blocks:
				d.arrows = append(d.arrows, arrow{from: from, to: to})
			case drawn && e.IsBlocker():
				d.arrows = append(d.arrows, arrow{from: from, to: to, label: e.Type})
			}
		}
	}
	for _, s := range upstream {
		if s.Through != "" {
			d.arrows = append(d.arrows, arrow{at[s.ID], at[s.Via], "through " + s.Through, true})
		}
	}
	for _, s := range downstream {
		if s.Through != "" {
			d.arrows = append(d.arrows, arrow{at[s.Via], at[s.ID], "through " + s.Through, true})
		}
	}

	outside := first(b.Outside, n)
	for _, o := range outside {
		if to, drawn := at[o.Via]; drawn {
			d.arrows = append(d.arrows, arrow{from: len(d.boxes), to: to, label: "not counted", dashed: true})
			lines := []string{clip(o.ID, listedTitle), "outside the store"}
			if o.Store != "" {
				lines = append(lines, clip(o.Title, listedTitle)+" ["+o.Status+inStore(o.Store)+"]")
			}
			d.boxes = append(d.boxes, box{lines: lines})
		}
	}

	var cuts []string
	mark := func(rest int, what string) {
		if rest > 0 {
			cuts = append(cuts, fmt.Sprintf("… %d more %s", rest, what))
		}
	}
	mark(len(b.Upstream)-len(upstream), "upstream")
	mark(len(b.Downstream)-len(downstream), "downstream")
	mark(len(b.Ancestors)-len(ancestors), "ancestors")
	mark(len(b.Outside)-len(outside), "outside the store")
	if cuts != nil {
		d.boxes = append(d.boxes, box{lines: cuts})
	}
	return d
}

func newBox(e answer.Epic, root bool) box {
	b := box{lines: []string{fmt.Sprintf("%s [%s]", e.ID, statusThen(e.Status, e.Now))}}
	line := ""
	for word := range strings.FieldsSeq(clip(e.Title, boxTitle)) {
		if line != "" && size(line)+size(word) >= boxWidth {
			b.lines = append(b.lines, line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		b.lines = append(b.lines, line)
	}
	if e.Total > 0 {
		b.lines = append(b.lines, "("+progress(e.Closed, e.Total)+")")
	}
	switch {
	case root:
		b.look = look{"focus", "#ffe9a8", "#9a6700"}
	case e.Status == bead.Closed:
		b.look = look{"done", "#eeeeee", "#aaaaaa"}
	default:
		b.look = look{"live", "#ddeeff", "#336699"}
	}
	return b
}

// label joins lines of untrusted text, escaped for a notation.
func label(escape func(string) string, newline string, lines ...string) string {
	escaped := convert(lines, func(line string) string { return escape(plain.Line(line)) })
	return `"` + strings.Join(escaped, newline) + `"`
}

func (d *diagram) dot(p *page) {
	// Graphviz reads HTML entities even in a quoted string.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	p.unbrokenf("", "digraph {")
	if len(d.boxes) > 1 || d.boxes[0].look.name != "" {
		p.unbrokenf("  ", `rankdir=LR; node [shape=box style="rounded,filled" fillcolor=white fontname=Helvetica]; edge [fontname=Helvetica fontsize=11]`)
	}
	for i, b := range d.boxes {
		colours := ""
		if b.look.name != "" {
			colours = fmt.Sprintf(" fillcolor=%q color=%q", b.look.fill, b.look.stroke)
		}
		p.unbrokenf("  ", "n%d [label=%s%s]", i, label(escape, `\n`, b.lines...), colours)
	}
	for _, a := range d.arrows {
		attributes := ""
		if a.dashed {
			attributes = " [style=dashed]"
		}
		if a.label != "" {
			attributes += " [label=" + label(escape, "", a.label) + "]"
		}
		p.unbrokenf("  ", "n%d -> n%d%s", a.from, a.to, attributes)
	}
	p.unbrokenf("", "}")
}

func (d *diagram) mermaid(p *page) {
	p.unbrokenf("", "flowchart LR")
	defined := map[look]bool{}
	for i, b := range d.boxes {
		class := ""
		if l := b.look; l.name != "" {
			class = ":::" + l.name
			if !defined[l] {
				defined[l] = true
				p.unbrokenf("  ", "classDef %s fill:%s,stroke:%s,color:#000", l.name, l.fill, l.stroke)
			}
		}
		p.unbrokenf("  ", "n%d(%s)%s", i, label(escapeMermaid, "<br>", b.lines...), class)
	}
	for _, a := range d.arrows {
		shaft := "-->"
		if a.dashed {
			shaft = "-.->"
		}
		if a.label != "" {
			shaft += "|" + label(escapeMermaid, "", a.label) + "|"
		}
		p.unbrokenf("  ", "n%d %s n%d", a.from, shaft, a.to)
	}
}

// escapeMermaid writes as an entity all but what is known to be inert: mermaid
// reads HTML, Markdown, icons, mathematics and directives inside a label.
func escapeMermaid(text string) string {
	var out strings.Builder
	// It looks for $$ after decoding entities, so a word joiner has to part them.
	for _, r := range strings.ReplaceAll(text, "$$", "$\u2060$\u2060") {
		if unicode.IsLetter(r) && r <= 0xffff || unicode.IsDigit(r) || strings.ContainsRune(" -.,/'?()[]…", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Its lexer takes any line with "direction LR" in it for that statement.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}
