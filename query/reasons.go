package query

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// docs/contributing/ranking.md says how these were chosen and checked.
const (
	// The commit or the bead that best accounts for some code starts ahead by tieWeight of
	// the best score that words have earned, or by askedTieWeight if there is a question too.
	tieWeight      = 0.6
	askedTieWeight = 0.25
	// A document that a commit changed has documentShare of that commit's start.
	documentShare = 0.5
	// reasonCandidates is how many records compete with their passages.
	reasonCandidates = 25
	// A record that is not tied to the code needs relatedShare of the best score.
	relatedShare = 0.2
	// activeHits is the default number of beads at which someone may be at work. They have room of their own.
	activeHits = 3
)

// inquiry is a search whose question is some code: its words, and what is tied to it.
type inquiry struct {
	search
	trace *code.Trace
}

// reasonsFor ranks the records that bear on a trace of the code of some beads. The question may be empty.
func reasonsFor(beads *corpus.Beads, trace *code.Trace, req SearchRequest, q syntax.Question) (*answer.Blame, error) {
	c := corpus.Join(withDeleted(beads, trace.Suspects))
	if filter.ReachWritings(q.Filters) {
		c = c.WithWritings()
	}
	selected, err := filter.Select(c, q.Filters...)
	if err != nil {
		return nil, err
	}
	// A document is not the reason for its own lines.
	selected.Drop(c.CollectWritings(func(w *corpus.Writings) *snapshot.Set { return w.SetOf(nil, trace.Paths) }))

	in := inquiry{search{c, req, q}, trace}
	query := req.query(selected, q)
	query.Limit = max(req.Limit, reasonCandidates)
	query.Next = 0
	query.Writings = 0
	query.SeparateTwins = true
	query.Code = trace.Words
	query.Ties = in.ties()
	result := rank.Search(c.Snapshot, query)
	return in.answer(in.reasons(result.Hits, in.passing(query)), result.Weights)
}

// withDeleted returns some beads with the suspects that only their history has.
func withDeleted(beads *corpus.Beads, suspects []*code.Suspect) *corpus.Beads {
	var deleted []snapshot.Doc
	for _, s := range suspects {
		if s.Home != beads {
			deleted = append(deleted, s.Doc)
		}
	}
	if len(deleted) == 0 {
		return beads
	}
	slices.Sort(deleted)
	return beads.With(snapshot.DocsOf(deleted...))
}

// ties returns the start that each record has.
func (in inquiry) ties() map[snapshot.Doc]float64 {
	start := tieWeight
	if in.q.HasWords() {
		start = askedTieWeight
	}
	ties := map[snapshot.Doc]float64{}
	for _, s := range in.trace.Suspects {
		ties[s.Doc] = start * s.Weight / max(1, in.trace.Suspects[0].Weight)
	}
	for _, w := range in.corpus.Writings {
		documents := map[string]float64{}
		for _, s := range in.trace.Steps {
			if own, found := w.Commit(s.Commit.ID); found && s.Weight > 0 {
				ties[in.corpus.DocIn(w, own)] = start * s.Weight
			}
			for _, path := range s.Documents {
				documents[path] = max(documents[path], s.Weight)
			}
		}
		for path, weight := range documents {
			for _, own := range w.Sections(path) {
				ties[in.corpus.DocIn(w, own)] = start * documentShare * weight
			}
		}
	}
	return ties
}

// passing returns the suspects that pass a query's filters and phrases.
func (in inquiry) passing(query rank.Query) []*code.Suspect {
	docs := in.corpus.Snapshot.NewSet()
	for _, s := range in.trace.Suspects {
		docs.Set(uint(s.Doc))
	}
	docs = rank.Restrict(in.corpus.Snapshot, docs.Intersection(query.Allowed), query)
	return slices.DeleteFunc(slices.Clone(in.trace.Suspects), func(s *code.Suspect) bool { return !docs.Test(uint(s.Doc)) })
}

// reason is a record that bears on the code. With neither a suspect nor a step, it only reads like it.
type reason struct {
	rank.Hit
	suspect *code.Suspect
	step    *code.Step
}

func (r *reason) isTied() bool { return r.suspect != nil || r.step != nil }

// reasons returns the hits that bear on the code and all other suspects, in the order of the answer.
func (in inquiry) reasons(hits []rank.Hit, suspects []*code.Suspect) (reasons []*reason) {
	tied := map[string]*reason{}
	for _, s := range suspects {
		r := &reason{Hit: rank.Hit{Doc: s.Doc}, suspect: s}
		tied[s.ID] = r
		reasons = append(reasons, r)
	}
	steps := map[string]*code.Step{}
	for _, s := range in.trace.Steps {
		steps[record.CommitPrefix+s.Commit.ID] = s
	}
	for _, hit := range hits {
		id := hit.Record.ID
		if hit.Record.Kind.InStore() {
			id = in.corpus.Parts[0].IDOf(hit.Doc)
		}
		if tied[id] != nil {
			tied[id].Hit = hit
		} else if steps[id] != nil || in.isRelated(hit, hits[0]) {
			reasons = append(reasons, &reason{Hit: hit, step: steps[id]})
		}
	}
	if in.q.HasWords() {
		setRelatedBeadsBack(reasons)
	} else {
		setMentionsBack(in.trace.Steps, tied)
	}
	slices.SortStableFunc(reasons, func(a, b *reason) int { return cmp.Or(in.standing(b)-in.standing(a), cmp.Compare(b.Score, a.Score)) })
	return reasons
}

// standing orders reasons before their scores do. Beyond some lines, work that is going on comes
// first. Unless a question chooses, what only reads like the code comes last.
func (in inquiry) standing(r *reason) int {
	switch {
	case r.suspect != nil && !in.trace.OnlyLines:
		return r.suspect.Activity()
	case !r.isTied() && !in.q.HasWords():
		return -1
	}
	return 0
}

// isRelated reports whether a hit reads enough like the code, beside the best. Many a bead
// has one word of it, such as the name of its file, so there one is enough only for a question.
func (in inquiry) isRelated(hit, best rank.Hit) bool {
	least := 1
	if hit.Record.Kind.InStore() && !in.q.HasWords() {
		least = 2
	}
	return bits.OnesCount64(wordsIn(hit)) >= least && hit.Score >= relatedShare*best.Score
}

// setRelatedBeadsBack keeps a bead that only reads like the code below the best record that is tied to it.
func setRelatedBeadsBack(reasons []*reason) {
	best := 0.0
	for _, r := range reasons {
		if r.isTied() {
			best = max(best, r.Score)
		}
	}
	for _, r := range reasons {
		if best > 0 && !r.isTied() && r.Record.Kind.InStore() {
			r.Score = min(r.Score, math.Nextafter(best, 0))
		}
	}
}

// setMentionsBack keeps a bead that commits only mention below those that they were the work on.
func setMentionsBack(steps []*code.Step, tied map[string]*reason) {
	for _, step := range steps {
		ceiling := math.Inf(1)
		for _, l := range step.Links {
			if r := tied[l.Bead]; r != nil && l.IsCause() {
				ceiling = min(ceiling, math.Nextafter(r.Score, 0))
			}
		}
		for _, l := range step.Links {
			if r := tied[l.Bead]; r != nil && !r.suspect.IsCause() {
				r.Score = min(r.Score, ceiling)
			}
		}
	}
}

// answer has a hit for each reason that there is room for, and a line for each other suspect.
func (in inquiry) answer(reasons []*reason, weights []float64) (*answer.Blame, error) {
	t := in.trace
	a := &answer.Blame{OnlyLines: t.OnlyLines, Weights: weights, Lines: t.Lines, UncommittedLines: t.Uncommitted}
	active := activeHits
	tied := cmp.Or(in.req.Limit, defaultLimit)
	others := cmp.Or(in.req.Limit, reasonCandidates)
	for _, r := range reasons {
		room := &tied
		if r.suspect == nil {
			room = &others
		} else if in.standing(r) > 0 && in.req.Limit == 0 {
			room = &active
		}
		*room--
		if r.suspect != nil {
			a.Total++
		}
		if *room >= 0 {
			hit, err := in.hit(r)
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		} else if r.suspect != nil {
			a.Also = append(a.Also, r.suspect.Ref())
		}
	}
	for _, s := range t.Steps {
		c := s.Commit
		a.Commits = append(a.Commits, answer.BlamedCommit{
			Commit: c.ID, Subject: c.Subject, Date: c.AuthorTime, Author: c.Author, Lines: s.Lines, HasBead: len(s.Links) > 0,
		})
	}
	return a, nil
}

func (in inquiry) hit(r *reason) (hit answer.Hit, err error) {
	switch {
	case r.suspect != nil:
		hit, err = r.suspect.Home.Hit(r.Doc)
		hit.Links = r.suspect.Links
	case r.step != nil:
		hit, err = in.corpus.Hit(r.Doc)
		hit.Lines = r.step.Lines
		// However like a document some lines are, the commit that made them is heard too.
		hit.Named = r.step == in.trace.Steps[0] && in.trace.OnlyLines && !in.q.HasWords()
	default:
		hit, err = in.corpus.Hit(r.Doc)
		hit.Related = true
	}
	hit.Score = r.Score
	hit.Matches = r.Matches
	hit.Why = r.Why
	return hit, err
}
