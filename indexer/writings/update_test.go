package writings_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gofrs/flock"

	"bd-explore/indexer"
	"bd-explore/indexer/cache"
	"bd-explore/indexer/indexertest"
	"bd-explore/internal/record"
)

// sections returns the id and title of each section of HEAD's documents, sorted.
func sections(t *testing.T, p *indexertest.Project) (found []string) {
	t.Helper()
	p.Ask(func(s *indexer.Store) {
		w, err := s.Writings(t.Context(), s.Empty())
		p.Check(err)
		for doc := range w.Snapshot.Docs().All() {
			if r := w.Snapshot.Record(doc); r.Kind == record.Doc {
				found = append(found, r.ID+" "+r.Title)
			}
		}
	})
	slices.Sort(found)
	return found
}

func TestUpdatedDocumentsAreThoseOfAFreshIndex(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(1, "a-1 open 1")
	step := func(name string, want int, files ...string) {
		t.Helper()
		p.Commit(name, files...)
		updated, fresh := sections(t, p), sections(t, indexertest.In(t, p.Repo))
		if !slices.Equal(updated, fresh) || len(updated) != want {
			t.Fatalf("%s: updated %q, fresh %q, want %d", name, updated, fresh, want)
		}
	}
	step("Add", 4, "README.md", "# Top\na", "docs/a.md", "# A\na", "docs/deep/b.md", "# B\nb", "docs2/c.md", "# C\nc")
	step("Change code", 4, "docs/deep/main.go", "package main")
	step("Change a document", 5, "docs/a.md", "# A\na\n# More\nb")
	step("Disown from the root", 4, ".gitattributes", "b.md linguist-generated\n")
	step("Add what is disowned", 4, "docs2/b.md", "# B\nb")
	step("Own again from below", 5, "docs/.gitattributes", "b.md -linguist-generated\n")
	p.Git("rm", "-q", ".gitattributes")
	step("Own all again", 6)
	p.Git("mv", "docs/deep", "moved")
	step("Move a directory", 6)
	p.Git("mv", "moved", "vendor")
	step("Vendor it", 5)
	p.Git("rm", "-q", "README.md")
	step("Put a directory in a document's place", 5, "README.md/inner.md", "# Inner\na")
	p.Git("rm", "-qr", "docs")
	step("Put a file in a directory's place", 3, "docs", "text")
	p.Git("reset", "-q", "--hard", "HEAD~5")
	step("Go another way", 5)
}

func TestADocumentThatWasMissingIsReadAfterTheNextCommit(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(1, "a-1 open 1")
	p.Commit("Add", "docs/a.md", "# A\na")
	removeBlob(p, "docs/a.md")
	if got := sections(t, p); got != nil {
		t.Fatalf("got %q without the blob", got)
	}
	p.Git("hash-object", "-w", "docs/a.md")
	p.Commit("Change code", "main.go", "package main")
	if got, want := sections(t, p), []string{"doc:docs/a.md:1-2 A"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUpdateBesideAnotherWriterKeepsTheLastSnapshotForTheNext(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(1, "a-1 open 1")
	p.Commit("Add", "docs/a.md", "# A\na")
	want := sections(t, p)

	locks, err := filepath.Glob(filepath.Join(cache.Root(p.Env), "*", "writings", "lock"))
	p.Check(err)
	writer := flock.New(locks[0])
	p.Check(writer.Lock())
	p.Commit("Change code", "main.go", "package main")
	sections(t, p)
	p.Check(writer.Unlock())

	// Only an update that starts from a snapshot can do without the blob.
	p.Commit("Change more code", "main.go", "package other")
	removeBlob(p, "docs/a.md")
	if got := sections(t, p); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func removeBlob(p *indexertest.Project, path string) {
	blob := p.Git("rev-parse", "HEAD:"+path)
	p.Check(os.Remove(p.Path(".git/objects/" + blob[:2] + "/" + blob[2:])))
}
