package gitrepo

import (
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

// benchmarkCold times what a new process does: it opens the repository each round.
func benchmarkCold(b *testing.B, g gittest.Repo, then func(r *Repo, head ID)) {
	b.Helper()
	for b.Loop() {
		r := must(Find(g.Dir, g.Env))
		then(r, must(r.Head(b.Context())))
		g.Check(r.Close())
	}
}

func BenchmarkFindAndHead(b *testing.B) {
	g := history(b)
	b.Run("loose", func(b *testing.B) { benchmarkCold(b, g, func(*Repo, ID) {}) })
	manyRefs(g, 50_000)
	b.Run("100000 packed refs", func(b *testing.B) { benchmarkCold(b, g, func(*Repo, ID) {}) })
}

func BenchmarkFileAtHead(b *testing.B) {
	g := history(b)
	lookup := func(b *testing.B) {
		b.Helper()
		benchmarkCold(b, g, func(r *Repo, head ID) {
			_, err := r.EntryAt(b.Context(), head, "dir/file")
			g.Check(err)
		})
	}
	b.Run("loose", lookup)
	g.Git("gc", "-q")
	b.Run("packed", lookup)
}
