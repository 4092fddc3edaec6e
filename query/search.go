package query

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

const (
	defaultLimit = 5
	// maxQuestion is the limit of a question, in bytes.
	maxQuestion = 64 << 10
)

// parse checks a request and parses its question.
func (req *SearchRequest) parse() (syntax.Question, error) {
	switch {
	case len(req.Question) > maxQuestion:
		return syntax.Question{}, Usagef("the question is %d bytes, over the limit of 64 KiB; ask with fewer words", len(req.Question))
	case strings.TrimSpace(req.Question) == "":
		return syntax.Question{}, Usagef("the question is empty; give some words, an id, or a filter such as status:open")
	case req.Limit < 0:
		return syntax.Question{}, Usagef("the limit must be at least 1")
	}
	return syntax.Parse(strings.ToValidUTF8(req.Question, " ")), nil
}

// Search answers a question with the best beads. Filters alone list theirs.
func (s *Service) Search(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	return ask(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) {
		selected, err := v.filter(q.Filters)
		if err != nil {
			return nil, err
		}
		if q.Text == "" && len(q.Prefixes) == 0 {
			return v.list(ctx, req, q, selected)
		}
		result := rank.Search(v.snap, v.query(req, q, selected))
		if at := s.at(req.Scope); (result.Weak || result.Total == 0) && (at == "" || at == atNow) {
			v.hintAtPast(ctx, req, q)
		}
		return v.ranked(ctx, result)
	})
}

// Similar finds the likely duplicates of a bead, or of a text about to become one.
func (s *Service) Similar(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	} else if q.Plain == "" {
		return nil, Usagef("similar needs an id or the text of a bead")
	}
	return ask(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) {
		selected, err := v.filter(q.Filters)
		if err != nil {
			return nil, err
		}
		like := v.query(req, syntax.Question{}, selected)
		if like.Like, err = v.subject(q.Plain); err != nil {
			return nil, err
		}
		like.Allowed.InPlaceDifference(v.setOf([]string{like.Like.ID}))
		return v.ranked(ctx, rank.Search(v.snap, like))
	})
}

// subject returns the bead that text names, or the one that it would become.
// A single word is an id if it is all or the end of one, or looks like one.
func (v *view) subject(text string) (*bead.Bead, error) {
	_, exact := v.find(text)
	if exact || !strings.ContainsAny(text, " \t\n") {
		id, err := v.resolve(text)
		looksLikeID := strings.Contains(text, "-") && strings.ContainsAny(text, "0123456789")
		if err == nil && (exact || strings.HasSuffix(id, "-"+text) || strings.ContainsAny(text, "0123456789")) {
			doc, _ := v.find(id)
			return v.snap.Bead(doc), nil
		} else if err != nil && looksLikeID {
			return nil, err
		}
	}
	title, description, _ := strings.Cut(text, "\n")
	return &bead.Bead{Card: bead.Card{Title: title}, Description: description}, nil
}

func (v *view) query(req SearchRequest, q syntax.Question, s *selection) rank.Query {
	query := rank.Query{
		Question: q, Fields: s.fields, Allowed: s.allowed, Unburied: s.unburied,
		Limit: cmp.Or(req.Limit, defaultLimit), KeepTwins: req.KeepTwins, Explain: req.Explain,
	}
	if v.past != nil {
		query.Past, query.Prefer = v.past.Past, v.compareVersions
	}
	return query
}

// hintAtPast tells of a good match in the history, if that is indexed.
func (v *view) hintAtPast(ctx context.Context, req SearchRequest, q syntax.Question) {
	known := v.x.KnownPast()
	if known == nil {
		return
	}
	// A hint that cannot be had is no reason to withhold an answer.
	all, err := pastView(ctx, v.x, known, v.today)
	if err != nil {
		return
	}
	selected, err := all.filter(q.Filters)
	if err != nil {
		return
	}
	req.Limit = 1
	if result := rank.Search(all.snap, all.query(req, q, selected)); !result.Weak && len(result.Hits) > 0 {
		best := result.Hits[0].Bead
		v.meta.Hints = append(v.meta.Hints, fmt.Sprintf("the history has a better match, %s (%.80s); ask again with --at all", best.ID, best.Title))
	}
}

// ranked turns a ranking into an answer.
func (v *view) ranked(ctx context.Context, result *rank.Result) (*answer.Hits, error) {
	const namedTwins = 10
	a := &answer.Hits{Purpose: answer.Ranked, Total: result.Total, Weights: result.Weights, Caveats: answer.Caveats{
		Weak: result.Weak, Filtered: result.Filtered, Tombstones: result.Buried, Unknown: result.Unknown, Repairs: result.Repairs,
	}}
	for _, found := range result.Hits {
		hit, err := v.hit(ctx, found.Doc, found.Bead)
		if err != nil {
			return nil, err
		}
		hit.Named = found.Pin != rank.Unpinned
		hit.Score, hit.Matches, hit.Why, hit.TwinCount = found.Score, found.Matches, found.Why, len(found.Twins)
		for _, doc := range found.Twins[:min(len(found.Twins), namedTwins)] {
			c := v.snap.Card(doc)
			hit.Twins = append(hit.Twins, answer.Neighbor{ID: c.ID, Status: c.Status})
		}
		a.Hits = append(a.Hits, hit)
	}
	return a, nil
}

// hit puts a version in its surroundings.
func (v *view) hit(ctx context.Context, doc snapshot.Doc, b *bead.Bead) (answer.Hit, error) {
	around, err := v.holder(ctx, doc)
	if err != nil {
		return answer.Hit{}, err
	}
	hit := answer.Hit{Bead: b, Neighbors: around.neighbors(b), Uncommitted: v.isUncommitted(b.ID)}
	if b.Type == bead.Epic {
		if closed, total := around.graph().Progress(b.ID); total > 0 {
			hit.Progress = &answer.Progress{Closed: closed, Total: total}
		}
	}
	if v.past != nil {
		hit.Held = v.held(doc)
	}
	return hit, nil
}

// Show returns whole beads.
func (s *Service) Show(ctx context.Context, req ShowRequest) (*answer.Hits, error) {
	if len(req.IDs) == 0 || req.Offset < 0 {
		return nil, Usagef("show needs an id, and an offset that is not negative")
	}
	return ask(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) {
		a, shown := &answer.Hits{Purpose: answer.Shown}, map[string]bool{}
		for _, text := range req.IDs {
			id, err := v.resolve(text)
			if err != nil {
				return nil, err
			} else if shown[id] {
				continue
			}
			doc, _ := v.find(id)
			hit, err := v.hit(ctx, doc, v.snap.Bead(doc))
			if err != nil {
				return nil, err
			}
			a.Hits, shown[id] = append(a.Hits, hit), true
		}
		a.Total, a.Offset = len(a.Hits), req.Offset
		return a, nil
	})
}
