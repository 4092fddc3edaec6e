package query

import (
	"context"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/mention"
	"bd-explore/query/syntax"
)

// pooled is views whose beads are ranked and sorted as if one store had them all.
// Filters and neighbourhoods remain the business of each view. Its Docs are the Joint's.
type pooled struct {
	*snapshot.Joint
	views []*view
}

// pool joins views, which are all of histories or none.
func pool(views ...*view) *pooled {
	parts := make([]*snapshot.Snapshot, len(views))
	for i, v := range views {
		parts[i] = v.snap
	}
	return &pooled{snapshot.Join(parts...), views}
}

// locate returns the view that has a version, and its number there.
func (p *pooled) locate(doc snapshot.Doc) (*view, snapshot.Doc) {
	place, own := p.PartOf(doc)
	return p.views[place], own
}

// setOfEach returns the versions that f finds in each view.
func (p *pooled) setOfEach(f func(*view) *snapshot.Set) *snapshot.Set {
	return p.JoinSets(func(i int) *snapshot.Set { return f(p.views[i]) })
}

// filter applies filters in each view.
func (p *pooled) filter(ctx context.Context, filters []syntax.Filter) (*selection, error) {
	each := make([]*selection, len(p.views))
	for i, v := range p.views {
		var err error
		each[i], err = v.filter(ctx, filters)
		if err != nil {
			return nil, err
		}
	}
	s := *each[0] // all but its sets follow from the filters alone
	s.allowed = p.JoinSets(func(i int) *snapshot.Set { return each[i].allowed })
	s.wantedTombstones = p.JoinSets(func(i int) *snapshot.Set { return each[i].wantedTombstones })
	s.wantedTypes = p.JoinSets(func(i int) *snapshot.Set { return each[i].wantedTypes })
	return &s, nil
}

// withCurrentID returns a question that is only a former id as one for the id that its bead has.
func (p *pooled) withCurrentID(ctx context.Context, q syntax.Question) syntax.Question {
	if len(mention.Hyphenated(q.Plain)) != 1 {
		return q
	}
	for _, v := range likeliest(p.views, q.Plain) {
		if current := v.withCurrentID(ctx, q); current.Plain != q.Plain {
			return current
		}
	}
	return q
}

func (p *pooled) tiedToHashes(ctx context.Context, question string) (docs []snapshot.Doc) {
	for i, v := range p.views {
		for _, own := range v.tiedToHashes(ctx, question) {
			docs = append(docs, p.DocOf(i, own))
		}
	}
	return docs
}

func (p *pooled) isPast() bool { return p.views[0].past != nil }

// compareVersions orders two versions of one bead.
func (p *pooled) compareVersions(a, b snapshot.Doc) int {
	v, ownA := p.locate(a)
	_, ownB := p.locate(b)
	return v.compareVersions(ownA, ownB)
}

// pooledPast is the rank.Versions of pooled histories.
type pooledPast struct{ *pooled }

func (p pooledPast) Bead(doc snapshot.Doc) int {
	place, own := p.PartOf(doc)
	return int(p.DocOf(place, 0)) + p.views[place].past.Bead(own)
}

func (p pooledPast) Count(docs *snapshot.Set) (n int) {
	for i, v := range p.views {
		n += v.past.Count(p.SetOf(i, docs))
	}
	return n
}
