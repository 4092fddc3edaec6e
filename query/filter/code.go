package filter

import (
	"fmt"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/plain"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
	"bd-explore/query/syntax"
)

var fileFilter = Filter{
	Name: "file", Example: "PATH", Help: "Tied to that file, directory or glob; a unique end of a path will do",
	reachesWritings: always, apply: tiedBy("file", (*code.Code).TiedToPath),
}

var commitFilter = Filter{
	Name: "commit", Example: "REV|A..B", Help: "Tied to that commit, or to those that B has and A has not",
	reachesWritings: always, apply: tiedBy("commit", (*code.Code).TiedToRevision),
}

// tiedBy makes the apply of a filter that the commits answer, with tiedTo for one value.
func tiedBy(name string, tiedTo func(*code.Code, string) (code.Tied, error)) func(*Selection, syntax.Filter) error {
	return anyOf(func(c *corpus.Corpus, value string) (*snapshot.Set, error) {
		found := map[*corpus.Store]code.Tied{}
		beads, err := inEach(func(b *corpus.Beads, value string) (*snapshot.Set, error) {
			repo, err := code.Open(b)
			if err != nil {
				return nil, fmt.Errorf("%s:%s: %w", name, plain.Line(value), err)
			}
			tied, err := tiedTo(repo, value)
			found[b.Store] = tied
			slices.Sort(tied.Beads)
			return b.SetOf(slices.Compact(tied.Beads)...), err
		})(c, value)
		if err != nil {
			return nil, err
		}
		return beads.Union(c.CollectWritings(func(w *corpus.Writings) *snapshot.Set {
			return w.SetOf(found[w.Of.Store].Writings())
		})), nil
	})
}
