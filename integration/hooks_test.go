package integration

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

type hooksStatus struct {
	State    string
	Problems []string
}

func (s *sandbox) hooksStatus() hooksStatus {
	s.t.Helper()
	return decode[struct{ Hooks hooksStatus }](s, "status").Hooks
}

// quietly runs git, which with its hooks has to succeed without a word, and returns HEAD.
func (s *sandbox) quietly(args ...string) string {
	s.t.Helper()
	if r := s.exec("git", args...); r != (result{}) {
		s.t.Fatalf("git %q: %+v", args, r)
	}
	return s.git("rev-parse", "HEAD")
}

// titled returns an export with one bead for each title.
func titled(titles ...string) []byte {
	var issues []issue
	for _, title := range titles {
		issues = append(issues, issue{ID: "t-" + title, Title: title})
	}
	return jsonl(issues...)
}

func TestHooksFollowHead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	first := s.commit(titled("ant"), "first")
	s.git("clone", "-q", ".", "../clone")
	clone := s.in("../clone")
	for _, place := range []*sandbox{s, clone} {
		place.text("hooks", "install")
		place.awaitIndexed(first)
	}
	s.write(exportPath, titled("ant", "bee"))
	s.awaitIndexed(s.quietly("commit", "-qam", "second"))
	s.awaitIndexed(s.quietly("commit", "-q", "--amend", "-m", "amended"))
	clone.awaitIndexed(clone.quietly("pull", "-q"))

	s.quietly("switch", "-qc", "side", first)
	s.awaitIndexed(first)
	s.awaitIndexed(s.quietly("rebase", "-q", "main")) // only fast-forwards

	s.quietly("worktree", "add", "-q", "../linked", "main")
	linked := s.in("../linked")
	linked.write(exportPath, titled("ant", "bee", "cat"))
	linked.awaitIndexed(linked.quietly("commit", "-qam", "third"))
}

func TestHooksIndexTheHistoryInTheBackground(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(titled("ant"), "base")
	s.git("switch", "-qc", "side")
	s.commit(titled("ant", "passing"), "on the way")
	s.commit(titled("ant", "bee"), "at the end")
	s.git("switch", "-q", "main")
	s.write("code", nil)
	s.commit(nil, "code")
	s.git("switch", "-q", "side")
	s.text("hooks", "install")
	s.awaitIndexed(s.git("rev-parse", "HEAD"))

	head := s.quietly("rebase", "-q", "main")
	type status struct{ Index struct{ History string } }
	for deadline := time.Now().Add(20 * time.Second); decode[status](s, "status").Index.History != head; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the history never reached %s:\n%s", head, s.text("status"))
		}
	}
}

func TestHooksLeaveAFirstQuestionNothingToIndex(t *testing.T) {
	t.Parallel()
	for name, arrange := range map[string]func(*sandbox) (questions []string){
		"an export": func(s *sandbox) []string {
			s.write(exportPath, titled("ant"))
			return []string{"pelican", "triage", "audit", "brief t-ant", "history t-ant", "ant --at all", "file:NOTES.md"}
		},
		"a server that only bd can reach": func(s *sandbox) []string {
			s.useServer(`"dolt_server_socket":"gone.sock"`)
			s.write(".beads/.gitignore", []byte(".local_version\n"))
			runs := s.withSlowBd(titled("ant"))
			s.t.Cleanup(func() { wantEqual(s.t, "runs of bd", []int{runs()}, 0) })
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			questions := arrange(s)
			s.commit(nil, "Start")
			s.text("hooks", "install")
			s.write("NOTES.md", []byte("# Birds\n\nThe pelican\n"))
			head := s.commit(nil, "Note the birds (t-ant)")
			isHeads := func(path string) bool { return strings.Contains(path, head) }
			for deadline := time.Now().Add(20 * time.Second); !slices.ContainsFunc(s.cacheFiles(".snap"), isHeads); time.Sleep(20 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("the writings never reached HEAD")
				}
			}
			s.awaitIndexers(0)
			built := func() []string {
				files := slices.DeleteFunc(s.cacheFiles(""), func(path string) bool { return strings.HasSuffix(path, ".note") })
				for i, path := range files {
					info, err := os.Stat(path)
					check(t, err)
					if !info.IsDir() {
						files[i] += " " + info.ModTime().String()
					}
				}
				return files
			}
			before := built()
			for _, question := range questions {
				s.text(strings.Fields(question)...)
				wantEqual(t, "the cache after "+question, built(), before...)
			}
		})
	}
}

func TestHooksServeAStoreInASubfolderFromABarePath(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(nil, "before the store")
	s.write("apps/my app/"+exportPath, titled("ant"))
	app := s.in("apps/my app")
	app.text("hooks", "install")

	local := filepath.Join(s.home, ".local", "bin")
	check(t, os.MkdirAll(filepath.Dir(local), 0o755))
	check(t, os.Rename(s.bin, local))
	s.git("add", "-A")
	app.awaitIndexed(s.with("BEADS_DIR=/elsewhere").quietly("commit", "-qm", "store"))
	s.quietly("switch", "-q", "--detach", "HEAD~1")
}

func TestHooksDetachALargeBuildOfTheRightCheckout(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("app/"+exportPath, titled("ant"))
	s.commit(nil, "small")
	s.git("worktree", "add", "-q", "../linked")
	s.in("app").text("hooks", "install")
	app := s.in("../linked/app")
	issues := make([]issue, 2_000)
	for i := range issues {
		issues[i] = issue{ID: "t-" + strconv.Itoa(i), Title: "one of many", Description: strings.Repeat("long enough to take a while ", 20)}
	}
	app.write(exportPath, jsonl(issues...))
	app.awaitIndexed(app.quietly("commit", "-qam", "large"))
}

func TestHooksNeverFail(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(titled("ant"), "first")
	s.text("hooks", "install")
	s.write(exportPath, []byte("version https://git-lfs.github.com/spec/v1\n"))
	for _, args := range [][]string{{"commit", "-qam", "unreadable"}, {"switch", "-qc", "side"}} {
		if r := s.exec("git", args...); r.status != 0 || r.stdout != "" || strings.Count(r.stderr, "\n") > 1 {
			t.Errorf("git %q: %+v", args, r)
		}
	}
	check(t, os.RemoveAll(s.bin))
	s.quietly("switch", "-q", "main")
	s.quietly("commit", "-q", "--allow-empty", "-m", "without the binary")
}

func TestStatusNoticesStoppedHooks(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(titled("ant"), "first")
	var states []string
	for _, step := range [][]string{
		{"true"},
		{binary, "hooks", "install"},
		{"git", "config", "core.hooksPath", ".githooks"},
		{binary, "hooks", "install"},
		{binary, "hooks", "uninstall"},
	} {
		s.must(step[0], step[1:]...)
		states = append(states, s.hooksStatus().State)
	}
	wantEqual(t, "states", states, "missing", "installed", "stopped", "installed", "missing")
}
