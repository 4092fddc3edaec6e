package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// briefReport is the JSON of brief.
type briefReport struct {
	Bead                         issue
	Blocked                      bool
	Ancestors, Blockers, Related []issue
	Children                     []struct {
		ID, Parent string
		Ready      bool
	}
	Commits []struct{ Commit, How string }
	Files   []string
}

func idsOfIssues(issues []issue) (ids []string) {
	for _, i := range issues {
		ids = append(ids, i.ID)
	}
	return ids
}

// bakery is an epic under way, among beads and memories that have nothing to do with it.
func bakery() []issue {
	under := func(parent string, blockers ...string) []dependency {
		edges := []dependency{{To: parent, Type: "parent-child"}}
		for _, id := range blockers {
			edges = append(edges, dependency{To: id, Type: "blocks"})
		}
		return edges
	}
	return []issue{
		{ID: "b-1", Title: "Bake overnight", Type: "epic", Description: "Loaves are ready at five with nobody in the shop."},
		{
			ID: "b-2", Title: "Choose a timer", Status: "closed", Description: "Compare what the wholesaler stocks.",
			CloseReason: "The mechanical one: the digital one resets after a power cut.", Dependencies: under("b-1"),
		},
		{ID: "b-3", Title: "Rewire the oven", Status: "in_progress", Description: "The electrician comes on Monday.", Dependencies: under("b-1")},
		{
			ID: "b-4", Title: "Automate the steam injector", Dependencies: under("b-1", "b-2", "b-3", "b-8"),
			Description: "The solenoid valve opens for twelve seconds, once the boiler has pressure. Limescale jams the nozzle. It goes in oven/steam.c.",
			Acceptance:  "A crust forms without anyone there.",
		},
		{ID: "b-5", Title: "Descale weekly", Dependencies: under("b-4")},
		{
			ID: "b-6", Title: "Steam injector nozzle jams", Status: "closed", CloseReason: "Fitted a water softener.",
			Description: "Limescale from the boiler jams the solenoid valve, and pressure rises.",
		},
		{ID: "b-7", Title: "Repaint the shop sign", Status: "closed", Description: "It goes green.", CloseReason: "Two coats."},
		{ID: "b-8", Title: "Plumb the cellar", Status: "closed", Description: "Copper pipe from the mains.", CloseReason: "Merged in PR #12", Dependencies: under("b-1")},
		{ID: "b-9", Title: "Print new bags", Dependencies: under("b-1")},
	}
}

const bakeryMemories = `{"_type":"memory","key":"boiler","value":"Vent the boiler pressure before you touch the solenoid."}
{"_type":"memory","key":"flour","value":"The flour comes in on Tuesdays."}
`

// bakeryShop has the bakery in a repository, with a commit for two of its beads.
func bakeryShop(t *testing.T) *sandbox {
	t.Helper()
	s := stocked(t, append(jsonl(bakery()...), bakeryMemories...))
	s.write("oven/wiring.c", []byte("int amps;\n"))
	s.on("2026-03-02").commit(nil, "Raise the current (b-3)")
	s.write("oven/steam.c", []byte("int valve;\n"))
	s.on("2026-03-03").commit(nil, "Sketch the valve (b-4)")
	return s
}

func TestBriefGathersWhatABeadNeeds(t *testing.T) {
	t.Parallel()
	s := bakeryShop(t)
	wantGolden(t, "brief", s.text("brief", "b-4"))
	wantGolden(t, "brief-epic", s.text("brief", "b-1"))

	brief := decode[briefReport](s, "brief", "b-4")
	wantEqual(t, "bead", []string{brief.Bead.ID, brief.Bead.Acceptance}, "b-4", "A crust forms without anyone there.")
	wantEqual(t, "ancestors", idsOfIssues(brief.Ancestors), "b-1")
	wantEqual(t, "blockers", idsOfIssues(brief.Blockers), "b-3", "b-2", "b-8")
	wantText(t, brief.Blockers[1].CloseReason, "The mechanical one")
	wantEqual(t, "related", idsOfIssues(brief.Related), "mem:boiler", "b-6")
	wantEqual(t, "files", brief.Files, "oven/steam.c")
	wantEqual(t, "commit", []string{brief.Commits[0].Commit, brief.Commits[0].How}, s.git("rev-parse", "HEAD"), "cited")
	wantEqual(t, "child", []string{brief.Children[0].ID, brief.Children[0].Parent}, "b-5", "b-4")
	wantNoText(t, s.text("brief", "b-7", "--json"), `s":null`, `"related":null`, `"children":null`)
	wantEqual(t, "-n", idsOfIssues(decode[briefReport](s, "brief", "b-4", "-n", "1").Related), "mem:boiler")
}

func TestBriefReadsThePresentOrThePast(t *testing.T) {
	t.Parallel()
	s := bakeryShop(t)
	beads := bakery()
	beads[2].Status = "closed"
	beads[2].CloseReason = "It has a fuse of its own."
	s.write(".beads/issues.jsonl", jsonl(beads...))
	wantText(t, s.text("brief", "b-4"), "check first: it already has 1 commit", "It has a fuse of its own.")
	wantText(t, s.text("brief", "b-4", "--at", "HEAD"), "blocked: b-4 waits for b-3")

	s.commit(jsonl(beads[5:7]...), "Give up on the night shift")
	if r := s.run("brief", "b-4"); r.status != 1 || !strings.Contains(r.stderr, "--at all") {
		t.Errorf("want a pointer to the history, got %+v", r)
	}
	for _, at := range []string{"all", "HEAD~1"} {
		brief := s.text("brief", "b-4", "--at", at)
		wantText(t, brief, "The solenoid valve opens", "Loaves are ready", "The mechanical one", "Sketch the valve")
		wantText(t, s.text("brief", "b-4", "--at", at, "--budget", "300"), "(show b-4 --at ")
	}
	wantText(t, s.text("brief", "b-4", "--at", "all"), "deleted, last in")
}

func TestBriefNeedsNoGit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	check(t, os.RemoveAll(s.path(".git")))
	s.write(".beads/issues.jsonl", jsonl(bakery()...))
	brief := s.text("brief", "b-4")
	wantText(t, brief, "Loaves are ready", "The mechanical one", "Fitted a water softener.")
	wantNoText(t, brief, "commits", "files")
}

func TestBriefKeepsItsBudget(t *testing.T) {
	t.Parallel()
	beads := bakery()
	for i := range beads {
		beads[i].Description += strings.Repeat("\nUne ligne de plus, où il n’y a rien à lire.", 150)
	}
	for i := range 200 {
		beads = append(beads, issue{ID: fmt.Sprintf("b-4.%d", i), Title: "One of many steps", Dependencies: []dependency{{To: "b-4", Type: "parent-child"}}})
	}
	s := stocked(t, jsonl(beads...))
	byDefault := s.text("brief", "b-4")
	if n := utf8.RuneCountInString(byDefault); n > 8000 || n < 7000 {
		t.Errorf("%d characters by default", n)
	}
	wantText(t, byDefault, "The solenoid valve opens", "A crust forms", "Loaves are ready", "The mechanical one", "omitted (show b-4)", "more (epic:b-4)")
	cut := decode[briefReport](s, "brief", "b-4", "--budget", "4000")
	wantEqual(t, "ancestors within a budget", idsOfIssues(cut.Ancestors), "b-1")
	for budget := 100; budget < 30_000; budget += budget / 2 {
		text := s.text("brief", "b-4", "--budget", strconv.Itoa(budget))
		document := s.text("brief", "b-4", "--budget", strconv.Itoa(budget), "--json")
		if utf8.RuneCountInString(text) > budget || utf8.RuneCountInString(document) > budget || !json.Valid([]byte(document)) {
			t.Fatalf("a budget of %d gave:\n%s\n%s", budget, text, document)
		}
		wantText(t, text, "b-4", "…")
	}
}

func TestAQuestionMayStartWithBrief(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "b-1", Title: "A brief outage in oven 2"}))
	for _, question := range []string{"brief outage", "brief outage yesterday", "brief outage in oven 2"} {
		wantEqual(t, question, s.ids(strings.Fields(question)...), "b-1")
	}
	for _, mistake := range []string{"brief", "brief b-9", "brief b-1 b-2"} {
		if r := s.run(strings.Fields(mistake)...); r.status == 0 {
			t.Errorf("%s was answered: %s", mistake, r.stdout)
		}
	}
}
