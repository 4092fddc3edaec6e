package commands

import (
	"io"
	"slices"

	"bd-explore/query"
	"bd-explore/query/render"
	"bd-explore/query/usage"
)

// Options are what every reading command takes.
type Options struct {
	At         string   `placeholder:"WHEN" help:"A git revision, a date (2026-01-14, 3d), now, or all." json:"at,omitempty" jsonschema:"Git revision, date, now (with uncommitted changes) or all (with history and deleted issues)"`
	Limit      *int     `short:"n" placeholder:"N" help:"Hits to show (5)." json:"limit,omitempty" jsonschema:"Hits (default 5)"`
	Budget     *int     `placeholder:"CHARS" help:"Characters to spend. Without it, what is likely to help, up to 24000." json:"budget,omitempty" jsonschema:"Most characters"`
	Stores     []string `name:"store" sep:"none" placeholder:"PATH" help:"A repository, a .beads directory or a .jsonl file. Repeat it to ask several as one." json:"store,omitempty" jsonschema:"Paths of other projects"`
	Everywhere bool     `help:"Also ask the stores that this one names: routes, repos.additional, external_projects." json:"everywhere,omitempty" jsonschema:"Linked stores too"`
	JSON       bool     `name:"json" help:"Print one JSON document." json:"-"`
	Explain    bool     `help:"Say why each hit ranks where it does." json:"-"`
	Rebuild    bool     `help:"Throw the store's index away first." json:"-"`
	NoPager    bool     `help:"Print long output without a pager." json:"-"`

	// Stdin, if the front end sets it, has the question "-".
	Stdin io.Reader `kong:"-" json:"-"`
	// Progress, if the front end sets it, is told how far a long indexing has come.
	Progress func(done, total int64) `kong:"-" json:"-"`
}

// Shared implements [Command].
func (o *Options) Shared() *Options { return o }

// Output implements [Command].
func (o *Options) Output() render.Options {
	return render.Options{Budget: orZero(o.Budget), JSON: o.JSON}
}

// Validate is called by kong. In a request, a zero would stand for the default.
func (o *Options) Validate() error {
	if o.Limit != nil && *o.Limit < 1 {
		return usage.Errorf("the limit must be at least 1")
	}
	if o.Budget != nil {
		return render.CheckBudget(*o.Budget)
	}
	return nil
}

// Scope returns the part of a request that says what to read.
func (o *Options) Scope() query.Scope {
	stores := slices.DeleteFunc(slices.Clone(o.Stores), func(path string) bool { return path == "" })
	return query.Scope{Stores: stores, Everywhere: o.Everywhere, At: o.At, Rebuild: o.Rebuild, Progress: o.Progress}
}

// errBothForms refuses --json beside a --format.
func errBothForms(format string) error { return usage.Errorf("choose --json or --format %s", format) }

func orZero(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}
