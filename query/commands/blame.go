package commands

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
)

// Blame goes from code to beads.
type Blame struct {
	Paths []string `arg:"" optional:"" name:"path" help:"A file, a directory, PATH:LINE or PATH:FROM-TO. With --diff, a revision (HEAD)." json:"blame" mcp:"string" jsonschema:"PATH[:LINE[-TO]] or --diff [REV]: issues behind that code"`
	Diff  bool     `help:"Ask about the lines that have changed since a revision." json:"-"`
	Options

	fromRoot bool
}

// Describe implements [Command].
func (*Blame) Describe() (name, summary string) {
	return "blame", "Find the beads behind a file, some lines or a diff."
}

// Ask implements [Command].
func (c *Blame) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	return s.Blame(ctx, query.BlameRequest{Scope: c.Scope(), Paths: c.Paths, Diff: c.Diff, FromRoot: c.fromRoot, Limit: orZero(c.Limit)})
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
