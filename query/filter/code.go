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
	reachesWritings: always, apply: tiedBy("file", (*code.Code).TiedToPath, (*code.Code).TouchedAtPath),
}

var commitFilter = Filter{
	Name: "commit", Example: "REV|A..B", Help: "Tied to that commit, or to those that B has and A has not",
	reachesWritings: always, apply: tiedBy("commit", (*code.Code).TiedToRevision, (*code.Code).TouchedByRevision),
}

// tiedBy makes the apply of a filter that the commits answer. For one value, tied returns
// the ids of the beads, and touched the commits and documents.
func tiedBy(name string, tied asker[[]string], touched asker[code.Touched]) func(*Selection, syntax.Filter) error {
	beads := inEach(func(b *corpus.Beads, value string) (*snapshot.Set, error) {
		c, err := code.Open(b)
		if err != nil {
			return nil, fmt.Errorf("%s:%s: %w", name, plain.Line(value), err)
		}
		ids, err := tied(c, value)
		slices.Sort(ids)
		return b.SetOf(slices.Compact(ids)...), err
	})
	return anyOf(func(c *corpus.Corpus, value string) (*snapshot.Set, error) {
		docs, err := beads(c, value)
		if err != nil {
			return nil, err
		}
		return docs.Union(c.CollectWritings(func(w *corpus.Writings) *snapshot.Set {
			var t code.Touched
			if repo, err := code.Open(w.Of); err == nil {
				t, _ = touched(repo, value) // a repository that does not know the value has nothing with it
			}
			return w.SetOf(t.Hashes, t.Files)
		})), nil
	})
}

// asker is a method of code.Code that takes a filter's value.
type asker[T any] func(c *code.Code, value string) (T, error)
