//go:build unix

package integration

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// agedStore returns a store of so many beads with three commits, the last not yet indexed.
func agedStore(t *testing.T, beads, words int) *sandbox {
	s := newSandbox(t)
	m := newTeam(3)
	issues := m.file(beads, words)
	for range 2 {
		s.commit(jsonl(issues...), "Work")
		s.text("index")
		issues = m.work(issues, 5)
	}
	s.commit(jsonl(issues...), "Work")
	return s
}

func fileSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func TestADamagedCacheIsRepaired(t *testing.T) {
	t.Parallel()
	// From this size on a segment is trusted by its stamp.
	const large = 1 << 20
	for _, size := range []struct {
		name         string
		beads, words int
		atLeast      int64
	}{{"every file", 50, 30, 0}, {"large segment", 1500, 400, large}} {
		t.Run(size.name, func(t *testing.T) {
			t.Parallel()
			// One core makes one segment of the first export.
			s := agedStore(t, size.beads, size.words)
			m := newTeam(4)
			if size.atLeast > 0 {
				s = s.with("GOMAXPROCS=1").uncached()
			}
			e := newExam(s, true)
			s.text("index", "--all")
			files := slices.DeleteFunc(s.cacheFiles(""), func(path string) bool { return fileSize(path) < size.atLeast })
			if len(files) == 0 {
				t.Fatalf("no file to damage among %q", s.cacheFiles(""))
			}
			cases := 0
			for _, file := range files {
				for _, harm := range slices.Repeat([]string{"truncated", "flipped", "deleted"}, sized(1, 10)) {
					c := s.cacheCopy()
					if size.atLeast > 0 {
						c.text("index") // records the stamps of the copies
					}
					path := filepath.Join(c.cache, strings.TrimPrefix(file, s.cache))
					data := []byte(c.read(path))
					what := harm + " " + filepath.Base(path)
					if len(data) == 0 && harm != "deleted" {
						continue
					}
					at := m.IntN(max(len(data), 1))
					switch harm {
					case "truncated":
						data = data[:at]
					case "flipped":
						data[at] ^= 1 << m.IntN(8)
					}
					c.write(path, data)
					if harm == "deleted" {
						check(t, os.Remove(path))
					}
					cases++

					e.pass(c, what)
					if n := c.analysed(); n != 0 {
						t.Errorf("%s: the questions left %d lines to index", what, n)
					}
					// The whole timeline is next written when HEAD moves.
					waits := strings.Contains(filepath.Base(path), "-whole")
					if now, err := os.ReadFile(path); harm != "deleted" && !waits && err == nil && bytes.Equal(now, data) {
						t.Errorf("%s: the damaged file is still there", what)
					}
					_ = os.RemoveAll(c.cache)
				}
			}
			t.Logf("%d files, %d cases", len(files), cases)
		})
	}
}

// ulimited returns the arguments with which sh runs bd-explore under a limit.
func ulimited(limit string, args ...string) []string {
	return append([]string{"-c", "ulimit " + limit + ` && exec "$0" "$@"`, binary}, args...)
}

// onTmpfs returns the sandbox with a copy of its cache on a file system of its own.
func (s *sandbox) onTmpfs() *sandbox {
	s.t.Helper()
	c := s.uncached()
	if r := s.exec("mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", c.cache); r.status != 0 {
		s.t.Skipf("needs the right to mount a tmpfs: %s", r.stderr)
	}
	s.t.Cleanup(func() { check(s.t, exec.Command("umount", "-l", c.cache).Run()) })
	check(s.t, os.CopyFS(c.cache, os.DirFS(s.cache)))
	return c
}

func TestACacheThatCannotBeWrittenStillAnswers(t *testing.T) {
	t.Parallel()
	behind := agedStore(t, 200, 60)
	e := newExam(behind, true)
	refuses := func(s *sandbox, cause string) {
		s.t.Helper()
		e.pass(s, cause)
		if r := s.run("index", "--all"); r.status != 1 || !strings.Contains(r.stderr, cause) {
			s.t.Errorf("index should fail with %q: %+v", cause, r)
		}
	}
	for state, s := range map[string]*sandbox{"empty": behind.uncached(), "behind": behind} {
		t.Run(state+", file size limit", func(t *testing.T) {
			for _, blocks := range []string{"0", "1", "16"} {
				c := s.under(t).cacheCopy()
				for i, q := range e.questions {
					if got := c.must("sh", ulimited("-f "+blocks, q...)...); got != e.answers[i] {
						t.Errorf("%s blocks: %q gave %s", blocks, q, got)
					}
				}
				e.pass(c, "with room again")
			}
		})
		t.Run(state+", full disk", func(t *testing.T) {
			// The disk fills up at a later write each time.
			for _, pages := range sized([]int{0, 2}, []int{0, 1, 2, 3, 4, 5, 6, 8, 16, 32, 48, 64}) {
				c := s.under(t).onTmpfs()
				filler := filepath.Join(c.cache, "filler")
				if os.WriteFile(filler, make([]byte, 3<<20), 0o600) == nil {
					t.Fatal("the disk is not full")
				}
				check(t, os.Truncate(filler, fileSize(filler)-int64(pages*os.Getpagesize())))
				e.pass(c, fmt.Sprint(pages, " pages free"))
				if pages == 0 {
					refuses(c, "no space left")
				}
				check(t, os.Remove(filler))
				c.text("index", "--all")
				e.pass(c, "with room again")
			}
		})
		t.Run(state+", read-only", func(t *testing.T) {
			if os.Geteuid() == 0 { // whom no permission stops
				c := s.under(t).onTmpfs()
				c.must("mount", "-o", "remount,ro", c.cache)
				refuses(c, "read-only")
				for _, segment := range c.cacheFiles(".seg") {
					c.must("mount", "-o", "remount,rw", c.cache)
					check(t, os.Truncate(segment, 100))
					c.must("mount", "-o", "remount,ro", c.cache)
					e.pass(c, "read-only and damaged")
				}
				return
			}
			c := s.under(t).cacheCopy()
			c.must("chmod", "-R", "a-w", c.cache)
			defer c.must("chmod", "-R", "u+w", c.cache)
			refuses(c, "permission denied")
		})
	}
	t.Run("no cache directory", func(t *testing.T) {
		refuses(behind.under(t).with("HOME=", "XDG_CACHE_HOME="), "XDG_CACHE_HOME")
	})
}

func TestTheCacheIsPrivateAndTheRepositoryUntouched(t *testing.T) {
	t.Parallel()
	s := agedStore(t, 20, 30).uncached()
	listing := func() string { return s.must("sh", "-c", "find . -type f -exec cksum {} + | sort") }
	before := listing()
	s.must("sh", "-c", `umask 0 && "$0" daemon --at all && "$0" index --rebuild --all`, binary)
	check(t, filepath.Walk(filepath.Join(s.cache, "bd-explore"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && (info.IsDir() && info.Mode().Perm() != 0o700 || !info.IsDir() && info.Mode().Perm() != 0o600) {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	if after := listing(); after != before {
		t.Errorf("the repository changed from\n%s\nto\n%s", before, after)
	}
}

// settledSize returns the size of the cache once every detached indexer has ended.
func (s *sandbox) settledSize() (size int64) {
	s.t.Helper()
	s.awaitIndexers(0)
	for _, path := range s.cacheFiles("") {
		size += fileSize(path)
	}
	return size
}

func TestTheCacheStaysBounded(t *testing.T) {
	t.Parallel()
	for name, past := range map[string]bool{"present": false, "with history": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			m := newTeam(5)
			s.git("config", "gc.auto", "0")
			issues := m.file(sized(60, 1000), 100)
			s.commit(jsonl(issues...), "Start")
			if past {
				s.text("hooks", "install") // which keep the history
			}
			commits := sized(40, 2000)
			for n := 1; n <= commits; n++ {
				issues = m.work(issues, 3)
				if n%(commits/4) == commits/8 {
					issues = m.restamp(issues)
				}
				s.write(exportPath, jsonl(issues...))
				s.git("commit", "-qam", "Work", "--allow-empty")
				if !past {
					s.text("daemon")
				}
			}
			size := s.settledSize()

			fresh := s.uncached()
			fresh.text("index")
			if past {
				fresh.text("index", "--all")
			}
			for n := range 8 { // the recent snapshots, which any cache keeps
				fresh.text("daemon", "--at", fmt.Sprint("HEAD~", n+1))
			}
			freshSize := fresh.settledSize()
			t.Logf("after %d commits: %d bytes in %d segments; fresh, %d bytes", commits, size, len(s.cacheFiles(".seg")), freshSize)
			if size > 2*freshSize {
				t.Errorf("the cache is %.2f times a fresh one", float64(size)/float64(freshSize))
			}

			// Processor time, in turns, is the measure that a busy machine disturbs least.
			var times [2][]time.Duration
			minimal := s.uncached()
			for range sized(1, 301) {
				for i, s := range []*sandbox{s, minimal} {
					times[i] = append(times[i], s.cost(binary, "daemon lock term7"))
				}
			}
			median := func(list []time.Duration) time.Duration { return slices.Sorted(slices.Values(list))[len(list)/2] }
			if sized(false, true) {
				aged := median(times[0])
				young := median(times[1])
				t.Logf("a query takes %v; fresh, %v", aged, young)
				if aged > young*12/10 {
					t.Error("that is over 20% slower")
				}
			}
			newExam(s, past).pass(s, "at the end")
		})
	}
}

func TestTheIndexOfADeletedStoreIsRemoved(t *testing.T) {
	t.Parallel()
	s := agedStore(t, 5, 5)
	s.git("clone", "-q", ".", "../clone")
	s.in("../clone").text("index")
	wantEqual(t, "indexes of beads and of writings", []int{len(s.cacheFiles("current"))}, 4)
	check(t, os.RemoveAll(s.path("../clone")))
	s.text("index")
	wantEqual(t, "indexes of beads and of writings", []int{len(s.cacheFiles("current"))}, 2)
}

func TestDetachedIndexersDoNotPileUp(t *testing.T) {
	t.Parallel()
	s := agedStore(t, 5, 5)
	m := newTeam(6)
	s.text("hooks", "install")
	s.text("index", "--all")
	lock := flock.New(s.cacheFiles(string(filepath.Separator) + "lock")[0])
	check(t, lock.Lock())
	defer func() { _ = lock.Unlock() }()
	var head string
	for range 6 {
		head = s.commit(jsonl(m.file(3, 5)...), "Work")
	}
	// One is at work, and one waits to see the commits that came since.
	if s.awaitIndexers(2) == 0 {
		t.Fatal("no indexer is waiting for the lock")
	}
	check(t, lock.Unlock())
	s.awaitIndexers(0)
	s.awaitIndexed(head)
}

func TestOneCheckoutKeepsTheHistoryOfAnother(t *testing.T) {
	t.Parallel()
	s := agedStore(t, 5, 5)
	m := newTeam(7)
	for range 20 {
		s.commit(jsonl(m.file(10, 5)...), "Work")
	}
	s.text("index", "--all")
	s.git("worktree", "add", "-q", "../other")
	for _, part := range s.cacheFiles(".docnote") { // as a compaction leaves it
		check(t, os.Remove(part))
	}
	s.in("../other").text("index")
	if n := s.analysed(); n != 0 {
		t.Errorf("%d lines of the history had to be indexed again", n)
	}
}
