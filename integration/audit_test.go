package integration

import (
	"fmt"
	"strings"
	"testing"
)

type auditReport struct {
	Undone []struct {
		ID         string
		Commit     string
		DoltCommit string `json:"dolt_commit"`
		Changes    []struct{ Field string }
		Command    string
	}
	ProbablyDone []struct{ ID, Command string } `json:"probably_done"`
	Duplicates   []struct {
		IDs        []string
		Similarity float64
		Command    string
	}
}

// undone sums up each finding as its id and the fields that it lost.
func (a auditReport) undone() (findings []string) {
	for _, u := range a.Undone {
		finding := u.ID
		for _, c := range u.Changes {
			finding += " " + c.Field
		}
		findings = append(findings, finding)
	}
	return findings
}

func (s *sandbox) undone(args ...string) []string {
	s.t.Helper()
	return decode[auditReport](s, append([]string{"audit"}, args...)...).undone()
}

func inJanuary(day int) string { return fmt.Sprintf("2026-01-%02dT00:00:00Z", day) }

func closedOn(day int, i issue) issue {
	i.Status = "closed"
	i.CloseReason = "Done"
	i.UpdatedAt = inJanuary(day)
	i.ClosedAt = inJanuary(day)
	return i
}

func editedOn(day int, i issue, notes string) issue {
	i.Notes = notes
	i.UpdatedAt = inJanuary(day)
	return i
}

func withEdge(i issue, kind, to string) issue {
	i.Dependencies = []dependency{{To: to, Type: kind}}
	return i
}

func commented(i issue, text string) issue {
	i.Comments = []comment{{Author: "ines", Text: text, CreatedAt: inJanuary(3)}}
	return i
}

var (
	kilnTask  = issue{ID: "t-kiln", Title: "Reline the kiln"}
	glazeTask = issue{ID: "t-glaze", Title: "Order glaze"}
	shelfTask = issue{ID: "t-shelf", Title: "Fix the shelf"}
	wheelTask = issue{ID: "t-wheel", Title: "Oil the wheel", CreatedAt: inJanuary(4)}
)

func TestAuditTellsStaleExportsFromEdits(t *testing.T) {
	t.Parallel()
	shifted := closedOn(5, kilnTask)
	shifted.CreatedAt = "2025-12-31T19:00:00Z"
	shifted = editedOn(4, shifted, "")
	for name, c := range map[string]struct {
		exports [][]issue
		want    []string
	}{
		"a lost close":           {[][]issue{{kilnTask}, {closedOn(5, kilnTask)}, {kilnTask}}, []string{"t-kiln status"}},
		"a reopening":            {[][]issue{{closedOn(5, kilnTask)}, {editedOn(6, kilnTask, "")}}, nil},
		"closed again, reopened": {[][]issue{{closedOn(5, kilnTask)}, {kilnTask}, {closedOn(6, kilnTask)}, {editedOn(7, kilnTask, "")}}, nil},
		"lost, then edited":      {[][]issue{{closedOn(5, kilnTask)}, {kilnTask}, {editedOn(6, kilnTask, "new")}}, []string{"t-kiln status"}},
		"back from an absence":   {[][]issue{{closedOn(5, kilnTask), glazeTask}, {glazeTask}, {kilnTask, glazeTask}}, []string{"t-kiln status"}},
		"lost text":              {[][]issue{{editedOn(5, kilnTask, "bricks")}, {kilnTask}}, []string{"t-kiln notes"}},
		"text written anew":      {[][]issue{{editedOn(5, kilnTask, "bricks")}, {kilnTask}, {editedOn(6, kilnTask, "mortar")}}, nil},
		"a comment removed":      {[][]issue{{commented(kilnTask, "hot")}, {kilnTask}}, nil},
		"a comment lost": {
			[][]issue{{commented(kilnTask, "hot"), closedOn(5, glazeTask)}, {kilnTask, glazeTask}}, []string{"t-glaze status", "t-kiln comments"},
		},
		"a bd that omits comments": {
			[][]issue{{commented(kilnTask, "a"), commented(glazeTask, "b"), commented(closedOn(5, shelfTask), "c")}, {kilnTask, glazeTask, shelfTask}},
			[]string{"t-shelf status comments"},
		},
		"an edge and a bead removed": {[][]issue{{withEdge(kilnTask, "blocks", glazeTask.ID), glazeTask, wheelTask}, {kilnTask, glazeTask}}, nil},
		"an edge and a bead lost": {
			[][]issue{{withEdge(kilnTask, "blocks", glazeTask.ID), editedOn(5, glazeTask, "blue"), wheelTask}, {kilnTask, glazeTask}},
			[]string{"t-glaze notes", "t-kiln dependencies", "t-wheel status"},
		},
		"a migration that rounds": {
			[][]issue{{{ID: "t-1", Title: "A", Notes: "x", UpdatedAt: "2026-01-05T00:00:00.4Z"}}, {{ID: "t-1", Title: "A", UpdatedAt: inJanuary(5)}}}, nil,
		},
		"a migration that shifts": {[][]issue{{editedOn(5, closedOn(5, kilnTask), "x")}, {shifted}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			for _, export := range c.exports {
				s.commit(jsonl(export...), "sync")
				s.text("audit")
			}
			wantEqual(t, "commit by commit", s.undone(), c.want...)
			wantEqual(t, "at once", s.undone("--rebuild"), c.want...)
		})
	}
}

func TestAuditTellsBadMergesFromGoodOnes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		main, side, merged []issue
		want               []string
	}{
		"the older line wins": {
			[]issue{kilnTask}, []issue{closedOn(5, kilnTask), wheelTask}, []issue{kilnTask},
			[]string{"t-kiln status", "t-wheel status"},
		},
		"the newer line wins": {
			[]issue{editedOn(6, kilnTask, "x")}, []issue{commented(closedOn(5, kilnTask), "hot")}, []issue{editedOn(6, kilnTask, "x")},
			[]string{"t-kiln status comments"},
		},
		"both are kept":    {[]issue{editedOn(6, kilnTask, "x")}, []issue{closedOn(5, kilnTask)}, []issue{editedOn(6, closedOn(5, kilnTask), "x")}, nil},
		"one of two edits": {[]issue{editedOn(6, kilnTask, "x")}, []issue{editedOn(5, kilnTask, "y")}, []issue{editedOn(6, kilnTask, "x")}, nil},
		"reopened in a shared database": {
			[]issue{editedOn(6, kilnTask, "")}, []issue{closedOn(5, kilnTask)}, []issue{editedOn(6, kilnTask, "")}, nil,
		},
		"a deletion": {[]issue{glazeTask}, []issue{kilnTask}, []issue{glazeTask}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.commit(jsonl(kilnTask), "start")
			s.git("checkout", "-q", "-b", "side")
			s.commit(jsonl(c.side...), "side")
			s.git("checkout", "-q", "main")
			s.commit(jsonl(c.main...), "main")
			s.git("merge", "-q", "--no-commit", "-s", "ours", "side")
			merge := s.commit(jsonl(c.merged...), "merge")
			s.text("audit") // the next one goes on from here
			s.commit(nil, "later")
			got := decode[auditReport](s, "audit")
			wantEqual(t, "undone", got.undone(), c.want...)
			for _, u := range got.Undone {
				wantEqual(t, "commit", []string{u.Commit}, merge)
			}
		})
	}
}

func TestAuditForgetsALossThatNeverReachedMain(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(closedOn(5, kilnTask)), "start")
	s.git("checkout", "-q", "-b", "side")
	s.commit(jsonl(kilnTask), "stale")
	wantEqual(t, "on the side", s.undone(), "t-kiln status")
	s.git("checkout", "-q", "main")
	s.git("merge", "-q", "--no-ff", "--no-edit", "-s", "ours", "side")
	s.commit(jsonl(editedOn(6, kilnTask, "")), "reopen")
	wantEqual(t, "on main", s.undone())
}

func TestAuditFollowsTheStoreAndTriageWarns(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bug := wheelTask
	bug.Type = "bug"
	s.write(exportPath, jsonl(kilnTask))
	wantText(t, s.text("triage"), "next: t-kiln")
	wantText(t, s.run("audit").stderr, "undone work cannot be looked for")

	s.commit(jsonl(closedOn(5, kilnTask), glazeTask, bug), "close")
	s.write(exportPath, jsonl(kilnTask, glazeTask))
	wantText(t, s.text("audit"), "2 undone", "not yet committed", "t-wheel [open, now deleted")
	s.commit(nil, "stale")
	cold := s.text("triage", "--rebuild")
	wantText(t, cold, "next: t-glaze", "it was closed, and that was lost to a stale export\n")
	wantEqual(t, "triage from the cache", []string{s.text("triage")}, cold)
	wantEqual(t, "filtered", s.undone("type:bug"), "t-wheel status")
	wantEqual(t, "before the loss", s.undone("--at", "HEAD~1"))
	for _, budget := range []int{100, 300, 500} {
		if text := s.text("audit", "--budget", fmt.Sprint(budget)); len([]rune(text)) > budget {
			t.Errorf("over the budget of %d:\n%s", budget, text)
		}
	}

	s.commit(jsonl(closedOn(6, kilnTask), glazeTask, bug), "mend")
	wantEqual(t, "mended", s.undone())
	s.git("revert", "--no-edit", "HEAD")
	wantEqual(t, "reverted", s.undone())
}

func TestAuditFindsWhatIsProbablyDone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).with("GIT_AUTHOR_DATE=" + inJanuary(10))
	s.commit(jsonl(
		kilnTask, editedOn(11, glazeTask, "It still runs."), shelfTask,
		issue{ID: "t-done", Title: "Studio", Type: "epic"}, withEdge(closedOn(5, wheelTask), "parent-child", "t-done"),
		issue{ID: "t-busy", Title: "Shop", Type: "epic"}, withEdge(issue{ID: "t-sign", Title: "Sign"}, "parent-child", "t-busy"),
		issue{ID: "t-empty", Title: "Someday", Type: "epic"},
	), "beads")
	s.write("a.c", nil)
	s.commit(nil, "Mend things\n\nFixes t-kiln, t-glaze and t-shelf. See t-sign.")
	s.write("b.c", nil)
	s.with("GIT_AUTHOR_DATE="+inJanuary(12)).commit(nil, "More on t-shelf")
	var ids []string
	for _, d := range decode[auditReport](s, "audit").ProbablyDone {
		ids = append(ids, d.ID)
	}
	wantEqual(t, "probably done", ids, "t-done", "t-kiln", "t-shelf")
}

func TestAuditTellsDuplicatesFromSiblings(t *testing.T) {
	t.Parallel()
	const upload = "The upload of a large file stops after thirty seconds and is never retried."
	const list = "Show the articles, newest first, and load more as the reader scrolls."
	s := newSandbox(t)
	s.commit(jsonl(
		issue{ID: "t-1", Title: "Retry failed uploads", Description: upload},
		issue{ID: "t-2", Title: "Failed uploads are not retried", Description: upload + " Twice today.", Type: "bug"},
		issue{ID: "t-3", Title: "iOS: article list", Description: list},
		issue{ID: "t-4", Title: "Android: article list", Description: list},
		issue{ID: "t-5", Title: "iOS: settings screen with SwiftUI toggles", Description: list},
		issue{ID: "t-6", Title: "Android: settings screen with Compose toggles", Description: list},
		issue{ID: "t-7", Title: "Rotate the signing keys"},
		withEdge(issue{ID: "t-8", Title: "Rotate the signing keys"}, "duplicates", "t-7"),
		closedOn(2, issue{ID: "t-9", Title: "Renew the domain"}), closedOn(2, issue{ID: "t-10", Title: "Renew the domain"}),
		withEdge(issue{ID: "t-11", Title: "Write the tests"}, "parent-child", "t-3"),
		withEdge(issue{ID: "t-12", Title: "Write the tests"}, "parent-child", "t-4"),
		issue{ID: "t-13", Title: "Review and merge pull request 17"}, issue{ID: "t-14", Title: "Pull request 21: review and merge"},
	), "beads")
	pairs := decode[auditReport](s, "audit").Duplicates
	if len(pairs) != 1 || !strings.HasPrefix(pairs[0].Command, "bd-explore show t-2 t-1") {
		t.Fatalf("duplicates: %+v", pairs)
	}
	similar := decode[struct {
		Hits []struct{ Similarity float64 }
	}](s, "similar", "t-1")
	wantEqual(t, "similar's measure", []float64{similar.Hits[0].Similarity}, pairs[0].Similarity)
	wantText(t, s.text("similar", "t-2"), fmt.Sprintf("· similarity %.2f\n", pairs[0].Similarity))
	if others := decode[auditReport](s, "audit", "type:epic").Duplicates; len(others) > 0 {
		t.Errorf("the filter let through %+v", others)
	}
}

func TestShowPrintsLinesThatBdImports(t *testing.T) {
	t.Parallel()
	const own = `{"id":"t-1","title":"A <b>","status":"open","priority":1,"unknown":[1.50]}`
	const foreign = `{"id":"t-2","title":"B` + "\u202e" + `","body":"text","type":"bug","priority":"P3","tags":["x"],` +
		`"createdAt":"2026-01-02 03:04:05","dependencies":["t-1"],"comments":["hello"]}`
	s := newSandbox(t)
	s.commit([]byte(own+"\n"+foreign+"\n"), "beads")
	s.commit(jsonl(kilnTask), "gone")
	wantEqual(t, "a line of bd's", []string{s.text("show", "t-1", "--at", "HEAD~1", "--format", "jsonl")}, own+"\n")
	lines := s.text("show", "t-1", "t-2", "--at", "all", "--format", "jsonl")
	wantText(t, lines, `"title":"B\u202e"`, `"priority":3`, `"description":"text"`, `"created_at":"2026-01-02T03:04:05Z"`)
	wantText(t, s.run("show", "t-2", "--at", "all", "--format", "jsonl", "--budget", "100").stderr, "cannot be cut")

	s = newSandbox(t).withBd(doltBd)
	s.bdInit("--skip-hooks")
	s.fed([]byte(lines)).bd("import", "-")
	wantText(t, s.bd("export"), `"issue_type":"bug"`, `"labels":["x"]`, `"depends_on_id":"t-1"`, `"text":"hello"`)
}
