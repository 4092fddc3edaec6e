package filter

import (
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/corpus"
	"bd-explore/query/mention"
	"bd-explore/query/syntax"
)

var idFilter = Filter{
	Name: "id", Example: "TEXT", Help: "Has that text in its id",
	apply: func(s *Selection, f syntax.Filter) error {
		named := s.corpus.Collect(func(b *corpus.Beads) *snapshot.Set { return b.SetOf(f.Values...) })
		s.wantedTombstones.InPlaceUnion(named) // a tombstone answers to its whole id
		return anyOf(func(c *corpus.Corpus, text string) (*snapshot.Set, error) { return c.Snapshot.Containing(text), nil })(s, f)
	},
}

var mentionsFilter = Filter{Name: "mentions", Example: "ID", Help: "Names that bead, or #123, in its prose", takesID: true, apply: anyOf(mentioning)}

func mentioning(c *corpus.Corpus, value string) (*snapshot.Set, error) {
	if refs := mention.Refs(value); len(refs) > 0 {
		return mention.Citing(c.Snapshot, refs[0]), nil
	}
	id, err := resolve(c, value)
	if corpus.IsUnknownID(err) && strings.Contains(value, "-") {
		id = value // beads go on citing one that was deleted
	} else if err != nil {
		return nil, err
	}
	return c.Collect(func(b *corpus.Beads) *snapshot.Set {
		docs := mention.Citing(b.Snapshot, id)
		for _, former := range b.FormerIDs(id) {
			docs.InPlaceUnion(mention.Citing(b.Snapshot, former))
		}
		return docs.Difference(b.SetOf(id))
	}), nil
}

// resolve returns the id that a filter's value names, in whichever store.
func resolve(c *corpus.Corpus, value string) (string, error) {
	found, err := c.Resolve(value)
	if err == nil {
		return found[0].ID, nil
	}
	// A negated filter has not added the store that an id is routed to, but beads here may point at it.
	if corpus.IsUnknownID(err) && c.Parts[0].Elsewhere(value).ID == value {
		return value, nil
	}
	return "", err
}
