package integration

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"
)

type fieldChange struct{ Field, Old, New string }

type historyReport struct {
	ID     string
	Events []struct {
		Commit, Kind, Author string
		DoltCommit           string `json:"dolt_commit"`
		Date                 time.Time
		Changes              []fieldChange
	}
	Commits []struct {
		Commit, Subject string
		Files           []string
	}
	Warnings []string
}

// wantLife checks a bead's events, each given as its kind and its commit.
func (s *sandbox) wantLife(id string, events ...string) historyReport {
	s.t.Helper()
	r := decode[historyReport](s, "history", id)
	var got []string
	for _, e := range r.Events {
		got = append(got, e.Kind+" "+e.Commit)
	}
	wantEqual(s.t, "history of "+id, got, events...)
	return r
}

// wantDiff checks a diff, given as +added ~changed -removed.
func (s *sandbox) wantDiff(want string, args ...string) {
	s.t.Helper()
	r := decode[struct{ Added, Changed, Removed []struct{ ID string } }](s, append([]string{"diff"}, args...)...)
	var got []string
	for i, list := range [][]struct{ ID string }{r.Added, r.Changed, r.Removed} {
		for _, entry := range list {
			got = append(got, "+~-"[i:i+1]+entry.ID)
		}
	}
	wantEqual(s.t, fmt.Sprint("diff ", args), got, strings.Fields(want)...)
}

// orchard commits five days of a store, and returns the commits. On the way one
// bead is closed and reopened, one compacted, and one buried and then dropped.
func orchard(t *testing.T) (*sandbox, []string) {
	t.Helper()
	s := newSandbox(t)
	frost := issue{ID: "o-1", Title: "Frost kills the blossom", Priority: 2, Description: "It came in April.\nThe low field suffers most."}
	graft := issue{ID: "o-2", Title: "Graft the pears", Status: "closed", Description: "Use quince rootstock from the nursery."}
	wasps := issue{ID: "o-3", Title: "Wasps in the plums", Dependencies: []dependency{{To: "o-2", Type: "blocks"}}}
	var commits []string
	commit := func(message string, issues ...issue) {
		commits = append(commits, s.on(fmt.Sprint("2026-01-1", len(commits))).commit(jsonl(issues...), message))
	}
	commit("Start", frost, graft, wasps)

	frost.Status, frost.CloseReason, frost.Labels = "closed", "Sprinklers overnight.", []string{"weather"}
	s.write("sprinkler.txt", []byte("on"))
	commit("Add sprinklers (o-1)", frost, graft, wasps)

	frost.UpdatedAt = "2026-01-12T00:00:00Z"
	commit("Sync, unrelated to o-12 and o-1.4", wasps, graft, frost)

	frost.Status, frost.CloseReason, frost.Priority = "open", "", 0
	frost.Description = "It came in May.\nThe low field suffers most."
	frost.Comments = []comment{{"ines", "The pump froze.", "2026-01-13T00:00:00Z"}}
	frost.Dependencies = []dependency{{To: "o-4", Type: "blocks"}}
	graft.Description, graft.Compaction = "Done.", 1
	wasps.Status, wasps.Dependencies = "tombstone", nil
	heaters := issue{ID: "o-4", Title: "Buy heaters"}
	commit("Reopen", frost, graft, wasps, heaters)
	commit("Prune", frost, graft, heaters)
	return s, commits
}

func TestAtDates(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	s.git("tag", "2026-01-13", commits[0])
	for at, want := range map[string]int{
		"2026-01-11": 1, "2026-01-11T12:00:00Z": 1, "2026-01-11T11:59:59Z": 0, "2026-01-11T13:00:00+02:00": 0,
		"2026-01": 4, "1d": 4, "2w": 4, "2026-01-13": 0, "HEAD~2": 2, commits[3][:10]: 3,
	} {
		wantEqual(t, at, []string{*decode[hitsReport](s, "frost", "--at", at).Snapshot.Commit}, commits[want])
	}
	// In Auckland, noon UTC is already the next day.
	wantText(t, s.with("TZ=Pacific/Auckland").text("frost", "--at", "2026-01-11"), commits[0][:7])
	wantText(t, s.with("BD_EXPLORE_AT=HEAD~3").text("frost"), commits[1][:7])
	wantText(t, s.with("BD_EXPLORE_AT=HEAD~3").text("frost", "--at", "HEAD"), commits[4][:7])
	wantText(t, s.wantStatus(1, "frost", "--at", "2026-01-09").stderr, "2026-01-10", commits[0][:7])
	wantText(t, s.wantStatus(1, "frost", "--at", "lastweek").stderr, `"lastweek"`, "date")

	for _, command := range []string{"search wasps", "show o-3", "similar plums", "blast o-3", "history o-3", "triage"} {
		wantText(t, s.text(append(strings.Fields(command), "--at", "2026-01-11")...), "Wasps in the plums", "commit "+commits[1][:7]+" (2026-01-11)")
	}
}

func TestAtAllFindsWhatTheStoreForgot(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	for question, want := range map[string]string{
		"sprinklers": "o-1 since changed " + commits[2], "quince": "o-2 compacted " + commits[2], "wasps": "o-3 deleted " + commits[2],
		"frost": "o-1 current " + commits[4], "o-3": "o-3 deleted " + commits[2], "sprinklers status:open": "o-1 since changed " + commits[2],
	} {
		var got []string
		for _, hit := range decode[hitsReport](s, question, "--at", "all").Hits {
			got = append(got, hit.ID+" "+hit.Fate+" "+hit.Commit)
		}
		wantEqual(t, question, got, want)
	}
	wantGolden(t, "at-all", s.text("show", "o-3", "--at", "all"))
	wantText(t, s.text("quince", "--at", "all"), "compacted, last in "+commits[2][:7]+" (2026-01-12)", "blocks: o-3")
	wantText(t, s.text("status:all", "--at", "all"), "4 of 4 matches")
}

func TestThePresentPointsToAnIndexedPast(t *testing.T) {
	t.Parallel()
	s, _ := orchard(t)
	before := s.run("quince rootstock")
	s.text("index", "--all")
	after := s.run("quince rootstock")
	wantEqual(t, "stdout, and stderr before", []string{after.stdout, before.stderr}, before.stdout, "")
	wantText(t, after.stderr, "o-2", "--at all")
	wantEqual(t, "stderr of a good answer", []string{s.run("frost").stderr}, "")
}

func TestTheHintOfABetterMatchNeverNamesAHit(t *testing.T) {
	t.Parallel()
	heaters := issue{ID: "o-heaters", Title: "Buy heaters"}
	issues := []issue{heaters}
	for n := range 20 {
		issues = append(issues, issue{ID: fmt.Sprint("o-", n), Title: fmt.Sprint("Pick plums, pears and apples in row ", n)})
	}
	s := newSandbox(t)
	s.commit(jsonl(issues...), "Plan")
	s.commit(jsonl(heaters), "Prune")
	s.text("index", "--all")
	// The words that the present lacks are common in the history, so there the same bead is a good match.
	const question = "heaters plums pears apples"
	wantEqual(t, "the history's best", s.ids(question, "--at", "all", "-n", "1"), heaters.ID)
	wantNoText(t, s.text(question, "--at", "all"), "weak matches")
	r := s.run(question)
	wantText(t, r.stdout, "weak matches", "═══ "+heaters.ID)
	wantEqual(t, "hint", []string{r.stderr}, "")
}

func TestHistoryTellsRealChanges(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	wantGolden(t, "history", s.text("history", "o-1"))
	r := s.wantLife("o-1", "created "+commits[0], "closed "+commits[1], "reopened "+commits[3])
	wantEqual(t, "closing", r.Events[1].Changes,
		fieldChange{"status", "open", "closed"}, fieldChange{"close_reason", "", "Sprinklers overnight."}, fieldChange{"labels", "", "weather"})
	wantEqual(t, "citations", []string{fmt.Sprint(r.Commits)}, "[{"+commits[1]+" Add sprinklers (o-1) [.beads/issues.jsonl sprinkler.txt]}]")
	s.wantLife("o-2", "created "+commits[0], "compacted "+commits[3])
	s.wantLife("3", "created "+commits[0], "deleted "+commits[3])

	s.git("checkout", commits[0], "--", exportPath)
	wantText(t, s.text("history", "o-3", "--at", "now"), "uncommitted: restored")
	s.wantLife("o-3", "created "+commits[0], "deleted "+commits[3], "restored "+s.commit(nil, "Revert"))
}

func TestHistoryAcrossMerges(t *testing.T) {
	t.Parallel()
	base := issue{ID: "m-1", Title: "Base"}
	urgent, noted, both := base, base, base
	urgent.Priority, noted.Notes = 3, "ours"
	both.Priority, both.Notes = 3, "ours"
	// fork makes a change on a branch, and leaves main to merge it.
	fork := func(t *testing.T) (s *sandbox, created, changed string) {
		t.Helper()
		t.Parallel()
		s = newSandbox(t)
		created = "created " + s.on("2026-01-01").commit(jsonl(base), "Create")
		s.git("checkout", "-q", "-b", "side")
		changed = "changed " + s.on("2026-01-02").commit(jsonl(urgent), "Reprioritise")
		s.git("checkout", "-q", "main")
		return s.on("2026-01-03"), created, changed
	}
	merge := func(s *sandbox, issues ...issue) string {
		s.git("merge", "-q", "--no-ff", "--no-commit", "-s", "ours", "side")
		return s.on("2026-01-04").commit(jsonl(issues...), "Merge")
	}
	t.Run("merged", func(t *testing.T) {
		s, created, changed := fork(t)
		s.wantLife("m-1", created)
		merge(s, urgent)
		s.wantLife("m-1", created, changed)
	})
	t.Run("made on both sides", func(t *testing.T) {
		s, created, changed := fork(t)
		s.commit(jsonl(urgent), "Pick")
		merge(s, urgent)
		s.wantLife("m-1", created, changed)
	})
	t.Run("combined", func(t *testing.T) {
		s, created, changed := fork(t)
		ours := s.commit(jsonl(noted), "Note")
		merge(s, both)
		s.wantLife("m-1", created, changed, "changed "+ours)
	})
	t.Run("thrown away", func(t *testing.T) {
		s, created, changed := fork(t)
		s.wantLife("m-1", created, changed, "changed "+merge(s, base))
		wantEqual(t, "a filter tests the last state", s.ids("priority:3", "--at", "all"))
		// Dates follow first parents only.
		wantText(t, s.text("m-1", "--at", "2026-01-02"), "P0")
	})
	t.Run("deleted by the merge", func(t *testing.T) {
		s, created, changed := fork(t)
		s.wantLife("m-1", created, changed, "deleted "+merge(s, issue{ID: "m-2", Title: "Other"}))
	})
}

func TestHistoryIgnoresRenamesAndFormatting(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/beads.jsonl", []byte(`{"id":"n-1","title":"A <b>","status":"open","priority":0,"labels":["x","y"],"content_hash":"aa","comment_count":0}`+"\n"))
	first := s.commit(nil, "Old name")
	s.git("rm", "-q", ".beads/beads.jsonl")
	s.commit([]byte(`{"labels": ["y", "x"], "notes": "", "title": "A \u003cb\u003e", "id": "n-1", "status": "open", "priority": 0, "content_hash": "bb", "updated_at": "2026-02-02T00:00:00Z"}`+"\r\n"), "New name")
	s.wantLife("n-1", "created "+first)
	s.wantDiff("", first)
}

func TestDiff(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	wantGolden(t, "diff", s.text("diff", "2026-01-12"))
	wantText(t, s.text("diff", commits[0], commits[1]), "0 added · 1 closed · 0 reopened · 0 changed · 0 removed\n")
	s.wantDiff("+o-4 ~o-1 ~o-2 -o-3", commits[0])
	s.wantDiff("+o-3 ~o-1 ~o-2 -o-4", "HEAD", commits[0])
	s.wantDiff("~o-1", "2026-01-10..2026-01-11")
	s.wantDiff("", commits[1], commits[2])
	s.wantDiff("", "HEAD~1")
	s.wantDiff("+o-1 +o-2 +o-4", "2025-01-01")

	s.write(exportPath, bytes.ReplaceAll([]byte(s.read(exportPath)), []byte(`"id":"o-4"`), []byte(`"id":"o-5"`)))
	s.wantDiff("~o-5", "HEAD", "now")
	s.wantDiff("~o-4", "now")
	ends := decode[struct{ From, To string }](s, "diff", "HEAD~1", "now")
	wantEqual(t, "ends", []string{ends.From, ends.To}, commits[3], "now")
	s.wantStatus(2, "diff", "all")
	s.wantStatus(1, "diff", "nowhere")
}

func TestDiffTellsWhatAPullBrought(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	s.git("clone", "-q", ".", "../clone")
	s = s.in("../clone")
	s.git("reset", "-q", "--hard", commits[2])
	s.git("pull", "-q", "--ff-only")
	s.wantDiff("+o-4 ~o-1 ~o-2 -o-3", "ORIG_HEAD")
}

func TestSyncBranch(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/config.yaml", []byte("sync-branch: beads-sync\n"))
	s.commit(nil, "Configure")
	s.git("checkout", "-q", "-b", "beads-sync")
	first := s.commit(jsonl(issue{ID: "y-1", Title: "Ferry"}), "Sync")
	s.commit(jsonl(issue{ID: "y-1", Title: "Ferry", Status: "closed"}), "Sync")
	s.git("checkout", "-q", "main")
	s.git("clone", "-q", ".", "../clone")

	for _, s := range []*sandbox{s, s.in("../clone")} {
		wantText(t, s.wantStatus(1, "ferry").stderr, "--at beads-sync")
		wantText(t, s.wantStatus(1, "history", "y-1").stderr, "--at beads-sync")
		wantText(t, s.text("ferry", "--at", "beads-sync"), "y-1 [CLOSED")
		wantText(t, s.text("history", "y-1", "--at", "beads-sync"), first[:7], "2 events")
		s.wantDiff("~y-1", "beads-sync~1", "beads-sync")
	}
}

func TestACommitWithoutAnExportNamesTheNearest(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(nil, "Code only")
	s.write(exportPath, kiln())
	wantText(t, s.wantStatus(1, "probe", "--at", "HEAD").stderr, "when the export is first committed")
	nearest := s.commit(nil, "Add the store")
	s.commit(nil, "Later")
	wantText(t, s.wantStatus(1, "probe", "--at", "HEAD~2").stderr, nearest[:7])
}

func TestMissingHistoryIsNeverReportedAsAbsent(t *testing.T) {
	t.Parallel()
	origin, commits := orchard(t)
	origin.git("config", "uploadpack.allowFilter", "true")
	for dir, option := range map[string]string{"../shallow": "--depth=1", "../partial": "--filter=blob:none"} {
		origin.git("clone", "-q", option, "file://"+origin.dir, dir)
		s := origin.in(dir)
		for _, args := range [][]string{{"history", "o-3"}, {"show", "o-3", "--at", "all"}, {"diff", "2026-01-10"}, {"diff", "HEAD~4"}} {
			wantText(t, s.wantStatus(1, args...).stderr, "history is missing")
		}
		wantText(t, s.run("wasps", "--at", "all").stderr, "history is missing")
	}
	r := origin.in("../shallow").wantLife("o-1", "first seen "+commits[4])
	wantText(t, strings.Join(r.Warnings, "\n"), "history is missing")
}

func TestIndexAllAnalysesEachVersionOnce(t *testing.T) {
	t.Parallel()
	s, _ := orchard(t)
	type indexed struct{ Beads, Indexed int }
	wantEqual(t, "HEAD", []indexed{decode[indexed](s, "index")}, indexed{3, 3})
	if got := decode[indexed](s, "index", "--all"); got.Indexed < 4 || got.Indexed > 6 {
		t.Errorf("got %+v, want the versions that HEAD lacks: 6 lines, 4 without noise and tombstones", got)
	}
	wantEqual(t, "again", []indexed{decode[indexed](s, "index", "--all")}, indexed{3, 0})
}
