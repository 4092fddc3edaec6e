package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"bd-explore/query/filter"
	"bd-explore/query/usage"
)

const examples = `Examples:
  bd-explore "why do we poll so seldom" --or "polling interval" --or "each wake-up is billed"
  bd-explore 'retry "connection reset" type:bug -label:wontfix'
  bd-explore is:ready epic:a1f          what can be started under an epic
  bd-explore "socket path" --at all     search deleted and compacted beads too
  bd-explore blast a1f --format mermaid
  bd-explore diff ORIG_HEAD             what did that pull bring?
  make test 2>&1 | bd-explore -         pasted text, in which nothing is syntax
  bd-explore -- --force                 a word that looks like a flag
`

const description = "Ask a project's beads, commit messages and documents why, at any commit."

type helpCmd struct {
	Command    string `arg:"" optional:"" help:"The command to explain."`
	Subcommand string `arg:"" optional:"" help:"One of its own, as in help hooks install."`
}

func (c *helpCmd) Run(ctx context.Context, a *app) error {
	if c.Command == "" {
		a.usage(a.stdout)
		return nil
	}
	cmd := named(c.Command)
	if cmd == nil {
		return usage.Errorf("%q is no command; see bd-explore help or, if this is a question, put search before it", c.Command)
	}
	return a.execute(ctx, cmd, strings.Fields(c.Subcommand+" --help"))
}

// usage writes the help for the whole program.
func (a *app) usage(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	fmt.Fprint(w, "Usage: bd-explore QUESTION... [flags]\n       bd-explore COMMAND ... [flags]\n\n"+description+"\n\nCommands:\n")
	for _, c := range subcommands() {
		fmt.Fprintf(w, "  %s\t%s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nFlags of the reading commands:\n")
	for _, flag := range a.grammar(named(defaultCommand)).Flags {
		fmt.Fprintf(w, "  %s\t%s\n", flag, flag.Help)
	}
	fmt.Fprint(w, `
--blast ID and --mcp stand for blast and serve. --robot-triage, --robot-next and
--robot-insights print triage in bv's JSON, and take --label.

Filters (a comma means or, a leading dash means not):
`)
	for _, declared := range filter.All() {
		fmt.Fprintf(w, "  %s:%s\t%s.\n", declared.Name, declared.Example, declared.Help)
	}
	fmt.Fprint(w, "\n"+examples+"\nSee bd-explore help COMMAND for the rest, and --version for the version.\n")
}

// grammar returns kong's description of cmd.
func (a *app) grammar(cmd *subcommand) *kong.Node {
	return a.parser(*cmd).Model.Children[0]
}
