package integration

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAGitNoteCitesABead(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	wantEqual(t, "before", evidence(s, "src/oven.c:4"))
	s.git("notes", "add", "-m", "Bead: c-glaze")
	s.git("config", "core.notesRef", "refs/notes/mine")
	wantEqual(t, "blame", evidence(s, "src/oven.c:4"), "c-glaze cited")
	wantText(t, s.text("brief", "c-glaze"), "Watch the door")
	wantText(t, s.text("history", "c-glaze"), "Watch the door")
}

func TestAHistoryHasNoCitationFromBeforeItsBead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.on("2026-01-01").commit(nil, "Work on an earlier k-1")
	s.on("2026-02-01").commit([]byte(`{"id":"k-1","title":"Kiln"}`), "File it")
	s.on("2026-02-02").commit(nil, "Fire k-1")
	s.on("2026-03-01").commit([]byte(`{"id":"k-1","title":"Kiln","created_at":"2026-03-01T00:00:00Z"}`), "Migrate")
	wantText(t, s.text("history", "k-1"), "commits that cite it (1)", "Fire k-1")
}

func TestProvenanceCitesABead(t *testing.T) {
	t.Parallel()
	s, withoutBd := newDoltStore(t)
	commit := edit(s, "kiln.c", "int probe;\n", "Add a sensor")
	done := strings.TrimSpace(s.bd("create", "Read the temperature", "--silent"))
	begun := strings.TrimSpace(s.bd("create", "Limit the ramp", "--silent"))
	for id, kind := range map[string]string{done: "commit", begun: "claim"} {
		s.bd("provenance", "record", "--issue", id, "--kind", kind, "--source", "test", "--ref", commit, "--ref-kind", "git-sha")
	}
	wantEqual(t, "blame", evidence(withoutBd, "kiln.c:1"), done+" cited")
	wantText(t, withoutBd.text("brief", done), "Add a sensor")
}

func TestTheCodeIsWhereTheCommandRuns(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	project := func(dir string) *sandbox {
		s.git("init", "-q", dir)
		other := s.in(dir)
		edit(other, "fan.c", "int speed;\n", "Slow the fan (c-ramp)")
		return other
	}
	apart := project(filepath.Join(s.root, "apart"))
	wantEqual(t, "BEADS_DIR", evidence(apart.with("BEADS_DIR="+s.path(".beads")), "fan.c:1"), "c-ramp cited")
	wantText(t, apart.with("BEADS_DIR="+s.path(".beads")).text("history", "c-ramp"), "Slow the fan")
	wantEqual(t, "--store", evidence(apart, "--store", s.dir, "src/oven.c:1"), "c-probe cited")
	apart.write(".beads/redirect", []byte(s.path(".beads")))
	wantEqual(t, "a redirect", evidence(apart, "fan.c:1"), "c-ramp cited")

	nested := project(s.path("vendor/fan"))
	wantEqual(t, "a repository inside", evidence(nested, "../../src/oven.c:1"), "c-probe cited")
}
