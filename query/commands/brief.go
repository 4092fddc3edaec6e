package commands

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// briefCap is the most characters in the text of a brief, unless it is given a budget.
const briefCap = 8000

// Brief gathers what someone needs to start on a bead.
type Brief struct {
	ID string `arg:"" help:"An id, or a unique part of one." json:"brief" jsonschema:"Id: all you need to start on it"`
	Options
}

// Describe implements [Command].
func (*Brief) Describe() (name, summary string) {
	return "brief", "Gather what you need to start on a bead, in 8000 characters."
}

// Ask implements [Command].
func (c *Brief) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Brief(ctx, query.BriefRequest{BeadRequest: query.BeadRequest{Scope: c.Scope(), ID: c.ID}, Related: orZero(c.Limit)})
}

// Output implements [Command].
func (c *Brief) Output() render.Options {
	output := c.Options.Output()
	output.Cap = briefCap
	return output
}
