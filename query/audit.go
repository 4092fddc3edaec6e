package query

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/audit"
	"bd-explore/query/syntax"
)

// AuditRequest asks what is wrong with the beads that pass Filters.
type AuditRequest struct {
	Scope
	Filters string
}

// Audit finds work that was undone, live beads that are probably done, and duplicates.
func (s *Service) Audit(ctx context.Context, req AuditRequest) (*answer.Audit, error) {
	filters, err := onlyFilters("audit", req.Filters)
	if err != nil {
		return nil, err
	}
	return askAll(ctx, s, req.Scope, latest, func(g *group) (*answer.Audit, error) {
		if err := g.narrowToLatest(filters); err != nil {
			return nil, err
		}
		return pool(g.views...).audit(ctx, s.at(req.Scope), filters)
	})
}

// audit looks for duplicates across the stores, and for the rest in each. at names their state.
func (p *pooled) audit(ctx context.Context, at string, filters []syntax.Filter) (*answer.Audit, error) {
	selected, err := p.filter(ctx, filters)
	if err != nil {
		return nil, err
	}
	a := &answer.Audit{Undone: []answer.Undone{}, ProbablyDone: []answer.Done{}}
	a.Duplicates = audit.Duplicates(p.Snapshot, selected.allowed, func(doc snapshot.Doc) audit.Home {
		v, _ := p.locate(doc)
		return audit.Home{Store: v.x.Label, Dir: v.commandDir()}
	})
	for i, v := range p.views {
		undone, err := v.undone(ctx, at, filters)
		if err != nil {
			return nil, err
		}
		done, err := v.probablyDone(ctx, p.SetOf(i, selected.allowed))
		if err != nil {
			return nil, err
		}
		// A bead whose close is to be restored needs no other reason to be closed.
		reopened := lostCloses(undone)
		done = slices.DeleteFunc(done, func(d answer.Done) bool { return reopened[d.ID] })
		a.Duplicates = slices.DeleteFunc(a.Duplicates, func(d answer.Duplicate) bool { return d.Beads[0].Store == v.x.Label && reopened[d.IDs[0]] })

		for _, u := range label(v, undone) {
			u.Command = plain.ShellIn(v.commandDir(), u.Command)
			a.Undone = append(a.Undone, u)
		}
		for _, d := range label(v, done) {
			d.Command = plain.ShellIn(v.commandDir(), d.Command)
			a.ProbablyDone = append(a.ProbablyDone, d)
		}
	}
	return a, nil
}

// onlyFilters parses the operands of a command that takes no words.
func onlyFilters(command, text string) ([]syntax.Filter, error) {
	q := Parse(text)
	if q.Plain != "" {
		return nil, Usagef("%s is narrowed by filters such as label: and epic:, not by words (%q)", command, q.Plain)
	}
	if slices.ContainsFunc(q.Filters, func(f syntax.Filter) bool { return f.Name == sortFilter.Name }) {
		return nil, Usagef("%s has an order of its own, so leave out sort:", command)
	}
	return q.Filters, nil
}

// losses returns the setbacks in the history of the view, which at names, that pass keep.
func (v *view) losses(ctx context.Context, at string, keep func(id string) bool) (losses audit.Losses, warnings []string, err error) {
	if at == indexer.AtAll {
		at = indexer.AtNow
	}
	report, err := v.x.Setbacks(ctx, at, v.state)
	if err != nil {
		return losses, nil, err
	}
	losses.Setbacks = slices.DeleteFunc(report.Setbacks, func(s setback.Setback) bool { return !keep(s.ID) })
	if len(losses.Setbacks) > 0 {
		losses.State = v.x.Index.Compose(v.snap.Docs(), nil)
	}
	losses.At = func(p timeline.Point) string {
		if !v.x.Names(ctx, p) {
			return ""
		}
		return p.At()
	}
	return losses, report.Warnings, nil
}

// undone returns the missing work of the beads that pass filters. A bead that is
// missing as a whole is tested as it was.
func (v *view) undone(ctx context.Context, at string, filters []syntax.Filter) ([]answer.Undone, error) {
	losses, warnings, err := v.losses(ctx, at, func(string) bool { return true })
	if err != nil {
		v.state.Warn(fmt.Sprintf("undone work cannot be looked for: %v", err))
		return []answer.Undone{}, ctx.Err()
	}
	v.state.Warn(warnings...)
	undone := losses.Undone()
	if len(filters) == 0 {
		return undone, nil
	}
	state := *v.state
	state.Snapshot = v.x.Index.Compose(snapshot.Union(v.snap.Docs(), losses.MissingBeads()), nil)
	whole := newView(v.ctx, v.x, &state)
	whole.peers = v.peers
	passes, err := whole.passing(ctx, filters)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(undone, func(u answer.Undone) bool {
		return !slices.ContainsFunc(whole.snap.Versions(u.ID), passes)
	}), nil
}

// passing returns the test of whether a version in the view passes filters.
func (v *view) passing(ctx context.Context, filters []syntax.Filter) (func(snapshot.Doc) bool, error) {
	if len(filters) == 0 {
		return func(snapshot.Doc) bool { return true }, nil
	}
	selected, err := v.filter(ctx, filters)
	if err != nil {
		return nil, err
	}
	return func(doc snapshot.Doc) bool { return selected.allowed.Test(uint(doc)) }, nil
}

// undonePicks returns the picks from which work is missing. A history that cannot
// be read is no reason to withhold them, and audit says what is wrong with it.
func (v *view) undonePicks(ctx context.Context, at string, picks []answer.Pick) []string {
	ids := []string{}
	if len(picks) == 0 || !v.x.HasHistory(ctx) {
		return ids
	}
	isPick := func(id string) bool {
		return slices.ContainsFunc(picks, func(p answer.Pick) bool { return p.ID == id })
	}
	losses, _, _ := v.losses(ctx, at, isPick)
	undone := losses.Undone()
	for _, pick := range picks {
		if slices.ContainsFunc(undone, func(u answer.Undone) bool { return u.ID == pick.ID }) {
			ids = append(ids, pick.ID)
		}
	}
	return ids
}

// lostCloses returns the set of the beads that were closed until that was undone.
func lostCloses(undone []answer.Undone) map[string]bool {
	isClose := func(c answer.Change) bool { return c.Field == "status" && c.Old == bead.Closed }
	ids := map[string]bool{}
	for _, u := range undone {
		ids[u.ID] = ids[u.ID] || slices.ContainsFunc(u.Changes, isClose)
	}
	return ids
}

// probablyDone returns, by id, the live beads among allowed whose work seems to be over.
func (v *view) probablyDone(ctx context.Context, allowed *snapshot.Set) ([]answer.Done, error) {
	found := map[string]answer.Done{}
	snapshot.Each(v.snap.Having(snapshot.Type, bead.Epic).Intersection(allowed), func(doc snapshot.Doc) {
		if v.snap.Shape(doc).Closed() {
			return
		}
		if done, ok := audit.Finished(v.graph(), v.snap.Card(doc)); ok {
			found[done.ID] = done
		}
	})
	fixes, err := v.saidFixed(ctx)
	if err != nil {
		return nil, err
	}
	for id, fix := range fixes {
		doc, _ := v.find(id)
		if !allowed.Test(uint(doc)) || v.named && fix.Date.After(v.today) {
			continue
		}
		work, err := v.linksOf(ctx, id)
		if err != nil {
			return nil, err
		}
		if done, ok := audit.Fixed(v.snap.Bead(doc), fix, work); ok {
			found[id] = done
		}
	}
	byID := func(a, b answer.Done) int { return strings.Compare(a.ID, b.ID) }
	return append([]answer.Done{}, slices.SortedFunc(maps.Values(found), byID)...), nil
}
