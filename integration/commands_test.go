package integration

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// These tests run the commands that answers print, as an agent would: unread, and wherever it happens to be.

// runCommands runs those in the text of an audit.
func (s *sandbox) runCommands(text string) {
	s.t.Helper()
	for line := range strings.Lines(text) {
		if command, ok := strings.CutPrefix(line, "        $ "); ok {
			s.must("sh", "-c", command)
		}
	}
}

// exported returns bd's beads by id.
func (s *sandbox) exported() map[string]issue {
	s.t.Helper()
	beads := map[string]issue{}
	for line := range strings.Lines(s.bd("export")) {
		var i issue
		check(s.t, json.Unmarshal([]byte(line), &i))
		beads[i.ID] = i
	}
	return beads
}

// neighbour returns a second project, which bd takes for the current one by every means.
func (s *sandbox) neighbour(issues ...issue) *sandbox {
	s.t.Helper()
	s.git("init", "-q", "../other")
	other := s.in("../other")
	other.bdInit("--skip-hooks")
	other.fed(jsonl(issues...)).bd("import", "-")
	return other.with("BEADS_DIR="+other.path(".beads"), "BEADS_DB="+other.path(".beads/embeddeddolt"))
}

func TestPrintedCommandsSettleWhatIsSureInTheirOwnStore(t *testing.T) {
	t.Parallel()
	const hostile = "it's $(touch pwned) `touch pwned` \\n 100%\n\t\x1b[31m\u202e second line"
	s := newSandbox(t).withBd(doltBd).with("GIT_AUTHOR_DATE=2099-01-01T00:00:00Z")
	s.bdInit("--skip-hooks")
	load := func(issues ...issue) { s.fed(jsonl(issues...)).bd("import", "--allow-stale", "-") }
	epic := func(id string) issue { return issue{ID: id, Title: "Epic " + id, Type: "epic"} }
	under := func(id string, i issue) issue { return withEdge(i, "parent-child", id) }

	// bd closes neither a parent before its child, nor what someone else holds.
	held := under("t-lost", kilnTask)
	held.Assignee = "kim"
	closed := closedOn(5, held)
	closed.CloseReason = hostile
	taken := issue{ID: "t-taken", Title: "Sweep up", Status: "in_progress", Assignee: "kim"}
	live := []issue{
		shelfTask, taken, epic("t-done"), under("t-done", closedOn(5, wheelTask)),
		withEdge(epic("t-waits"), "blocks", taken.ID), under("t-waits", closedOn(5, issue{ID: "t-sign", Title: "Paint a sign"})),
	}
	load(append(live, closedOn(5, epic("t-lost")), closed, closedOn(5, glazeTask))...)
	load(epic("t-lost"), held, glazeTask)
	s.bd("update", glazeTask.ID, "--notes", "Not done after all")
	s.write("a.c", nil)
	s.commit(nil, "Mend things\n\nCloses t-shelf and t-taken")

	other := s.neighbour(kilnTask, shelfTask, epic("t-done"), epic("t-lost"))
	before := other.bd("export")
	report := other.text("audit", "--store", s.dir)
	wantText(t, report, "3 undone · 3 probably done")
	other.runCommands(report)
	wantEqual(t, "the other store", []string{other.bd("export")}, before)
	now := s.exported()
	for id, want := range map[string]string{
		"t-lost": "closed", "t-kiln": "closed", "t-shelf": "closed", "t-done": "closed",
		"t-glaze": "open", "t-taken": "in_progress", "t-waits": "open",
	} {
		wantEqual(t, id, []string{now[id].Status}, want)
	}
	wantEqual(t, "the reason", []string{now["t-kiln"].CloseReason}, hostile)

	var next struct {
		ID    string
		Claim string `json:"claim_command"`
		Show  string `json:"show_command"`
	}
	s.bdCreate("next")
	check(t, json.Unmarshal([]byte(other.text("--robot-next", "--store", s.dir)), &next))
	wantText(t, other.must("sh", "-c", next.Show), next.ID)
	other.must("sh", "-c", next.Claim)
	wantEqual(t, "claimed", []string{s.exported()[next.ID].Status}, "in_progress")
}

func TestPrintedCommandsSuitABdOfTheSQLiteEra(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(sqliteBd)
	s.bd("init", "-p", "t", "-q")
	held := kilnTask
	held.Assignee = "kim"
	s.commit(jsonl(closedOn(5, held)), "Close")
	s.commit(jsonl(held), "Stale")
	s.bd("import", "-i", exportPath)
	s.in(s.home).runCommands(s.text("audit"))
	wantEqual(t, "status", []string{s.exported()[held.ID].Status}, "closed")
}

func TestPrintedCommandBreaksACycleOnlyWhileThereIsOne(t *testing.T) {
	t.Parallel()
	type cycles struct {
		Breaks []struct{ Command string } `json:"cycle_breaks"`
	}
	s := newSandbox(t)
	waiting := withEdge(kilnTask, "blocks", glazeTask.ID)
	s.commit(jsonl(waiting, withEdge(glazeTask, "blocks", kilnTask.ID)), "Tangle")
	command := decode[cycles](s, "blast", kilnTask.ID).Breaks[0].Command
	wantText(t, s.text("triage"), command)
	s.write(exportPath, jsonl(waiting, glazeTask))
	wantText(t, s.text("blast", kilnTask.ID), "drop the dependency of t-glaze on t-kiln")
	wantText(t, s.text("triage", "--at", "HEAD"), "drop the dependency of t-glaze on t-kiln")

	// bd refuses to make a cycle, so it is given the one edge that is to go.
	s = s.withBd(doltBd)
	s.bdInit("--skip-hooks")
	s.fed(jsonl(kilnTask, withEdge(glazeTask, "blocks", kilnTask.ID))).bd("import", "-")
	s.in(s.home).must("sh", "-c", command)
	wantEqual(t, "edges", s.exported()[glazeTask.ID].Dependencies)
}

func TestNoPrintedCommandWritesForThePastOrALoneExport(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(issue{ID: "t-e", Title: "Studio", Type: "epic"}, withEdge(closedOn(5, wheelTask), "parent-child", "t-e")), "Beads")
	wantText(t, s.text("audit"), "bd close t-e")
	s.write("copy.jsonl", []byte(s.read(exportPath)))
	s.git("clone", "-q", "--bare", ".", "../bare.git")
	for _, scope := range []string{"--at=HEAD", "--store=copy.jsonl", "--store=../bare.git"} {
		wantText(t, s.text("audit", scope), "1 probably done", "$ bd-explore ")
		s.in(s.home).runCommands(s.text("audit", scope))
	}
}

func TestAuditNeitherQuotesNorRestoresWhatMayHaveBeenRemovedOnPurpose(t *testing.T) {
	t.Parallel()
	const secret = "The password is walrus"
	leaked := closedOn(5, kilnTask)
	leaked.CloseReason = secret
	s := newSandbox(t)
	s.commit(jsonl(kilnTask, glazeTask), "Start")
	s.commit(jsonl(leaked, commented(editedOn(5, glazeTask, secret), secret), issue{ID: "t-key", Title: secret, CreatedAt: inJanuary(4)}), "Leak")
	s.git("revert", "-n", "HEAD")
	for _, step := range []string{"staged", "committed"} {
		text := s.text("audit")
		wantText(t, text, "3 undone", "or a revert")
		if strings.Contains(text+s.text("audit", "--json")+s.text("triage"), "walrus") || strings.Contains(text, "$ ") {
			t.Errorf("%s:\n%s", step, text)
		}
		s.commit(nil, "Remove a leak")
	}
}

func TestABeadThatAnotherCloneDeletedIsNotLost(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.bdInit("--skip-hooks")
	s.bdCreate("token")
	s.bdCreate("kiln")
	s.bd("dolt", "remote", "add", "origin", "file://"+s.path("../remote"))
	s.bd("dolt", "push")
	check(t, os.CopyFS(s.path("../clone"), os.DirFS(s.dir)))
	clone := s.in("../clone")
	s.bd("delete", "t-token", "--force")
	s.bd("dolt", "push")
	clone.bd("comment", "t-token", "Is this still needed?")
	clone.bd("dolt", "pull")
	wantEqual(t, "beads", clone.ids("status:all"), "t-kiln")
	wantEqual(t, "undone", clone.undone())
}

func TestAFixThatWasTakenBackClosesNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(kilnTask), "Plan")
	s.work("kiln.c", "bricks", "Reline it\n\nCloses t-kiln")
	wantText(t, s.text("audit"), "bd close t-kiln")
	s.git("revert", "-n", "HEAD")
	s.commit(nil, "That made it worse")
	wantText(t, s.text("audit"), "0 probably done")
}

func TestSyncIsFullWithABdThatWouldOnlyExport(t *testing.T) {
	t.Parallel()
	s := harbour(t)
	s.fakeBd(`echo "ran $*"`)
	wantText(t, s.mcpWithBeads().call("beads_sync", nil), "ran sync --full")
}
