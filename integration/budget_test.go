package integration

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// fields returns the prose of an issue in reading order.
func (i issue) fields() []string {
	fields := []string{i.Description, i.Design, i.Acceptance, i.Notes}
	for _, c := range i.Comments {
		fields = append(fields, c.Text)
	}
	return append(fields, i.CloseReason)
}

// wordy returns beads of every size, in characters of every width. Each word
// of their prose is numbered, so a quotation has one place that it can be from.
func wordy(seed uint64) []issue {
	random := rand.New(rand.NewPCG(seed, 0))
	words := []string{"lantern", "wick", "größe", "灯笼", "🏮", `"quoted"`, `back\slash`, "<b>", "фитиль", "oil"}
	gaps := []string{" ", " ", " ", " ", " ", " ", " ", " ", ". ", ". ", "\n", "\n\n", "\n  - ", "。"}
	serial := 0
	prose := func(most int) string {
		var text strings.Builder
		for n := random.IntN(most); n > 0; n-- {
			serial++
			fmt.Fprint(&text, words[random.IntN(len(words))], "/", serial)
			if n > 1 {
				text.WriteString(gaps[random.IntN(len(gaps))])
			}
		}
		return text.String()
	}
	issues := make([]issue, 14)
	for n := range issues {
		i := issue{ID: fmt.Sprint("w-", n), Title: "Lantern 灯笼 " + strings.Repeat("é", n*n), Description: prose(20 + 30*n), Notes: prose(40), Priority: n % 5}
		if n%3 == 2 {
			i.Status, i.CloseReason, i.Design, i.Labels = "closed", prose(30), prose(30), []string{"lit", "東"}
		}
		for range n % 4 {
			i.Comments = append(i.Comments, comment{"zoë", "Seen. " + prose(50), "2026-01-02T00:00:00Z"})
		}
		if n > 0 {
			i.Dependencies = []dependency{{To: fmt.Sprint("w-", n/4), Type: "blocks"}}
		}
		issues[n] = i
	}
	return issues
}

// budgets returns the least budget and n others, spread evenly over the orders of magnitude.
func budgets(seed uint64, n int) []int {
	random := rand.New(rand.NewPCG(seed, 1))
	list := []int{100}
	for k := range n {
		least := 100 << (k % 8)
		list = append(list, least+random.IntN(least))
	}
	return list
}

func TestEveryAnswerKeepsItsBudget(t *testing.T) {
	t.Parallel()
	issues := wordy(1)
	store := stocked(t, jsonl(wordy(2)[3:]...))
	store.commit(jsonl(issues...), "Rewrite w-13 and the rest")
	store.text("index", "--all")
	for seed, command := range []struct {
		args   string
		quotes bool
	}{
		{"search lantern wick", true}, {"search 灯笼 oil -n 14", true}, {"search status:all -n 5", true}, {"search w-13", true},
		{"show w-13", true}, {"show w-11 w-0 w-7", true}, {"similar w-5", true},
		{"search status:all", false}, {"search wick --list", false}, {`search "oil zeppelin"`, false},
		{"search größe --explain", false}, {"search lantern --at all", false}, {"search lantren zeppelin aerodrome gondola", false},
		{"search " + strings.Repeat("nowhere", 40), false}, {"show w-13 --offset 700", false},
		{"blast w-1", false}, {"triage --explain", false}, {"history w-13", false}, {"diff HEAD~1", false},
	} {
		t.Run(fmt.Sprintf("%.30s", command.args), func(t *testing.T) {
			t.Parallel()
			s := *store
			s.t = t
			for _, budget := range budgets(uint64(seed), 12) {
				args := append(strings.Fields(command.args), "--budget", strconv.Itoa(budget))
				text, document := s.text(args...), s.text(append(args, "--json")...)
				for _, out := range []string{text, document} {
					if size := utf8.RuneCountInString(out); size > budget || !utf8.ValidString(out) || !strings.HasSuffix(out, "\n") {
						t.Fatalf("budget %d: got %d characters:\n%s", budget, size, out)
					}
				}
				if !json.Valid([]byte(document)) {
					t.Fatalf("budget %d: not JSON: %s", budget, document)
				}
				if !strings.Contains(text, "commit ") {
					t.Errorf("budget %d: the answer does not say what it reflects:\n%s", budget, text)
				}
				if command.quotes {
					wantFaithfulText(t, issues, text)
					wantFaithfulJSON(t, issues, document)
				}
				if t.Failed() {
					t.Fatalf("at budget %d:\n%s%s", budget, text, document)
				}
			}
		})
	}
}

var (
	// headingLine and afterProse match what a hit has besides quotations and marks.
	headingLine = regexp.MustCompile(`^    (DESIGN|ACCEPTANCE CRITERIA|NOTES|CLOSE REASON|COMMENT \(.*\)):$`)
	afterProse  = regexp.MustCompile(`^(\S|  \S|    (LABELS:|ASSIGNEE:|── neighborhood|… \d+ neighbor))`)
	omittedLine = regexp.MustCompile(`(?m)^    … (\d+) characters? omitted \((.*?)\)`)
)

// quotations returns the lines of a hit that follow its title, unindented and
// without headings, as far as its prose goes.
func quotations(hit string) (lines []string) {
	for _, line := range strings.Split(hit, "\n")[2:] {
		if afterProse.MatchString(line) {
			break
		} else if line != "" && !headingLine.MatchString(line) {
			lines = append(lines, strings.TrimPrefix(line, "    "))
		}
	}
	return lines
}

// wantExcerpt checks that pieces are verbatim parts of whole, in order, and
// that one that starts with "…" stands wherever more than space is left out.
func wantExcerpt(t *testing.T, whole string, pieces []string) {
	t.Helper()
	marked := false
	for _, piece := range pieces {
		if strings.HasPrefix(piece, "…") {
			marked = true
			continue
		}
		skipped, rest, found := strings.Cut(whole, piece)
		if !found || !marked && strings.TrimSpace(skipped) != "" {
			t.Errorf("%q is not what comes next (found: %v) among %q", piece, found, pieces)
			return
		}
		whole, marked = rest, marked && strings.TrimSpace(piece) == ""
	}
	if !marked && strings.TrimSpace(whole) != "" {
		t.Errorf("no mark for %.60q after %q", whole, pieces)
	}
}

func issueNamed(issues []issue, id string) issue {
	return issues[slices.IndexFunc(issues, func(i issue) bool { return i.ID == id })]
}

func wantFaithfulText(t *testing.T, issues []issue, text string) {
	t.Helper()
	ids := hitIDs(text)
	for n, hit := range hitLine.Split(text, -1)[1:] {
		i := issueNamed(issues, ids[n])
		if head := strings.SplitN(hit, "\n", 3); strings.HasSuffix(head[0], "…") || strings.HasSuffix(head[1], "…") {
			continue // There was no room for a title, let alone for prose.
		} else if head[1] != "    "+i.Title {
			t.Errorf("the title of %s is %q", i.ID, head[1])
		}
		wantExcerpt(t, strings.Join(i.fields(), "\n"), quotations(hit))
	}
	if len(ids) > 0 {
		wantText(t, text, fmt.Sprintf("\n%d of ", len(ids)))
	}
}

func wantFaithfulJSON(t *testing.T, issues []issue, document string) {
	t.Helper()
	var report hitsReport
	check(t, json.Unmarshal([]byte(document), &report))
	size := func(i issue) int {
		return utf8.RuneCountInString(strings.ReplaceAll(strings.Join(i.fields(), ""), "…", ""))
	}
	for _, hit := range report.Hits {
		i := issueNamed(issues, hit.ID)
		for whole, got := range map[*string]string{&i.Description: hit.Description, &i.Design: hit.Design, &i.Notes: hit.Notes, &i.CloseReason: hit.CloseReason} {
			wantExcerpt(t, *whole, strings.Split(strings.ReplaceAll(got, "…", "\x00…\x00"), "\x00"))
		}
		if !strings.Contains(document, `"comments_omitted"`) && size(hit.issue)+hit.Omitted != size(i) {
			t.Errorf("%s: %d characters shown and %d omitted, of %d", i.ID, size(hit.issue), hit.Omitted, size(i))
		}
	}
}

func TestWhatFitsIsShownWhole(t *testing.T) {
	t.Parallel()
	issues := wordy(3)
	s := stocked(t, jsonl(issues...))
	for _, args := range [][]string{{"search", "w-11", "-n", "1"}, {"show", "w-11"}} {
		whole := s.text(args...)
		wantNoText(t, whole, "…")
		exact := strconv.Itoa(utf8.RuneCountInString(whole))
		if got := s.text(append(args, "--budget", exact)...); got != whole {
			t.Errorf("%q fits in %s characters, but with that budget is:\n%s", args, exact, got)
		}
	}
}

func TestDefaultBudgetBindsTextOnly(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("A line about the glacier.\n", 2000)
	s := stocked(t, jsonl(issue{ID: "g-1", Title: "Glacier", Description: long}))
	if size := utf8.RuneCountInString(s.text("glacier")); size > 24000 || size < 23000 {
		t.Errorf("got %d characters, want nearly 24000", size)
	}
	if got := decode[hitsReport](s, "glacier").Hits[0].Description; got != long {
		t.Errorf("JSON has %d of %d bytes", len(got), len(long))
	}
}

func TestTheAnswerSurvivesASmallBudget(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("Background that has nothing to do with the matter.\n", 150)
	s := stocked(t, jsonl(issue{
		ID: "a-1", Title: "Uploads stall", Status: "closed", Description: filler,
		Comments:    []comment{{"kim", filler, "2026-01-02T00:00:00Z"}, {"lee", filler + "The proxy buffers chunked uploads.\n" + filler, "2026-01-03T00:00:00Z"}},
		CloseReason: "Turned proxy buffering off.",
	}))
	text := s.text("why does the proxy stall chunked uploads", "--budget", "800")
	wantText(t, text, "COMMENT (lee 2026-01-03):", "The proxy buffers chunked uploads.", "CLOSE REASON:\n    Turned proxy buffering off.", "characters omitted (show a-1)")
}

func TestJSONCountsTheHitsThatABudgetDrops(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(wordy(1)...))
	for _, budget := range []string{"300", "700", "1500"} {
		r := decode[struct {
			Hits    []struct{}
			Omitted int `json:"hits_omitted"`
		}](s, "lantern", "--budget", budget)
		if len(r.Hits)+r.Omitted != 5 {
			t.Errorf("budget %s: %d hits and %d omitted, want 5 in all", budget, len(r.Hits), r.Omitted)
		}
	}
}

func TestManyCutsDoNotCostTheAnswer(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("Background that has nothing to do with the matter.\n", 5)
	thread := issue{ID: "m-1", Title: "Long thread"}
	for n := range 30 {
		thread.Comments = append(thread.Comments, comment{Author: "kim", Text: fmt.Sprint(filler, "The bearing squeals again in trial ", n, ".\n", filler)})
	}
	s := stocked(t, jsonl(thread))
	for budget := 600; budget < 2600; budget += 170 {
		if text := s.text("bearing squeals", "--budget", strconv.Itoa(budget)); utf8.RuneCountInString(text) < budget/2 {
			t.Errorf("budget %d went unused:\n%s", budget, text)
		}
	}
}
