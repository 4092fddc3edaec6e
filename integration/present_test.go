package integration

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/bdtest"
)

// wantBehind checks that each reading command and status give a warning with
// all of parts, and returns it.
func (s *sandbox) wantBehind(parts ...string) string {
	s.t.Helper()
	var warning string
	for _, command := range []string{"kiln", "triage", "is:ready", "similar kiln", "kiln --at all", "diff HEAD"} {
		warning = strings.Join(decode[struct{ Warnings []string }](s, strings.Fields(command)...).Warnings, "\n")
		wantText(s.t, command+": "+warning, parts...)
	}
	wantText(s.t, s.text("status"), parts...)
	return warning
}

func (s *sandbox) wantCurrent() {
	s.t.Helper()
	wantEqual(s.t, "warnings", decode[struct{ Warnings []string }](s, "triage").Warnings)
}

// movedOn commits a bead that blocks another, and then closes it and files a third.
func movedOn(t *testing.T) *sandbox {
	t.Helper()
	kiln := issue{ID: "p-1", Title: "Reline the kiln", Description: "Use pelican bricks"}
	glaze := issue{ID: "p-2", Title: "Order glaze", Dependencies: []dependency{{To: "p-1", Type: "blocks"}}}
	s := stocked(t, jsonl(kiln, glaze, issue{ID: "p-4", Title: "Paint the shed"}))
	kiln.Status, kiln.Description = "closed", "Used heron bricks"
	s.write(exportPath, jsonl(kiln, glaze, issue{ID: "p-3", Title: "Sweep the narwhal chimney", Priority: 3}))
	return s
}

func TestWhatIsActedOnIsThePresent(t *testing.T) {
	t.Parallel()
	s := movedOn(t)
	wantText(t, s.text("triage"), "next: p-2")
	wantText(t, s.text("triage", "--at", "HEAD"), "next: p-1")
	wantEqual(t, "ready", decode[hitsReport](s, "is:ready").ids(), "p-2", "p-3")
	wantEqual(t, "similar", s.ids("similar", "Sweep the narwhal chimney"), "p-3")
	wantText(t, s.text("show", "p-1"), "[CLOSED")
	wantText(t, s.text("blast", "p-3"), "ready: p-3", "now (the export file)")
	wantText(t, s.text("history", "p-3"), "uncommitted: created")
	wantText(t, s.run("history", "p-1").stderr, "p-1 has uncommitted changes")
}

func TestACommittedAnswerSaysWhatHasChanged(t *testing.T) {
	t.Parallel()
	s := movedOn(t)
	for question, want := range map[string][]string{
		"narwhal": {"p-3"}, "heron": {"p-1"}, "kiln": nil, "zeppelin": nil, "status:closed": {"p-1"}, "status:open": {"p-3"}, "narwhal priority:0": nil,
	} {
		var got []string
		for _, ref := range decode[hitsReport](s, question).Uncommitted {
			got = append(got, ref.ID)
		}
		wantEqual(t, question, got, want...)
	}
	wantNoText(t, s.text("narwhal"), "no matches", "found nowhere")
	wantText(t, s.text("kiln"), "] · now closed")
	wantText(t, s.text("shed"), "] · now deleted")
	wantText(t, s.text("glaze"), "blocked by: p-1 — Reline the kiln [open, now closed]")
	for id, first := range map[string]string{"p-1": "now closed", "p-2": "now ready", "p-4": "now deleted"} {
		if text := s.text("blast", id); !strings.HasPrefix(text, first) {
			t.Errorf("blast %s does not start with %q:\n%s", id, first, text)
		}
	}
}

func TestAtAllEndsInThePresent(t *testing.T) {
	t.Parallel()
	s := movedOn(t)
	wantEqual(t, "a new bead", s.ids("narwhal", "--at", "all"), "p-3")
	wantEqual(t, "the last state", s.ids("pelican status:closed", "--at", "all"), "p-1")
	wantEqual(t, "an earlier state", s.ids("pelican status:open", "--at", "all"))
	wantText(t, s.text("pelican", "--at", "all"), "[OPEN", "now closed · since changed")
	wantText(t, s.text("shed", "--at", "all"), "deleted, last in")
	wantText(t, s.run("similar", "Paint the shed").stderr, "the history has a better match, p-4")
}

func TestAnExportThatStoppedIsCalledOld(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_mode":"embedded","dolt_database":"p"}`))
	s.on("2026-02-01").commit(jsonl(issue{ID: "p-1", Title: "Reline the kiln"}), "Export")
	s.on("2026-02-03").commit(nil, "Code")
	s.wantCurrent()
	s.on("2026-08-15").commit(nil, "More code")
	s.wantBehind("last written on 2026-02-01")
	wantText(t, s.text("kiln"), "export last written 2026-02-01")
	wantNoText(t, s.text("triage"), "2026-08-15")

	s.git("clone", "-q", "--depth=1", "file://"+s.dir, "../shallow")
	wantText(t, s.in("../shallow").run("triage").stderr, "last written on 2026-01-01", "refs/dolt/data")
	s.write(".beads/metadata.json", []byte(`{"database":"beads.db"}`))
	s.wantCurrent() // no database lies behind this export
}

func TestAnEmptiedExportIsNamed(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "p-1", Title: "Reline the kiln"}))
	s.write(exportPath, nil)
	wantText(t, s.run("triage").stderr, "the export file is empty", "--at HEAD reads them")
	wantText(t, s.text("triage", "--at", "HEAD"), "next: p-1")

	before := s.git("rev-parse", "HEAD")[:7]
	emptied := s.on("2026-04-01").commit([]byte{}, "Oops")
	s.commit(nil, "Code")
	s.wantBehind("commit "+emptied[:7]+" (2026-04-01) emptied the export", "1 bead", "--at "+before+" reads them")
	wantText(t, s.text("triage", "--at", before), "next: p-1")
}

func TestANewDatabaseHidesNothing(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "t-1", Title: "Reline the kiln"})).withBd(doltBd)
	s.bdInit("--skip-hooks")
	s.wantFound("kiln", "t-1")
	s.follow(s.wantBehind("never held a bead", "2026-03-01"))
	s.wantCurrent()
	s.bd("delete", "t-1", "--force")
	s.wantFound("kiln")
	s.wantCurrent()
}

func TestADatabaseThatLacksAPullIsNamed(t *testing.T) {
	t.Parallel()
	s, _ := newDoltStore(t)
	beads := []issue{{ID: "t-1", Title: "Reline the kiln"}, {ID: "t-2", Title: "Order glaze"}, {ID: "t-3", Title: "Paint the shed"}}
	s.commit(jsonl(beads...), "Three beads")
	s.bd("import", exportPath)
	s.bd("delete", "t-3", "--force")
	s.write(".beads/config.yaml", []byte("export.auto: true\nexport.interval: 1000h\n"))
	s.wantCurrent() // to delete a bead is not to lack it

	beads[0].Status, beads[0].UpdatedAt, beads[0].ClosedAt = "closed", "2026-02-01T00:00:00Z", "2026-02-01T00:00:00Z"
	beads[1].Comments = []comment{{Author: "bo", Text: "Cobalt is out", CreatedAt: "2026-02-01T00:00:00Z"}}
	beads[2] = issue{ID: "t-4", Title: "Sweep the chimney"}
	s.on("2026-02-02").commit(jsonl(beads...), "A teammate's work")
	advice := s.wantBehind("behind the export committed on 2026-02-02", "3 beads (t-1, t-2, t-4)")
	wantNoText(t, s.text("kiln"), "uncommitted", "now open")
	s.wantDiff("", "HEAD", "now")
	wantText(t, s.wantStatus(1, "show", "t-4").stderr, "bd import")
	s.follow(advice)
	s.wantCurrent()
	wantEqual(t, "ready", slices.Sorted(slices.Values(decode[hitsReport](s, "is:ready").ids())), "t-2", "t-4")
}

func TestACommittedBackupIsRead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt"}`))
	s.write(".beads/backup/issues.jsonl", jsonl(issue{ID: "b-1", Title: "Reline the kiln"}, issue{ID: "b-2", Title: "Order glaze"}))
	s.commit(nil, "Backup")
	for name, row := range map[string]string{
		"comments":     `{"id":1,"issue_id":"b-1","author":"bo","text":"Use pelican bricks"}`,
		"labels":       `{"issue_id":"b-2","label":"supplies"}`,
		"dependencies": `{"issue_id":"b-2","depends_on_id":"b-1","type":"blocks"}`,
		"config":       `{"key":"kv.memory.days","value":"Fire on Mondays"}` + "\n" + `{"key":"issue_prefix","value":"b"}`,
	} {
		s.write(".beads/backup/"+name+".jsonl", []byte(row+"\n"))
	}
	s.commit(nil, "Backup")
	s.wantFound("pelican mondays", "b-1", "mem:days")
	wantEqual(t, "label and edge", decode[hitsReport](s, "is:blocked label:supplies").ids(), "b-2")
	wantEqual(t, "history", s.story("b-1"), "created git tester", "changed git tester")
}

func TestAnExportBehindAFilterIsRead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.git("config", "filter.hide.clean", "base64")
	s.git("config", "filter.hide.smudge", "base64 -d")
	s.write(".gitattributes", []byte("*.jsonl filter=hide\n"))
	s.commit(jsonl(issue{ID: "f-1", Title: "Kiln", Notes: "pelican"}), "One")
	s.commit(jsonl(issue{ID: "f-1", Title: "Kiln", Notes: "heron"}), "Two")
	wantText(t, s.text("heron"), "═══ f-1 [", "commit ")
	wantEqual(t, "a commit", s.ids("pelican", "--at", "HEAD~1"), "f-1")
	wantEqual(t, "all", s.uncached().ids("pelican", "--at", "all"), "f-1")

	s.git("config", "--remove-section", "filter.hide")
	wantText(t, s.uncached().text("heron"), "═══ f-1 [", "now (the export file)")
}

func TestAHistoryWithAMissingBlobAnswersFromTheRest(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, word := range []string{"pelican", "heron", "egret"} {
		s.commit(jsonl(issue{ID: "m-1", Title: "Kiln", Notes: word}), word)
	}
	blob := s.git("rev-parse", "HEAD~1:"+exportPath)
	object, aside := s.path(filepath.Join(".git", "objects", blob[:2], blob[2:])), filepath.Join(s.root, "aside")
	check(t, os.Rename(object, aside))
	r := decode[hitsReport](s, "pelican", "--at", "all")
	wantEqual(t, "the rest", r.ids(), "m-1")
	wantText(t, strings.Join(r.Warnings, "\n"), "missing in 1 of the commits")
	wantEqual(t, "history", s.story("m-1"), "created git tester", "changed git tester")

	check(t, os.Rename(aside, object))
	r = decode[hitsReport](s, "heron", "--at", "all")
	wantEqual(t, "once it is there", r.ids(), "m-1")
	wantEqual(t, "warnings", r.Warnings)
}

// agent works on a store with the real bd. A teammate sends it beads through git.
type agent struct {
	*sandbox
	random *rand.Rand
	ids    []string
	words  []string
}

func (a *agent) anyBead() string { return a.ids[a.random.IntN(len(a.ids))] }

// file returns a new id and a title that no other bead has.
func (a *agent) file() (id, title string) {
	id = fmt.Sprint("t-", len(a.ids))
	a.ids = append(a.ids, id)
	word := func() string { return a.words[a.random.IntN(len(a.words))] }
	return id, fmt.Sprintf("Mend the %s %s number%d", word(), word(), len(a.ids))
}

// step does one random thing, and returns the title and id of the bead that it filed, if any.
func (a *agent) step() (id, title string) {
	// bd refuses some of these, such as a cycle, which is as good a step as any.
	switch a.random.IntN(9) {
	case 0, 1:
		id, title = a.file()
		a.bd("create", title, "--id", id, "-p", fmt.Sprint(a.random.IntN(5)))
	case 2:
		a.exec("bd", "close", a.anyBead())
	case 3:
		a.exec("bd", "update", a.anyBead(), "--status", []string{"open", "in_progress"}[a.random.IntN(2)])
	case 4:
		a.exec("bd", "dep", "add", a.anyBead(), a.anyBead(), "--type", []string{"blocks", "parent-child"}[a.random.IntN(2)])
	case 5:
		wisp := strings.TrimSpace(a.bd("create", "Passing check", "--ephemeral", "--silent"))
		a.exec("bd", "dep", "add", a.anyBead(), wisp)
	case 6:
		a.exec("bd", "delete", a.anyBead(), "--force")
	case 7:
		a.commit(nil, "Work")
	case 8:
		a.pull()
	}
	return id, title
}

// pull takes in a commit in which the teammate adds a bead to the export.
func (a *agent) pull() {
	a.commit(nil, "Work")
	check(a.t, os.RemoveAll(a.path("../teammate")))
	a.git("clone", "-q", ".", "../teammate")
	teammate := a.in("../teammate")
	export, _ := os.ReadFile(teammate.path(exportPath)) // there may be none yet
	id, title := a.file()
	teammate.commit(append(export, jsonl(issue{ID: id, Title: title})...), "Theirs")
	a.git("pull", "-q", "../teammate")
}

func TestAnAgentIsNeverMisled(t *testing.T) {
	t.Parallel()
	for seed, auto := range []bool{false, true} {
		t.Run(fmt.Sprint("export.auto=", auto), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t).withBd(doltBd)
			s.bdInit()
			if auto {
				s.bdAutoExport()
			}
			a := &agent{sandbox: s, random: rand.New(rand.NewPCG(uint64(seed), 4)), words: strings.Fields("kiln glaze probe shelf wheel")}
			id, title := a.file()
			s.bd("create", title, "--id", id)
			for step := range bdtest.Sized(14, 150) {
				if id, title := a.step(); id != "" {
					wantEqual(t, "similar", s.ids("similar", title, "-n", "1"), id)
				}
				var ready []struct{ ID string }
				check(t, json.Unmarshal([]byte(s.bd("ready", "--json", "--limit", "0")), &ready))
				want := sortedIDs(ready)
				what := fmt.Sprint("after step ", step)
				wantEqual(t, what+", is:ready", sortedIDs(decode[struct{ Hits []struct{ ID string } }](s, "is:ready", "-n", "999").Hits), want...)
				triage := decode[struct {
					Triage struct{ Recommendations []struct{ ID string } }
				}](s, "triage", "-n", "999")
				wantEqual(t, what+", triage", sortedIDs(triage.Triage.Recommendations), want...)
			}
		})
	}
}
