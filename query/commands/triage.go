package commands

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Triage says what to work on.
type Triage struct {
	Asked   bool     `kong:"-" json:"triage" jsonschema:"What to work on next; filters in query narrow it"`
	Filters []string `arg:"" optional:"" name:"filter" help:"Filters that narrow the picks, such as type:bug." json:"query"`
	Label   string   `help:"Pick only beads with this label." json:"-"`
	Epic    string   `placeholder:"ID" help:"Pick only beads under this epic." json:"-"`
	Options
}

// Describe implements [Command].
func (*Triage) Describe() (name, summary string) {
	return "triage", "Say what to resume, what to pick next and why."
}

// Ask implements [Command].
func (c *Triage) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Triage(ctx, query.TriageRequest{
		Scope: c.Scope(), Label: c.Label, Epic: c.Epic, Filters: strings.Join(c.Filters, " "),
		Limit: orZero(c.Limit), Explain: c.Explain,
	})
}
