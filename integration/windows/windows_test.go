// Package windows drives bd-explore.exe on a Windows that has neither git nor bd.
// .ci/wine builds the program and prepares the repository.
package windows

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/internal/bdtest"
	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo/gittest"
)

// preparedVariable names a directory that holds bd-explore.exe and "repo".
const preparedVariable = "BD_EXPLORE_TEST_PREPARED"

const exportPath = ".beads/issues.jsonl"

// user has a home, a working directory, and nothing on PATH.
type user struct {
	gittest.Repo
	t        *testing.T
	prepared string
}

func newUser(t *testing.T) user {
	t.Helper()
	t.Parallel()
	prepared := os.Getenv(preparedVariable)
	if prepared == "" {
		t.Skipf("%s is not set; run .ci/wine", preparedVariable)
	}
	return user{Repo: gittest.Scratch(t).With("PATH="), t: t, prepared: prepared}
}

func (u user) program() string { return filepath.Join(u.prepared, "bd-explore.exe") }

func (u user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir = u.Dir
	cmd.Env = u.Env
	return cmd
}

// want checks that a command succeeds with no warning, and that its answer holds text.
func (u user) want(text string, args ...string) {
	u.t.Helper()
	if warnings := u.wantWithWarnings(text, args...); warnings != "" {
		u.t.Errorf("%q: %s", args, warnings)
	}
}

func (u user) wantWithWarnings(text string, args ...string) (warnings string) {
	u.t.Helper()
	var stderr bytes.Buffer
	cmd := u.command(u.program(), args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || !bytes.Contains(out, []byte(text)) {
		u.t.Errorf("%q: %v; want %q in:\n%s%s", args, err, text, out, &stderr)
	}
	return stderr.String()
}

// serve starts an MCP server, and returns a want for its explore tool.
func (u user) serve() (want func(text, query string)) {
	u.t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(u.t.Context(), &sdk.CommandTransport{Command: u.command(u.program(), "serve", "--mcp")}, nil)
	u.Check(err)
	u.t.Cleanup(func() { _ = session.Close() })
	return func(text, query string) {
		u.t.Helper()
		reply, err := session.CallTool(u.t.Context(), &sdk.CallToolParams{Name: "bd_explore", Arguments: map[string]string{"query": query}})
		u.Check(err)
		if got := reply.Content[0].(*sdk.TextContent).Text; reply.IsError || !strings.Contains(got, text) {
			u.t.Errorf("%q: want %q in:\n%s", query, text, got)
		}
	}
}

// export returns some beads, of which t-a has this title.
func export(title string) string {
	return fmt.Sprintf(`{"id":"t-a","title":%q,"status":"open"}`+"\r\n", title) + bdtest.Seed(50)
}

func (u user) copyRepo() { u.Check(os.CopyFS(u.Dir, os.DirFS(filepath.Join(u.prepared, "repo")))) }

func TestAnExport(t *testing.T) {
	u := newUser(t)
	u.Write(exportPath, export("Otter 한국어"))
	u.want("Otter 한국어", "한국어")
	u.want("Otter", "show", "t-a", "--store", u.Path(exportPath))
	u.want("Otter", "otter", "--store", strings.ToUpper(u.Dir))
	u.Write(exportPath, export("Heron"))
	u.want("Heron", "show", "t-a")
}

func TestOneCacheWhateverTheCase(t *testing.T) {
	u := newUser(t)
	u.Write(exportPath, export("Otter"))
	u.want("Otter", "otter")
	u.Dir = strings.ToUpper(u.Dir)
	u.want("Otter", "otter")
	indexes, err := filepath.Glob(filepath.Join(u.Env.Home(), ".cache", "bd-explore", "index*"))
	if len(indexes) != 1 {
		t.Errorf("the indexes are %q, %v; want one", indexes, err)
	}
}

func TestAGitHistory(t *testing.T) {
	u := newUser(t)
	u.copyRepo()
	u.want("Heron", "show", "t-a")
	u.want("Pelican", "show", "t-a", "--at", "HEAD~1")
	u.want("Otter", "otter", "--at", "all")
	u.want("Pelican", "history", "t-a")
	u.want("t-a", "diff", "HEAD~2")
}

func TestADoltDatabase(t *testing.T) {
	u := newUser(t)
	u.Check(os.CopyFS(u.Path(".beads/embeddeddolt/t"), os.DirFS(bdtest.NewFixture(t).DatabaseDir)))
	u.Write(".beads/metadata.json", `{"backend":"dolt","dolt_mode":"embedded","dolt_database":"t"}`)
	u.want("the last write", "show", "t-8")
	u.want("soon forgotten", "forgotten", "--at", "dolt:start")
	u.wantWithWarnings("second wording", "history", "t-3")
}

func TestQuestionsWhileTheExportIsRewritten(t *testing.T) {
	u := newUser(t)
	u.Write(exportPath, export("Otter"))
	var askers sync.WaitGroup
	for range 3 {
		askers.Go(func() {
			for range 5 {
				u.want("Otter", "show", "t-a")
			}
		})
	}
	done := make(chan struct{})
	go func() {
		askers.Wait()
		close(done)
	}()
	defer askers.Wait()
	for version := 0; ; version++ {
		title := fmt.Sprint("Otter version ", version)
		u.Write(exportPath+".tmp", export(title))
		u.Check(disk.Rename(u.Path(exportPath+".tmp"), u.Path(exportPath)))
		select {
		case <-done:
			u.want(title, "show", "t-a")
			return
		case <-time.After(300 * time.Millisecond):
		}
	}
}

// A server keeps its segments mapped, so no other process can remove them.
func TestARebuildBesideAServer(t *testing.T) {
	u := newUser(t)
	u.Write(exportPath, export("Otter"))
	ask := u.serve()
	ask("Otter", "otter")
	u.Write(exportPath, export("Heron"))
	u.want("", "index", "--rebuild")
	u.want("Heron", "show", "t-a")
	ask("Heron", "heron")
}

func TestTheWrapperRemovesItself(t *testing.T) {
	u := newUser(t)
	// Any program that is not bd-explore will do for the real bd.
	other, err := os.ReadFile(os.Args[0])
	u.Check(err)
	u.Write("../real/bd.exe", string(other))
	u.Repo = u.With("PATH=" + u.Path("../real"))
	u.wantWithWarnings("bd.exe", "install", "-t", "bd", "-y")

	wrapper := u.Path("../.local/bin/bd.exe")
	if out, err := u.command(wrapper, "explore", "uninstall", "-t", "bd", "-y").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
	if _, err := os.Stat(wrapper); err == nil {
		t.Error("the wrapper is still there")
	}
}
