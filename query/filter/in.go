package filter

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

var inFilter = Filter{
	Name: "in", Example: "beads|commits|docs|comments", Help: "Has the words in that kind of record, in memories, or in that field of a bead",
	reachesWritings: namesWritings, apply: applyIn,
}

// kinds returns what in: calls the kinds of record. Memories count among beads.
func kinds(name string) []record.Kind {
	switch strings.TrimSuffix(bead.Key(name), "s") {
	case "bead":
		return []record.Kind{record.Bead, record.Memory}
	case "memory", "memorie":
		return []record.Kind{record.Memory}
	case "commit":
		return []record.Kind{record.Commit}
	case "doc", "document":
		return []record.Kind{record.Doc}
	}
	return nil
}

// namesWritings reports whether in: names commits or documents, or -in: only kinds of record.
func namesWritings(f syntax.Filter) bool {
	if f.Negated {
		return !slices.ContainsFunc(f.Values, func(value string) bool { return kinds(value) == nil })
	}
	return slices.ContainsFunc(f.Values, func(value string) bool { return kinds(value) != nil && !kinds(value)[0].InStore() })
}

// NeedWords reports whether filters leave only commit messages and documents, which are not listed.
func NeedWords(filters []syntax.Filter) bool {
	canBeInStore := func(value string) bool { return kinds(value) == nil || kinds(value)[0].InStore() }
	return slices.ContainsFunc(filters, func(f syntax.Filter) bool {
		return f.Name == inFilter.Name && !f.Negated && !slices.ContainsFunc(f.Values, canBeInStore)
	})
}

// applyIn reads each value as a place: a field of what is in a store, or every field of a kind of record.
func applyIn(s *Selection, f syntax.Filter) error {
	var fields rank.Places
	var named []record.Kind
	for _, value := range f.Values {
		named = append(named, kinds(value)...)
		if kinds(value) != nil {
			continue
		}
		field, err := fieldNamed(value)
		if err != nil {
			return err
		}
		fields[record.Bead] |= field.Set()
		fields[record.Memory] |= field.Set()
	}
	switch {
	case f.Negated:
		s.without = s.without.With(fields)
		s.Drop(s.corpus.Snapshot.OfKinds(named...))
	case fields == rank.Places{}: // so that a second in: can name a field of those kinds
		s.Keep(s.corpus.Snapshot.OfKinds(named...))
	default:
		s.within = s.within.With(fields)
		for _, kind := range named {
			s.within[kind] = record.AllFields
		}
	}
	return nil
}

// places returns where the words of a question are to be looked for.
func (s *Selection) places() rank.Places {
	return cmp.Or(s.within, rank.In(record.AllFields)).Without(s.without)
}

func fieldNamed(value string) (record.Field, error) {
	// Each may be singular or plural, and acceptance_criteria may be its first word.
	singular := strings.TrimSuffix(bead.Key(value), "s")
	var names []string
	for field := range record.FieldCode {
		name := field.String()
		if singular == strings.TrimSuffix(name, "s") || singular+"_criteria" == name {
			return field, nil
		}
		names = append(names, name)
	}
	return 0, badValue("in", value, append(names, "memories", "beads", "commits", "docs"))
}
