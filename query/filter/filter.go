// Package filter declares the NAME:VALUE forms of a question, and applies them to a corpus.
package filter

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/plain"
	"bd-explore/query/corpus"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

// Filter declares one of those forms. The parser, help, the MCP description and
// completion all follow from it.
type Filter struct {
	Name string
	// Example is a value that shows how the filter is used, or several with "|" between them.
	Example string
	// Help says what passes.
	Help string

	// takesID is set if a value is the id of a bead, which may be in another store.
	takesID bool
	// reachesWritings, if set, reports whether a use of the filter says something of commit
	// messages and documents. A question with any other use is about beads alone.
	reachesWritings func(f syntax.Filter) bool
	// apply narrows s by one use of the filter. Most filters get it from anyOf.
	apply func(s *Selection, f syntax.Filter) error
}

// All lists every filter.
func All() []Filter {
	return []Filter{
		statusFilter,
		typeFilter,
		priorityFilter,
		labelFilter,
		assigneeFilter,
		metaFilter,
		epicFilter,
		idFilter,
		mentionsFilter,
		fileFilter,
		commitFilter,
		isFilter,
		createdFilter,
		updatedFilter,
		closedFilter,
		inFilter,
		sortFilter,
	}
}

func declarationOf(f syntax.Filter) Filter {
	all := All()
	return all[slices.IndexFunc(all, func(d Filter) bool { return d.Name == f.Name })]
}

// Parse parses a question, which may use any filter.
func Parse(question string) syntax.Question {
	var names []string
	for _, filter := range All() {
		names = append(names, filter.Name)
	}
	return syntax.Parse(question, names)
}

// ParseOnly parses the operands of a command that takes no words, and has an order of its own.
func ParseOnly(command, text string) ([]syntax.Filter, error) {
	q := Parse(text)
	switch {
	case q.Plain != "":
		return nil, usage.Errorf("%s is narrowed by filters such as label: and epic:, not by words (%q)", command, q.Plain)
	case uses(q.Filters, sortFilter):
		return nil, usage.Errorf("%s has an order of its own, so leave out sort:", command)
	}
	return q.Filters, nil
}

func uses(filters []syntax.Filter, declared Filter) bool {
	return slices.ContainsFunc(filters, func(f syntax.Filter) bool { return f.Name == declared.Name })
}

// AsksWhatToDo reports whether filters ask what is ready, blocked or stale, which is asked in order to act on it.
func AsksWhatToDo(filters []syntax.Filter) bool { return uses(filters, isFilter) }

// ReachWritings reports whether a question with filters is about commit messages and documents too.
func ReachWritings(filters []syntax.Filter) bool {
	return !slices.ContainsFunc(filters, func(f syntax.Filter) bool {
		reaches := declarationOf(f).reachesWritings
		return reaches == nil || !reaches(f)
	})
}

func always(syntax.Filter) bool { return true }

// IDs returns the texts by which filters name beads.
func IDs(filters []syntax.Filter) (ids corpus.IDs) {
	for _, f := range filters {
		switch {
		case !declarationOf(f).takesID:
		case f.Negated:
			ids.Excluded = append(ids.Excluded, f.Values...)
		default:
			ids.Wanted = append(ids.Wanted, f.Values...)
		}
	}
	return ids
}

// having finds the versions that have one value of a filter.
type having func(c *corpus.Corpus, value string) (*snapshot.Set, error)

// anyOf makes the apply of a filter whose values are alternatives.
func anyOf(having having) func(*Selection, syntax.Filter) error {
	return func(s *Selection, f syntax.Filter) error {
		passed := s.corpus.Snapshot.NewSet()
		for _, value := range f.Values {
			docs, err := having(s.corpus, value)
			if err != nil {
				return err
			}
			passed.InPlaceUnion(docs)
		}
		if f.Negated {
			s.Drop(passed)
		} else {
			s.Keep(passed)
		}
		return nil
	}
}

// inEach makes a having of one that asks a single store. A store that does not know
// the value has nothing with it, and that is an error only if none knows it.
func inEach(inOne func(b *corpus.Beads, value string) (*snapshot.Set, error)) having {
	return func(c *corpus.Corpus, value string) (*snapshot.Set, error) {
		var unknown []error
		var failed error
		docs := c.Collect(func(b *corpus.Beads) *snapshot.Set {
			docs, err := inOne(b, value)
			switch {
			case err == nil:
				return docs
			case IsUnknownValue(err):
				unknown = append(unknown, err)
			default:
				failed = cmp.Or(failed, err)
			}
			return b.Snapshot.NewSet()
		})
		if len(unknown) == len(c.Parts) {
			return nil, unknown[0]
		}
		return docs, failed
	}
}

// IsUnknownValue reports whether a filter failed only because the store has no such thing.
func IsUnknownValue(err error) bool {
	_, isUsage := errors.AsType[*usage.Error](err)
	return isUsage || corpus.IsUnknownID(err) || errors.Is(err, indexer.ErrNoCode) || errors.Is(err, indexer.ErrUnknownRevision)
}

func badValue(name, value string, values []string) error {
	return usage.Errorf("%s:%s is not known; use one of %s. To search for it as text, put a space after the colon",
		name, plain.Line(value), plain.Line(strings.Join(values, ", ")))
}
