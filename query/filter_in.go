package query

import (
	"cmp"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

var inFilter = Filter{Name: "in", Example: "comments", Help: "Has the words in that field, or in memories", apply: applyIn}

// memoryFields are those that a memory has: its key and its value.
const memoryFields record.Fields = 1<<record.FieldID | 1<<record.FieldTitle | 1<<record.FieldDescription

// places is where the in: filters of a question say that its words are.
type places struct {
	named, excluded record.Fields
	// orMemories is set if memories are an alternative to the named fields, as in in:notes,memories.
	orMemories bool
}

func applyIn(v *view, f syntax.Filter, s *selection) error {
	var fields record.Fields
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

func fieldNamed(value string) (record.Field, error) {
	// Each may be singular or plural, and acceptance_criteria may be its first word.
	singular := strings.TrimSuffix(bead.Key(value), "s")
	var names []string
	for field := range record.NumFields {
		name := field.String()
		if singular == strings.TrimSuffix(name, "s") || singular+"_criteria" == name {
			return field, nil
		}
		names = append(names, name)
	}
	return 0, badValue("in", value, append(names, "memories"))
}

// query returns the part of a ranking's query that the filters settle.
func (s *selection) query(q syntax.Question) rank.Query {
	query := rank.Query{Question: q, Allowed: s.allowed, WantedTombstones: s.wantedTombstones}
	query.Fields, query.MemoryFields = s.in.fields()
	return query
}

// fields returns those to match in any bead, and those to match in a memory too.
func (p places) fields() (inBeads, inMemories record.Fields) {
	if p.orMemories {
		inMemories = memoryFields &^ p.excluded
	}
	return cmp.Or(p.named, record.AllFields) &^ p.excluded, inMemories
}

// keepHavingFields takes from docs those that have no text in the fields to match in.
func (s *selection) keepHavingFields(snap *snapshot.Snapshot, docs *snapshot.Set) {
	inBeads, inMemories := s.in.fields()
	if inBeads == record.AllFields {
		return
	}
	snapshot.Each(docs, func(doc snapshot.Doc) {
		shape := snap.Shape(doc)
		docs.SetTo(uint(doc), shape.Fields()&inBeads != 0 || shape.Memory() && inMemories != 0)
	})
}
