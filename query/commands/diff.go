package commands

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Diff compares two snapshots.
type Diff struct {
	From string `arg:"" help:"A revision, a date or now." json:"diff" jsonschema:"FROM or FROM..TO (revision, date, 7d, now): what changed"`
	To   string `arg:"" optional:"" help:"Likewise; HEAD by default." json:"-"`
	Options
}

// Describe implements [Command].
func (*Diff) Describe() (name, summary string) {
	return "diff", "List the beads that differ between two points."
}

// Ask implements [Command].
func (c *Diff) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Diff(ctx, query.DiffRequest{Scope: c.Scope(), From: c.From, To: c.To})
}

// AfterArguments implements [Tool].
func (c *Diff) AfterArguments() error {
	_, to, _ := strings.Cut(c.From, "..")
	if to != "" && c.At != "" {
		return query.Usagef("diff and at both say where the comparison ends; leave at out")
	}
	return nil
}
