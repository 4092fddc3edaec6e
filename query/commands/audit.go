package commands

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Audit says what is wrong with the backlog.
type Audit struct {
	Asked   bool     `kong:"-" json:"audit" jsonschema:"Lost, already done, unmerged or duplicate work"`
	Filters []string `arg:"" optional:"" name:"filter" help:"Filters that narrow the findings, such as label:ui." json:"query"`
	Options
}

// Describe implements [Command].
func (*Audit) Describe() (name, summary string) {
	return "audit", "Find work that is undone, probably done, unmerged or duplicated."
}

// Ask implements [Command].
func (c *Audit) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Audit(ctx, query.AuditRequest{Scope: c.Scope(), Filters: strings.Join(c.Filters, " ")})
}
