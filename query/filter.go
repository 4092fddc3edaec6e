package query

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/plain"
	"bd-explore/query/syntax"
)

// Filter declares one NAME:VALUE form of a question. The parser, help, the MCP
// description and completion all follow from it.
type Filter struct {
	Name string
	// Example is a value that shows how the filter is used, or several with "|" between them.
	Example string
	// Help says what passes.
	Help string
	// takesID is set if a value is the id of a bead, which may be in another store.
	takesID bool
	// apply narrows s by one use of the filter. Most filters get it from anyOf.
	apply func(v *view, f syntax.Filter, s *selection) error
	// tied takes apply's place in a filter that the commits answer. It returns the ids of the beads with one value.
	tied func(c *code, ctx context.Context, value string) ([]string, error)
}

// Filters lists every filter.
func Filters() []Filter {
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
	all := Filters()
	return all[slices.IndexFunc(all, func(d Filter) bool { return d.Name == f.Name })]
}

// Parse parses a question, which may use any of Filters.
func Parse(question string) syntax.Question {
	var names []string
	for _, filter := range Filters() {
		names = append(names, filter.Name)
	}
	return syntax.Parse(question, names)
}

// selection is what a question's filters come to in one view.
type selection struct {
	// allowed holds the versions that pass, and wantedTombstones the tombstones that were asked for.
	allowed, wantedTombstones *snapshot.Set
	// wantedTypes holds the versions whose type was asked for.
	wantedTypes *snapshot.Set
	// sort holds the keys to sort by, the first foremost.
	sort []sortKey
	// byTriage is set if a listing that is not sorted has the order of triage.
	byTriage bool
	in       places
}

// filter applies filters. The values of one are alternatives, and all must pass.
func (v *view) filter(ctx context.Context, filters []syntax.Filter) (*selection, error) {
	s := &selection{allowed: v.snap.All(), wantedTombstones: v.snap.NewSet(), wantedTypes: v.snap.NewSet()}
	for _, f := range filters {
		declared := declarationOf(f)
		apply := declared.apply
		if declared.tied != nil {
			apply = declared.applyTied(ctx)
		}
		if err := apply(v, f, s); err != nil {
			return nil, err
		}
	}
	if v.past != nil && len(filters) > 0 {
		s.allowed = v.byLastState(s.allowed)
	}
	return s, nil
}

// anyOf makes a filter's apply from the function that finds the versions with one value.
// A value that only another store of the request knows has none.
func anyOf(having func(v *view, value string) (*snapshot.Set, error)) func(*view, syntax.Filter, *selection) error {
	return func(v *view, f syntax.Filter, s *selection) error {
		passed := v.snap.NewSet()
		for _, value := range f.Values {
			docs, err := having(v, value)
			knowsIt := func(peer *view) bool {
				_, err := having(peer, value)
				return err == nil
			}
			if err == nil {
				passed.InPlaceUnion(docs)
			} else if !isUnknownValue(err) || !slices.ContainsFunc(v.peers, knowsIt) {
				return err
			}
		}
		s.keep(passed, f.Negated)
		return nil
	}
}

// isUnknownValue reports whether a filter failed only because the store has no such thing.
func isUnknownValue(err error) bool {
	_, isUsage := errors.AsType[*UsageError](err)
	return isUsage || isUnknownID(err) || errors.Is(err, indexer.ErrNoCode) || errors.Is(err, indexer.ErrUnknownRevision)
}

// keep narrows the selection to docs or, if negated, to the others.
func (s *selection) keep(docs *snapshot.Set, negated bool) {
	if negated {
		s.allowed.InPlaceDifference(docs)
	} else {
		s.allowed.InPlaceIntersection(docs)
	}
}

func badValue(name, value string, values []string) error {
	return Usagef("%s:%s is not known; use one of %s. To search for it as text, put a space after the colon",
		name, plain.Line(value), plain.Line(strings.Join(values, ", ")))
}
