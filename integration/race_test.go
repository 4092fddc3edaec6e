package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// together runs n subtests at once, however few cores there are.
func (s *sandbox) together(t *testing.T, name string, n int, f func(s *sandbox, i int)) *sync.WaitGroup {
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() { t.Run(name, func(t *testing.T) { f(s.under(t), i) }) })
	}
	return &running
}

func TestReadersAndCommittersShareAnIndex(t *testing.T) {
	t.Parallel()
	for name, deleting := range map[string]bool{"left alone": false, "deleted again and again": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			readers := sized(4, 16)
			committers := sized(2, 4)
			commits := sized(16, 200)
			s := newSandbox(t)
			first := newTeam(0).file(60, 30)
			s.commit(jsonl(first...), "Start")
			s.text("hooks", "install")
			tree := func(i int) string { return filepath.Join(s.root, fmt.Sprint("tree", i%committers)) }
			for i := range committers {
				s.git("worktree", "add", "-q", tree(i))
			}

			var done atomic.Bool
			var answers atomic.Int64
			reading := s.together(t, "reader", readers, func(s *sandbox, i int) {
				s = s.in(tree(i))
				known := map[string]contents{}
				for n := i; !done.Load() && !s.t.Failed(); n++ {
					if deleting && n%8 == 0 {
						_ = os.RemoveAll(filepath.Join(s.cache, "bd-explore"))
					}
					if i == 0 && n%3 == 0 { // one checkout keeps its history indexed as well
						s.text("history", "p-1")
					}
					got := s.inventory()
					commit := got.Snapshot.Commit
					if known[commit] == nil {
						known[commit] = s.committed(commit)
					}
					wantBeads(s.t, commit, got, known[commit])
					answers.Add(1)
				}
			})
			s.together(t, "committer", committers, func(s *sandbox, i int) {
				s = s.in(tree(i))
				m := newTeam(uint64(i))
				issues := first
				m.filed = len(first)
				for n := range commits / committers {
					issues = m.work(issues, 3)
					if n%5 == 4 {
						issues = m.restamp(issues) // soon worth a compaction
					}
					s.write(exportPath, jsonl(issues...))
					if r := s.exec("git", "commit", "-qam", "Work", "--allow-empty"); r != (result{}) {
						s.t.Errorf("git commit: %+v", r)
					}
				}
			}).Wait()
			done.Store(true)
			reading.Wait()
			for i := range committers {
				wantBeads(t, "at the end", s.in(tree(i)).inventory(), s.in(tree(i)).committed("HEAD"))
			}
			t.Logf("%d answers during %d commits", answers.Load(), commits)
		})
	}
}

func TestFirstQuestionsAtOnceAgree(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(newTeam(0).file(300, 60)...), "Start")
	question := []string{"similar", "p-1", "--json"}
	want := s.uncached().run(question...)
	wantText(t, want.stdout, `"similarity"`)
	s.together(t, "asker", 16, func(s *sandbox, _ int) { wantEqual(s.t, "answer", []result{s.run(question...)}, want) }).Wait()
}

func TestReadersDoNotWaitForAWriter(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	m := newTeam(1)
	issues := m.file(20, 30)
	s.commit(jsonl(issues...), "Start")
	s.text("index")
	lock := flock.New(s.cacheFiles(string(filepath.Separator) + "lock")[0])
	check(t, lock.Lock())
	defer func() { _ = lock.Unlock() }()

	for range 2 {
		issues = m.work(issues, 3)
		s.commit(jsonl(issues...), "Work")
	}
	newExam(s, true).pass(s, "while the lock is held")
}

func TestAnExportRewrittenWhileItIsRead(t *testing.T) {
	t.Parallel()
	// A writer that stalls for this long cannot be told from one that has finished.
	const stall = 20 * time.Millisecond
	for name, inPlace := range map[string]bool{"by rename": false, "in place": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			m := newTeam(2)
			a := m.file(200, 60)
			b := m.work(a, 300)
			exports := [][]byte{jsonl(a...), jsonl(b...)}
			versions := []contents{contentsOf(a), contentsOf(b)}
			s.write(exportPath, exports[0])

			var done atomic.Bool
			var writing sync.Mutex
			stalls := 0
			rewriting := s.together(t, "writer", 1, func(s *sandbox, _ int) {
				for n := 1; !done.Load(); n++ {
					writing.Lock()
					start := time.Now()
					if inPlace {
						check(s.t, writeByLine(s.path(exportPath), exports[n%2]))
					} else {
						s.write("next", exports[n%2])
						check(s.t, os.Rename(s.path("next"), s.path(exportPath)))
					}
					if inPlace && time.Since(start) >= stall {
						stalls++
					}
					writing.Unlock()
					time.Sleep(time.Duration(m.IntN(60)) * time.Millisecond)
				}
			})
			defer rewriting.Wait()
			defer done.Store(true)
			stalled := func() int {
				writing.Lock()
				defer writing.Unlock()
				return stalls
			}

			outcomes := map[string]int{}
			for range sized(15, 500) {
				before := stalled()
				r := s.run("status:all", "-n", "1000", "--json")
				var got inventory
				_ = json.Unmarshal([]byte(r.stdout), &got) // if it fails, no version matches
				switch beads := contentsOf(got.Hits); {
				case maps.Equal(beads, versions[0]) || maps.Equal(beads, versions[1]):
					outcomes["whole"]++
				case r.status == 1 && strings.Contains(r.stderr, "kept changing"):
					outcomes["refused"]++
				case stalled() > before:
					outcomes["writer stalled"]++
				default:
					t.Fatalf("%d beads of neither version, exit %d, %q", len(beads), r.status, r.stderr)
				}
			}
			t.Log(outcomes)
			if outcomes["whole"] == 0 {
				t.Error("no question was answered")
			}
		})
	}
}

// writeByLine overwrites a file as an unbuffered encoder does.
func writeByLine(path string, data []byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(data)) {
		if _, err := f.WriteString(line); err != nil {
			break // the reader's check reports what is missing
		}
	}
	return f.Close()
}

func TestARewriteThatKeepsSizeAndDateIsSeen(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	date := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for i, title := range []string{"walrus", "badger", "marten", "ferret"} {
		s.write(exportPath, jsonl(issue{ID: "w-1", Title: title}))
		check(t, os.Chtimes(s.path(exportPath), date, date))
		time.Sleep(time.Duration(i%2) * 50 * time.Millisecond) // long enough for the stamp to be trusted
		wantEqual(t, title, s.ids(title), "w-1")
	}
}
