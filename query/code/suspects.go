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

// Suspect is a bead behind some code, with the case against it.
type Suspect struct {
	ID string
	// Home has the bead as Doc. It is the history if the bead was deleted.
	Home  *corpus.Beads
	Doc   snapshot.Doc
	Links []answer.Link
	// Weight is how far it accounts for the code. That of one commit's only bead is the commit's.
	Weight float64

	card *bead.Card
	live bool
}

// suspects returns the beads of the steps and those that name the code, the weightiest first.
func (t *tracer) suspects() (suspects []*Suspect) {
	byID := map[string]*Suspect{}
	get := func(id string) *Suspect {
		if byID[id] == nil {
			byID[id] = t.newSuspect(id)
			suspects = append(suspects, byID[id])
		}
		return byID[id]
	}
	for _, step := range t.Steps {
		for _, l := range step.Links {
			if s := get(l.Bead); s.live && !l.Later || !step.onlyIfLive {
				s.add(l, step)
			}
		}
	}
	for id, files := range t.head.Naming(t.names) {
		if s := get(id); s.live || !t.isDiff {
			s.Links = append(s.Links, answer.Link{How: answer.Named, Files: files})
			s.Weight += forNaming
		}
	}
	suspects = slices.DeleteFunc(suspects, func(s *Suspect) bool {
		return len(s.Links) == 0 || s.card.Status == bead.Tombstone && s.Links[0].Commit == nil
	})
	slices.SortFunc(suspects, func(a, b *Suspect) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), b.card.Touched().Compare(a.card.Touched()), strings.Compare(a.ID, b.ID))
	})
	return suspects
}

func (t *tracer) newSuspect(id string) *Suspect {
	s := &Suspect{ID: id, Home: t.beads}
	doc, found := t.beads.Find(id)
	if !found || t.beads.Snapshot.Shape(doc).Tombstone() {
		history := t.everything()
		if old, found := history.Find(history.CurrentID(id)); found {
			s.Home = history
			doc = old
		}
	}
	s.Doc = doc
	s.card = s.Home.Snapshot.Card(doc)
	_, exists := t.beads.Latest().Find(id)
	s.live = s.seemsLive() && s.Home == t.beads && exists
	return s
}

// seemsLive reports whether the suspect's version is that of work still to do.
func (s *Suspect) seemsLive() bool { return s.card.Live() && s.card.Kind() == record.Bead }

// add counts a link of a step's. A commit's causes share its weight.
func (s *Suspect) add(l link.Link, step *Step) {
	weight := step.Weight * l.Trust() / float64(max(1, link.Causes(step.Links)))
	if s.card.Type == bead.Epic {
		weight *= epicFactor
	}
	s.Weight += weight
	shown := answerLink(l, step.files)
	shown.Lines = step.Lines
	shown.Passing = l.Passing
	s.Links = append(s.Links, shown)
}

// Ref returns what a list says of the suspect.
func (s *Suspect) Ref() answer.BlamedRef {
	ref := answer.BlamedRef{Ref: answer.RefOf(s.card), Inferred: answer.OnlyInferred(s.Links)}
	if !s.live && s.seemsLive() {
		ref.Status = string(answer.Deleted)
	}
	return ref
}

// IsCause reports whether any of the commits was work on the bead.
func (s *Suspect) IsCause() bool {
	return slices.ContainsFunc(s.Links, func(l answer.Link) bool { return l.Commit != nil && !l.Later && !l.Passing })
}

// Activity is how likely it is that someone is at work on the code for this bead, from 0 to 2.
func (s *Suspect) Activity() int {
	isAboutCode := slices.ContainsFunc(s.Links, func(l answer.Link) bool { return !l.Later })
	switch {
	case !s.live || !isAboutCode:
		return 0
	case s.card.Status == bead.InProgress:
		return 2
	}
	return 1
}
