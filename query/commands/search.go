package commands

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Search answers a question.
type Search struct {
	// The MCP server puts an example of each filter after the description.
	Question []string `arg:"" optional:"" help:"Words, either|or, \"phrases\", prefix* and filters such as status:open; or - for pasted text on stdin." json:"query" mcp:"string" jsonschema:"Plain words, a|b for synonyms, \"exact phrase\", filters (-name: negates):"`
	Or       []string `sep:"none" placeholder:"WORDING" help:"A guess at how the answer is worded, as plain text. Give two." json:"or,omitempty" jsonschema:"Two guesses at how the answer is worded"`
	List     bool     `help:"A line for each match, and no prose. Filters alone give that unless -n is given." json:"list,omitempty" jsonschema:"One line per match"`
	Count    bool     `help:"Only the number of matches." json:"count,omitempty" jsonschema:"Only how many"`
	Options
}

// Describe implements [Command].
func (*Search) Describe() (name, summary string) {
	return "search", "Answer a question from beads, commit messages and documents (the default)."
}

// Ask implements [Command].
func (c *Search) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	req, err := c.searchRequest(c.Question)
	if err != nil {
		return nil, err
	}
	req.Wordings = c.Or
	switch {
	case c.Count:
		req.Form = answer.AsCount
	case c.List:
		req.Form = answer.AsLines
	}
	return s.Search(ctx, req)
}
