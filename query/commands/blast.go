package commands

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// Blast follows the edges of a bead.
type Blast struct {
	ID     string `arg:"" help:"An id, or a unique part of one." json:"blast" jsonschema:"Id: all that blocks it and all it blocks"`
	Format string `enum:"text,mermaid,dot" default:"text" placeholder:"FORM" help:"text, mermaid or dot." json:"-"`
	Options
}

// Describe implements [Command].
func (*Blast) Describe() (name, summary string) {
	return "blast", "Show everything upstream and downstream of a bead."
}

// Ask implements [Command].
func (c *Blast) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	if c.JSON && c.Output().Diagram != "" {
		return nil, errBothForms(c.Format)
	}
	return s.Blast(ctx, query.BeadRequest{Scope: c.Scope(), ID: c.ID})
}

// Output implements [Command].
func (c *Blast) Output() render.Options {
	output := c.Options.Output()
	if c.Format != "text" {
		output.Diagram = c.Format
	}
	return output
}
