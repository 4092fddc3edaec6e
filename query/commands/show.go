package commands

import (
	"context"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

const jsonlFormat = "jsonl"

// Show prints whole records.
type Show struct {
	IDs    []string `arg:"" name:"id" help:"An id or a unique part of one, commit:REV or doc:PATH:FROM-TO." json:"show" mcp:"string" jsonschema:"Ids, comma-separated: whole records"`
	Offset int      `placeholder:"CHARS" help:"Continue where a budget cut the bead off." json:"offset" jsonschema:"With show: continue a cut issue"`
	Format string   `enum:"text,jsonl" default:"text" placeholder:"FORM" help:"text, or jsonl as bd import takes it." json:"-"`
	Options
}

// Describe implements [Command].
func (*Show) Describe() (name, summary string) {
	return "show", "Print whole beads, commit messages or sections of documents."
}

// Ask implements [Command].
func (c *Show) Ask(ctx context.Context, s *query.Service) (answer.Answer, error) {
	req := query.ShowRequest{Scope: c.Scope(), IDs: c.IDs, Offset: c.Offset}
	switch {
	case c.Format != jsonlFormat:
		return s.Show(ctx, req)
	case c.JSON:
		return nil, errBothForms(c.Format)
	}
	return s.Export(ctx, req)
}

// Output implements [Command].
func (c *Show) Output() render.Options {
	output := c.Options.Output()
	output.JSON = output.JSON || c.Format == jsonlFormat
	return output
}

// AfterArguments implements [Tool]. It cuts the ids at commas and spaces.
func (c *Show) AfterArguments() error {
	list := strings.Join(c.IDs, ",")
	c.IDs = nil
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		if strings.HasPrefix(entry, bead.MemoryPrefix) || strings.HasPrefix(entry, record.DocPrefix) { // a key or a path may hold spaces
			c.IDs = append(c.IDs, entry)
		} else {
			c.IDs = append(c.IDs, strings.Fields(entry)...)
		}
	}
	return nil
}
