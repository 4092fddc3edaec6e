package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tides commits three exports, on 1, 2 and 3 January 2026. Each holds one bead
// about the tide: t-1, then t-2, then t-3.
func tides(s *sandbox) {
	s.t.Helper()
	for _, day := range []string{"1", "2", "3"} {
		s.with("GIT_COMMITTER_DATE=2026-01-0"+day+"T12:00:00Z").commit(tide("t-"+day), "day "+day)
	}
}

func tide(id string) []byte { return jsonl(issue{ID: id, Title: "The tide turns at " + id}) }

// gitEach runs git commands that are separated by semicolons.
func (s *sandbox) gitEach(commands string) {
	s.t.Helper()
	for command := range strings.FieldsFuncSeq(commands, func(c rune) bool { return c == ';' }) {
		s.git(strings.Fields(command)...)
	}
}

// wantTide checks which bead a question about the tide finds.
func (s *sandbox) wantTide(id string, args ...string) {
	s.t.Helper()
	wantEqual(s.t, "tide "+strings.Join(args, " "), s.ids(append([]string{"tide"}, args...)...), id)
}

// wantRefusal checks that a question about the tide fails, and what it says.
func (s *sandbox) wantRefusal(message string, args ...string) {
	s.t.Helper()
	r := s.run(append([]string{"tide"}, args...)...)
	if r.status != 1 || r.stdout != "" || !strings.Contains(r.stderr, message) {
		s.t.Errorf("tide %q: got %+v, want a failure that says %q", args, r, message)
	}
}

func TestEveryKindOfRepository(t *testing.T) {
	t.Parallel()
	const format1 = "config core.repositoryFormatVersion 1;"
	for _, kind := range []struct {
		name, init, commands, dir string
		needsGit                  bool
	}{
		{name: "plain"},
		{name: "packed", commands: "gc -q"},
		{name: "detached", commands: "checkout -q --detach"},
		{name: "linked worktree", commands: "worktree add -q ../linked;reset -q --hard HEAD~2", dir: "../linked"},
		{name: "relative worktree", commands: "-c worktree.useRelativePaths=true worktree add -q ../linked", dir: "../linked"},
		{name: "bare", commands: "clone -q --bare . ../bare.git", dir: "../bare.git"},
		{name: "sparse without the store", commands: "sparse-checkout set src"},
		{name: "extensions", commands: format1 + "config extensions.preciousObjects true;config extensions.objectFormat sha1"},
		{name: "sha256", init: "--object-format=sha256", needsGit: true},
		{name: "reftable", init: "--ref-format=reftable", needsGit: true},
		{name: "unusual config", commands: "config remote.o.fetch ^refs/heads/x;config branch.main.rebase merges;config branch.main.merge refs/pull/1/head"},
		{name: "alternates", commands: "clone -q --shared . ../shared", dir: "../shared"},
		{name: "loose-* packs", commands: "maintenance run --task=loose-objects;maintenance run --task=loose-objects"},
		{name: "multi-pack-index", commands: "repack -qd --cruft;multi-pack-index write;commit-graph write --reachable"},
	} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			if name, _, _ := strings.Cut(kind.init, "="); name != "" && !strings.Contains(newSandbox(t).exec("git", "init", "-h").stdout, name[2:]) {
				t.Skipf("needs a git that knows %s", name)
			}
			s := newSandbox(t, strings.Fields(kind.init)...)
			tides(s)
			s.gitEach(kind.commands)
			s = s.in(kind.dir)
			views := []*sandbox{s}
			if !kind.needsGit {
				views = append(views, s.with("PATH=", "XDG_CACHE_HOME="+filepath.Join(s.root, "second cache")))
			}
			for _, s := range views {
				s.wantTide("t-3")
				s.wantTide("t-2", "--at", "HEAD~1")
				s.wantTide("t-1", "--at", "2026-01-01")
				if got := s.ids("tide", "--at", "all"); len(got) != 3 {
					t.Errorf("--at all: got %v, want three beads", got)
				}
			}
		})
	}
}

func TestRevisionsMeanWhatGitMeans(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	tides(s)
	prefix := s.git("rev-parse", "HEAD")[:4]
	s.gitEach("tag -a -m first v1 HEAD~2;branch " + prefix + " HEAD~1;branch 3d HEAD~2;branch up HEAD~1;branch -q -u up")
	for rev, id := range map[string]string{"HEAD@{1}": "t-2", "@{u}": "t-2", "v1": "t-1", ":/day 2": "t-2", prefix: "t-2", "3d": "t-1"} {
		s.wantTide(id, "--at", rev)
	}
	written := s.path("written")
	for _, rev := range []string{"HEAD^{tree}", "HEAD:" + exportPath, "HEAD~2..HEAD", "--all", "--output=" + written, "-h"} {
		s.wantRefusal("unknown revision", "--at="+rev)
	}
	if _, err := os.Stat(written); err == nil {
		t.Error("--at became an option of git")
	}
}

func TestReplaceRefsChangeTheHistoryThatWasIndexed(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	tides(s)
	if got := s.ids("tide", "--at", "all"); len(got) != 3 {
		t.Errorf("got %v, want three beads", got)
	}
	s.git("replace", "--graft", "HEAD")
	s.wantTide("t-3", "--at", "all")
	s.wantRefusal("unknown revision", "--at", "HEAD~1")

	s.gitEach("replace -d HEAD;replace HEAD HEAD~2")
	s.wantTide("t-1")
}

func TestIncompleteClonesSayThatHistoryIsMissing(t *testing.T) {
	t.Parallel()
	for option, remedy := range map[string]string{
		"--depth=1": "fetch --unshallow", "--filter=blob:none": "fetch --refetch --no-filter", "--filter=tree:0": "fetch --refetch --no-filter",
	} {
		t.Run(option, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			tides(s)
			s.git("config", "uploadpack.allowFilter", "true")
			s.git("clone", "-q", option, "file://"+s.dir, "../clone")
			s = s.in("../clone")
			s.wantTide("t-3")
			s.wantRefusal("history is missing", "--at", "HEAD~1")
			s.wantRefusal(remedy, "--at", "2026-01-01")
			r := s.run("tide", "--at", "all")
			wantText(t, r.stdout+r.stderr, remedy)

			s.gitEach(remedy)
			s.wantTide("t-2", "--at", "HEAD~1")
			if got := s.ids("tide", "--at", "all"); len(got) != 3 {
				t.Errorf("--at all after the fetch: got %v, want three beads", got)
			}
		})
	}
}

func TestStoresInSubfolders(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("the app/"+exportPath, tide("app-1"))
	s.write("the app/src/main.c", nil)
	s.commit(tide("t-1"), "two stores")
	s.write("the app/"+exportPath, tide("app-2"))
	s.commit(nil, "one changes")

	s.wantTide("t-1")
	s.wantTide("app-2", "--store", "the app")
	s.in("the app/src").wantTide("app-2")
	s.in("the app/src").wantTide("app-1", "--at", "HEAD~1")
}

func TestStoresThatHeadDoesNotHold(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(exportPath, tide("t-1"))
	s.wantTide("t-1")
	s.wantRefusal("no commit yet", "--at", "HEAD")

	s.gitEach("commit -q --allow-empty -m code;checkout -qb beads-sync")
	s.commit(nil, "beads")
	s.gitEach("checkout -q main;clone -q . ../clone")
	s.in("../clone").wantTide("t-1", "--at", "beads-sync")

	s.write(".git/info/exclude", []byte(".beads/\n"))
	s.write(exportPath, tide("t-2"))
	s.wantTide("t-2")
}

func TestInTheMiddleOfAConflict(t *testing.T) {
	t.Parallel()
	for operation, head := range map[string]string{"merge": "t-3", "rebase": "side-1"} {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			tides(s)
			s.git("checkout", "-qb", "side", "HEAD~2")
			s.commit(tide("side-1"), "side")
			s.git("checkout", "-q", "main")
			if s.exec("git", operation, "side").status == 0 {
				t.Fatal("no conflict")
			}
			s.wantTide(head)
			if got := s.ids("tide", "--at", "now"); len(got) != 2 {
				t.Errorf("--at now: got %v, want the beads of both sides", got)
			}
		})
	}
}

func TestAnotherRepositorysHookEnvironment(t *testing.T) {
	t.Parallel()
	s, other := newSandbox(t), newSandbox(t)
	tides(s)
	other.commit(tide("other-1"), "elsewhere")
	s = s.with("GIT_DIR="+other.path(".git"), "GIT_WORK_TREE="+other.dir, "GIT_INDEX_FILE=.git/index", "GIT_PREFIX=src/")
	s.wantTide("t-3")
	s.wantTide("t-2", "--at", "HEAD@{1}")
}

func TestCommittedSymlinksStayInTheRepository(t *testing.T) {
	t.Parallel()
	for link, target := range map[string]string{".beads": "private", exportPath: "private/issues.jsonl"} {
		t.Run(filepath.Base(link), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.write("../private/issues.jsonl", tide("private-1"))
			s.write("private/issues.jsonl", tide("t-1"))
			commitLink := func(to string) {
				check(t, os.MkdirAll(filepath.Dir(s.path(link)), 0o755))
				check(t, os.RemoveAll(s.path(link)))
				relative, err := filepath.Rel(filepath.Dir(s.path(link)), s.path(to))
				check(t, err)
				check(t, os.Symlink(relative, s.path(link)))
				s.commit(nil, "link")
			}

			commitLink(target)
			s.wantTide("t-1")
			s.wantTide("t-1", "--at", "now")

			commitLink("../" + target)
			s.wantRefusal("symlink")
			s.wantRefusal("symlink", "--at", "now")
			s.wantRefusal("no export", "--at", "HEAD")
			s.wantTide("t-1", "--at", "HEAD~1")
		})
	}
}

func TestAWarmQuestionStartsNoGitThoughAllIsPacked(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	s.git("gc", "-q")
	questions := [][]string{
		{"probe"}, {"probe", "--at", "all"}, {"file:src"}, {"commit:HEAD"},
		{"brief", "c-ramp"}, {"history", "c-ramp"}, {"triage"}, {"audit"},
	}
	for _, q := range questions {
		s.text(q...)
	}
	calls := filepath.Join(s.root, "calls")
	s.write(calls, nil)
	s.writeScript(filepath.Join(s.bin, "git"), `echo "$@" >>"$CALLS"; exit 1`)
	for _, q := range questions {
		s.with("CALLS=" + calls).text(q...)
		if got := s.read(calls); got != "" {
			t.Fatalf("%q ran git %s", q, got)
		}
	}
}
