// Package indexertest makes projects for the tests of package indexer and those below it.
package indexertest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/store"
	"bd-explore/internal/gitrepo/gittest"
)

// ExportPath is where a project keeps its export.
const ExportPath = ".beads/issues.jsonl"

// Now is when every request comes: noon on 14 January 2026, two hours east.
var Now = time.Date(2026, 1, 14, 12, 0, 0, 0, time.FixedZone("", 2*3600))

// Project is a real repository, with a cache of its own and a pool that lasts as a server's does.
type Project struct {
	gittest.Repo
	Pool *indexer.Pool
	// Detached counts the background indexers that were asked for. None is started.
	Detached int

	t testing.TB
}

// New returns a project with no commit.
func New(t testing.TB) *Project { return In(t, gittest.New(t)) }

// In returns the project that is in repo.
func In(t testing.TB, repo gittest.Repo) *Project {
	p := &Project{Repo: repo.With("XDG_CACHE_HOME=" + t.TempDir()), t: t}
	p.Pool = indexer.NewPool(indexer.Config{
		Dir: p.Dir, Env: p.Env, Now: func() time.Time { return Now },
		Detach: func(*store.Store) error {
			p.Detached++
			return nil
		},
	})
	t.Cleanup(p.Pool.Close)
	return p
}

// Export returns an export of beads, each written as "ID STATUS DAY". It was made
// on the first of January 2026, and last updated on that day of the month.
func Export(beads ...string) string {
	var export strings.Builder
	for _, b := range beads {
		var id, status string
		var day int
		if _, err := fmt.Sscan(b, &id, &status, &day); err != nil {
			panic(err)
		}
		fmt.Fprintf(&export, `{"id":%q,"title":"About %[1]s","status":%q,"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-%02dT00:00:00Z"}`+"\n",
			id, status, day)
	}
	return export.String()
}

// CommitOn commits an Export at noon, UTC, on a day of January 2026, and returns the hash.
func (p *Project) CommitOn(day int, beads ...string) string {
	return p.At(fmt.Sprintf("2026-01-%02dT12:00:00Z", day)).Commit("Work", ExportPath, Export(beads...))
}

// Ask makes one request of the project's store.
func (p *Project) Ask(f func(*indexer.Store)) {
	p.t.Helper()
	p.Check(p.Pool.ServeOne(p.t.Context(), "", indexer.Options{}, func(s *indexer.Store) error {
		f(s)
		return nil
	}))
}

// Open returns the state that at means. Its snapshot is not to be read.
func (p *Project) Open(at indexer.At) (state *indexer.State, err error) {
	p.t.Helper()
	p.Ask(func(s *indexer.Store) { state, err = s.Open(p.t.Context(), at) })
	return state, err
}
