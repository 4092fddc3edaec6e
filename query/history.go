package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/commits"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/history"
	"bd-explore/query/link"
	"bd-explore/query/usage"
)

// History tells what happened to a bead up to some point. Where that is the
// present, an uncommitted change is the last event.
func (s *Service) History(ctx context.Context, req BeadRequest) (*answer.History, error) {
	if err := req.OneStore("history"); err != nil {
		return nil, err
	}
	text := strings.TrimSpace(req.ID)
	if text == "" {
		return nil, usage.Errorf("an id is needed")
	}
	at := s.at(req.Scope, indexer.Committed)
	return serve(ctx, s, req.Scope, func(session *corpus.Session) (*answer.History, error) {
		// Whether a store ever had the bead shows only in its history.
		a, err := tellHistory(session.Asked()[0], at, text)
		if err == nil {
			return a, nil
		}
		for _, st := range session.Further(text) {
			if a, err = tellHistory(st, at, text); err == nil {
				break
			}
		}
		return a, err
	})
}

func tellHistory(st *corpus.Store, at indexer.At, text string) (*answer.History, error) {
	h, id, err := openHistory(st, at, text)
	if err != nil {
		return nil, err
	}
	events, last := history.Events(h.Timeline, h.All.Snapshot, h.Names, id, h.Pending)
	history.NameActors(events, h.Acts(st.Context(), id))
	for i := range events {
		if events[i].DoltCommit != nil {
			events[i].Date = events[i].Date.In(st.Index.Now().Location())
		}
	}
	a := &answer.History{ID: id, Events: events}
	if last != nil {
		a.Title = last.Title
	}
	a.Commits, err = citations(st, h, append(h.Names.Former(id), id))
	if err != nil {
		return nil, err
	}
	a.Meta = corpus.About(st.Beads(h.All))
	return a, nil
}

// openHistory returns the history that at names, and the id that text names in
// it. By default a bead that no commit has is looked for in the present.
func openHistory(st *corpus.Store, at indexer.At, text string) (*indexer.History, string, error) {
	h, err := st.Index.History(st.Context(), at)
	if err != nil {
		return nil, "", err
	}
	id, err := corpus.ResolveEver(text, h.All.Snapshot, h.Latest, h.Names)
	if corpus.IsUnknownID(err) && h.Pending == nil && at != indexer.Now {
		if !at.Named() {
			return openHistory(st, indexer.Now, text)
		}
		// The bead may have been given this id later.
		if then := st.Beads(h.All).CurrentID(text); then != text {
			return openHistory(st, at, then)
		}
		return nil, "", fmt.Errorf("%w up to %s%s", err, at, firstWarning(h.All.Warnings))
	}
	if err != nil {
		return nil, "", corpus.NeverSeen(err, h.All.Warnings)
	}
	if current := h.Names.Current(id); current != id {
		st.Warn(corpus.RenamedTo(id, current))
		id = current
	}
	if h.Latest != nil && !at.Named() {
		if _, changed := st.Beads(h.Latest).Since.Change(id); changed {
			st.Warn(plain.Line(id) + " has uncommitted changes; --at now ends with them")
		}
	}
	return h, id, nil
}

func firstWarning(warnings []string) string {
	if len(warnings) == 0 {
		return ""
	}
	return "; " + warnings[0]
}

// citations returns the commits whose message has the whole of one of a bead's ids, up to the end of a history.
func citations(st *corpus.Store, h *indexer.History, ids []string) ([]answer.Citation, error) {
	found := []answer.Citation{}
	code, err := h.Commits(st.Context())
	if code == nil || err != nil {
		return found, err
	}
	citing := slices.DeleteFunc(link.Citing(code.Index, ids), func(c *commits.Commit) bool { return !code.Covers(c) })
	slices.SortStableFunc(citing, func(a, b *commits.Commit) int { return a.Time.Compare(b.Time) })
	gap := ""
	for _, commit := range citing {
		files, warning, err := code.Code.Touched(st.Context(), code.Index, commit)
		if err != nil {
			return nil, err
		}
		gap = cmp.Or(gap, warning)
		found = append(found, answer.Citation{
			Commit: commit.ID, Date: commit.AuthorTime, Author: commit.Author, Subject: commit.Subject, Files: append([]string{}, files...),
		})
	}
	if gap != "" {
		st.Warn(gap)
	}
	return found, code.Index.Err()
}
