package integration

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const pumpReason = "A float switch, because the well is too deep for a pressure sensor."

// farm is a project whose reasons are in a bead, a commit message and a document. It returns the commit.
func farm(t *testing.T) (*sandbox, string) {
	s := newSandbox(t)
	s.write("docs/pump.md", []byte("# Pump\n\n## Options\n\nA timer, or a switch.\n\n## Decision\n\n"+pumpReason+"\n"))
	s.write("vendor/x/README.md", []byte("# X\n\nA well library.\n"))
	s.write("api.md", []byte("# API\n\nThe well endpoint.\n"))
	s.write(".gitattributes", []byte("api.md linguist-generated\n"))
	s.write("valve.c", []byte("int minutes = 9;\n"))
	beads := jsonl(issue{ID: "f-1", Title: "Choose a pump", Description: "See docs/pump.md."}, issue{ID: "f-2", Title: "Irrigation schedule"})
	return s, s.commit(beads, "Water at night\n\nIrrigation by day scorched the seedlings.\n\nReviewed-by: Gardener <g@example.com>")
}

type writingsReport struct {
	Total   int
	Hits    []issue
	Records []struct{ ID, Kind, Title, Text, Commit, Path, Outdated string }
}

func TestCommitsAndDocumentsAnswer(t *testing.T) {
	t.Parallel()
	s, commit := farm(t)
	message := "commit:" + commit[:7]
	for question, want := range map[string]string{
		"well":                          "doc:docs/pump.md:7-9",
		"scorched":                      message,
		"gardener":                      "",
		"irrigation":                    "f-2 " + message,
		"irrigation in:commits":         message,
		"irrigation well in:docs,beads": "f-2 doc:docs/pump.md:7-9",
		"irrigation -in:commits":        "f-2",
		"irrigation in:title":           "f-2",
		"irrigation status:open":        "f-2",
		"well scorched file:valve.c":    message,
		`"too deep" in:docs`:            "doc:docs/pump.md:7-9",
		`well -"too deep"`:              "",
		"what was " + commit[:9]:        message,
	} {
		wantEqual(t, question, s.ids(question), strings.Fields(want)...)
	}
	wantText(t, s.text("well"), "═══ doc:docs/pump.md:7-9 [DOC · updated 20", "\n    Pump › Decision\n    "+pumpReason+"\n")
	wantEqual(t, "a count", []string{s.text("irrigation", "--count")}, "1\n")

	r := decode[writingsReport](s, "irrigation well")
	wantEqual(t, "beads", idsOfIssues(r.Hits), "f-2")
	var records []string
	for _, w := range r.Records {
		records = append(records, strings.Join([]string{w.Kind, w.Commit + w.Path, w.Title, w.Text}, "|"))
	}
	wantText(t, strings.Join(records, "\n")+"\n",
		"commit|"+commit+"|Water at night|Irrigation by day scorched the seedlings.\n", "doc|docs/pump.md|Pump › Decision|"+pumpReason+"\n")

	wantEqual(t, "show", s.ids("show", "doc:docs/pump.md:5", message, "f-1"), "f-1", "doc:docs/pump.md:3-5", message)
	wantEqual(t, "a whole document", s.ids("show", "doc:docs/pump.md"), "doc:docs/pump.md:3-5", "doc:docs/pump.md:7-9")
	wantText(t, s.run("show", "doc:api.md").stderr, "in no committed document")
	wantText(t, s.text("brief", "f-1"), "documents that it names", pumpReason)
}

func TestWritingsAreThoseOfTheCommit(t *testing.T) {
	t.Parallel()
	s, first := farm(t)
	s.git("switch", "-qc", "solar")
	s.write("docs/pump.md", []byte("# Pump\n\nSolar, now that the barn has panels.\n"))
	s.commit(nil, "Go solar\n\nDiesel was stolen twice.")
	s.write("secret.md", []byte("# Barn\n\nThe barn code is 1234.\n"))
	wantEqual(t, "the branch", s.ids("barn well"), "doc:docs/pump.md:1-3")
	wantEqual(t, "the past", s.ids("barn well diesel", "--at", first), "doc:docs/pump.md:7-9")
	check(t, os.Remove(s.path("secret.md")))

	s.git("worktree", "add", "-q", "../other", "main")
	wantEqual(t, "another worktree", s.in("../other").ids("barn well diesel"), "doc:docs/pump.md:7-9")
	s.git("commit", "-q", "--amend", "-m", "Go solar\n\nFuel is dear.")
	wantEqual(t, "an amended message", s.ids("diesel"))

	s.git("clone", "-q", "--depth=1", "file://"+s.path("."), "../shallow")
	wantEqual(t, "a shallow clone", s.in("../shallow").ids("barn scorched"), "doc:docs/pump.md:1-3")
	wantText(t, s.text("well", "--store", ".", "--store", "../shallow", "--at", "HEAD", "--or", "barn"), "same text: doc:docs/pump.md:1-3")
}

func TestOtherWordings(t *testing.T) {
	t.Parallel()
	s, commit := farm(t)
	wantText(t, s.text("why so late", "--or", "scorched", "--or", `status:x -"by day" --force`), "scorched the seedlings")
	wantEqual(t, "filters hold", s.ids("late in:beads", "--or", "scorched irrigation"), "f-2")
	wantEqual(t, "exclusions hold", s.ids(`late -"by day"`, "--or", "scorched"))
	wantEqual(t, "a miss or a typo", []string{s.text("irrigation", "--or", "zzyzx scorchde")}, s.text("irrigation"))
	wantEqual(t, "a list", s.ids("late", "--or", "schedule", "--list"), "f-2")
	reply := s.mcp(mcpSetup{}).call("bd_explore", toolArgs{"query": "late", "or": []string{"scorched"}})
	wantEqual(t, "MCP", hitIDs(reply), "commit:"+commit[:7])
}

func TestWhatNoLongerHoldsSaysSo(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(
		issue{ID: "f-1", Title: "Mulch with straw mulch", Dependencies: []dependency{{From: "f-1", To: "f-2", Type: "supersedes"}}},
		issue{ID: "f-2", Title: "Use bark", Description: "Bark is the mulch that the wind leaves where it lies."},
	), "Start")
	wantEqual(t, "order", s.ids("straw mulch"), "f-2", "f-1")
	wantText(t, s.text("straw mulch"), "] · superseded by f-2\n")
	wantText(t, s.text("status:open"), "(superseded by f-2)\n")

	s.write("fence.c", []byte("int volts = 9;\n"))
	wired := s.commit(nil, "Electrify the fence\n\nFoxes dig under a plain fence.")[:7]
	s.git("revert", "--no-edit", "HEAD")
	revert := s.git("rev-parse", "--short=7", "HEAD")
	wantEqual(t, "order", s.ids("fence foxes"), "commit:"+revert, "commit:"+wired)
	wantText(t, s.text("show", "commit:"+wired), "reverted by "+revert)
	s.git("tag", "wired", wired)
	wantEqual(t, "by a revision", []string{s.text("show", "commit:wired~0")}, s.text("show", "commit:"+wired))
}

func TestWhatSeveralRecordsSayIsQuotedOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("plan.md", []byte("# Plan\n\n"+pumpReason+"\n"))
	wrapped := strings.Replace(pumpReason, "for a ", "for a\n", 1)
	s.commit(jsonl(issue{ID: "f-1", Title: "Pump", Description: pumpReason}), "Fit it\n\n"+wrapped)
	for _, budget := range []string{"--no-pager", "--budget=5000"} {
		if text := s.text("float switch", budget); strings.Count(text, "too deep") != 1 || len(hitIDs(text)) != 3 {
			t.Errorf("%s: got %s", budget, text)
		}
	}
}

func TestASentenceWithAnotherFigureIsNoRepetition(t *testing.T) {
	t.Parallel()
	const limit = "The pump of the lower well has to be stopped by the float switch before it has run dry for %d"
	s := newSandbox(t)
	s.commit(jsonl(issue{ID: "f-1", Title: "Pump", Description: fmt.Sprintf(limit, 30)}), "Fit it\n\n"+fmt.Sprintf(limit, 90))
	wantText(t, s.text("float switch", "--budget=5000"), "dry for 30", "dry for 90")
}

func TestWritingsAreNotListed(t *testing.T) {
	t.Parallel()
	s, _ := farm(t)
	wantText(t, s.wantStatus(2, "in:docs,commits").stderr, "give some words")
}

func TestBulkDoesNotCrowdOutTheReason(t *testing.T) {
	t.Parallel()
	s, _ := farm(t)
	var log, plan strings.Builder
	for i := range 400 {
		fmt.Fprintf(&log, "- %d: moved the float switch of tank %d\n", i, i*7)
		fmt.Fprintf(&plan, "## Step %d\n\n```c\nfloat_switch(well, %d); // float switch\n```\n\n", i, i)
	}
	s.write("CHANGELOG.md", []byte("# Changes\n\n"+log.String()))
	s.write("plan.md", []byte(plan.String()))
	s.write("huge.md", []byte(strings.Repeat("float switch\n", 90_000)))
	s.commit(nil, "Write it down")
	wantText(t, s.text("why a float switch for the well", "--budget", "1500"), pumpReason)
	wantText(t, s.text("status"), "huge.md is over the limit of 1 MiB for a document")
}

func TestFunctionWordsOfOtherLanguagesAreNoMatch(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "f-1", Title: "Est-ce que la pompe est dans le puits"}, issue{ID: "f-2", Title: "Die casting"}))
	wantText(t, s.text("est-ce que le tracteur est dans la grange"), "no matches")
	wantEqual(t, "French", s.ids("où est la pompe"), "f-1")
	wantEqual(t, "English", s.ids("why did it die"), "f-2")
}
