package query

import (
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/mention"
	"bd-explore/query/syntax"
)

var idFilter = Filter{
	Name: "id", Example: "TEXT", Help: "Has that text in its id",
	apply: func(v *view, f syntax.Filter, s *selection) error {
		s.wantedTombstones.InPlaceUnion(v.setOf(f.Values)) // a tombstone answers to its whole id
		return anyOf(func(v *view, text string) (*snapshot.Set, error) { return v.snap.Containing(text), nil })(v, f, s)
	},
}

var mentionsFilter = Filter{Name: "mentions", Example: "ID", Help: "Names that bead, or #123, in its prose", takesID: true, apply: anyOf(mentioning)}

func mentioning(v *view, value string) (*snapshot.Set, error) {
	if refs := mention.Refs(value); len(refs) > 0 {
		return mention.Citing(v.snap, refs[0]), nil
	}
	id, err := v.resolveValue(value)
	if isUnknownID(err) && strings.Contains(value, "-") {
		id = value // beads go on citing one that was deleted
	} else if err != nil {
		return nil, err
	}
	docs := mention.Citing(v.snap, id)
	for _, former := range v.formerIDs(v.ctx, id) {
		docs.InPlaceUnion(mention.Citing(v.snap, former))
	}
	return docs.Difference(v.setOf([]string{id})), nil
}

// setOf returns every version of the beads with these ids.
func (v *view) setOf(ids []string) *snapshot.Set {
	docs := v.snap.NewSet()
	for _, id := range ids {
		for _, doc := range v.snap.Versions(id) {
			docs.Set(uint(doc))
		}
	}
	return docs
}
