//go:build unix

package integration

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// stallOnce puts a program on PATH whose first run stalls, and whose later ones do what
// script does. The stalled one writes a line to the pipe that is returned, and holds it open.
func (s *sandbox) stallOnce(name, script string) (pipe string) {
	s.t.Helper()
	pipe = filepath.Join(s.root, "stalled")
	check(s.t, syscall.Mkfifo(pipe, 0o600))
	s.addProgram(name, fmt.Sprintf(`if mkdir '%s.once' 2>/dev/null; then exec >'%[1]s'; echo; exec sleep 300; fi; %s`, pipe, script))
	return pipe
}

// cancelStalled makes a call, cancels it once it has stalled, and returns when the stalled process has ended.
func (c mcpClient) cancelStalled(pipe, tool string, args toolArgs) {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	returned := make(chan error, 1)
	go func() {
		_, err := c.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: args})
		returned <- err
		// A call that never stalled must not leave the test waiting for a writer.
		if writer, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			_ = writer.Close()
		}
	}()
	stalled, err := os.Open(pipe)
	check(c.t, err)
	defer stalled.Close()
	if _, err := stalled.Read(make([]byte, 1)); err != nil {
		c.t.Fatalf("the call never stalled: %v", <-returned)
	}
	cancel()
	if err := <-returned; !errors.Is(err, context.Canceled) {
		c.t.Fatalf("the call ended with %v", err)
	}
	// This comes before bd's own time limit would end it.
	defer time.AfterFunc(time.Minute, func() { _ = stalled.Close() }).Stop()
	if _, err := io.ReadAll(stalled); err != nil {
		c.t.Fatalf("the process of the cancelled call is still running: %v", err)
	}
}

func TestACancelledCallEndsItsGit(t *testing.T) {
	t.Parallel()
	git, err := exec.LookPath("git")
	check(t, err)
	for _, moment := range []string{"cold", "warm"} {
		t.Run(moment, func(t *testing.T) {
			t.Parallel()
			s := pottery(t)
			reference := s
			if moment == "cold" {
				reference = s.uncached()
			}
			want := reference.text("blame", "kiln.py:2")
			pipe := s.stallOnce("git", fmt.Sprintf(`exec '%s' "$@"`, git))
			c := s.mcp(mcpSetup{})
			question := toolArgs{"blame": "kiln.py:2"}
			c.cancelStalled(pipe, "bd_explore", question)
			wantEqual(t, "the next call", []string{c.call("bd_explore", question)}, want)
		})
	}
}

func TestACancelledCallEndsItsBd(t *testing.T) {
	t.Parallel()
	// With the beads tools, every later call waits for a write.
	for tool, args := range map[string]toolArgs{"bd_explore": {"query": "walrus"}, "beads_close": {"issue_id": "h-3"}} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			s := harbour(t)
			s.withUnreadableDatabase()
			pipe := s.stallOnce("bd", `cat "$BEADS_DIR/issues.jsonl"`)
			c := s.mcpWithBeads()
			c.cancelStalled(pipe, tool, args)
			wantText(t, c.call("bd_explore", toolArgs{"query": "walrus"}), "═══ h-3 [", "now (bd's database)")
		})
	}
}
