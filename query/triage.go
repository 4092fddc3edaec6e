package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bd-explore/graph"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// Triage says what to resume, what to pick next and why.
func (s *Service) Triage(ctx context.Context, req TriageRequest) (*answer.Triage, error) {
	if req.Limit < 0 {
		return nil, Usagef("the limit must be at least 1")
	}
	filters, err := req.filters()
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(req.Limit, defaultLimit)
	return askAll(ctx, s, req.Scope, latest, func(g *group) (*answer.Triage, error) {
		if err := g.narrowToLatest(filters); err != nil {
			return nil, err
		}
		var plans []*answer.Plan
		for _, v := range g.views {
			plan, err := v.plan(ctx, s.at(req.Scope), filters, limit)
			if err != nil {
				return nil, err
			}
			plans = append(plans, plan)
		}
		return &answer.Triage{Triage: *mergePlans(plans, limit), Explain: req.Explain}, nil
	})
}

// filters returns those that narrow the picks.
func (req *TriageRequest) filters() ([]syntax.Filter, error) {
	q := Parse(req.Filters)
	if q.Plain != "" {
		return nil, Usagef("triage is narrowed by filters such as label: and epic:, not by words (%q)", q.Plain)
	}
	if slices.ContainsFunc(q.Filters, func(f syntax.Filter) bool { return f.Name == sortFilter.Name }) {
		return nil, Usagef("triage has an order of its own, so leave out sort:, or search for is:ready with it")
	}
	if req.Label != "" {
		q.Filters = append(q.Filters, syntax.Filter{Name: labelFilter.Name, Values: []string{req.Label}})
	}
	if req.Epic != "" {
		q.Filters = append(q.Filters, syntax.Filter{Name: epicFilter.Name, Values: []string{req.Epic}})
	}
	return q.Filters, nil
}

// plan returns the triage of one store, whose state at names.
func (v *view) plan(ctx context.Context, at string, filters []syntax.Filter, limit int) (*answer.Plan, error) {
	options := graph.TriageOptions{Limit: limit}
	if len(filters) > 0 {
		passes, err := v.passing(ctx, filters)
		if err != nil {
			return nil, err
		}
		options.Keep = func(id string) bool {
			doc, found := v.find(id)
			return found && passes(doc)
		}
	}
	plan := v.graph().Triage(options)
	for i := range plan.Recommendations {
		pick := &plan.Recommendations[i]
		pick.Labels = append(pick.Labels, v.labels(pick.ID)...)
	}
	plan.Undone = v.undonePicks(ctx, at, plan.Recommendations)
	plan.ByStatus = v.statusCounts()

	label(v, plan.InProgress)
	label(v, plan.Recommendations)
	label(v, plan.QuickWins)
	label(v, plan.Blockers)
	label(v, plan.Stale)
	if len(plan.CriticalPath) > 0 {
		plan.CriticalPathStore = v.x.Label
	}
	for i := range plan.Breaks {
		plan.Breaks[i].Store = v.x.Label
		plan.Breaks[i].Dir = v.commandDir()
	}
	return plan, nil
}

// mergePlans returns one plan for several stores. bd counts no edge between
// stores and scores have a fixed scale, so the best of all are among the best of each.
func mergePlans(plans []*answer.Plan, limit int) *answer.Plan {
	all := plans[0]
	if len(plans) == 1 {
		return all
	}
	for _, p := range plans[1:] {
		addPlan(all, p)
	}
	keepBest(&all.InProgress, len(all.InProgress), func(a, b answer.Work) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), strings.Compare(a.ID, b.ID))
	})
	keepBest(&all.Recommendations, limit, func(a, b answer.Pick) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
	})
	keepBest(&all.QuickWins, limit, func(a, b answer.QuickWin) int {
		return cmp.Or(cmp.Compare(b.Unblocks, a.Unblocks), cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
	})
	keepBest(&all.Blockers, limit, func(a, b answer.Blocker) int { return cmp.Compare(b.Unblocks, a.Unblocks) })
	keepBest(&all.Stale, limit, func(a, b answer.Work) int { return cmp.Compare(b.IdleDays, a.IdleDays) })
	all.Undone = slices.DeleteFunc(all.Undone, func(id string) bool {
		return !slices.ContainsFunc(all.Recommendations, func(p answer.Pick) bool { return p.ID == id })
	})
	all.Insights = answer.Insights{} // they are for bv's callers, who ask one store
	return all
}

// addPlan adds the counts and the lists of p to those of all.
func addPlan(all, p *answer.Plan) {
	all.Counts.Open += p.Counts.Open
	all.Counts.Ready += p.Counts.Ready
	all.Counts.Blocked += p.Counts.Blocked
	all.Counts.InProgress += p.Counts.InProgress
	all.Totals.Recommendations += p.Totals.Recommendations
	all.Totals.QuickWins += p.Totals.QuickWins
	all.Totals.Blockers += p.Totals.Blockers
	all.Totals.Stale += p.Totals.Stale
	for status, n := range p.ByStatus {
		all.ByStatus[status] += n
	}

	all.InProgress = append(all.InProgress, p.InProgress...)
	all.Recommendations = append(all.Recommendations, p.Recommendations...)
	all.Undone = append(all.Undone, p.Undone...)
	all.QuickWins = append(all.QuickWins, p.QuickWins...)
	all.Blockers = append(all.Blockers, p.Blockers...)
	all.Stale = append(all.Stale, p.Stale...)
	all.Cycles.Cycles = append(all.Cycles.Cycles, p.Cycles.Cycles...)
	all.Breaks = append(all.Breaks, p.Breaks...)
	if len(p.CriticalPath) > len(all.CriticalPath) {
		all.CriticalPath = p.CriticalPath
		all.CriticalPathStore = p.CriticalPathStore
	}
}

// keepBest sorts a list, and cuts it to limit.
func keepBest[T any](list *[]T, limit int, compare func(a, b T) int) {
	slices.SortStableFunc(*list, compare)
	*list = (*list)[:min(limit, len(*list))]
}
