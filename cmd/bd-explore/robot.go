package main

import (
	"cmp"
	"context"
	"time"

	"bd-explore/query"
	"bd-explore/query/commands"
	"bd-explore/query/render"
)

// robotCmd answers as bv would. It has no name: its flags select it.
type robotCmd struct {
	commands.Options
	RobotTriage   bool   `xor:"robot" help:"Triage in bv's JSON."`
	RobotNext     bool   `xor:"robot" help:"Its first pick."`
	RobotInsights bool   `xor:"robot" help:"Its cycles and measures."`
	Label         string `help:"Pick only beads with this label."`
}

func (c *robotCmd) Run(ctx context.Context, a *app) error {
	const bvPicks = 10
	// Its callers claim a pick with bd, which has to have it.
	if err := c.Scope().OneStore("triage in bv's JSON"); err != nil {
		return err
	}
	c.Progress = a.progress()
	req := query.TriageRequest{Scope: c.Scope(), Label: c.Label, Limit: *cmp.Or(c.Limit, new(bvPicks))}
	req.At = cmp.Or(req.At, "now") // its callers close beads without committing
	plan, err := a.service().Triage(ctx, req)
	if err != nil {
		return err
	}
	report := render.RobotTriage
	if c.RobotNext {
		report = render.RobotNext
	} else if c.RobotInsights {
		report = render.RobotInsights
	}
	text, err := render.Robot(plan, report, time.Now(), c.Output().Budget)
	if err != nil {
		return err
	}
	return a.print(text, plan)
}
