package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// wantNoGit checks that some questions, when they are asked again, start no git and get the same answers.
func (s *sandbox) wantNoGit(questions ...string) {
	s.t.Helper()
	s.git("gc", "-q")
	spy := filepath.Join(s.root, "spy")
	calls := filepath.Join(spy, "calls")
	s.write(filepath.Join(spy, "git"), []byte("#!/bin/sh\necho \"$@\" >>\"$CALLS\"\nexit 1\n"))
	check(s.t, os.Chmod(filepath.Join(spy, "git"), 0o755))
	for _, question := range questions {
		first := s.text(strings.Fields(question)...)
		s.write(calls, nil)
		again := s.with("PATH="+spy, "CALLS="+calls).run(strings.Fields(question)...)
		if got := s.read(calls); got != "" || again.stdout != first {
			s.t.Errorf("%s ran git %s and gave %+v, after\n%s", question, got, again, first)
		}
	}
}

func TestAWarmQuestionAboutThePastStartsNoGit(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	s.git("tag", "-am", "First", "v1", commits[0])
	s.git("update-ref", "refs/remotes/origin/theirs", commits[1])
	s.wantNoGit("frost --at HEAD~2", "frost --at v1", "frost --at "+commits[1][:7], "frost --at "+commits[2], "frost --at theirs",
		"frost --at 2026-01-12", "diff HEAD~3", "diff v1 HEAD~1", "diff 2001-01-01", "history o-1 --at HEAD~1", "triage --at 2026-01-11")
}

func TestAWarmQuestionStartsNoGitWhereverTheStoreIs(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/config.yaml", []byte("sync-branch: beads-sync\n"))
	s.write("src/code", nil)
	s.on("2026-01-01").commit(titled("ant"), "Start")
	s.git("switch", "-qc", "beads-sync")
	s.on("2026-01-02").commit(titled("ant", "bee"), "Sync")
	s.git("switch", "-q", "main")
	s.git("clone", "-q", "--bare", ".", "../bare.git")
	s.git("clone", "-q", "--sparse", ".", "../sparse")
	sparse := s.in("../sparse")
	sparse.git("sparse-checkout", "set", "src")
	for _, s := range []*sandbox{s, s.in("../bare.git"), sparse, sparse.in("src")} {
		s.wantNoGit("ant", "triage")
	}

	s.wantNoGit("history t-bee --at beads-sync")
	s.git("clone", "-q", ".", "../emptied")
	emptied := s.in("../emptied")
	emptied.commit([]byte{}, "Empty the export")
	emptied.wantNoGit("ant")

	s.write("src/"+exportPath, titled("cat"))
	s.commit(nil, "A nearer store")
	sparse.git("sparse-checkout", "set", "src/inner")
	sparse.git("pull", "-q")
	check(t, os.MkdirAll(sparse.path("src"), 0o755))
	wantEqual(t, "once HEAD has moved", sparse.in("src").ids("cat"), "t-cat")
}

func TestWhatIsNotedOfARevisionFollowsGit(t *testing.T) {
	t.Parallel()
	s, commits := orchard(t)
	want := func(at string, commit int) {
		t.Helper()
		wantEqual(t, at, []string{*decode[hitsReport](s, "frost", "--at", at).Snapshot.Commit}, commits[commit])
	}
	for _, commit := range []int{3, 1} {
		s.git("tag", "-fam", "Release", "v1", commits[commit])
		s.git("update-ref", "refs/remotes/origin/theirs", commits[commit])
		want("v1~1", commit-1)
		want("theirs", commit)
	}
	s.git("branch", "theirs", commits[2])
	want("theirs", 2)
	want(commits[0][:7], 0)
	s.git("branch", commits[0][:7], commits[2])
	want(commits[0][:7], 2)
	for _, at := range []struct {
		time   string
		commit int
	}{{"11T13:00:00", 1}, {"11T12:00:00", 1}, {"11T11:59:59", 0}, {"12T11:59:59", 1}, {"12T12:00:00", 2}} {
		want("2026-01-"+at.time, at.commit)
	}
	s.git("reset", "-q", "--hard", commits[1])
	want("2026-01-12", 1)
}
