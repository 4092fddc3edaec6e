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

// Similar finds likely duplicates.
type Similar struct {
	Subject []string `arg:"" name:"id-or-text" help:"A bead, or the title and description of one about to be filed; - reads it from stdin." json:"similar" mcp:"string" jsonschema:"Id, or text of an issue to file: likely duplicates; filters go in query"`
	Filters []string `kong:"-" json:"query"`
	Options
}

// Describe implements [Command].
func (*Similar) Describe() (name, summary string) {
	return "similar", "Find likely duplicates of a bead, or of one about to be filed."
}

// AfterArguments implements [Tool].
func (c *Similar) AfterArguments() error {
	if filter.Parse(strings.Join(c.Filters, " ")).Plain != "" {
		return usage.Errorf("query and similar ask different things; beside similar, query takes only filters")
	}
	return nil
}

// Ask implements [Command].
func (c *Similar) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	req, err := c.searchRequest(slices.Concat(c.Subject, c.Filters))
	if err != nil {
		return nil, err
	}
	return s.Similar(ctx, req)
}
