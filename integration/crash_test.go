package integration

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// cacheFiles lists the files of the cache whose names end in suffix.
func (s *sandbox) cacheFiles(suffix string) (paths []string) {
	_ = filepath.WalkDir(s.cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, suffix) {
			paths = append(paths, path)
		}
		return nil // a file may go while this looks
	})
	return paths
}

// cacheCopy returns the sandbox with a copy of its cache.
func (s *sandbox) cacheCopy() *sandbox {
	s.t.Helper()
	c := s.uncached()
	check(s.t, os.CopyFS(c.cache, os.DirFS(s.cache)))
	return c
}

// analysed runs index, and returns how many lines were new to it.
func (s *sandbox) analysed(args ...string) int {
	s.t.Helper()
	return decode[struct{ Indexed int }](s, append([]string{"index"}, args...)...).Indexed
}

// exam is a list of questions with the answers that a fresh index gave.
type exam struct {
	questions [][]string
	answers   []string
}

// newExam asks about the present and, with past set, about the history.
func newExam(s *sandbox, past bool) exam {
	s.t.Helper()
	e := exam{questions: [][]string{{"daemon lock term7", "--json"}, {"status:open", "--at", "now"}}}
	if past {
		e.questions = append(e.questions, []string{"socket term8", "--at", "all", "--json"}, []string{"history", "p-1"}, []string{"diff", "HEAD~2"},
			[]string{"history", "p-1", "--at", "HEAD~1"})
	}
	fresh := s.uncached()
	for _, q := range e.questions {
		e.answers = append(e.answers, fresh.text(q...))
	}
	return e
}

func (e exam) pass(s *sandbox, what string) {
	s.t.Helper()
	for i, q := range e.questions {
		if got := s.run(q...); got.status != 0 || got.stdout != e.answers[i] {
			s.t.Fatalf("%s: %q exited %d: %s%s\nwant: %s", what, q, got.status, got.stderr, got.stdout, e.answers[i])
		}
	}
}

// kill runs bd-explore until due says so, and reports whether it lived that long.
func (s *sandbox) kill(due func() bool, args ...string) bool {
	s.t.Helper()
	var stderr strings.Builder
	cmd := s.command(binary, args...)
	ended := make(chan error, 1)
	cmd.Stderr = &stderr
	check(s.t, cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 && !due() {
		runtime.Gosched()
	}
	_ = cmd.Process.Kill()
	err := <-ended
	if stderr.Len() > 0 {
		s.t.Fatalf("%q failed by itself: %s", args, &stderr)
	}
	return err != nil
}

// afterDelay is due once delay has passed.
func afterDelay(delay time.Duration) func() bool {
	start := time.Now()
	return func() bool { return time.Since(start) > delay }
}

// afterChanges is due once the cache's files have been seen to change n times.
// Writing takes so little of a run that a random delay would seldom land in it.
func (s *sandbox) afterChanges(n int) func() bool {
	last := s.cacheFiles("")
	return func() bool {
		if files := s.cacheFiles(""); !slices.Equal(files, last) {
			last = files
			n--
		}
		return n <= 0
	}
}

func TestAKillAtAnyPointLeavesARightAnswer(t *testing.T) {
	t.Parallel()
	generation := func(s *sandbox) string { return filepath.Base(filepath.Dir(s.cacheFiles(".seg")[0])) }
	commits := func(s *sandbox, m *team, issues []issue, n int, index bool) {
		for range n {
			if index {
				s.text("index")
			}
			issues = m.work(issues, 3)
			s.commit(jsonl(issues...), "Work")
		}
	}
	for seed, phase := range []struct {
		name string
		past bool
		// prepare leaves the phase's work for the next index, and happened tells that it was done.
		prepare  func(s *sandbox, m *team, issues []issue)
		happened func(before, after *sandbox) bool
	}{
		{"first build", false, func(*sandbox, *team, []issue) {}, func(before, _ *sandbox) bool { return before.cacheFiles("") == nil }},
		{
			"update", false,
			func(s *sandbox, m *team, issues []issue) { commits(s, m, issues, 1, true) },
			func(before, after *sandbox) bool {
				return len(after.cacheFiles(".seg")) > len(before.cacheFiles(".seg"))
			},
		},
		{
			"merge", false,
			func(s *sandbox, m *team, issues []issue) { commits(s, m, issues, 6, true) },
			func(before, after *sandbox) bool {
				return generation(after) == generation(before) && len(after.cacheFiles(".seg")) < len(before.cacheFiles(".seg"))
			},
		},
		{
			"compaction", true,
			func(s *sandbox, m *team, issues []issue) {
				commits(s, m, issues, 2, false)
				s.text("index", "--all")
				s.commit(jsonl(m.restamp(issues)...), "Noise")
				s.commit(jsonl(issues[:len(issues)/3]...), "Clear out")
			},
			func(before, after *sandbox) bool { return generation(after) != generation(before) },
		},
		{
			"history", true,
			func(s *sandbox, m *team, issues []issue) { commits(s, m, issues, 8, false) },
			func(_, after *sandbox) bool { return len(after.cacheFiles(".snap")) > 2 },
		},
	} {
		t.Run(phase.name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			m := newTeam(uint64(seed))
			issues := m.file(300, 60)
			s.commit(jsonl(issues...), "Start")
			phase.prepare(s, m, issues)
			e := newExam(s, phase.past)
			index := []string{"index"}
			if phase.past {
				index = append(index, "--all")
			}
			whole := s.cacheCopy()
			start := time.Now()
			whole.text(index...)
			took := time.Since(start)
			if !phase.happened(s, whole) {
				t.Fatalf("index did no %s: from %q to %q", phase.name, s.cacheFiles(""), whole.cacheFiles(""))
			}

			states := map[string]int{}
			for kills := 0; kills < sized(6, 100); {
				c := s.cacheCopy()
				due := c.afterChanges(1 + m.IntN(1+m.IntN(16)))
				if m.IntN(3) == 0 {
					due = afterDelay(time.Duration(m.Float64() * float64(took)))
				}
				if !c.kill(due, index...) {
					continue
				}
				kills++
				var state []int
				for _, suffix := range []string{"current", ".snp", ".seg", ".snap", ".docnote", ".note", ".tmp"} {
					state = append(state, len(c.cacheFiles(suffix)))
				}
				states[fmt.Sprint(state)]++
				what := fmt.Sprintf("killed, leaving %q", c.cacheFiles(""))
				// Either a question or the next index may be the first to meet the remains.
				if kills%2 == 0 {
					e.pass(c, what)
				}
				c.text(index...)
				e.pass(c, what)
				if left := slices.DeleteFunc(c.cacheFiles(".tmp"), func(path string) bool {
					return !strings.Contains(path, "gen-") // these wait for a minute
				}); len(left) > 0 {
					t.Errorf("%s: index did not remove %q", what, left)
				}
				_ = os.RemoveAll(c.cache)
			}
			t.Logf("the kills left the cache in %d different states", len(states))
		})
	}
}

func TestAnInterruptedHistoryResumes(t *testing.T) {
	t.Parallel()
	// One core saves its work every 6 MiB of new lines. Blanks are quick to index.
	const commits, beads = 12, 20
	s := newSandbox(t).with("GOMAXPROCS=1")
	m := newTeam(1)
	issues := m.file(beads, 30)
	for i := range issues {
		issues[i].Design = strings.Repeat(" ", 100<<10)
	}
	for range commits {
		s.commit(jsonl(m.restamp(issues)...), "Noise")
	}

	if !s.kill(func() bool { return len(s.cacheFiles(".snap")) >= 3 }, "index", "--all") {
		t.Fatal("index saved no snapshot of the history until it ended")
	}
	resumed := decode[struct{ Indexed, Commits int }](s, "index", "--all")
	if resumed.Commits != commits || resumed.Indexed > (commits-2)*beads {
		t.Errorf("the second run reports %+v; the first had done at least %d of %d lines", resumed, 2*beads, commits*beads)
	}
	if got, want := s.text("history", "p-1"), s.uncached().text("history", "p-1"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
