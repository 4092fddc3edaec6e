package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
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
	events = withoutLaterClose(st, at, id, events)
	history.NameActors(events, h.Acts(st.Context(), id))
	for i := range events {
		if events[i].DoltCommit != nil {
			events[i].Date = events[i].Date.In(st.Index.Now().Location())
		}
	}
	a := &answer.History{ID: id, Events: events}
	var created time.Time
	if last != nil {
		a.Title = last.Title
		created = last.Created
	}
	if len(events) > 0 && events[0].Date.Before(created) { // a migration may have dated the bead anew
		created = events[0].Date
	}
	a.Commits, err = citations(st, h, id, created)
	if err != nil {
		return nil, err
	}
	a.Meta = corpus.About(st.Beads(h.All))
	return a, nil
}

// withoutLaterClose cuts Dolt's events short at a close that a commit of git's does not
// have. That came earlier by the clock, but goes with a commit that a rebase has put later.
func withoutLaterClose(st *corpus.Store, at indexer.At, id string, events []answer.Event) []answer.Event {
	i := len(events) - 1
	for i >= 0 && events[i].Kind != answer.KindClosed && events[i].Kind != answer.KindReopened {
		i--
	}
	if i < 0 || events[i].Kind != answer.KindClosed || events[i].DoltCommit == nil || !at.Named() || at == indexer.All {
		return events
	}
	then, err := st.Open(at)
	if err != nil || then.State.About.ClockCommit == "" {
		return events
	}
	if doc, found := then.Find(id); !found || then.Snapshot.Shape(doc).Closed() {
		return events
	}
	return append(events[:i], slices.DeleteFunc(events[i:], func(e answer.Event) bool { return e.DoltCommit != nil })...)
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

// datedNames is the link.Names of a history in which a bead counts as created at some time.
type datedNames struct {
	timeline.Names
	all     *snapshot.Snapshot
	created time.Time
}

func (n datedNames) Absent(word string) []link.Name {
	names := link.Named(n.all, word)
	for i := range names {
		names[i].Created = n.created
	}
	return names
}

// citations returns the commits that cite a bead from its creation up to the end of a history.
func citations(st *corpus.Store, h *indexer.History, id string, created time.Time) ([]answer.Citation, error) {
	found := []answer.Citation{}
	code, err := h.Commits(st.Context())
	if code == nil || err != nil {
		return found, err
	}
	linker := link.New(code.Index, st.Index.Compose(snapshot.Docs{}), datedNames{h.Names, h.All.Snapshot, created})
	notes, err := st.Index.Notes(st.Context())
	if err != nil {
		st.Warn(err.Error())
	}
	for _, note := range notes {
		linker.AddNote(note.Commit, note.Text)
	}
	links := slices.DeleteFunc(linker.CitedFor(id, h.Names.Former(id)), func(l link.Link) bool { return !code.Covers(l.Commit) })
	slices.SortStableFunc(links, func(a, b link.Link) int { return a.Commit.Time.Compare(b.Commit.Time) })
	gap := ""
	for _, l := range links {
		commit := l.Commit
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
