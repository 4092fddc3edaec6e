package commands

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// History follows a bead through time.
type History struct {
	ID string `arg:"" help:"An id, or a unique part of one. The bead may have been deleted." json:"history" jsonschema:"Id: its changes over time"`
	Options
}

// Describe implements [Command].
func (*History) Describe() (name, summary string) {
	return "history", "Tell what changed in a bead, commit by commit."
}

// Ask implements [Command].
func (c *History) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.History(ctx, query.BeadRequest{Scope: c.Scope(), ID: c.ID})
}
