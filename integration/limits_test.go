//go:build unix

package integration

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cost runs a program that has to succeed, and returns the processor time it took.
func (s *sandbox) cost(program string, args ...string) time.Duration {
	s.t.Helper()
	r, took := s.timed(program, args...)
	if r.status != 0 {
		s.t.Fatalf("%.80q exited %d: %.500s", args, r.status, r.stderr)
	}
	return took
}

func (s *sandbox) timed(program string, args ...string) (result, time.Duration) {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(program, args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	check(s.t, cmd.Start())
	_ = cmd.Wait() // the status says it all
	state := cmd.ProcessState
	return result{stdout.String(), stderr.String(), state.ExitCode()}, state.UserTime() + state.SystemTime()
}

// capped returns the arguments with which sh runs bd-explore in so much memory.
func capped(mebibytes int, args ...string) []string {
	if runtime.GOOS != "linux" {
		return ulimited("-c 0", args...) // only Linux applies the cap to mapped memory
	}
	return ulimited(fmt.Sprint("-d ", mebibytes<<10), args...)
}

func TestLimitsAreRefusedQuicklyInLittleMemory(t *testing.T) {
	t.Parallel()
	refuses := func(s *sandbox, status int, cause string, args ...string) {
		s.t.Helper()
		r, took := s.timed("sh", capped(512, args...)...)
		if r.status != status || r.stdout != "" || !strings.Contains(r.stderr, cause) || took > 3*time.Second {
			s.t.Errorf("%.40q: want exit %d and %q at once; after %v got %d, %.300q", args, status, cause, took, r.status, r.stdout+r.stderr)
		}
		s.t.Logf("%s: refused in %v", cause, took)
	}
	for cause, size := range map[string]int64{"line 2 is over the limit of 64 MiB": 65 << 20, "over the limit of 2 GiB": 2<<30 + 1} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			good := jsonl(walrus)
			s.commit(good, "Start")
			check(t, os.Truncate(s.path(exportPath), size)) // a hole, which takes no room
			refuses(s, 1, cause, "walrus", "--at", "now")
			r := s.run("walrus")
			wantText(t, r.stdout+r.stderr, "═══ w-1", "cannot count uncommitted", cause)
			if size > sized[int64](1<<30, size) {
				return // git takes a quarter of a minute to commit it
			}
			s.commit(nil, "Too much")
			refuses(s, 1, cause, "walrus")
			s.commit(good, "Mend")
			refuses(s, 1, cause, "walrus", "--at", "HEAD~")
			r, _ = s.timed("sh", capped(512, "walrus", "--at", "all")...)
			wantText(t, r.stdout+r.stderr, "═══ w-1", "cannot be read in 1 of the commits")
		})
	}
	t.Run("question", func(t *testing.T) {
		t.Parallel()
		s := newSandbox(t)
		s.commit(jsonl(walrus), "Start")
		refuses(s, 2, "over the limit of 64 KiB", strings.Repeat("x", 64<<10+1))
		refuses(s, 2, "over the limit of 64 KiB", "similar", strings.Repeat("x ", 32<<10+1))
	})
	t.Run("MCP message", func(t *testing.T) {
		t.Parallel()
		s := newSandbox(t)
		s.commit(jsonl(walrus), "Start")
		messages := []string{mcpHello, mcpRequest(1, "bd_explore", toolArgs{"query": strings.Repeat("x", 17<<20)}), mcpRequest(2, "bd_explore", toolArgs{"query": "walrus"}), ""}
		r, _ := s.fed([]byte(strings.Join(messages, "\n"))).timed("sh", capped(512, "serve", "--mcp")...)
		wantText(t, r.stdout, "16 MiB", "w-1")
	})
}

func TestWorkGrowsInProportion(t *testing.T) {
	t.Parallel()
	repeat := func(n int, format string) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	one := func(members string) []byte {
		return fmt.Appendf(jsonl(walrus), `{"id":"w-2","title":"Big walrus","status":"open",%s}`+"\n", members)
	}
	reading := [][]string{{"walrus"}, {"walrus", "--json"}, {"show", "w-2"}, {"blast", "w-2"}, {"similar", "w-2"}, {"triage"}, {"history", "w-2"}}
	for _, c := range []struct {
		name string
		// full is the size in the long form. The short one takes a twentieth.
		full  int
		input func(n int) (export []byte, questions [][]string)
	}{
		{"bytes in a line", 60 << 20, func(n int) ([]byte, [][]string) {
			text := newTeam(1).prose(1000) + ` walrus.\n`
			return one(`"description":"` + strings.Repeat(text, n/len(text)) + `"`), reading
		}},
		{"comments", 100_000, func(n int) ([]byte, [][]string) {
			return one(`"comments":[` + repeat(n, `{"author":"tester","text":"walrus number %d"},`) + `{"text":"last"}]`), reading
		}},
		{"edges", 100_000, func(n int) ([]byte, [][]string) {
			export := one(`"dependencies":[` + repeat(n, `{"depends_on_id":"e-%d","type":"blocks"},`) + `{"depends_on_id":"w-1"}]`)
			return append(export, repeat(n, `{"id":"e-%d","title":"Step","status":"open"}`+"\n")...), reading
		}},
		{"labels, members and home-made edges", 100_000, func(n int) ([]byte, [][]string) {
			return one(repeat(n, `"key%d":1,`) + `"labels":[` + repeat(n, `"l%d",`) + `"last"],"blockedBy":[` + repeat(n, `"b-%d",`) +
				`"w-1"],"dependencies":[` + repeat(n, `{"depends_on_id":"e-%d"},`) + `"w-1"]`), reading
		}},
		{"bytes in a question", 60 << 10, func(n int) ([]byte, [][]string) {
			text := newTeam(1).prose(n)[:n]
			return jsonl(newTeam(2).file(sized(200, 3000), 200)...), [][]string{
				{text}, {"similar", text}, {`"` + text + `"`}, {repeat(n, "zq%dx ")[:n]}, {strings.Repeat("x", n)}, {repeat(n, "term%d* ")[:n]},
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			// measure returns the time of indexing, and then of each question.
			measure := func(n int) (questions [][]string, times []time.Duration) {
				s := newSandbox(t)
				export, questions := c.input(n)
				s.commit(export, "Start")
				questions = append([][]string{{"index"}}, questions...)
				for _, q := range questions {
					times = append(times, s.cost("sh", capped(512+40*len(export)>>20, q...)...))
				}
				return questions, times
			}
			n := sized(c.full/20, c.full)
			_, small := measure(n / 10)
			questions, large := measure(n)
			for i, q := range questions {
				wantProportion(t, q, n, small[i], large[i])
			}
		})
	}
}

// wantProportion compares the times that a question took on inputs of the sizes n/10 and n.
func wantProportion(t *testing.T, question []string, n int, small, large time.Duration) {
	t.Helper()
	t.Logf("%.12q: %v at %d, %v at %d", question, small.Round(time.Millisecond), n/10, large.Round(time.Millisecond), n)
	// Quadratic work would take a hundred times as long.
	if large > 25*small+100*time.Millisecond {
		t.Errorf("%.12q took %.0f times as long on ten times the input", question, float64(large)/float64(small))
	}
}

func TestWorkOnAHistoryGrowsInProportion(t *testing.T) {
	t.Parallel()
	// chain returns n beads, each with an edge to the one before.
	chain := func(n int, kind string, like func(n int) issue) (issues []issue) {
		for i := range n {
			next := withEdge(like(i), kind, fmt.Sprint("c-", i-1))
			next.ID = fmt.Sprint("c-", i)
			next.Title = fmt.Sprint("Step ", i)
			issues = append(issues, next)
		}
		return issues
	}
	for _, c := range []struct {
		name      string
		n         int
		build     func(s *sandbox, n int)
		questions [][]string
	}{
		{"a chain that a stale export lost", 1000, func(s *sandbox, n int) {
			lost := chain(n, "blocks", func(int) issue { return wheelTask })
			s.commit(jsonl(append(lost, closedOn(5, kilnTask))...), "Plan")
			s.commit(jsonl(kilnTask), "Stale")
		}, [][]string{{"audit", "--json"}, {"triage"}}},
		{"epics within epics", 4000, func(s *sandbox, n int) {
			s.commit(jsonl(kilnTask), "Start")
			s.commit(jsonl(chain(n, "parent-child", func(i int) issue {
				return issue{Type: "epic", Status: []string{"open", "closed"}[i%2]}
			})...), "Plan")
		}, [][]string{{"audit", "--json"}, {"triage"}, {"diff", "HEAD~", "--format=markdown"}}},
		{"files that later move", sized(3000, 10_000), func(s *sandbox, n int) {
			for i := range n {
				s.write(fmt.Sprintf("old/%d/%d.c", i%100, i), fmt.Append(nil, i))
			}
			s.commit(jsonl(kilnTask), "Import the sources (t-kiln)")
			s.git("mv", "old", "new")
			s.git("commit", "-qm", "Move them")
		}, [][]string{{"brief", "t-kiln"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			small, large := newSandbox(t), newSandbox(t)
			c.build(small, c.n/10)
			c.build(large, c.n)
			warm := func(s *sandbox, question []string) time.Duration {
				s.text(question...)
				return s.cost(binary, question...)
			}
			for _, q := range c.questions {
				wantProportion(t, q, c.n, warm(small, q), warm(large, q))
			}
		})
	}
}

func TestAClosedPipeAndCtrlCEndQuietly(t *testing.T) {
	t.Parallel()
	s := agedStore(t, 300, 200)
	for name, signal := range map[string]syscall.Signal{"closed pipe": syscall.SIGPIPE, "Ctrl-C": syscall.SIGINT} {
		t.Run(name, func(t *testing.T) {
			// The answer is more than a pipe holds, so the program is still running after the first byte.
			var stderr strings.Builder
			cmd := s.command(binary, "status:all", "-n", "1000", "--json")
			cmd.Stderr = &stderr
			stdout, err := cmd.StdoutPipe()
			check(t, err)
			check(t, cmd.Start())
			_, err = stdout.Read(make([]byte, 1))
			check(t, err)
			if signal == syscall.SIGPIPE {
				check(t, stdout.Close())
			} else {
				check(t, cmd.Process.Signal(signal))
			}
			defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
			err = cmd.Wait()
			if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal || stderr.Len() > 0 {
				t.Errorf("ended with %v and %q", err, stderr.String())
			}
		})
	}
}
