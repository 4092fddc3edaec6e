package filter

import (
	"cmp"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

var inFilter = Filter{Name: "in", Example: "comments", Help: "Has the words in that field, or in memories", apply: applyIn}

// kindNames holds what in: calls each kind of record that it can choose.
var kindNames = []struct {
	name string
	kind record.Kind
}{
	{"memories", record.Memory},
}

// applyIn reads each value as a place: a field of every kind of record, or every field of one kind.
func applyIn(s *Selection, f syntax.Filter) error {
	var fields record.Fields
	var kinds []record.Kind
	for _, value := range f.Values {
		kind, isKind := kindNamed(value)
		if isKind {
			kinds = append(kinds, kind)
			continue
		}
		field, err := fieldNamed(value)
		if err != nil {
			return err
		}
		fields |= field.Set()
	}
	switch {
	case f.Negated:
		s.without = s.without.With(rank.In(fields))
		s.Drop(s.corpus.Snapshot.OfKinds(kinds...))
	case fields == 0: // so that a second in: can name a field of those kinds
		s.Keep(s.corpus.Snapshot.OfKinds(kinds...))
	default:
		s.within = s.within.With(rank.In(fields))
		for _, kind := range kinds {
			s.within[kind] = record.AllFields
		}
	}
	return nil
}

// places returns where the words of a question are to be looked for.
func (s *Selection) places() rank.Places {
	return cmp.Or(s.within, rank.In(record.AllFields)).Without(s.without)
}

// kindNamed takes the singular too.
func kindNamed(value string) (record.Kind, bool) {
	for _, k := range kindNames {
		if key := bead.Key(value); key == k.name || key == k.kind.String() {
			return k.kind, true
		}
	}
	return 0, false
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
	for _, k := range kindNames {
		names = append(names, k.name)
	}
	return 0, badValue("in", value, names)
}
