package source

import (
	"context"
	"time"

	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/when"
)

// Resolve returns the commit that a revision or a date names. It also returns that
// if the error is store.ErrNoExport.
func (g *Git) Resolve(ctx context.Context, text string) (timeline.Point, error) {
	id, err := g.resolveID(ctx, text)
	if err != nil {
		return timeline.Point{}, err
	}
	return g.Point(ctx, gitrepo.ID(id))
}

// resolveID is Resolve without the commit's export. "" names HEAD.
func (g *Git) resolveID(ctx context.Context, text string) (string, error) {
	if text == "" {
		return g.Tip(ctx) // which, unlike a revision, reads no object
	}
	end, isDate := g.date(ctx, text)
	if !isDate {
		id, err := g.store.ResolveRevision(ctx, text)
		return string(id), err
	}
	c, err := asOf(ctx, g, end)
	if err != nil {
		return "", err
	}
	return c.ID, nil
}

// timeOf returns the end of the date that text names, or the time of its commit.
func (g *Git) timeOf(ctx context.Context, text string) (time.Time, error) {
	if end, isDate := g.date(ctx, text); isDate {
		return end, nil
	}
	id, err := g.store.ResolveRevision(ctx, text)
	if err != nil {
		return time.Time{}, err
	}
	commit, err := g.Repo.Commit(ctx, id)
	return commit.Time, err
}

// date returns the end of the date that text names, if it names one. A ref's name
// wins over a date, and a date over the start of a hash.
func (g *Git) date(ctx context.Context, text string) (end time.Time, ok bool) {
	span, ok := when.Parse(text, g.now)
	return span.End, ok && (g.Repo == nil || !g.Repo.HasRef(ctx, text))
}
