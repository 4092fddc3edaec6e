package query

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// ends is the two states of one store that a diff compares.
type ends struct {
	from, to *view
	// fromAt and toAt name them.
	fromAt, toAt string
}

// openEnds returns the states that req names.
func openEnds(ctx context.Context, x *indexer.Indexer, req DiffRequest) (e ends, err error) {
	e = ends{fromAt: req.From, toAt: req.To}
	if e.toAt == "" {
		if e.toAt, err = x.DefaultAt(ctx); err != nil {
			return e, err
		}
	}
	to, err := x.Open(ctx, e.toAt)
	if err != nil {
		return e, err
	}
	// "What happened this week?" has an answer in a store that is three days old.
	from, err := x.OpenOrEmpty(ctx, e.fromAt)
	if err != nil {
		return e, err
	}
	e.from = newView(ctx, x, from)
	e.to = newView(ctx, x, to)
	return e, nil
}

// diffStores returns one Diff for the ends of each store. to is the group of the later ends.
func diffStores(ctx context.Context, stores []ends, to *group, filters []syntax.Filter) (*answer.Diff, error) {
	if err := to.followFilters(filters); err != nil {
		return nil, err
	}
	all := &answer.Diff{Added: []answer.Entry{}, Removed: []answer.Entry{}, Changed: []answer.Entry{}, Closed: []answer.Closing{}}
	var parts []storeMeta
	for _, e := range stores {
		d, err := compare(ctx, e.from, e.to, filters)
		if err != nil {
			return nil, err
		}
		all.Added = append(all.Added, label(e.to, d.Added)...)
		all.Removed = append(all.Removed, label(e.to, d.Removed)...)
		all.Changed = append(all.Changed, label(e.to, d.Changed)...)
		all.Closed = append(all.Closed, label(e.to, d.Closed)...)
		all.Ranges = append(all.Ranges, e.describe())
		parts = append(parts, storeMeta{e.to.x, e.about()})
	}
	all.Range = all.Ranges[0]
	all.Meta = joinMeta(parts, to.warnings)
	all.Snapshot = nil
	if all.Stores == nil {
		all.Ranges = nil
		return all, nil
	}

	for i := range all.Ranges {
		all.Ranges[i].Store = all.Stores[i].Store
	}
	for _, list := range [][]answer.Entry{all.Added, all.Removed, all.Changed} {
		slices.SortStableFunc(list, func(a, b answer.Entry) int { return strings.Compare(a.ID, b.ID) })
	}
	slices.SortStableFunc(all.Closed, func(a, b answer.Closing) int { return strings.Compare(a.ID, b.ID) })
	return all, nil
}

func (e ends) describe() answer.Range {
	r := answer.Range{To: endName(e.to.state.About)}
	r.Ends[1] = &e.to.state.About
	if from := &e.from.state.About; from.Source != "" {
		r.From = new(endName(*from))
		r.Ends[0] = from
	}
	return r
}

func (e ends) about() answer.Meta {
	behind := e.to.x.Behind()
	warnings := slices.Concat(warningsAt(e.fromAt, e.from.state, behind), warningsAt(e.toAt, e.to.state, behind), behind)
	return answer.Meta{Snapshot: &e.to.state.About, Warnings: warnings}
}
