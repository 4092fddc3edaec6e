package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// BlameRequest asks for the beads behind some code.
type BlameRequest struct {
	Scope
	// Paths are each PATH, PATH:LINE or PATH:FROM-TO. With Diff they are one revision, or none.
	Paths []string
	// Diff asks about what the work tree has changed since that revision.
	Diff bool
	// FromRoot makes paths start at the repository's root, and not at the working directory.
	FromRoot bool
	// Limit is the number of hits; 0 is the default.
	Limit int
}

// Blame finds the beads behind files, directories, lines or a diff.
func (s *Service) Blame(ctx context.Context, req BlameRequest) (*answer.Blame, error) {
	switch {
	case req.Diff && len(req.Paths) > 1:
		return nil, Usagef("blame --diff takes one revision, and no path")
	case !req.Diff && (len(req.Paths) == 0 || slices.Contains(req.Paths, "")):
		return nil, Usagef("blame needs PATH, PATH:LINE, PATH:FROM-TO or --diff")
	}
	if err := req.OneStore("blame"); err != nil {
		return nil, err
	}
	return askAll(ctx, s, req.Scope, latest, func(g *group) (*answer.Blame, error) {
		v := g.views[0]
		c, err := v.openCode(ctx)
		if err != nil {
			return nil, err
		}
		t := newTrace(c)
		if req.Diff {
			err = t.addDiff(ctx, cmp.Or(strings.Join(req.Paths, ""), "HEAD"))
		} else {
			err = t.addPaths(ctx, req.Paths, req.FromRoot)
		}
		if err != nil {
			return nil, err
		}
		a, err := t.answer(ctx, req.Limit)
		return a, cmp.Or(c.err(), err)
	})
}

// suspect is a bead behind the code, with the case against it.
type suspect struct {
	id string
	// view has the bead as doc. It is the history if the bead was deleted.
	view  *view
	doc   snapshot.Doc
	card  *bead.Card
	live  bool
	links []answer.Link
	// lines is how many of the lines it explains, and changes how many of the changes
	// to their files. Each is discounted for guesses, sweeping commits and shared ones.
	lines, changes float64
	// latest is its newest commit.
	latest *step
}

// namingWorth is what it is worth, in changes, that a bead names the path.
const namingWorth = 0.25

// answer weighs what the trace has found.
func (t *trace) answer(ctx context.Context, limit int) (*answer.Blame, error) {
	a := &answer.Blame{Lines: t.lines, UncommittedLines: t.uncommitted, Unchanged: t.unchanged}
	suspects := t.suspects(ctx, a)
	slices.SortFunc(suspects, t.compare)
	a.Total = len(suspects)

	// By default the live beads must leave room for those that explain the code.
	const liveHits = 3
	room := map[bool]int{true: liveHits, false: defaultLimit}
	for i, s := range suspects {
		collides := s.activity() > 0
		room[collides]--
		if limit > 0 && i >= limit || limit == 0 && room[collides] < 0 {
			a.Also = append(a.Also, s.ref())
			continue
		}
		hit, err := s.view.hit(ctx, s.doc, s.view.snap.Bead(s.doc))
		if err != nil {
			return nil, err
		}
		hit.Score = s.lines
		hit.Links = s.links
		a.Hits = append(a.Hits, hit)
	}
	return a, nil
}

// suspects returns the beads of the trace, and adds the commits that have none to a.
func (t *trace) suspects(ctx context.Context, a *answer.Blame) (suspects []*suspect) {
	byID := map[string]*suspect{}
	get := func(id string) *suspect {
		if byID[id] == nil {
			byID[id] = t.newSuspect(ctx, id)
			suspects = append(suspects, byID[id])
		}
		return byID[id]
	}
	for _, st := range t.sortedSteps() {
		links := st.links()
		if len(links) == 0 && !st.onlyIfLive {
			c := st.commit
			a.Unlinked = append(a.Unlinked, answer.Unlinked{Commit: c.ID, Subject: c.Subject, Date: c.AuthorTime, Author: c.Author, Lines: st.lines})
		}
		for _, l := range links {
			if s := get(l.Bead); s.live && !l.Later || !st.onlyIfLive {
				s.add(l, st, max(1, link.Causes(links)))
			}
		}
	}
	for id, files := range t.head.Naming(t.names) {
		if s := get(id); s.live || !t.isDiff {
			s.links = append(s.links, answer.Link{How: answer.Named, Files: files})
			s.changes += namingWorth
		}
	}
	return slices.DeleteFunc(suspects, func(s *suspect) bool {
		isBuried := s.card.Status == bead.Tombstone && s.latest == nil
		return len(s.links) == 0 || isBuried
	})
}

func (t *trace) newSuspect(ctx context.Context, id string) *suspect {
	s := &suspect{id: id, view: t.v}
	doc, found := t.v.find(id)
	if !found || t.v.snap.Shape(doc).Tombstone() {
		history := t.everything(ctx)
		if old, found := history.find(history.currentID(ctx, id)); found {
			s.view = history
			doc = old
		}
	}
	s.doc = doc
	s.card = s.view.snap.Card(doc)
	_, exists := t.v.latest().find(id)
	s.live = s.card.Live() && !s.card.IsMemory() && s.view == t.v && exists
	return s
}

// add counts a link, which is one of shared that its commit has.
func (s *suspect) add(l link.Link, st *step, shared int) {
	worth := l.Worth() / float64(shared)
	s.lines += worth * float64(st.lines)
	s.changes += worth * float64(len(st.files))
	if s.latest == nil || compareAge(st, s.latest) < 0 {
		s.latest = st
	}
	shown := answerLink(l, st.files)
	shown.Lines = st.lines
	s.links = append(s.links, shown)
}

func (s *suspect) ref() answer.BlamedRef {
	isSure := func(l answer.Link) bool { return l.How != answer.Inferred }
	ref := answer.BlamedRef{Ref: answer.RefOf(s.card), Inferred: !slices.ContainsFunc(s.links, isSure)}
	if !s.live && s.card.Live() && !s.card.IsMemory() {
		ref.Status = string(answer.Deleted)
	}
	return ref
}

// compare orders the suspects.
func (t *trace) compare(a, b *suspect) int {
	if t.onlyLines {
		return cmp.Or(compareAge(a.latest, b.latest), cmp.Compare(b.lines, a.lines), strings.Compare(a.id, b.id))
	}
	return cmp.Or(
		cmp.Compare(b.activity(), a.activity()),
		cmp.Compare(b.lines, a.lines),
		cmp.Compare(b.changes, a.changes),
		b.card.Touched().Compare(a.card.Touched()),
		strings.Compare(a.id, b.id),
	)
}

// activity is how likely it is that someone is at work on the code for this bead.
func (s *suspect) activity() int {
	isAboutCode := slices.ContainsFunc(s.links, func(l answer.Link) bool { return !l.Later })
	switch {
	case !s.live || !isAboutCode:
		return 0
	case s.card.Status == bead.InProgress:
		return 2
	}
	return 1
}
