package query

import (
	"cmp"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

var inFilter = Filter{Name: "in", Example: "comments", Help: "Has the words in that field, or in memories", apply: applyIn}

// memoryFields are those that a memory has: its key and its value.
const memoryFields bead.Fields = 1<<bead.FieldID | 1<<bead.FieldTitle | 1<<bead.FieldDescription

// places is where the in: filters of a question say that its words are.
type places struct {
	named, excluded bead.Fields
	// orMemories is set if memories are an alternative to the named fields, as in in:notes,memories.
	orMemories bool
}

func applyIn(v *view, f syntax.Filter, s *selection) error {
	var fields bead.Fields
	var memories bool
	for _, value := range f.Values {
		if strings.HasPrefix(bead.Key(value), "memor") {
			memories = true
			continue
		}
		field, err := fieldNamed(value)
		if err != nil {
			return err
		}
		fields |= field.Set()
	}
	if f.Negated {
		s.in.excluded |= fields
	} else {
		s.in.named |= fields
	}
	if memories && fields != 0 && !f.Negated {
		s.in.orMemories = true
	} else if memories {
		s.keep(v.snap.Having(snapshot.Type, bead.Memory), f.Negated)
	}
	return nil
}

func fieldNamed(value string) (bead.Field, error) {
	// Each may be singular or plural, and acceptance_criteria may be its first word.
	singular := strings.TrimSuffix(bead.Key(value), "s")
	var names []string
	for field := range bead.NumFields {
		name := field.String()
		if singular == strings.TrimSuffix(name, "s") || singular+"_criteria" == name {
			return field, nil
		}
		names = append(names, name)
	}
	return 0, badValue("in", value, append(names, "memories"))
}

// beadFields returns the fields in which a bead that is no memory must match.
func (p places) beadFields() bead.Fields {
	return cmp.Or(p.named, bead.AllFields) &^ p.excluded
}

// settleFields works out s.fields, once every filter is applied.
func (s *selection) settleFields(snap *snapshot.Snapshot) {
	s.fields = s.in.beadFields()
	if !s.in.orMemories {
		return
	}
	passed := snap.Having(snapshot.Type, bead.Memory).Clone()
	snapshot.Each(s.allowed, func(doc snapshot.Doc) {
		if snap.Shape(doc).Fields()&s.fields != 0 {
			passed.Set(uint(doc))
		}
	})
	s.keep(passed, false)
	s.fields |= memoryFields &^ s.in.excluded
}

// search ranks the selection. The fields that were added for the sake of
// memories make no other bead a match.
func (s *selection) search(snap *snapshot.Snapshot, q rank.Query) *rank.Result {
	if s.in.orMemories {
		named := q
		named.Fields = s.in.beadFields()
		passed := rank.Matching(snap, named).Union(snap.Having(snapshot.Type, bead.Memory))
		q.Allowed = q.Allowed.Intersection(passed)
	}
	return rank.Search(snap, q)
}
