package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type checksReport struct {
	Triage struct {
		CheckFirst []struct {
			ID      string
			Commits []struct{ Branch string }
		} `json:"check_first"`
	}
}

// checks sums up each bead to check as its id and, for each commit, "@" and its branch.
func (s *sandbox) checks(args ...string) (checks []string) {
	s.t.Helper()
	for _, c := range decode[checksReport](s, append([]string{"triage"}, args...)...).Triage.CheckFirst {
		text := c.ID
		for _, commit := range c.Commits {
			text += " @" + commit.Branch
		}
		checks = append(checks, text)
	}
	return checks
}

// work commits a change to a file.
func (s *sandbox) work(file, content, message string) string {
	s.t.Helper()
	s.write(file, []byte(content))
	return s.commit(nil, message)
}

// onBranch runs do on a new branch from main.
func (s *sandbox) onBranch(name string, do func()) {
	s.t.Helper()
	s.git("checkout", "-q", "-b", name, "main")
	do()
	s.git("checkout", "-q", "main")
}

func (s *sandbox) onDay(day int) *sandbox {
	return s.with("GIT_AUTHOR_DATE="+inJanuary(day), "GIT_COMMITTER_DATE="+inJanuary(day))
}

func tasks(names ...string) (issues []issue) {
	for _, name := range names {
		issues = append(issues, issue{ID: "t-" + name, Title: "Task " + name})
	}
	return issues
}

func TestReadyWorkThatHasCommitsIsNoPick(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(tasks("subject", "trailer", "title", "fixed", "side", "named", "passing", "filed", "edited", "reverted")...), "Plan")
	s.work("a", "1", "Begin (t-subject)\n\nNext comes t-passing.")
	s.work("a", "2", "Go on\n\nBead: t-trailer")
	s.work("a", "3", "feat: task title (#4)")
	s.work("a", "4", "Mend it\n\nCloses t-fixed")
	s.work("a", "5", "Note a lesson; file t-filed\n\nThis was left over from t-fixed.")
	s.work(".beads/notes", "", "Edit t-edited")
	s.work("b", "1", "Try t-reverted")
	s.git("revert", "--no-edit", "HEAD")
	s.onBranch("side", func() { s.work("c", "1", "Begin t-side") })
	s.onBranch("work/t-named-first-try", func() { s.work("d", "1", "Begin") })

	want := []string{"t-fixed @", "t-named @work/t-named-first-try", "t-side @side", "t-subject @", "t-title @", "t-trailer @"}
	wantEqual(t, "to check", s.checks(), want...)
	wantEqual(t, "picks", picks(s, "-n", "99"), "t-edited", "t-filed", "t-passing", "t-reverted")
	wantEqual(t, "filtered", s.checks("id:t-side"), "t-side @side")
	wantText(t, s.text("triage"), "next: t-edited", "it already has 1 commit, not on this branch", "Begin t-side (on side)")
	wantText(t, s.text("--robot-next"), `"id": "t-edited"`)
	wantText(t, s.text("is:ready", "--count"), "10")
	wantText(t, s.text("audit"), "1 probably done", "bd close t-fixed")

	s.git("pack-refs", "--all")
	s.git("gc", "-q")
	wantEqual(t, "afresh", s.checks("--rebuild"), want...)
	spy := filepath.Join(s.bin, "git")
	s.write(spy, []byte("#!/bin/sh\ntouch \"$0.ran\"\nexit 1\n"))
	check(t, os.Chmod(spy, 0o755))
	wantEqual(t, "with nothing changed", s.checks(), want...)
	if _, err := os.Stat(spy + ".ran"); err == nil {
		t.Error("a warm triage started git")
	}
}

func TestARevertOnAnotherBranchLeavesHeadsWork(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(tasks("a")...), "Plan")
	s.work("a", "1", "Begin (t-a)")
	s.onBranch("doubt", func() { s.git("revert", "--no-edit", "HEAD") })
	wantEqual(t, "on main", s.checks(), "t-a @")
	s.git("checkout", "-q", "doubt")
	wantEqual(t, "on the branch", s.checks())
}

func TestChecksFollowTheBranchesWhateverIsCached(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		s := newSandbox(t, "--object-format="+format)
		s.commit(jsonl(tasks("a", "b")...), "Plan")
		want := func(step string, checks ...string) {
			t.Helper()
			wantEqual(t, step, s.checks(), checks...)
			wantEqual(t, step+", afresh", s.with("XDG_CACHE_HOME="+t.TempDir()).checks(), checks...)
		}
		s.onBranch("one", func() { s.onDay(2).work("a", "1", "Begin t-a") })
		want("a branch", "t-a @one")
		s.git("checkout", "-q", "-b", "on-top", "one")
		s.onDay(3).work("b", "1", "Begin t-b")
		want("on a branch", "t-a @", "t-b @")
		s.git("checkout", "-q", "main")
		s.work("c", "1", "Something else")
		want("one on another", "t-a @one", "t-b @on-top")
		s.git("branch", "-m", "one", "renamed")
		want("renamed", "t-a @renamed", "t-b @on-top")
		s.git("cherry-pick", "renamed")
		want("picked", "t-a @", "t-b @on-top")
		s.git("branch", "-D", "on-top")
		want("deleted", "t-a @")

		layers, err := filepath.Glob(filepath.Join(s.cache, "*", "*", "commits", "00000*"))
		if err != nil || len(layers) != 1 {
			t.Fatalf("the layers of the branches: %q, %v", layers, err)
		}
		data := []byte(s.read(layers[0]))
		data[10] ^= 1
		s.write(layers[0], data)
		want("damaged", "t-a @")

		s.write(".git/refs/heads/broken", []byte(strings.Repeat("1", len(s.git("rev-parse", "HEAD")))+"\n"))
		r := s.run("triage")
		wantText(t, r.stdout+r.stderr, "it already has 1 commit", "the commits of other branches are left out", "broken")
	}
}

func TestOnlyCommitsSinceABeadWasReopenedCount(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.onDay(1).commit(jsonl(kilnTask), "Plan")
	s.onDay(2).commit(jsonl(closedOn(2, kilnTask)), "Close")
	s.onDay(3).work("a", "1", "Reline it (t-kiln)")
	s.onDay(4).commit(jsonl(editedOn(4, kilnTask, "It has cracked again")), "Reopen")
	wantEqual(t, "reopened", picks(s, "-n", "99"), "t-kiln")
	s.onDay(5).work("a", "2", "Patch it (t-kiln)")
	s.onDay(6).commit(jsonl(editedOn(6, kilnTask, "Patched")), "Note")
	wantEqual(t, "begun again", s.checks(), "t-kiln @")
	wantEqual(t, "before that", s.checks("--at", "HEAD~2"))
	wantText(t, s.text("--robot-next"), `"message"`)
}

func TestTriageNamesHoldersAndBreaksTies(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(
		issue{ID: "t-a", Title: "New task", CreatedAt: inJanuary(9)}, issue{ID: "t-b", Title: "Old task"},
		issue{ID: "t-c", Title: "Newest bug", Type: "bug", CreatedAt: inJanuary(20)},
		issue{ID: "t-d", Title: "Taken task", Status: "in_progress", Assignee: "kim"},
		withEdge(issue{ID: "t-e", Title: "Waiting task"}, "blocks", "t-d"),
	), "Plan")
	wantEqual(t, "picks", picks(s, "-n", "99"), "t-c", "t-b", "t-a")
	text := s.text("triage")
	wantText(t, text, "Taken task (held by kim;")
	for _, title := range []string{"New task", "Old task", "Newest bug", "Taken task", "Waiting task"} {
		wantEqual(t, title, []int{strings.Count(text, title)}, 1)
	}
}

func TestClosedWorkThatNeverArrivedIsUnmerged(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	beads := tasks("left", "removal", "merged", "squashed", "rebased", "cut", "dropped", "trial", "moot", "open")
	for i := range beads[:len(beads)-1] {
		beads[i].Status = "closed"
	}
	beads[6].CloseReason = "Won't do"
	var lines []string
	for i := range 40 {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	// edit replaces some text of a file that all branches change.
	edit := func(old, text, message string) {
		s.work("shared", strings.Replace(s.read("shared"), old, text, 1), message)
	}
	s.write(exportPath, jsonl(beads...))
	s.write("old", []byte("old"))
	s.work("shared", strings.Join(lines, "\n"), "Plan")
	s.onBranch("left", func() { edit("line 1\n", "left\n", "Do t-left") })
	s.onBranch("removal", func() { edit("line 6\n", "", "Do t-removal") })
	s.onBranch("cut", func() { edit("line 12\n", "", "Do t-cut") })
	s.onBranch("t-squashed", func() {
		edit("line 20\n", "a first try\n", "Try")
		edit("a first try\n", "squashed\n", "Do better")
	})
	for _, name := range []string{"merged", "rebased", "dropped", "open"} {
		s.onBranch(name, func() { s.work(name, name, "Do t-"+name) })
	}
	s.onBranch("spike/wheel", func() { s.work("trial", "trial", "Do t-trial") })
	s.onBranch("moot", func() { s.work("old", "mended", "Do t-moot") })
	s.git("rm", "-q", "old")
	edit("line 30\n", "main went on\n", "Go on")
	s.git("merge", "-q", "--no-edit", "merged")
	s.git("cherry-pick", "rebased")
	for _, name := range []string{"t-squashed", "cut"} {
		s.git("merge", "-q", "--squash", name)
		s.commit(nil, "Tidy (#12)")
	}
	edit("squashed\n", "rewritten since\n", "Rewrite")

	type report struct{ Unmerged []struct{ ID, Branch string } }
	wantEqual(t, "unmerged", []string{fmt.Sprint(decode[report](s, "audit").Unmerged)}, "[{t-left left} {t-removal removal}]")
	wantText(t, s.text("audit", "id:t-left"), "1 unmerged", "Do t-left (on left)")
}

func TestDiffInMarkdown(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	epic := issue{ID: "t-e", Title: "Studio", Type: "epic"}
	under := func(i issue) issue { return withEdge(i, "parent-child", epic.ID) }
	taken := issue{ID: "t-taken", Title: "Sweep *up*", Status: "in_progress", Assignee: "kim"}
	sign := issue{ID: "t-sign", Title: "Paint a sign"}
	s.commit(jsonl(under(kilnTask), under(glazeTask), taken, issue{ID: "t-gone", Title: "Test"}, closedOn(2, sign)), "Plan")
	dropped := closedOn(5, under(glazeTask))
	dropped.CloseReason = "Won't do: we have\nenough"
	s.commit(jsonl(epic, closedOn(5, under(kilnTask)), dropped, taken, closedOn(5, shelfTask), under(wheelTask), editedOn(5, sign, "")), "A week")

	const want = `# 2 shipped · 2 dropped · 1 in progress · 1 new

## Shipped

### Studio (t-e): 2 of 3 closed

- Reline the kiln (t-kiln)

### Other

- Fix the shelf (t-shelf)

## Dropped

- Order glaze (t-glaze): Won't do: we have enough
- Test (t-gone): deleted

## In progress

- Sweep \*up\* (t-taken), with kim

## Reopened

- Paint a sign (t-sign)

## New

- Oil the wheel (t-wheel)

commit `
	wantText(t, s.text("diff", "HEAD~", "--format", "markdown"), want)
	wantText(t, s.text("diff", "HEAD~", "epic:t-e", "--format", "markdown"), "# 1 shipped · 1 dropped · 0 in progress · 1 new")
	messages := []string{mcpHello, mcpRequest(1, "bd_explore", toolArgs{"diff": "HEAD~", "format": "markdown"}), ""}
	wantText(t, s.fed([]byte(strings.Join(messages, "\n"))).text("serve", "--mcp"), `## Shipped\n\n### Studio`)
	for budget := 100; budget < len(want); budget += 50 {
		if text := s.text("diff", "HEAD~", "--format", "markdown", "--budget", fmt.Sprint(budget)); len([]rune(text)) > budget {
			t.Errorf("over the budget of %d:\n%s", budget, text)
		}
	}
}
