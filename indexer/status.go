package indexer

import (
	"cmp"
	"context"
	"errors"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// Status reports on the store and its index, but for the hooks. It comes before
// any other use of the store, saves nothing and runs no bd.
func (s *Store) Status(ctx context.Context) *answer.Status {
	s.cache.Mode = snapshot.Unsaved
	place := cache.PlaceOf(s.config.Env, s.found)
	a := &answer.Status{
		Store: cmp.Or(s.found.File, s.found.Dir), Reads: answer.FromFile, Cache: place.Dir, CacheBytes: place.Size(),
		Problems: []string{}, Meta: answer.Meta{Warnings: []string{}},
	}
	// What the index holds is noted first, since the rest is worked out in memory.
	indexed := s.cache.KeptSizes()
	s.choose(ctx)
	gitHistory, doltHistory := s.sources.IndexedTips()

	committed, err := s.sources.Committed(ctx)
	if err != nil {
		a.Problems = append(a.Problems, err.Error())
	}
	present, err := s.openPresent(ctx, Now)
	if errors.Is(err, source.ErrNotAsked) {
		a.Reads = answer.FromDatabase
		a.Problems = append(a.Problems, s.sources.Warnings...)
	} else if err != nil {
		a.Problems = append(a.Problems, err.Error())
	}
	a.Problems = append(a.Problems, s.Behind()...)
	if s.sources.WhyNoDolt != nil && s.sources.Warnings == nil {
		a.Problems = append(a.Problems, s.sources.ErrNoDolt().Error())
	}
	if committed != nil {
		committedStatus(a, newState(Committed, *committed, s.now), present, s.sources, indexed)
	} else {
		presentStatus(a, present, s.sources, indexed)
	}
	if a.Index != nil {
		a.Index.History = gitHistory
		a.Index.DoltHistory = doltHistory
	}
	if w, err := s.headWritings(ctx); err == nil {
		for _, skipped := range w.Skipped() {
			a.Problems = append(a.Problems, skipped+", and is not searched")
		}
	}
	describeHeads(ctx, a, s.sources, indexed)
	describeReach(a, s.found)
	return a
}

// committedStatus serves a store whose questions read HEAD. present may be nil.
// indexed has the sizes of the snapshots on disk.
func committedStatus(a *answer.Status, head, present *State, sources *source.Sources, indexed map[string]int) {
	a.Reads = answer.FromCommit
	a.Warnings = append(a.Warnings, head.Warnings...)
	if present != nil {
		a.Uncommitted = new(len(Compare(head, present)))
	}
	last := sources.File.IndexedHead()
	if size, ok := indexed[last.Key]; ok {
		a.Index = &answer.IndexStatus{Commit: &last.ID, Beads: size}
	}
	if a.Index == nil || last.ID != *head.About.Commit {
		a.Problems = append(a.Problems, "the index is not at HEAD; the next question catches up, or run `bd-explore index`")
	}
}

// presentStatus serves a store whose questions read the present, which may be nil.
func presentStatus(a *answer.Status, present *State, sources *source.Sources, indexed map[string]int) {
	a.Uncommitted = new(0)
	if present != nil {
		a.Reads = present.About.Source
		a.Warnings = append(a.Warnings, present.Snapshot.Warnings()...)
	}
	if size, ok := indexed[sources.LastKey()]; ok {
		a.Index = &answer.IndexStatus{Beads: size}
	}
}

// describeHeads adds the last commit of each archive, and the one of Dolt's that the index has seen.
func describeHeads(ctx context.Context, a *answer.Status, sources *source.Sources, indexed map[string]int) {
	if tip, err := sources.Git.Tip(ctx); err == nil {
		a.Head = &tip
	}
	if sources.Dolt == nil {
		return
	}
	if tip, err := sources.Dolt.Tip(ctx); err == nil {
		a.DoltHead = &tip
	}
	last := sources.Dolt.IndexedPresent()
	if _, ok := indexed[last.Key]; ok && a.Index != nil {
		a.Index.DoltCommit = &last.ID
	}
}

// describeReach adds where bd sends the project's beads, and the stores that the project names.
func describeReach(a *answer.Status, st *store.Store) {
	project := cmp.Or(st.Project, st)
	if project != st {
		a.Project = project.Dir
		a.Via = st.Via
	}
	a.Reach = []answer.Reach{}
	for _, link := range project.Reach() {
		entry := answer.Reach{Store: link.Dir, Prefix: link.Prefix, Why: link.Why}
		if link.Err != nil {
			entry.Error = link.Err.Error()
			a.Problems = append(a.Problems, brokenLink(link, link.Err).Error()+"; correct or remove that")
		}
		a.Reach = append(a.Reach, entry)
	}
}
