package integration

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/blevesearch/mmap-go"
)

// secret has no word or run of bytes in common with other text, so that neither stemming nor compression hides it.
const secret = "zqxj9hunterwvk7"

// holding returns the files of the cache that have the secret.
func (s *sandbox) holding() (paths []string) {
	s.t.Helper()
	for _, path := range s.cacheFiles("") {
		if data, err := os.ReadFile(path); err == nil && bytes.Contains(data, []byte(secret)) {
			paths = append(paths, strings.TrimPrefix(path, s.cache))
		}
	}
	return paths
}

// wantForgotten checks that the cache has the secret, and that index takes it out.
func (s *sandbox) wantForgotten() {
	s.t.Helper()
	if s.holding() == nil {
		s.t.Fatal("the secret never reached the cache")
	}
	s.text("index")
	wantEqual(s.t, "files with the secret", s.holding())
}

// wantAsFresh checks that some questions get the answers that they would with an empty cache.
func (s *sandbox) wantAsFresh(questions ...string) {
	s.t.Helper()
	for _, question := range questions {
		wantEqual(s.t, question, []string{s.text(strings.Fields(question)...)}, s.uncached().text(strings.Fields(question)...))
	}
}

// crowd returns so many beads that one more is too few to be worth a compaction.
func crowd() (issues []issue) {
	for n := range 300 {
		issues = append(issues, issue{ID: fmt.Sprint("t-", n), Title: fmt.Sprint("Bead ", n)})
	}
	return issues
}

func (s *sandbox) prune() {
	s.t.Helper()
	s.git("reflog", "expire", "--expire=now", "--all")
	s.git("gc", "-q", "--prune=now")
}

func TestWhatGitPrunesLeavesTheCache(t *testing.T) {
	t.Parallel()
	leaks := map[string]func(*sandbox){
		"bead": func(s *sandbox) { s.commit(jsonl(append(crowd(), issue{ID: "t-s", Title: secret})...), "Deploy") },
		"message": func(s *sandbox) {
			s.write("code", nil)
			s.commit(nil, "Deploy t-1 with "+secret)
		},
		"document": func(s *sandbox) {
			s.write("NOTES.md", []byte("# Deploy\n\n"+secret+"\n"))
			s.commit(nil, "Deploy")
		},
		"path": func(s *sandbox) {
			s.write(secret, nil)
			s.commit(nil, "Deploy")
		},
	}
	for name, leak := range leaks {
		for _, where := range []string{"here", "on a branch", "in a worktree"} {
			t.Run(name+" "+where, func(t *testing.T) {
				t.Parallel()
				s := newSandbox(t)
				s.git("commit", "-q", "--allow-empty", "-m", "Start")
				s.commit(jsonl(crowd()...), "File many")
				s.text("index", "--all")
				there := s
				if where == "in a worktree" {
					s.git("worktree", "add", "-q", "../linked")
					there = s.in("../linked")
				}
				leak(there)
				leaked := there.git("rev-parse", "HEAD")
				if where == "on a branch" {
					s.git("reset", "-q", "--hard", "HEAD~1")
					s.text("bead", "--at", leaked)
				} else {
					there.text("bead")
					there.text("index")
					there.git("reset", "-q", "--hard", "HEAD~1")
				}
				s.prune()
				s.wantStatus(1, "bead", "--at", leaked)
				s.wantForgotten()
				wantText(t, s.text("status"), "history")
				s.wantAsFresh("bead", "bead --at all")
			})
		}
	}
}

func TestWhatWasNeverCommittedLeavesTheCache(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"in the first build", "later"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			issues := crowd()
			s.commit(jsonl(issues[:299]...), "File many")
			if when == "later" {
				s.text("index", "--all")
			}
			s.write(exportPath, jsonl(append(issues[:299:299], issue{ID: "t-s", Title: secret})...))
			wantEqual(t, "before", s.ids(secret, "--at", "now"), "t-s")
			s.commit(jsonl(issues...), "One more")
			s.text("bead", "--at", "all")
			s.write(exportPath, jsonl(append(issues, issue{ID: "t-new", Title: "Heron"})...))
			s.text("heron")
			generation := filepath.Dir(s.cacheFiles(".docnote")[0])

			s.wantForgotten()
			wantEqual(t, "the generation", []string{filepath.Dir(s.cacheFiles(".docnote")[0])}, generation)
			wantEqual(t, "lines analysed again", []int{s.analysed()}, 0)
			s.wantAsFresh("bead", "heron --at now", "bead --at all", "history t-299", "bead --at HEAD~1", "audit")

			s.write(exportPath, jsonl(append(issues, issue{ID: "t-s", Title: secret})...))
			wantEqual(t, "written again", s.ids(secret, "--at", "now"), "t-s")
		})
	}
}

func TestAnExportThatIsRemovedLeavesTheCache(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/metadata.json", []byte("{}"))
	s.write(exportPath, jsonl(issue{ID: "t-s", Title: secret}))
	wantEqual(t, "before", s.ids(secret), "t-s")
	check(t, os.Remove(s.path(exportPath)))
	s.wantStatus(1, "index")
	wantEqual(t, "files with the secret", s.holding())
}

func TestADeletedWispLeavesTheCache(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.write("seed.jsonl", jsonl(crowd()[:100]...))
	s.bd("import", "seed.jsonl")
	s.bd("create", secret, "--ephemeral", "--id", "t-wisp-1")
	reader.text("index")
	s.bd("delete", "t-wisp-1", "--force")
	reader.wantForgotten()
	reader.wantAsFresh("bead", "bead --at all")
}

func TestIndexLeavesWhatGitStillHas(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(crowd()...), "File many")
	for n := range 5 {
		s.git("switch", "-qc", fmt.Sprint("topic", n), "main")
		s.commit(jsonl(append(crowd(), issue{ID: "t-x", Title: fmt.Sprint("Topic ", n)})...), "Work")
		s.text("index", "--all")
	}
	s.prune()
	s.git("switch", "-q", "topic0")
	wantEqual(t, "lines analysed again", []int{s.analysed()}, 0)
	for range 5 {
		s.commit(nil, "More")
		s.text("index")
	}
	receipts, err := filepath.Glob(filepath.Join(s.cache, "*", "*", "receipts", "*"))
	check(t, err)
	wantEqual(t, "receipts, which are one for each branch", []int{len(receipts)}, 5)
}

func TestIndexFindsRotThatLeavesASealAlone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(newTeam(3).file(6000, 100)...), "File many")
	s.text("index")
	var rotted string
	for _, path := range s.cacheFiles(".seg") {
		if info, err := os.Stat(path); err == nil && info.Size() > 1<<20 {
			rotted = path
		}
	}
	// A write through a mapping stamps the file when a page is first dirtied, and not after that.
	rot := dirtied(t, rotted)
	s.text("index") // which renews the seal
	rot()
	s.text("index")
	if _, err := os.Stat(rotted); err == nil {
		t.Error("the rotted segment is still in the cache")
	}
	s.wantAsFresh("daemon")
}

// dirtied maps a file and writes a byte as it is. It returns a function that changes that byte.
func dirtied(t *testing.T, path string) (rot func()) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	check(t, err)
	defer file.Close()
	memory, err := mmap.Map(file, mmap.RDWR, 0)
	check(t, err)
	t.Cleanup(func() { _ = memory.Unmap() })
	rot = func() { memory[len(memory)*9/10] ^= 1 }
	rot()
	rot()
	return rot
}

func TestQuestionsWhileVersionsAreErased(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	issues := crowd()
	s.commit(jsonl(issues...), "File many")
	s.text("index", "--all")
	var isOver atomic.Bool
	indexers := s.together(t, "indexer", 1, func(s *sandbox, _ int) {
		for !isOver.Load() {
			s.text("index")
		}
	})
	defer indexers.Wait()
	defer isOver.Store(true)
	for n := range sized(25, 500) {
		// Three versions take turns, so that each comes back after it was erased.
		word := []string{"heron", "otter", "walrus"}[n%3]
		s.write("../next", jsonl(append(issues, issue{ID: "t-x", Title: word})...))
		check(t, os.Rename(s.path("../next"), s.path(exportPath)))
		wantText(t, s.text("show", "t-x", "--at", "now"), word)
		wantEqual(t, word, s.ids(word, "--at", "all"), "t-x")
		if n%4 == 0 {
			issues = append(issues, issue{ID: fmt.Sprint("t-new", n), Title: "Later"})
			s.commit(jsonl(issues...), "One more")
			s.wantLife(fmt.Sprint("t-new", n), "created "+s.git("rev-parse", "HEAD"))
		}
	}
}
