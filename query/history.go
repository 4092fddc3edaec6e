package query

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/history"
)

// History tells what happened to a bead in the ancestry of a commit. At "now"
// an uncommitted change is the last event.
func (s *Service) History(ctx context.Context, req BeadRequest) (a *answer.History, err error) {
	at, now := s.at(req.Scope), s.config.Now()
	err = s.with(req.Scope, func(x *indexer.Indexer) error {
		tip, err := tipOf(ctx, x, at, now)
		if err != nil {
			return err
		}
		t, err := x.Timeline(ctx, tip)
		if err != nil {
			return err
		}
		docs := t.Docs()
		if docs.IsEmpty() {
			return errNoHistory(x, t.Warnings())
		}
		about := committed(indexer.Commit{ID: tip, Time: t.Tip().Time})
		var present, latest *snapshot.Snapshot
		if head, _ := x.Store.Repo.Head(ctx); head == tip && t.Tip().Key != "" {
			v, err := openCommit(ctx, x, indexer.Commit{ID: tip, Time: t.Tip().Time, Key: t.Tip().Key})
			if err != nil {
				return err
			}
			v.compareWithNow(ctx, false)
			about, present = *v.meta.Snapshot, v.snap
		}
		if at == atNow {
			v, err := openNow(ctx, x, now)
			if err != nil {
				return err
			}
			about, latest = *v.meta.Snapshot, v.snap
			docs = snapshot.Union(docs, latest.Docs())
		}

		all := newView(x, x.Index.Compose(docs, t.Warnings()), now, about)
		id, err := resolveEver(req.ID, all.snap, cmp.Or(latest, present))
		if err != nil {
			return fmt.Errorf("%w%s", err, whyNeverSeen(err, all.meta.Warnings))
		}
		a = &answer.History{ID: id}
		var last *bead.Bead
		if a.Events, last = history.Events(t, all.snap, id, latest); last != nil {
			a.Title = last.Title
		}
		if a.Commits, err = history.Citations(ctx, x.Store.Repo, t, id); a.Commits == nil {
			return err
		} else if err != nil {
			all.warn("the files of some commits are unknown: %v", err)
		}
		a.Meta = all.about()
		return nil
	})
	return a, err
}

// resolveEver resolves an id among all that a history ever had. A short form
// that is unambiguous today means what it means today.
func resolveEver(text string, all, present *snapshot.Snapshot) (string, error) {
	if present != nil && len(all.Versions(text)) == 0 {
		if id, err := resolveIn(present, text); err == nil && strings.HasSuffix(id, "-"+text) {
			return id, nil
		}
	}
	return resolveIn(all, text)
}

func whyNeverSeen(err error, warnings []string) string {
	switch {
	case !isUnknownID(err):
		return ""
	case len(warnings) > 0:
		return " in the commits that can be read; " + warnings[0]
	}
	return " in any commit; if it is uncommitted, use --at now"
}
