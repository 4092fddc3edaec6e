package commands

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Similar finds likely duplicates.
type Similar struct {
	Subject []string `arg:"" name:"id-or-text" help:"A bead, or the title and description of one about to be filed." json:"similar" mcp:"string" jsonschema:"Id, or text of an issue to file: likely duplicates"`
	Options
}

// Describe implements [Command].
func (*Similar) Describe() (name, summary string) {
	return "similar", "Find likely duplicates of a bead, or of one about to be filed."
}

// Ask implements [Command].
func (c *Similar) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Similar(ctx, c.searchRequest(c.Subject))
}
