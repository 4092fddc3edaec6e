package query

import (
	"context"
	"fmt"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/history"
	"bd-explore/query/mention"
)

// History tells what happened to a bead up to some point. At "now" an
// uncommitted change is the last event.
func (s *Service) History(ctx context.Context, req BeadRequest) (a *answer.History, err error) {
	err = s.with(req.Scope, func(x *indexer.Indexer) error {
		h, err := x.History(ctx, s.at(req.Scope))
		if err != nil {
			return err
		}
		id, err := resolveEver(req.ID, h)
		if err != nil {
			return fmt.Errorf("%w%s", err, whyNeverSeen(err, h.All.Warnings))
		}
		var pending *snapshot.Snapshot
		if h.Pending {
			pending = h.Latest.Snapshot
		}
		events, last := history.Events(h.Timeline, h.All.Snapshot, id, pending)
		a = &answer.History{ID: id, Events: events}
		if last != nil {
			a.Title = last.Title
		}
		if a.Commits, err = citations(ctx, x, h, id); err != nil {
			return err
		}
		a.Meta = newView(x, h.All).about()
		return nil
	})
	return a, err
}

// citations returns the commits whose message names the whole id, oldest first.
func citations(ctx context.Context, x *indexer.Indexer, h *indexer.History, id string) ([]answer.Citation, error) {
	found := []answer.Citation{}
	term := analysis.IDTerm(id)
	var commits []string
	for i := range h.Commits {
		c := &h.Commits[i]
		mayCite := !analysis.IsASCII(id) || strings.Contains(strings.ToLower(c.Message), term)
		if mayCite && mention.Cites(c.Message, id) {
			commits = append(commits, c.ID)
			found = append(found, answer.Citation{Commit: c.ID, Date: c.AuthorTime, Author: c.Author, Subject: c.Subject})
		}
	}
	if len(commits) == 0 {
		return found, nil
	}
	files, warning, err := x.Files(ctx, commits)
	if err != nil {
		return nil, err
	}
	if warning != "" {
		h.All.Warn("%s", warning)
	}
	for i := range found {
		found[i].Files = append([]string{}, files[i]...)
	}
	return found, nil
}

// resolveEver resolves an id among all that a history ever had. A short form
// that is unambiguous today means what it means today.
func resolveEver(text string, h *indexer.History) (string, error) {
	if h.Latest != nil && len(h.All.Snapshot.Versions(text)) == 0 {
		id, err := resolveIn(h.Latest.Snapshot, text)
		if err == nil && strings.HasSuffix(id, "-"+text) {
			return id, nil
		}
	}
	return resolveIn(h.All.Snapshot, text)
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
