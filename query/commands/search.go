package commands

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Search answers a question.
type Search struct {
	// The MCP server puts an example of each filter after the description.
	Question []string `arg:"" optional:"" help:"Words, \"phrases\", prefix* and filters such as status:open." json:"query" mcp:"string" jsonschema:"Plain words, \"exact phrase\", filters (-name: negates):"`
	Options
}

// Describe implements [Command].
func (*Search) Describe() (name, summary string) {
	return "search", "Answer a question with the best beads (the default)."
}

// Ask implements [Command].
func (c *Search) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Search(ctx, c.searchRequest(c.Question))
}

func (o *Options) searchRequest(words []string) query.SearchRequest {
	return query.SearchRequest{
		Scope: o.Scope(), Question: strings.Join(words, " "),
		Limit: orZero(o.Limit), Explain: o.Explain, KeepTwins: o.JSON, Budget: orZero(o.Budget),
	}
}
