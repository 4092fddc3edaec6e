package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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

// bdAutoExport has bd keep an export in git, by the commands that we recommend.
func (s *sandbox) bdAutoExport() {
	s.t.Helper()
	s.bd("config", "set", "export.auto", "true")
	s.bd("config", "set", "export.git-add", "true")
	s.bd("config", "set", "export.interval", "1ms") // else it writes once a minute
}

// bdCreate files a bead whose id is its title after "t-".
func (s *sandbox) bdCreate(title string) {
	s.t.Helper()
	s.bd("create", title, "--id", "t-"+title)
}

func TestBdFromInitToUninstall(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	// The wrapper goes into ~/.local/bin, which has to come before the real bd.
	s = s.with("PATH=" + strings.Join([]string{filepath.Join(s.home, ".local", "bin"), strings.TrimSpace(s.must("printenv", "PATH"))}, ":"))
	s.bdInit()
	s.text("install", "--yes", "--targets", "hooks,memory,bd")
	s.bdAutoExport()
	s.commit(nil, "hooks")

	s.bd("create", "Walrus feed stalls", "--id", "t-feed")
	s.bd("comment", "t-feed", "the narwhal cache is to blame")
	s.bd("remember", "Deploy the pelican on Fridays only", "--key", "deploys")
	for word, id := range map[string]string{"walrus": "t-feed", "narwhal": "t-feed", "pelican": "mem:deploys"} {
		wantEqual(t, word, hitIDs(s.bd("explore", word, "--at", "now")), id)
	}
	s.awaitIndexed(s.commit(nil, "first bead"))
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
	wantEqual(t, "runs of bd", strings.Fields(s.read(log)), "list", "comment")
	wantEqual(t, "changes to the work tree", strings.Fields(s.git("status", "--porcelain")))
}

func TestBdHooksAndOursSurviveEachOther(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.write(".beads/README.md", nil)
	s.text("hooks", "install", "--store", ".beads")
	s.bdInit() // copies our hooks into .beads/hooks, adds its own and commits them
	wantEqual(t, "after bd init", s.hooksStatus().Problems)
	s.text("hooks", "install")
	s.bdAutoExport()
	s.bd("hooks", "install", "--force")
	if status := s.hooksStatus(); status.State != "installed" {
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
