package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/graph"
	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// The values of --at that are neither a revision nor a date.
const (
	atNow = "now"
	atAll = "all"
)

// view is one snapshot, opened for one request.
type view struct {
	x    *indexer.Indexer
	snap *snapshot.Snapshot
	meta answer.Meta
	// today decides what is deferred, stale or recent. A date without a zone is in its zone.
	today time.Time
	// uncommitted lists, by id, how the store now differs from snap.
	uncommitted []snapshot.Difference
	// past is set if snap holds a whole history.
	past *past

	edges *graph.Graph
}

// ask calls f with the view that scope asks for, and completes its answer.
func ask[A answer.Answer](ctx context.Context, s *Service, scope Scope, f func(*view) (A, error)) (a A, err error) {
	now := s.config.Now()
	err = s.with(scope, func(x *indexer.Indexer) error {
		v, err := open(ctx, x, s.at(scope), now)
		if err != nil {
			return err
		}
		v.today = v.today.In(now.Location())
		if a, err = f(v); err == nil {
			*a.About() = v.about()
		}
		return err
	})
	return a, err
}

// compareWithNow finds how the store has moved on from the view's commit. With
// memories set, the view also gets the memories in bd's database.
func (v *view) compareWithNow(ctx context.Context, memories bool) {
	now, fromDatabase, err := v.x.Now(ctx)
	if err != nil {
		if !errors.Is(err, store.ErrNoExport) {
			v.warn("cannot count uncommitted beads: %v", err)
		}
		return
	}
	v.uncommitted = compare(v.snap, now, fromDatabase)
	v.meta.Snapshot.Uncommitted = len(v.uncommitted)
	if !memories || !fromDatabase || now.Memories().IsEmpty() {
		return
	}
	var replaced []snapshot.Doc
	for doc := range now.Memories().All() {
		replaced = append(replaced, v.snap.Versions(now.ID(doc))...)
	}
	docs := snapshot.Union(v.snap.Docs().Without(snapshot.DocsOf(replaced...)), now.Memories())
	v.snap = v.x.Index.Compose(docs, nil)
}

// compare is snapshot.Compare, except that bd's memories, which are in no
// commit and have no past, are no difference.
func compare(from, to *snapshot.Snapshot, eitherFromDatabase bool) []snapshot.Difference {
	return slices.DeleteFunc(snapshot.Compare(from, to), func(d snapshot.Difference) bool {
		return eitherFromDatabase && strings.HasPrefix(d.ID, bead.MemoryPrefix)
	})
}

// about returns what an answer from the view says of itself.
func (v *view) about() answer.Meta {
	meta := v.meta
	meta.Warnings = append([]string{}, meta.Warnings...)
	return meta
}

func (v *view) warn(format string, args ...any) {
	v.meta.Warnings = append(v.meta.Warnings, fmt.Sprintf(format, args...))
}

func (v *view) isUncommitted(id string) bool {
	_, found := slices.BinarySearchFunc(v.uncommitted, id, func(d snapshot.Difference, id string) int { return strings.Compare(d.ID, id) })
	return found
}
