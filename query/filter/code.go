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
	apply: tiedBy("file", (*code.Code).TiedToPath),
}

var commitFilter = Filter{
	Name: "commit", Example: "REV|A..B", Help: "Tied to that commit, or to those that B has and A has not",
	apply: tiedBy("commit", (*code.Code).TiedToRevision),
}

// tiedBy makes the apply of a filter that the commits answer. tied returns the ids of the beads with one value.
func tiedBy(name string, tied func(c *code.Code, value string) ([]string, error)) func(*Selection, syntax.Filter) error {
	return anyOf(inEach(func(b *corpus.Beads, value string) (*snapshot.Set, error) {
		c, err := code.Open(b)
		if err != nil {
			return nil, fmt.Errorf("%s:%s: %w", name, plain.Line(value), err)
		}
		ids, err := tied(c, value)
		slices.Sort(ids)
		return b.SetOf(slices.Compact(ids)...), err
	}))
}
