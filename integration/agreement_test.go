package integration

import (
	"path/filepath"
	"testing"
)

// These tests hold commands, front ends and states of the cache to one meaning of a request.

func TestEveryCommandRefusesANegativeLimit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("pump.c", []byte("int well;\n"))
	s.commit(jsonl(issue{ID: "f-1", Title: "Pump"}), "Fit the pump (f-1)")
	server := s.mcp(mcpSetup{})
	for _, args := range []toolArgs{{"query": "pump"}, {"similar": "f-1"}, {"blame": "pump.c"}, {"triage": true}} {
		args["limit"] = -1
		wantText(t, server.refusal("bd_explore", args), "limit")
	}
}

func TestAFieldSelectsTheSameBeadsInAListAndInTriage(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "f-1", Title: "Pump"}, issue{ID: "f-2", Title: "Fence", Notes: "Foxes dig."}))
	type ids []struct{ ID string }
	picks := decode[struct{ Triage struct{ Recommendations ids } }](s, "triage", "in:notes").Triage.Recommendations
	wantEqual(t, "a list", s.ids("in:notes"), "f-2")
	wantEqual(t, "triage", picks, ids{{"f-2"}}...)
}

func TestADayIsTheSameInAQuestionAndADiff(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).with("TZ=UTC", "GIT_COMMITTER_DATE=2026-01-05T12:00:00+1200", "GIT_AUTHOR_DATE=2026-01-05T12:00:00+1200")
	early := issue{ID: "f-1", Title: "Pump", CreatedAt: "2025-12-01T00:00:00Z"}
	s.commit(jsonl(early), "Start")
	s.commit(jsonl(early, issue{ID: "f-2", Title: "Fence", CreatedAt: "2026-01-01T23:00:00Z"}), "Add one")
	wantEqual(t, "a question", s.ids("created:2026-01-01"), "f-2")
	s.wantDiff("+f-2", "HEAD~1", "created:2026-01-01")
}

func TestAWordLikeAHashGetsOneAnswerWhateverIsCached(t *testing.T) {
	t.Parallel()
	origin, _ := orchard(t)
	clone := filepath.Join(origin.root, "shallow")
	origin.git("clone", "-q", "--depth=2", "file://"+filepath.ToSlash(origin.path(".")), clone)
	s := origin.in(clone)
	before := s.text("frost abc1234", "--json")
	s.text("brief", "o-1")
	wantEqual(t, "with the commits cached", []string{s.text("frost abc1234", "--json")}, before)
}
