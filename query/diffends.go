package query

import (
	"fmt"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/history"
	"bd-explore/query/syntax"
)

// ends is the two states of one store that a diff compares.
type ends struct{ from, to *corpus.Beads }

// compare returns the lists of a Diff. before and after hold the versions of each end that pass filters.
func (e ends) compare(before, after *snapshot.Set, filters []syntax.Filter) *answer.Diff {
	from, to := e.from.Snapshot, e.to.Snapshot
	renaming := history.PairRenames(from, to, indexer.Compare(e.from.State, e.to.State), e.to.Store.Names)
	a := history.Diff(from, to, renaming, func(d snapshot.Difference) bool {
		if d.New == snapshot.None {
			return before.Test(uint(d.Old))
		}
		return after.Test(uint(d.New))
	})
	// Dolt's history is always indexed. git's may take seconds to read, which is
	// worth it only if a bead would otherwise seem to have been dropped unfinished.
	wasLive := func(e answer.Entry) bool { return e.Status != bead.Closed }
	if slices.ContainsFunc(a.Removed, wasLive) || e.to.State.About.DoltCommit != nil && e.mayLackAClosedBead() {
		a.Closed = append(a.Closed, e.closedAndGone(filters)...)
	}
	return a
}

// closedBetween returns the versions in all, but not in the later end, that were closed between the ends.
func (e ends) closedBetween(all *snapshot.Snapshot) (docs []snapshot.Doc) {
	var start time.Time
	if e.from.State.About.Source != "" {
		start = e.from.State.Today.Truncate(time.Second)
	}
	for doc := range all.Docs().Without(e.to.Snapshot.Docs()).All() {
		shape, closed := all.Shape(doc), all.Closed(doc)
		if shape.Closed() && !shape.Unexported() && !closed.Before(start) && !closed.After(e.to.State.Today) {
			docs = append(docs, doc)
		}
	}
	return docs
}

// mayLackAClosedBead is false only if closedAndGone would find none. It is quicker, since it does not sum the history up.
func (e ends) mayLackAClosedBead() bool {
	h, err := e.to.Store.Index.History(e.to.Store.Context(), indexer.Now)
	return err != nil || slices.ContainsFunc(e.closedBetween(h.All.Snapshot), func(doc snapshot.Doc) bool {
		now, found := e.to.Find(h.All.Snapshot.ID(doc))
		return !found || e.to.Snapshot.Shape(now).Tombstone()
	})
}

// closedAndGone returns the beads that were closed between the ends and then
// deleted, so that only the history has them closed.
func (e ends) closedAndGone(filters []syntax.Filter) (closings []answer.Closing) {
	all, err := e.to.Store.Open(indexer.All)
	if err != nil {
		e.to.Store.Warn(fmt.Sprintf("beads that were closed and then deleted are left out: %v", err))
		return nil
	}
	passes, _ := passing(corpus.Join(all), filters) // none do if a filter names what the history does not know
	// find returns the version that an end has of a bead, under any of its ids.
	find := func(end *corpus.Beads, id string) (snapshot.Doc, bool) {
		for _, name := range append([]string{id}, all.FormerIDs(id)...) {
			if doc, found := end.Find(name); found && !end.Snapshot.Shape(doc).Tombstone() {
				return doc, true
			}
		}
		return snapshot.None, false
	}
	for _, doc := range e.closedBetween(all.Snapshot) {
		id := all.IDOf(doc)
		last, _ := all.LastState(id)
		if _, stays := find(e.to, id); stays || last != doc || !passes.Test(uint(doc)) {
			continue
		}
		if before, existed := find(e.from, id); !existed || !e.from.Snapshot.Shape(before).Closed() {
			closing := history.Closing(all.Snapshot.Bead(doc))
			closing.Now = answer.Gone
			closings = append(closings, closing)
		}
	}
	return closings
}

func (e ends) describe() answer.Range {
	r := answer.Range{To: endName(e.to.State.About)}
	r.Ends[1] = &e.to.State.About
	if from := &e.from.State.About; from.Source != "" {
		r.From = new(endName(*from))
		r.Ends[0] = from
	}
	return r
}

func endName(s answer.Snapshot) string {
	switch s.Source {
	case answer.FromCommit:
		return *s.Commit
	case answer.FromDolt:
		return timeline.DoltPrefix + *s.DoltCommit
	}
	return indexer.Now.String()
}

// withWarningsOfBoth returns the later end with the warnings of both. Each says which end it
// is about, unless it is about the whole store. from names the earlier end.
func (e ends) withWarningsOfBoth(from indexer.At) *corpus.Beads {
	general := e.to.Store.Index.Behind()
	own := func(at indexer.At, end *corpus.Beads) (warnings []string) {
		for _, warning := range end.State.Warnings {
			if !slices.Contains(general, warning) {
				warnings = append(warnings, fmt.Sprintf("at %s: %s", at, warning))
			}
		}
		return warnings
	}
	state := *e.to.State
	state.Warnings = slices.Concat(own(from, e.from), own(state.At, e.to), general)
	return e.to.Store.Beads(&state)
}
