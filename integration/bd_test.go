package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// These tests run the real bd: 1.3.0, and 0.22.0 for the SQLite era.
const (
	doltBd   = "BD_EXPLORE_TEST_BD"
	sqliteBd = "BD_EXPLORE_TEST_BD_SQLITE"
)

func (s *sandbox) bd(args ...string) string {
	s.t.Helper()
	return s.must("bd", args...)
}

func (s *sandbox) bdInit(flags ...string) {
	s.t.Helper()
	s.bd(append([]string{"init", "-p", "t", "-q", "--skip-agents"}, flags...)...)
}

// bdCreate files a bead whose id is its title after "t-".
func (s *sandbox) bdCreate(title string) {
	s.t.Helper()
	s.bd("create", title, "--id", "t-"+title)
}

// bdClone returns a clone with a database of its own and our export step.
func (s *sandbox) bdClone() *sandbox {
	s.t.Helper()
	s.git("clone", "-q", ".", "../clone")
	clone := s.in("../clone")
	clone.bd("bootstrap", "--yes")
	clone.text("hooks", "install", "--export")
	return clone
}

// summary lists an export's lines as "id title" and then comments, labels and edges, all sorted.
func (s *sandbox) summary(export string) []string {
	s.t.Helper()
	var lines []string
	for line := range strings.Lines(export) {
		var i issue
		check(s.t, json.Unmarshal([]byte(line), &i))
		attached := i.Labels
		for _, c := range i.Comments {
			attached = append(attached, c.Text)
		}
		for _, d := range i.Dependencies {
			attached = append(attached, d.To)
		}
		slices.Sort(attached)
		lines = append(lines, strings.Join(append([]string{i.ID, i.Title}, attached...), " "))
	}
	slices.Sort(lines)
	return lines
}

func (s *sandbox) committedBeads() []string {
	s.t.Helper()
	return s.summary(s.git("show", "HEAD:"+exportPath))
}

func TestBdFromInitToUninstall(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	// The wrapper goes into ~/.local/bin, which has to come before the real bd.
	s = s.with("PATH=" + strings.Join([]string{filepath.Join(s.home, ".local", "bin"), strings.TrimSpace(s.must("printenv", "PATH"))}, ":"))
	s.bdInit()
	s.text("install", "--yes", "--targets", "hooks,memory,bd", "--export")
	s.commit(nil, "hooks")

	s.bd("create", "Walrus feed stalls", "--id", "t-feed")
	s.bd("comment", "t-feed", "the narwhal cache is to blame")
	s.bd("remember", "Deploy the pelican on Fridays only", "--key", "deploys")
	for word, id := range map[string]string{"walrus": "t-feed", "narwhal": "t-feed", "pelican": "mem:deploys"} {
		wantEqual(t, word, hitIDs(s.bd("explore", word, "--at", "now")), id)
	}
	s.awaitIndexed(s.commit(nil, "first bead"))
	wantEqual(t, "committed, without memories", s.committedBeads(), "t-feed Walrus feed stalls the narwhal cache is to blame")
	wantEqual(t, "a memory beside a commit", hitIDs(s.bd("explore", "pelican")), "mem:deploys")

	s.git("clone", "-q", ".", "../clone")
	clone := s.in("../clone")
	clone.text("hooks", "install")
	s.bd("create", "Walrus feed doubles", "--id", "t-twice")
	head := s.commit(nil, "second bead")
	clone.quietly("pull", "-q")
	clone.awaitIndexed(head)
	wantEqual(t, "in the clone", hitIDs(clone.bd("explore", "doubles")), "t-twice")
	wantEqual(t, "one commit back", hitIDs(clone.bd("explore", "walrus", "--at", "HEAD~1")), "t-feed")
	wantEqual(t, "memories have no past", hitIDs(s.bd("explore", "pelican", "--at", "HEAD~1")))

	s.text("uninstall", "--yes", "--targets", "hooks,memory,bd")
	wantEqual(t, "hooks unlike bd's own", strings.Fields(s.git("diff", "--name-only", "HEAD~3", "--", ".beads/hooks")))
	wantText(t, s.exec("bd", "explore").stderr, "unknown command")
	if memories := s.bd("memories", "--json"); strings.Contains(memories, "bd-explore") || !strings.Contains(memories, "pelican") {
		t.Errorf("memories after uninstall: %s", memories)
	}
}

func TestBdDefaultRepositoryAnswersFromTheDatabase(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.bdInit()
	s.bdCreate("walrus")
	s.bd("remember", "pelican", "--key", "bird")
	spy, log := filepath.Join(s.bin, "bd"), filepath.Join(s.root, "bd-calls")
	s.write(spy, []byte("#!/bin/sh\necho \"$1\" >>'"+log+"'\nexec '"+os.Getenv(doltBd)+"' \"$@\"\n"))
	check(t, os.Chmod(spy, 0o755))

	wantEqual(t, "cold", s.ids("walrus"), "t-walrus")
	s.write(log, nil)
	s.bd("list") // touches the database's files and changes nothing
	wantEqual(t, "warm", s.ids("walrus"), "t-walrus")
	wantEqual(t, "warm memory", s.ids("pelican"), "mem:bird")
	wantEqual(t, "runs of bd", strings.Fields(s.read(log)), "list")

	s.bd("comment", "t-walrus", "narwhal")
	wantEqual(t, "after a write", s.ids("narwhal"), "t-walrus")
	wantText(t, s.run("walrus", "--at", "HEAD").stderr, "hooks install --export")
	wantEqual(t, "changes to the work tree", strings.Fields(s.git("status", "--porcelain")))
}

func TestBdHooksAndOursSurviveEachOther(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.write(".beads/README.md", nil)
	s.text("hooks", "install", "--store", ".beads")
	s.bdInit() // copies our hooks into .beads/hooks, adds its own and commits them
	wantEqual(t, "after bd init", s.hooksStatus().Problems)
	s.text("hooks", "install", "--export")
	s.bd("hooks", "install", "--force")
	if status := s.hooksStatus(); status.State != "installed" || !status.Export {
		t.Errorf("after bd hooks install: %+v", status)
	}
	s.bdCreate("walrus")
	s.awaitIndexed(s.commit(nil, "a bead"))

	s.text("hooks", "uninstall")
	wantText(t, s.read(".beads/hooks/post-merge"), "bd hooks run post-merge")
	wantEqual(t, "files that name us", strings.Fields(s.exec("grep", "-rl", "bd-explore", ".beads/hooks", ".git/hooks", ".git/info").stdout))

	s.text("hooks", "install")
	s.bd("hooks", "uninstall") // unsets core.hooksPath
	wantText(t, strings.Join(s.hooksStatus().Problems, "\n"), "git now runs those in .git/hooks")
}

func TestBdExportStepUnderEveryKindOfCommit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.bdInit("--skip-hooks")
	s.text("hooks", "install", "--export")
	s.write("code", nil)
	s.commit(nil, "code")
	s.git("worktree", "add", "-q", "../linked")

	var want []string
	for _, c := range []struct {
		title string
		place *sandbox
		args  []string
	}{
		{"all", s, []string{"-a"}},
		{"path", s, []string{"code"}},
		{"subfolder", s.in(".beads"), []string{"--include", "../code"}},
		{"worktree", s.in("../linked"), []string{"code"}},
	} {
		s.bdCreate(c.title)
		want = append(want, "t-"+c.title+" "+c.title)
		c.place.write(filepath.Join(c.place.git("rev-parse", "--show-toplevel"), "code"), []byte(c.title))
		c.place.quietly(append([]string{"commit", "-qm", c.title}, c.args...)...)
		wantEqual(t, c.title, c.place.committedBeads(), want...)
		wantEqual(t, "left uncommitted", strings.Fields(s.git("status", "--porcelain")+c.place.git("status", "--porcelain")))
	}

	s.bd("dep", "add", "t-all", "t-path")
	s.bd("label", "add", "t-all", "passing")
	s.commit(nil, "a label and an edge")
	s.bd("label", "remove", "t-all", "passing")
	s.bd("delete", "t-path", "--force")
	s.quietly("commit", "-q", "--allow-empty", "-m", "deleted")
	want = slices.Delete(want, 1, 2)
	wantEqual(t, "after a deletion", s.committedBeads(), want...)

	s.git("clone", "-q", ".", "../clone")
	clone := s.in("../clone")
	clone.text("hooks", "install", "--export")
	clone.quietly("commit", "-q", "--allow-empty", "-m", "no database")
	wantEqual(t, "with no database", clone.committedBeads(), want...)

	r := s.with("BEADS_PATH=/bin/false").exec("git", "commit", "-q", "--allow-empty", "-m", "bd fails")
	if r.status != 0 || !strings.Contains(r.stderr, "the export was not refreshed") {
		t.Errorf("when bd fails: %+v", r)
	}
	wantEqual(t, "when bd fails", s.committedBeads(), want...)

	s.git("rm", "-q", exportPath)
	s.git("commit", "-qm", "remove the export")
	wantEqual(t, "after git rm", strings.Fields(s.git("ls-files", exportPath)))
}

func TestBdExportIsRefusedInAStealthStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.bdInit("--stealth")
	if r := s.run("hooks", "install", "--export"); r.status != 1 || !strings.Contains(r.stderr, "stealth") {
		t.Errorf("got %+v", r)
	}
}

func TestBdPullLosesNothing(t *testing.T) {
	t.Parallel()
	for name, imports := range map[string]bool{"bd's hooks import": true, "nothing imports": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := newSandbox(t).withBd(doltBd)
			first.bdInit()
			first.text("hooks", "install", "--export")
			first.bdCreate("x")
			first.bdCreate("y")
			first.commit(nil, "shared beads")
			second := first.bdClone()
			if imports {
				second.bd("hooks", "install")
			}

			// Each adds to the bead that the other edits, which is when bd's import skips a line.
			time.Sleep(time.Second) // bd's times are whole seconds
			for _, c := range []struct {
				*sandbox
				name, edits, discusses string
			}{{first, "first", "t-x", "t-y"}, {second, "second", "t-y", "t-x"}} {
				c.bdCreate(c.name)
				c.bd("update", c.edits, "--title", "edit-by-"+c.name)
				c.bd("comment", c.discusses, "comment-by-"+c.name)
				c.bd("label", "add", c.discusses, "label-by-"+c.name)
				c.bd("dep", "add", c.discusses, "t-"+c.name)
				c.commit(nil, c.name)
			}
			second.bdCreate("uncommitted")
			second.git("pull", "-q", "--no-rebase")
			second.commit(nil, "after the pull")
			first.git("pull", "-q", "--no-rebase", second.dir)
			first.commit(nil, "after the pull")

			want := []string{
				"t-first first", "t-second second", "t-uncommitted uncommitted",
				"t-x edit-by-first comment-by-second label-by-second t-second",
				"t-y edit-by-second comment-by-first label-by-first t-first",
			}
			wantEqual(t, "the second's commit", second.committedBeads(), want...)
			wantEqual(t, "the first's commit", first.committedBeads(), want...)
			wantEqual(t, "the first's database", first.summary(first.bd("export")), want...)
			second.bd("import", exportPath)
			wantEqual(t, "the second's database", second.summary(second.bd("export")), want...)
		})
	}
}

func TestBdOfTheSQLiteEra(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(sqliteBd)
	s.write(".beads/README.md", nil)
	s.text("hooks", "install", "--store", ".beads")
	s.bd("init", "-p", "t", "-q")
	wantText(t, strings.Join(s.hooksStatus().Problems, "\n"), "post-merge was moved aside")
	s.text("hooks", "install")
	wantEqual(t, "after a second install", s.hooksStatus().Problems)

	s.bdCreate("walrus")
	s.awaitIndexed(s.commit(nil, "a bead"))
	s.bdCreate("narwhal")
	wantEqual(t, "committed", s.ids("walrus"), "t-walrus")
	wantEqual(t, "not yet committed", s.ids("narwhal"))
	wantEqual(t, "now", s.ids("narwhal", "--at", "now"), "t-narwhal")
}
