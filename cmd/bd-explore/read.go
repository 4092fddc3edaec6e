package main

import (
	"context"
	"strings"

	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// storeFlags belong to every command that looks at a store.
type storeFlags struct {
	Store string `placeholder:"PATH" help:"A repository, a .beads directory or a .jsonl file."`
	JSON  bool   `name:"json" help:"Print one JSON document."`
}

// readFlags belong to every reading command.
type readFlags struct {
	storeFlags
	At      string `placeholder:"WHEN" help:"A git revision, a date (2026-01-14, 3d), now, or all."`
	Limit   *int   `short:"n" placeholder:"N" help:"Hits to show (5)."`
	Budget  *int   `placeholder:"CHARS" help:"Cap on the output, in characters (24000)."`
	Rebuild bool   `help:"Throw the store's index away first."`
	Explain bool   `help:"Say why each hit ranks where it does."`
}

// Validate is called by kong.
func (f *readFlags) Validate() error {
	if f.Limit != nil && *f.Limit < 1 {
		return query.Usagef("the limit must be at least 1")
	} else if f.Budget != nil {
		return render.CheckBudget(*f.Budget)
	}
	return nil
}

func orZero(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}

func (f *readFlags) scope(a *app) query.Scope {
	return query.Scope{Store: f.Store, At: f.At, Rebuild: f.Rebuild, Progress: a.progress()}
}

func (f *readFlags) question(a *app, words []string) query.SearchRequest {
	return query.SearchRequest{
		Scope: f.scope(a), Question: strings.Join(words, " "),
		Limit: orZero(f.Limit), Explain: f.Explain, KeepTwins: f.JSON, Budget: orZero(f.Budget),
	}
}

// printer returns a function that prints an answer, or passes on the error that came instead.
func (f *readFlags) printer(a *app, diagram string) func(answer.Answer, error) error {
	return a.printer(render.Options{Budget: orZero(f.Budget), JSON: f.JSON, Diagram: diagram})
}

type searchCmd struct {
	readFlags
	Words []string `arg:"" optional:"" name:"question" help:"Words, \"phrases\", prefix* and filters such as status:open."`
}

func (c *searchCmd) take(words []string) bool {
	c.Words = words
	return true
}

func (c *searchCmd) Run(ctx context.Context, a *app) error {
	if len(c.Words) == 0 && c.Rebuild {
		return (&indexCmd{storeFlags: c.storeFlags, Rebuild: true}).Run(ctx, a)
	}
	return c.printer(a, "")(a.service().Search(ctx, c.question(a, c.Words)))
}

type showCmd struct {
	readFlags
	IDs    []string `arg:"" name:"id" help:"An id, or a unique part of one."`
	Offset int      `placeholder:"CHARS" help:"Continue where a budget cut the bead off."`
}

func (c *showCmd) Run(ctx context.Context, a *app) error {
	return c.printer(a, "")(a.service().Show(ctx, query.ShowRequest{Scope: c.scope(a), IDs: c.IDs, Offset: c.Offset}))
}

type similarCmd struct {
	readFlags
	Words []string `arg:"" name:"id-or-text" help:"A bead, or the title and description of one about to be filed."`
}

func (c *similarCmd) Run(ctx context.Context, a *app) error {
	return c.printer(a, "")(a.service().Similar(ctx, c.question(a, c.Words)))
}

type blastCmd struct {
	readFlags
	ID     string `arg:"" help:"An id, or a unique part of one."`
	Format string `enum:"text,mermaid,dot" default:"text" placeholder:"FORM" help:"text, mermaid or dot."`
}

func (c *blastCmd) take(words []string) bool {
	c.ID = strings.Join(words, "")
	return len(words) == 1
}

func (c *blastCmd) Run(ctx context.Context, a *app) error {
	diagram := strings.TrimPrefix(c.Format, "text")
	if diagram != "" && c.JSON {
		return query.Usagef("choose --json or --format %s", diagram)
	}
	return c.printer(a, diagram)(a.service().Blast(ctx, query.BeadRequest{Scope: c.scope(a), ID: c.ID}))
}

type historyCmd struct {
	readFlags
	ID string `arg:"" help:"An id, or a unique part of one. The bead may have been deleted."`
}

func (c *historyCmd) Run(ctx context.Context, a *app) error {
	return c.printer(a, "")(a.service().History(ctx, query.BeadRequest{Scope: c.scope(a), ID: c.ID}))
}

type diffCmd struct {
	readFlags
	From string `arg:"" help:"A revision, a date or now."`
	To   string `arg:"" optional:"" help:"Likewise; HEAD by default."`
}

func (c *diffCmd) Run(ctx context.Context, a *app) error {
	return c.printer(a, "")(a.service().Diff(ctx, query.DiffRequest{Scope: c.scope(a), From: c.From, To: c.To}))
}

type triageCmd struct {
	readFlags
	Filters []string `arg:"" optional:"" name:"filter" help:"Filters that narrow the picks, such as type:bug."`
	Label   string   `help:"Pick only beads with this label."`
	Epic    string   `placeholder:"ID" help:"Pick only beads under this epic."`
}

func (c *triageCmd) Run(ctx context.Context, a *app) error {
	return c.printer(a, "")(a.service().Triage(ctx, query.TriageRequest{
		Scope: c.scope(a), Label: c.Label, Epic: c.Epic, Filters: strings.Join(c.Filters, " "),
		Limit: orZero(c.Limit), Explain: c.Explain,
	}))
}
