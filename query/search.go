package query

import (
	"context"
	"fmt"
	"slices"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/link"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

// Search answers a question with the best records. Filters alone list theirs.
func (s *Service) Search(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	if !q.HasWords() && len(req.Wordings) > 0 { // the first wording is then the question
		q = q.WithProse(req.Wordings[0])
		req.Wordings = req.Wordings[1:]
	}
	if !q.HasWords() && filter.NeedWords(q.Filters) {
		return nil, usage.Errorf("commit messages and documents are searched and not listed, so give some words")
	}
	if req.Form == answer.AsHits && !q.HasWords() && req.Limit == 0 && !req.ForProgram {
		req.Form = answer.AsLines
	}
	at := s.at(req.Scope, indexer.Committed)
	if filter.AsksWhatToDo(q.Filters) {
		at = s.at(req.Scope, indexer.Latest)
	}
	read := corpus.At(at)
	withWritings := q.HasWords() && req.Form == answer.AsHits && filter.ReachWritings(q.Filters)
	if withWritings {
		read = besideWritings(at)
	}
	return askWith(ctx, s, req.Scope, read, filter.IDs(q.Filters), func(c *corpus.Corpus) (*answer.Hits, error) {
		if withWritings {
			c = c.WithWritings()
		}
		a, err := search{c, req, q}.answer()
		if err != nil {
			return nil, err
		}
		a.Meta = c.About()
		if req.Form == answer.AsCount {
			a.Warnings = append(a.Warnings, besideCount(a)...)
		}
		return a, nil
	})
}

// besideWritings is corpus.At for a request that will want the writings too.
func besideWritings(at indexer.At) corpus.Reader {
	return func(st *corpus.Store) (b *corpus.Beads, err error) {
		st.Index.BesideWritings(st.Context(), at, func() { b, err = st.Open(at) })
		return b, err
	}
}

// search is a question put to a corpus.
type search struct {
	corpus *corpus.Corpus
	req    SearchRequest
	q      syntax.Question
}

func (s search) answer() (*answer.Hits, error) {
	if id := s.corpus.FollowRename(s.q.Plain); id != s.q.Plain {
		s.q.Plain = id
		s.q.Text = id
	}
	selected, err := filter.Select(s.corpus, s.q.Filters...)
	if err != nil {
		return nil, err
	}
	if !s.q.HasWords() {
		return s.list(selected)
	}

	result := s.rank(selected)
	// A count has nowhere to say that it is of something else.
	if result.Total+result.Writings+result.Filtered+result.Tombstones == 0 && s.req.Form != answer.AsCount {
		if unmatched := s.unmatched(selected); len(unmatched) > 0 {
			loosened := s
			loosened.q.Phrases = slices.DeleteFunc(slices.Clone(s.q.Phrases), func(phrase string) bool { return slices.Contains(unmatched, phrase) })
			result = loosened.rank(selected)
			result.Unmatched = unmatched
			return loosened.complete(result, s.q)
		}
	}
	return s.complete(result, s.q)
}

func (s search) rank(selected *filter.Selection) *rank.Result {
	query := s.req.query(selected, s.q)
	beads := s.corpus.Collect(func(b *corpus.Beads) *snapshot.Set { return b.SetOf(code.TiedToHashes(b, s.q.Plain)...) })
	snapshot.Each(beads, func(doc snapshot.Doc) { query.Cited = append(query.Cited, doc) })
	for _, w := range s.corpus.Writings {
		for _, hash := range link.Hashes(s.q.Plain) {
			for _, own := range w.Find(record.CommitPrefix + hash) {
				query.Cited = append(query.Cited, s.corpus.DocIn(w, own))
			}
		}
	}
	return rank.Search(s.corpus.Snapshot, query)
}

// complete turns a ranking into an answer, and adds what the present and the past
// have to say. asked is the question with all of its phrases.
func (s search) complete(result *rank.Result, asked syntax.Question) (*answer.Hits, error) {
	a, err := hitsOf(s.corpus, result, s.req.Form)
	if err != nil {
		return nil, err
	}
	if s.req.Limit == 0 && !s.req.ForProgram {
		a.Usual = defaultLimit
	}
	s.rankUncommitted(a)
	hintAtHistory(s.corpus, a, func(all *corpus.Corpus) (*rank.Result, error) {
		selected, err := filter.Select(all, asked.Filters...)
		if err != nil {
			return nil, err
		}
		return rank.Search(all.Snapshot, (&SearchRequest{Wordings: s.req.Wordings}).query(selected, asked)), nil
	})
	return a, s.countPresent(a)
}

// list answers a question that has no words to rank by.
func (s search) list(selected *filter.Selection) (*answer.Hits, error) {
	docs := selected.Matching(s.q)
	shown := selected.Shown(docs)
	versions := s.corpus.Versions()
	a := &answer.Hits{Purpose: answer.Listed, Form: s.req.Form, Total: rank.Count(shown, versions)}
	a.Tombstones = rank.Count(docs, versions) - a.Total
	if s.req.Form == answer.AsCount {
		return a, s.countPresent(a)
	}
	hits, lines := s.req.room()
	for doc := range selected.InOrder(shown) {
		part, own := s.corpus.Locate(doc)
		if len(a.Hits) < hits {
			hit, err := part.Hit(own)
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		} else if len(a.Next) < lines {
			a.Next = append(a.Next, part.Ref(own))
		} else {
			break
		}
	}
	s.listUncommitted(a, shown)
	return a, s.countPresent(a)
}

// unmatched returns the phrases of a question without matches that nothing has, committed or not.
func (s search) unmatched(selected *filter.Selection) (phrases []string) {
	snap := s.corpus.Snapshot
	present := s.corpus.Present()
	for _, phrase := range s.q.Phrases {
		alone := selected.Query(syntax.Question{Phrases: []string{phrase}})
		// With nothing else to fail, the search has shown that the corpus lacks it.
		has := len(s.q.Phrases)+len(s.q.Excluded) > 1 && rank.Restrict(snap, snap.All(), alone).Any()
		if present != nil && !has {
			changed := s.uncommitted(present, func(*corpus.Store, snapshot.Difference) bool { return true })
			has = rank.Restrict(present.Snapshot, changed, alone).Any()
		}
		if !has {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// besideCount returns the warnings that keep a bare number from misleading.
func besideCount(a *answer.Hits) (warnings []string) {
	if a.TotalNow != nil {
		warnings = append(warnings, fmt.Sprintf("%d is the count at the last commit; with what is uncommitted (--at now) it is %d", a.Total, *a.TotalNow))
	}
	if a.Weak {
		warnings = append(warnings, "these are weak matches: nothing in the store seems to be on this subject")
	}
	for _, repair := range a.Repairs {
		warnings = append(warnings, fmt.Sprintf("%q is not in the store; counted %q", repair.From, repair.To))
	}
	return warnings
}
