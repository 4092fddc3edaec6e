package integration

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// commitAtOnce commits a file straight after bd's last write, and returns in a later second.
func (s *sandbox) commitAtOnce(name string) string {
	s.t.Helper()
	s.write(name, nil)
	commit := s.commit(nil, "Add "+name)
	nextSecond()
	return commit
}

func nextSecond() {
	const coarseClock = 20 * time.Millisecond // by which git's may lag
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + coarseClock)))
}

func (s *sandbox) wantClosedAt(at string, ids ...string) {
	s.t.Helper()
	wantEqual(s.t, "closed at "+at, s.ids("status:closed", "sort:id", "--at", at), ids...)
}

func TestACloseBelongsToTheCommitThatFollowsIt(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.write("../seed.jsonl", titled("a", "b", "c", "d"))
	s.bd("import", "../seed.jsonl")
	s.commitAtOnce("base")
	s.git("switch", "-qc", "topic")
	s.bd("close", "t-a")
	s.commitAtOnce("a")
	s.bd("close", "t-b")
	head := s.commitAtOnce("b")
	reader.wantDiff("~t-a", "HEAD~2", "HEAD~1")
	reader.wantDiff("~t-b", "HEAD~1", "HEAD")
	wantText(t, reader.text("show", "t-b", "--at", "HEAD"), "[CLOSED", "chosen by the clock for commit "+head[:7])
	wantText(t, reader.text("diff", "HEAD", "now"), "chosen by the clock for commit "+head[:7]+" → now")

	s.git("switch", "-q", "main")
	s.bd("close", "t-c")
	s.commitAtOnce("c")
	s.git("rebase", "-q", "main", "topic")
	nextSecond()
	reader.wantClosedAt("main", "t-c")
	if early := reader.text("history", "t-a", "--at", "main"); strings.Contains(early, "closed") {
		t.Errorf("main has a close that goes with a later commit:\n%s", early)
	}
	wantText(t, reader.text("history", "t-a", "--at", "HEAD~1"), "closed")
	reader.wantDiff("~t-a", "HEAD~2", "HEAD~1")
	reader.wantDiff("~t-b", "HEAD~1", "HEAD")
	reader.wantClosedAt("HEAD", "t-a", "t-b", "t-c")
	reader.wantAsFresh("diff HEAD~2 HEAD~1", "status:all --at main")
	reader.wantNoGit("diff HEAD~2 HEAD~1", "status:all --at main", "history t-a --at HEAD~1", "a --at dolt:HEAD~1")

	s.bd("close", "t-d")
	s.git("commit", "-q", "--amend", "--no-edit")
	s.git("switch", "-q", "main")
	reader.wantDiff("~t-b ~t-d", "topic~1", "topic")

	// The revisions are the code's, wherever the store is.
	s.git("clone", "-q", "--branch=topic", ".", "../code")
	code := reader.in("../code").with("BEADS_DIR=" + s.path(".beads"))
	code.wantClosedAt("HEAD~1", "t-a", "t-c")
	wantText(t, code.text("history", "t-a", "--at", "HEAD"), "closed")
}

func TestRevisionsAndPullsBetweenTwoClones(t *testing.T) {
	t.Parallel()
	ours, reader := newDoltStore(t)
	remote := filepath.Join(ours.root, "remote")
	ours.write("../seed.jsonl", titled("a", "b"))
	ours.bd("import", "../seed.jsonl")
	ours.bd("dolt", "remote", "add", "origin", "file://"+remote)
	ours.bd("dolt", "push")
	ours.commitAtOnce("base")
	ours.must("cp", "-a", ".", "../theirs")
	theirs := ours.in("../theirs")
	pull := func() {
		ours.git("pull", "-q", "--ff-only", "file://"+theirs.dir)
		ours.bd("dolt", "pull")
	}
	wantText(t, reader.wantStatus(1, "diff", "dolt:ORIG_HEAD").stderr, "no `bd dolt pull` has brought anything")

	// Both write, so the pull is a merge.
	theirs.bd("close", "t-a")
	closing := theirs.commitAtOnce("a")
	theirs.bdCreate("theirs")
	theirs.bd("export", "-o", exportPath)
	exported := theirs.commitAtOnce("export")
	ours.bdCreate("ours")
	later := theirs.commitAtOnce("later")
	theirs.bd("dolt", "push")
	pull()
	wantText(t, reader.wantStatus(1, "diff", "ORIG_HEAD").stderr, "dolt:ORIG_HEAD", "ORIG_HEAD^0")
	reader.wantDiff("+t-theirs ~t-a", "dolt:ORIG_HEAD")
	reader.wantDiff("~t-a", "ORIG_HEAD^0", closing)
	own := reader.text("theirs", "--at", exported)
	wantText(t, own, "═══ t-theirs [", "commit "+exported[:7])
	if strings.Contains(own, "clock") {
		t.Errorf("a commit with its own export was not read from it:\n%s", own)
	}
	wantEqual(t, "the writes of both clones", reader.ids("status:all", "sort:id", "--at", later), "t-a", "t-b", "t-ours", "t-theirs")
	reader.wantClosedAt(later, "t-a")

	// Only they write, so it is a fast-forward.
	ours.bd("dolt", "push")
	theirs.bd("dolt", "pull")
	theirs.bd("close", "t-b")
	theirs.bd("dolt", "push")
	pull()
	reader.wantDiff("~t-b", "dolt:ORIG_HEAD")
	ours.bdCreate("since")
	ours.bd("dolt", "push")
	reader.wantDiff("+t-since ~t-b", "dolt:ORIG_HEAD")
}
