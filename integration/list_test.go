package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// listReport is the JSON of a search, as far as lists and counts go.
type listReport struct {
	Total      int
	TotalNow   *int `json:"total_now"`
	Hits, Also []issue
	Unmatched  []string `json:"unmatched_phrases"`
}

// otters returns n beads that match "otter" equally well. The higher its number, the newer a bead is.
func otters(n int) []issue {
	issues := make([]issue, n)
	for i := range issues {
		issues[i] = issue{
			ID: fmt.Sprint("l-", i+1), Title: fmt.Sprint("Otter ", i+1), Description: "Some prose.",
			Priority: (i + 1) % 3, CreatedAt: fmt.Sprintf("2026-01-%02dT00:00:00Z", i+1),
		}
	}
	return issues
}

func TestFiltersAloneGiveALineForEachBead(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(otters(30)...))
	text := s.text("status:open")
	wantEqual(t, "the newest first", hitIDs(text)[:3], "l-30", "l-29", "l-28")
	wantText(t, text, "  l-1 [open · P1 · task] Otter 1\n\n30 of 30 matches")
	wantNoText(t, text, "prose", "═══")
	wantText(t, s.text("status:open", "--budget", "300"), "  l-30 [", " of 30 matches")
	wantText(t, s.text("status:open", "-n", "2"), "═══ l-29 [", "prose", "also:\n  l-28 [", "2 of 30 matches")
	wantEqual(t, "--list -n 2", s.ids("status:open", "--list", "-n", "2"), "l-30", "l-29")
	wantEqual(t, "--list with words", s.ids("otter 7", "--list")[:2], "l-7", "l-1")
	wantEqual(t, "through MCP", []string{s.mcp(mcpSetup{}).call("bd_explore", toolArgs{"query": "otter", "list": true})}, s.text("otter", "--list"))

	if r := decode[listReport](s, "status:open"); len(r.Hits) != 5 || r.Total != 30 || r.Hits[0].Description == "" || r.Also[0].ID != "l-25" {
		t.Errorf("JSON: got %+v, want 5 whole beads of 30, and the next", r)
	}
	if r := decode[listReport](s, "status:open", "--list"); len(r.Hits) != 30 || r.Hits[0].Description != "" {
		t.Errorf("--list --json: got %+v, want all 30 without prose", r)
	}
}

func TestTheNextMatchesFollowTheHits(t *testing.T) {
	t.Parallel()
	issues := otters(30)
	s := stocked(t, jsonl(issues...))
	ranking := s.ids("otter", "-n", "20")
	r := decode[listReport](s, "otter")
	wantEqual(t, "hits and also", idsOfIssues(slices.Concat(r.Hits, r.Also)), ranking...)
	_, also, _ := strings.Cut(s.text("otter"), "\nalso:\n")
	wantEqual(t, "text", hitIDs(also), ranking[5:]...)

	issues[13].Status = "closed"
	issues[13].Title = "Weasel"
	s.write(exportPath, jsonl(issues...))
	wantText(t, s.text("otter"), "\n  l-14 [open, now closed · ")
	s.commit(jsonl(issues[:13]...), "Delete the rest")
	wantText(t, s.text("otter", "--at", "all"), "\n  l-15 [open, now deleted · ")
}

func TestSort(t *testing.T) {
	t.Parallel()
	issues := otters(11)
	issues[1].Status, issues[1].ClosedAt = "closed", "2026-02-02T00:00:00Z"
	issues[2].Status, issues[2].ClosedAt = "closed", "2026-02-01T00:00:00Z"
	issues[3].UpdatedAt = "2026-02-20T00:00:00Z"
	s := stocked(t, jsonl(issues...))
	for keys, want := range map[string][]string{
		"id": {"l-1", "l-2"}, "id-desc": {"l-11", "l-10"}, "created": {"l-11", "l-10"}, "created-asc": {"l-1", "l-2"},
		"updated,created": {"l-4", "l-11"}, "closed": {"l-2", "l-3"}, "closed-asc": {"l-3", "l-2"},
		"priority,id": {"l-3", "l-6"}, "priority-desc,created": {"l-11", "l-8"},
	} {
		wantEqual(t, keys, s.ids("sort:" + keys)[:2], want...)
		wantEqual(t, keys+" with words", s.ids("otter sort:" + keys)[:2], want...)
	}
	wantEqual(t, "what is ready", s.ids("is:ready sort:id")[:2], "l-1", "l-4")
	wantEqual(t, "a small part of the question", s.ids("otter 7 sort:created"), "l-7")
	s.wantStatus(2, "--", "-sort:id")
	s.wantStatus(2, "triage", "sort:id")
}

func TestCount(t *testing.T) {
	t.Parallel()
	issues := otters(9)
	s := stocked(t, jsonl(issues...))
	c := s.mcp(mcpSetup{})
	for question, want := range map[string]string{"priority:1": "3\n", "otter": "9\n", "walrus": "0\n", `"prose otter"`: "0\n", `"some prose"`: "9\n"} {
		r := s.run(question, "--count")
		wantEqual(t, question, []string{r.stdout, r.stderr, c.call("bd_explore", toolArgs{"query": question, "count": true})}, want, "", want)
	}
	wantText(t, s.run("ottter", "--count").stderr, `counted "otter"`)

	issues[0].Status = "closed"
	s.write(exportPath, jsonl(issues...))
	for _, question := range []string{"status:open", "otter status:open"} {
		r := s.run(question, "--count")
		wantEqual(t, question, []string{r.stdout}, "9\n")
		wantText(t, r.stderr, "--at now", "it is 8")
		wantText(t, s.text(question, "--list"), "l-1 [open, now closed", "9 of 9 matches · 8 now")
		if r := decode[listReport](s, question, "--count"); r.Total != 9 || r.TotalNow == nil || *r.TotalNow != 8 {
			t.Errorf("%s: got %+v, want 9, and 8 now", question, r)
		}
	}
}

func TestListsFromTheDatabaseEndWithWispsAndMessages(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd("BD_EXPLORE_TEST_BD")
	s.must("bd", "init", "-p", "t", "-q", "--skip-agents", "--skip-hooks")
	s.must("bd", "create", "Work", "--id", "t-3")
	s.must("bd", "create", "Mail", "--id", "t-1", "--type", "message")
	s.must("bd", "create", "Patrol", "--id", "t-2", "--ephemeral")
	wantEqual(t, "by default", s.ids("status:open")[:1], "t-3")
	wantEqual(t, "sorted", s.ids("sort:id"), "t-3", "t-1", "t-2")
	wantEqual(t, "asked for", s.ids("type:message,task sort:id"), "t-1", "t-3", "t-2")
}

func TestEitherWordCountsAsOne(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "e-1", Title: "Website launch"},
		issue{ID: "e-2", Title: "Homepage and website colours"},
		issue{ID: "e-3", Title: "Rocket launch"},
		issue{ID: "e-4", Title: "The bottom bar flickers"},
		issue{ID: "e-5", Title: "A bar at the bottom", Description: "run cat a|wc now"},
	))
	s.wantFirst("homepage|website launch", "e-1")
	s.wantFirst("portal|frontpage|landing|websites launch", "e-1")
	s.wantFound(`footer|"bottom bar"`, "e-4")
	s.wantFound("rock*|home*", "e-2", "e-3")
	s.wantFound(`"rocket|website launch"`, "e-1", "e-3")
	s.wantFound(`launch -"rocket|missile launch"`, "e-1")
	s.wantFound(`"cat a|wc now"`, "e-5")
	wantText(t, s.text("homepage|website", "--explain"), `"homepage|website"`)
	wantNoText(t, s.text("homepage || website", "--explain"), `|website"`)
}

func TestAPhraseThatNothingHasIsSearchedAsWords(t *testing.T) {
	t.Parallel()
	issues := []issue{
		{ID: "p-1", Title: "Dates fail", Description: `File "/home/ann/feed.py", in parse_date`},
		{ID: "p-2", Title: "Seal the shaft", Status: "closed"},
	}
	s := stocked(t, jsonl(issues...))
	const question = `File "/home/bob/feed.py", in parse_date`
	s.wantFirst(question, "p-1")
	wantText(t, s.text(question), `nothing has the phrase "/home/bob/feed.py"`)
	wantEqual(t, "JSON", decode[listReport](s, question).Unmatched, "/home/bob/feed.py")
	s.wantFound(`"shaft seal" "dates fail"`, "p-1")
	s.wantFound(`"the shaft" "dates fail"`)
	s.wantFound(`"the shaft" dates status:open`)

	s.write(exportPath, jsonl(append(issues, issue{ID: "p-3", Title: "Shaft seal"})...))
	text := s.text(`"shaft seal"`)
	wantText(t, text, "not yet committed:\n  p-3 [")
	wantNoText(t, text, "nothing has", "p-2")
}

func TestACommonPhraseIsReadOnlyAsFarAsTheHits(t *testing.T) {
	t.Parallel()
	issues := make([]issue, 2400)
	for i := range issues {
		phrase := []string{"red kite", "kite red"}[i%2]
		issues[i] = issue{ID: fmt.Sprint("r-", i), Title: fmt.Sprint("Sighting ", i/4), Description: phrase + strings.Repeat(" flew", i/4)}
	}
	issues[3].Labels = []string{"red-kite"}
	s := stocked(t, jsonl(issues...))
	text := s.text(`"red kite"`)
	wantText(t, text, "5 of at least ")
	var first []string
	for _, id := range decode[hitsReport](s, `"red kite"`, "-n", "12").ids() {
		if !strings.Contains(text, "same text: "+id+" ") {
			first = append(first, id)
		}
	}
	wantEqual(t, "hits", hitIDs(text), first[:5]...)
	wantEqual(t, "count", []string{s.text(`"red kite"`, "--count")}, "1201\n")
	wantEqual(t, "JSON", []int{decode[hitsReport](s, `"red kite"`).Total}, 1201)
}

func TestWithoutABudgetOnlyWhatIsLikelyToHelpIsShown(t *testing.T) {
	t.Parallel()
	const answer = "The damper sticks when the flue is cold."
	var issues []issue
	for n := range 5 {
		var notes strings.Builder
		for line := range 60 {
			fmt.Fprintf(&notes, "Entry %d of log %d says that nothing at all has changed.\n", line, n)
		}
		issues = append(issues, issue{ID: fmt.Sprint("d-", n), Title: fmt.Sprint("Flue log ", n), Description: notes.String()})
	}
	issues[3].Description += answer
	s := stocked(t, jsonl(issues...))
	size := func(args ...string) int { return utf8.RuneCountInString(s.text(args...)) }

	const question = "damper sticks flue"
	text := s.text(question)
	wantText(t, text, answer)
	winner := size(question)
	given := size("flue", "--budget", "24000")
	if winner > 5000 || given < 17000 {
		t.Errorf("got %d characters for a clear winner, and %d with a budget", winner, given)
	}
	if size("flue") > size("flue", "--budget", "24000")/2 {
		t.Errorf("without a budget, got:\n%s", s.text("flue"))
	}
	wantEqual(t, "through MCP", []string{s.mcp(mcpSetup{}).call("bd_explore", toolArgs{"query": "flue"})}, s.text("flue"))
	for _, args := range [][]string{{"d-1"}, {"show", "d-1"}} {
		wantText(t, s.text(args...), strings.ReplaceAll(strings.TrimSpace(issues[1].Description), "\n", "\n    "))
	}
}
