package integration

import (
	"bufio"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// footprint returns the mode and content of everything under the given directories.
func (s *sandbox) footprint(dirs ...string) map[string]string {
	s.t.Helper()
	found := map[string]string{}
	for _, dir := range dirs {
		check(s.t, filepath.Walk(s.path(dir), func(path string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			if found[path] = info.Mode().String(); info.Mode().IsRegular() {
				found[path] += s.read(path)
			}
			return nil
		}))
	}
	return found
}

func wantFootprint(t testing.TB, got, want map[string]string) {
	t.Helper()
	wantEqual(t, "files", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))...)
	for path, content := range want {
		if got[path] != content {
			t.Errorf("%s is %q, want %q", path, got[path], content)
		}
	}
}

// userBinFirst puts ~/.local/bin at the head of PATH.
func (s *sandbox) userBinFirst() *sandbox {
	s.t.Helper()
	return s.with("PATH=" + filepath.Join(s.home, ".local/bin") + ":" + strings.TrimSpace(s.must("printenv", "PATH")))
}

func (s *sandbox) wantStatus(status int, args ...string) result {
	s.t.Helper()
	r := s.run(args...)
	if r.status != status {
		s.t.Errorf("%q exited %d, want %d: %s%s", args, r.status, status, r.stdout, r.stderr)
	}
	return r
}

var walrus = issue{ID: "w-1", Title: "Feed the walrus"}

func TestInstallByDefaultAndUninstall(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	first := s.commit(jsonl(walrus), "first")
	s.write(filepath.Join(s.home, ".claude.json"), []byte("{}"))
	before := s.footprint(s.home, ".git/hooks", ".beads")

	wantText(t, s.wantStatus(2, "install").stderr, "--yes")
	wantText(t, s.wantStatus(2, "uninstall").stderr, "--yes")
	wantText(t, s.wantStatus(2, "install", "-y", "-t", "claude,cluade").stderr, "cluade", "opencode")
	wantText(t, s.text("install", "--dry-run"), ".claude.json", "post-commit")
	wantFootprint(t, s.footprint(s.home, ".git/hooks", ".beads"), before)

	s.text("install", "--yes")
	s.awaitIndexed(first)
	s.awaitIndexed(s.commit(jsonl(walrus, issue{ID: "w-2", Title: "Count the herring"}), "second"))
	s.commit(jsonl(walrus), "third")
	wantText(t, s.text("install", "--yes"), "Nothing to change")

	s.text("uninstall", "--yes")
	wantFootprint(t, s.footprint(s.home, ".git/hooks", ".beads"), before)
}

func TestInstallFailsOnABrokenFileAndDoesTheRest(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".mcp.json", []byte("{oops"))
	r := s.wantStatus(1, "install", "-y", "-l", "local", "-t", "claude,codex")
	wantText(t, r.stderr, ".mcp.json: not valid JSON", s.text("print-config", "claude", "-l", "project"))
	wantEqual(t, "files", []string{s.read(".mcp.json"), s.read(".codex/config.toml")}, "{oops", s.text("print-config", "codex"))
}

func TestWrapperHandsOverToBd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).userBinFirst()
	s.commit(jsonl(walrus), "first")
	fake := filepath.Join(s.bin, "bd")
	s.write(fake, []byte(`#!/bin/sh
case $1 in wait) echo $$; exec sleep 60 ;; esac
printf '<%s>' "$@"; cat; echo oops >&2; exit 7
`))
	check(t, os.Chmod(fake, 0o755))
	s.text("install", "-y", "-t", "bd")

	wantEqual(t, "bd explore", hitIDs(s.in(s.home).must("bd", "-C", s.dir, "explore", "walrus")), "w-1")
	wantEqual(t, "flags last", hitIDs(s.in(s.home).must("bd", "explore", "walrus", "--readonly", "-C", s.dir, "--no-color")), "w-1")
	wantEqual(t, "--json", []string{s.must("bd", "--json", "explore", "show", "w-1")}, s.text("show", "w-1", "--json"))
	got := s.fed([]byte("input")).exec("bd", "create", "explore", "", "a b", "$HOME")
	wantEqual(t, "other commands", []result{got}, result{"<create><explore><><a b><$HOME>input", "oops\n", 7})

	waiting := s.command("bd", "wait")
	out, err := waiting.StdoutPipe()
	check(t, err)
	check(t, waiting.Start())
	_, err = bufio.NewReader(out).ReadString('\n')
	check(t, err)
	check(t, waiting.Process.Signal(syscall.SIGTERM))
	if err := waiting.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("after SIGTERM bd ended with %v", err)
	}

	s.must("bd", "explore", "uninstall", "-y")
	wantEqual(t, "home", slices.Collect(maps.Keys(s.footprint(s.home))), s.home)
}

func TestWrapperEndsALoopWithAnotherWrapper(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).userBinFirst()
	other := filepath.Join(s.bin, "bd")
	s.write(other, []byte("#!/bin/sh\nexec bd \"$@\"\n"))
	check(t, os.Chmod(other, 0o755))
	s.text("install", "-y", "-t", "bd")
	got := s.exec("bd", "list")
	wantEqual(t, "status", []int{got.status}, 126)
	wantText(t, got.stderr, other+" keeps starting")
}

func TestInstallWithDoltBd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd("BD_EXPLORE_TEST_BD").userBinFirst()
	s.must("bd", "init", "-p", "t", "-q", "--skip-agents")
	s.bdAutoExport()
	hooksBefore := s.footprint(".beads/hooks")
	install := []string{"install", "-y", "-t", "hooks,memory,bd"}
	s.text(install...)
	wantText(t, s.text(install...), "Nothing to change")
	wantText(t, s.must("bd", "prime"), "bd-explore")
	if r := s.exec("bd", "version"); r.stderr != "" || !strings.HasPrefix(r.stdout, "bd version") {
		t.Errorf("bd version through the wrapper: %+v", r)
	}

	s.must("bd", "create", "Feed the walrus", "--id", "t-abc", "--silent")
	s.commit(nil, "first")
	clone := s.in(filepath.Join(s.root, "clone"))
	s.git("clone", "-q", s.dir, clone.dir)

	s.must("bd", "comments", "add", "t-abc", "It prefers herring")
	s.must("bd", "remember", "Tusks are brittle", "--key", "tusks")
	for word, id := range map[string]string{"walrus": "t-abc", "herring": "t-abc", "brittle": "mem:tusks"} {
		wantEqual(t, word, hitIDs(s.must("bd", "explore", word, "--at", "now")), id)
	}
	s.awaitIndexed(s.commit(nil, "second"))

	clone.git("pull", "-q")
	wantEqual(t, "after the pull", hitIDs(clone.must("bd", "explore", "herring")), "t-abc")
	wantEqual(t, "a commit earlier", hitIDs(clone.must("bd", "explore", "herring", "--at", "HEAD~1")))
	wantEqual(t, "a commit earlier", hitIDs(clone.must("bd", "explore", "walrus", "--at", "HEAD~1")), "t-abc")

	s.text("uninstall", "-y")
	wantFootprint(t, s.footprint(".beads/hooks"), hooksBefore)
	if memories := s.must("bd", "memories", "--json"); strings.Contains(memories, "bd-explore") || !strings.Contains(memories, "tusks") {
		t.Errorf("memories after uninstall: %s", memories)
	}
	wantText(t, s.exec("bd", "explore").stderr, "unknown command")
}

func TestInstallWithSQLiteBd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd("BD_EXPLORE_TEST_BD_SQLITE").userBinFirst()
	s.must("bd", "init", "-p", "t", "-q")
	wantText(t, s.wantStatus(0, "install", "-y").stderr, "Skipped memory")
	s.text("install", "-y", "-t", "bd")
	s.must("bd", "create", "Feed the walrus", "--id", "t-abc")
	s.awaitIndexed(s.commit(nil, "first"))
	wantEqual(t, "bd explore", hitIDs(s.must("bd", "explore", "walrus")), "t-abc")
	s.text("uninstall", "-y")
}

func TestInstallScriptFromAnArchive(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).userBinFirst()
	check(t, os.Remove(filepath.Join(s.bin, "bd-explore")))
	s.commit(jsonl(walrus), "first")
	script, err := os.ReadFile("../install.sh")
	check(t, err)
	unpacked := filepath.Join(s.root, "an archive", "install.sh")
	s.write(unpacked, script)
	check(t, os.Symlink(binary, filepath.Join(filepath.Dir(unpacked), "bd-explore")))
	s.write(filepath.Join(s.home, ".codex/config.toml"), []byte("# mine\n"))
	before := s.footprint(s.home, s.cache, ".git/hooks")

	s.must("sh", unpacked, "--dry-run")
	wantFootprint(t, s.footprint(s.home, s.cache, ".git/hooks"), before)

	s.must("sh", unpacked, "--yes", "--auto-allow")
	wantText(t, s.read(filepath.Join(s.home, ".codex/config.toml")), `command = "bd-explore"`, "approve")
	wantEqual(t, "the installed program", hitIDs(s.must("bd-explore", "walrus")), "w-1")

	// Unasked, it must not remove a program that the settings still name.
	wantEqual(t, "status", []int{s.exec("sh", unpacked, "--uninstall").status}, 2)
	s.must("bd-explore", "--version")
	s.must("sh", unpacked, "--uninstall", "--yes")
	wantFootprint(t, s.footprint(s.home, s.cache, ".git/hooks"), before)
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	// Each program loads the script $1 and prints the candidates for the line $2.
	for shell, program := range map[string]string{
		"bash": `source "$1"; read -ra COMP_WORDS <<<"$2"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			_bd_explore bd-explore "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD-1]}"; echo "${COMPREPLY[@]}"`,
		"zsh": `compdef() { :; }; compadd() { shift; echo ${(M)@:#$words[-1]*}; }
			source $1; words=(${=2}); CURRENT=$#words; complete() { _bd-explore; }; complete`,
		"fish": `source $argv[2]; complete -C $argv[3]`,
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Skipf("%s is not installed", shell)
			}
			s := newSandbox(t)
			s.write("script", []byte(s.text("completion", shell)))
			for line, want := range map[string]string{
				"unins": "uninstall", "install --auto": "--auto-allow", "install -l pro": "project",
				"install --targets antig": "antigravity", "hooks unin": "uninstall", "why --budg": "--budget",
			} {
				got := s.must(path, "-c", program, shell, "./script", "bd-explore "+line)
				wantEqual(t, line, strings.Fields(got), want)
			}
		})
	}
}
