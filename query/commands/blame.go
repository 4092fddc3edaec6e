package commands

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Blame goes from code to its reasons.
type Blame struct {
	Paths []string `arg:"" optional:"" name:"path" help:"A file, a directory, PATH:LINE, PATH:FROM-TO or PATH:NAME. With --diff, a revision (HEAD)." json:"blame" mcp:"string" jsonschema:"PATH[:LINE[-TO]|:NAME] or --diff [REV]: why that code is so"`
	Diff  bool     `help:"Ask about the lines that have changed since the merge base with a revision." json:"-"`
	About string   `placeholder:"QUESTION" help:"What you want to know of the code. It chooses among the reasons." json:"query,omitempty"`
	Or    []string `sep:"none" placeholder:"WORDING" help:"With --about, a guess at how the answer is worded. Give two." json:"or,omitempty"`
	Options

	fromRoot bool
}

// Describe implements [Command].
func (*Blame) Describe() (name, summary string) {
	return "blame", "Say why a file, some lines or a diff is as it is."
}

// Ask implements [Command].
func (c *Blame) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	about := query.SearchRequest{Scope: c.Scope(), Question: c.About, Wordings: c.Or, Limit: orZero(c.Limit), Explain: c.Explain}
	return s.Blame(ctx, query.BlameRequest{SearchRequest: about, Paths: c.Paths, Diff: c.Diff, FromRoot: c.fromRoot})
}

// AfterArguments implements [Tool]. A client does not know the server's working
// directory, so its paths start at the root. One text may hold several, with commas between them.
func (c *Blame) AfterArguments() error {
	c.fromRoot = true
	words := strings.Fields(strings.Join(c.Paths, " "))
	if len(words) > 0 && words[0] == "--diff" {
		c.Diff = true
		c.Paths = words[1:]
		return nil
	}
	if len(c.Paths) == 1 {
		c.Paths = strings.Split(c.Paths[0], ",")
	}
	for i, path := range c.Paths {
		c.Paths[i] = strings.TrimSpace(path)
	}
	return nil
}
