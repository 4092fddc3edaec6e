package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bd-explore/graph"
	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/shell"
	"bd-explore/query/answer"
	"bd-explore/query/audit"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/syntax"
)

// TriageRequest asks what to work on.
type TriageRequest struct {
	Scope
	// Label and Epic narrow the picks but not the graph, and so do the filters in Filters.
	Label, Epic, Filters string
	// Limit is the number of picks; 0 is the default.
	Limit   int
	Explain bool
}

// Triage says what to resume, what to pick next and why.
func (s *Service) Triage(ctx context.Context, req TriageRequest) (*answer.Triage, error) {
	filters, err := req.filters()
	if err := cmp.Or(checkLimit(req.Limit), err); err != nil {
		return nil, err
	}
	limit := cmp.Or(req.Limit, defaultLimit)
	return ask(ctx, s, req.Scope, indexer.Latest, filter.IDs(filters), func(c *corpus.Corpus) (*answer.Triage, error) {
		c = c.Latest()
		passes, err := passing(c, filters)
		if err != nil {
			return nil, err
		}
		var plans []*answer.Plan
		for _, b := range c.Parts {
			options := graph.TriageOptions{Limit: limit}
			if len(filters) > 0 {
				options.Keep = keeping(b, c.Own(b.Store, passes))
			}
			plans = append(plans, planOf(b, options))
		}
		return &answer.Triage{Triage: *mergePlans(plans, limit), Explain: req.Explain, Meta: c.About()}, nil
	})
}

// keeping returns the test of whether the bead with an id is among docs.
func keeping(b *corpus.Beads, docs *snapshot.Set) func(id string) bool {
	return func(id string) bool {
		doc, found := b.Find(id)
		return found && docs.Test(uint(doc))
	}
}

// filters returns those that narrow the picks.
func (req *TriageRequest) filters() ([]syntax.Filter, error) {
	text := req.Filters
	if req.Label != "" {
		text += " " + syntax.FilterText("label", req.Label)
	}
	if req.Epic != "" {
		text += " " + syntax.FilterText("epic", req.Epic)
	}
	return filter.ParseOnly("triage", text)
}

// planOf returns the triage of one store.
func planOf(b *corpus.Beads, options graph.TriageOptions) *answer.Plan {
	ready := slices.DeleteFunc(b.Graph.Ready(), func(c *bead.Card) bool { return options.Keep != nil && !options.Keep(c.ID) })
	undone := undoneAmong(b, ready)
	checks := checksOf(b, ready, undone)
	options.Begun = map[string]bool{}
	for _, check := range checks {
		options.Begun[check.ID] = true
	}
	plan := b.Graph.Triage(options)
	plan.CheckFirst = checks
	plan.Undone = []string{}
	for i := range plan.Recommendations {
		pick := &plan.Recommendations[i]
		pick.Labels = append(pick.Labels, b.Bead(pick.ID).Labels...)
		if slices.ContainsFunc(undone, func(l audit.Loss) bool { return l.ID == pick.ID }) {
			plan.Undone = append(plan.Undone, pick.ID)
		}
	}
	for _, list := range [][]answer.Work{plan.InProgress, plan.Stale} {
		for i := range list {
			list[i].Assignee = b.Bead(list[i].ID).Assignee
		}
	}
	plan.ByStatus = statusCounts(b.Snapshot)

	corpus.Label(b.Store, plan.InProgress)
	corpus.Label(b.Store, plan.Recommendations)
	corpus.Label(b.Store, plan.QuickWins)
	corpus.Label(b.Store, plan.Blockers)
	corpus.Label(b.Store, plan.Stale)
	if len(plan.CriticalPath) > 0 {
		plan.CriticalPathStore = b.Store.Label
	}
	advice := newAdviser(b)
	for i, cut := range plan.Breaks {
		plan.Breaks[i].Store = b.Store.Label
		plan.Breaks[i].Command = advice.breaking(cut)
	}
	if len(plan.Recommendations) > 0 {
		next := plan.Recommendations[0].ID
		plan.Claim = advice.bd(shell.New("bd update", next).With("status", bead.InProgress))
		plan.Show = advice.bd(shell.New("bd show", next))
	}
	return plan
}

// statusCounts counts the beads of each status, without tombstones.
func statusCounts(snap *snapshot.Snapshot) map[string]int {
	counts := map[string]int{}
	for _, status := range snap.Values(snapshot.Status) {
		if status != bead.Tombstone {
			counts[status] = int(snap.Having(snapshot.Status, status).Count())
		}
	}
	return counts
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
	keepBest(&all.InProgress, len(all.InProgress), workByUrgency)
	keepBest(&all.CheckFirst, len(all.CheckFirst), checkByUrgency)
	keepBest(&all.Recommendations, limit, graph.ComparePicks)
	keepBest(&all.QuickWins, limit, func(a, b answer.QuickWin) int {
		return cmp.Or(cmp.Compare(b.Unblocks, a.Unblocks), cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
	})
	keepBest(&all.Blockers, limit, func(a, b answer.Blocker) int { return cmp.Compare(b.Unblocks, a.Unblocks) })
	keepBest(&all.Stale, limit, func(a, b answer.Work) int { return cmp.Compare(b.IdleDays, a.IdleDays) })
	all.Undone = slices.DeleteFunc(all.Undone, func(id string) bool {
		return !slices.ContainsFunc(all.Recommendations, func(p answer.Pick) bool { return p.ID == id })
	})
	all.ForRobots = answer.ForRobots{} // they ask one store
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
	all.CheckFirst = append(all.CheckFirst, p.CheckFirst...)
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

func workByUrgency(a, b answer.Work) int { return byUrgency(a.Ref, b.Ref) }

// keepBest sorts a list, and cuts it to limit.
func keepBest[T any](list *[]T, limit int, compare func(a, b T) int) {
	slices.SortStableFunc(*list, compare)
	*list = (*list)[:min(limit, len(*list))]
}
