package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"bd-explore/query"
	"bd-explore/query/syntax"
)

// runner is a command: a struct that kong fills from the arguments. A command
// with subcommands leaves Run to them.
type runner interface {
	Run(ctx context.Context, a *app) error
}

type command struct {
	name, help string
	flags      any
}

// commands lists every command. The first is the default.
func commands() []command {
	return []command{
		{"search", "Answer a question with the best beads (the default).", &searchCmd{}},
		{"show", "Print whole beads.", &showCmd{}},
		{"similar", "Find likely duplicates of a bead, or of one about to be filed.", &similarCmd{}},
		{"blast", "Show everything upstream and downstream of a bead.", &blastCmd{}},
		{"triage", "Say what to resume, what to pick next and why.", &triageCmd{}},
		{"history", "Tell what changed in a bead, commit by commit.", &historyCmd{}},
		{"diff", "List the beads that differ between two points.", &diffCmd{}},
		{"index", "Bring the index up to date, as the hooks do.", &indexCmd{}},
		{"status", "Report on the store, the index and the hooks.", &statusCmd{}},
		{"hooks", "Install or remove the git hooks.", &hooksCmd{}},
		{"serve", "Run the MCP server.", &serveCmd{}},
		{"install", "Set up coding agents to use bd-explore.", &installCmd{}},
		{"uninstall", "Undo that set-up.", &uninstallCmd{}},
		{"print-config", "Print what install would add for a target.", &printConfigCmd{}},
		{"completion", "Print a shell's completion script.", &completionCmd{}},
	}
}

// grammar builds the parser for the given commands.
func grammar(a *app, cmds []command, options ...kong.Option) (*kong.Kong, error) {
	options = append(options,
		kong.Name("bd-explore"),
		kong.Description(description),
		kong.Writers(a.stdout, a.stderr),
	)
	for _, c := range cmds {
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.flags))
	}
	return kong.New(&struct{}{}, options...)
}

// run parses args and runs the command they name.
func (a *app) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		usage(a.stderr)
		return query.Usagef("give a question or a command")
	}
	switch args[0] {
	case "--version", "-V":
		_, err := fmt.Fprintln(a.stdout, "bd-explore", version)
		return err
	case "--help", "-h":
		usage(a.stdout)
		return nil
	}
	cmds := commands()
	i := slices.IndexFunc(cmds, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		i, args = 0, append([]string{cmds[0].name}, args...)
	}
	// Describing a command to kong costs more than many answers do, so it is told of one.
	parser, err := grammar(a, cmds[i:i+1])
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(withExclusions(args))
	if err != nil {
		return query.Usagef("%v; see bd-explore %s --help", err, cmds[i].name)
	}
	selected, ok := parsed.Selected().Target.Addr().Interface().(runner)
	if !ok {
		return fmt.Errorf("%s cannot be run", parsed.Command())
	}
	return selected.Run(ctx, a)
}

// withExclusions moves arguments such as -status:closed behind a "--", where
// they are words of the question and not flags.
func withExclusions(args []string) []string {
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	var exclusions []string
	rest := slices.DeleteFunc(slices.Clone(args[:end]), func(arg string) bool {
		name, _, _ := strings.Cut(arg, ":")
		excludes := strings.HasPrefix(arg, `-"`) || name != arg && strings.HasPrefix(name, "-") && syntax.IsFilter(name[1:])
		if excludes {
			exclusions = append(exclusions, arg)
		}
		return excludes
	})
	if len(exclusions) == 0 {
		return args
	}
	return slices.Concat(rest, []string{"--"}, args[min(end+1, len(args)):], exclusions)
}
