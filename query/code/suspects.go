package code

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/link"
)

// BlamePaths finds the beads behind files, directories and lines. Paths start at the
// repository's root if fromRoot is set. limit is the number of hits; 0 is the default.
func (c *Code) BlamePaths(paths []string, fromRoot bool, limit int) (*answer.Blame, error) {
	t := newTrace(c)
	if err := t.addPaths(paths, fromRoot); err != nil {
		return nil, err
	}
	return t.answer(limit)
}

// BlameDiff finds the beads behind the lines that have changed since a revision.
func (c *Code) BlameDiff(rev string, limit int) (*answer.Blame, error) {
	t := newTrace(c)
	if err := t.addDiff(rev); err != nil {
		return nil, err
	}
	return t.answer(limit)
}

// suspect is a bead behind the code, with the case against it.
type suspect struct {
	id string
	// home has the bead as doc. It is the history if the bead was deleted.
	home  *corpus.Beads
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
func (t *trace) answer(limit int) (*answer.Blame, error) {
	a := &answer.Blame{Lines: t.lines, UncommittedLines: t.uncommitted, Unchanged: t.unchanged}
	suspects := t.suspects(a)
	slices.SortFunc(suspects, t.compare)
	a.Total = len(suspects)

	// By default the live beads must leave room for those that explain the code.
	const liveHits, otherHits = 3, 5
	room := map[bool]int{true: liveHits, false: otherHits}
	for i, s := range suspects {
		collides := s.activity() > 0
		room[collides]--
		if limit > 0 && i >= limit || limit == 0 && room[collides] < 0 {
			a.Also = append(a.Also, s.ref())
			continue
		}
		hit, err := s.home.Hit(s.doc)
		if err != nil {
			return nil, err
		}
		hit.Score = s.lines
		hit.Links = s.links
		a.Hits = append(a.Hits, hit)
	}
	return a, t.Err()
}

// suspects returns the beads of the trace, and adds the commits that have none to a.
func (t *trace) suspects(a *answer.Blame) (suspects []*suspect) {
	byID := map[string]*suspect{}
	get := func(id string) *suspect {
		if byID[id] == nil {
			byID[id] = t.newSuspect(id)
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

func (t *trace) newSuspect(id string) *suspect {
	s := &suspect{id: id, home: t.beads}
	doc, found := t.beads.Find(id)
	if !found || t.beads.Snapshot.Shape(doc).Tombstone() {
		history := t.everything()
		if old, found := history.Find(history.CurrentID(id)); found {
			s.home = history
			doc = old
		}
	}
	s.doc = doc
	s.card = s.home.Snapshot.Card(doc)
	_, exists := t.beads.Latest().Find(id)
	s.live = s.seemsLive() && s.home == t.beads && exists
	return s
}

// seemsLive reports whether the suspect's version is that of work still to do.
func (s *suspect) seemsLive() bool { return s.card.Live() && s.card.Kind() == record.Bead }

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
	if !s.live && s.seemsLive() {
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
