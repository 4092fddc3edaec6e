package commands

import (
	"context"
	"slices"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/filter"
	"bd-explore/query/usage"
)

// Diff compares two snapshots.
type Diff struct {
	From    string   `arg:"" help:"A revision, a date or now." json:"diff" jsonschema:"FROM or FROM..TO (revision, date, 7d, now): what changed"`
	Rest    []string `arg:"" optional:"" name:"to-and-filters" help:"Where to end, likewise (by default, what a question reads); then filters such as type:bug." json:"-"`
	Filters []string `kong:"-" json:"query"`
	Format  string   `enum:"text,markdown" default:"text" placeholder:"FORM" help:"text, or markdown for release notes and reports." json:"format" jsonschema:"With diff: markdown, for release notes"`
	Options
}

// Describe implements [Command].
func (*Diff) Describe() (name, summary string) {
	return "diff", "List what was added, closed and changed between two points."
}

// Ask implements [Command].
func (c *Diff) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	req := query.DiffRequest{Scope: c.Scope(), From: c.From}
	filters := c.Rest
	if len(filters) > 0 && len(filter.Parse(filters[0]).Filters) == 0 {
		req.To = filters[0]
		filters = filters[1:]
	}
	req.Filters = strings.Join(slices.Concat(filters, c.Filters), " ")
	switch {
	case c.Format == "" || c.Format == "text":
		return s.Diff(ctx, req)
	case c.Format != "markdown":
		return nil, usage.Errorf("the format of diff is text or markdown")
	case c.JSON:
		return nil, errBothForms(c.Format)
	}
	return s.Report(ctx, req)
}

// AfterArguments implements [Tool].
func (c *Diff) AfterArguments() error {
	_, to, _ := strings.Cut(c.From, "..")
	if to != "" && c.At != "" {
		return usage.Errorf("diff and at both say where the comparison ends; leave at out")
	}
	return nil
}
