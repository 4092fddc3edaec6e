package main

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"bd-explore/query"
)

// runner is a command: a struct that kong fills from the arguments. A command
// with subcommands leaves Run to them.
type runner interface {
	Run(ctx context.Context, a *app) error
}

// wordsRunner is a command that can run without kong when it has no flags.
// Describing one command to kong costs a tenth of a question's time.
type wordsRunner interface {
	runner
	// take accepts the command's arguments, or declines them.
	take(words []string) bool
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
func grammar(a *app, cmds []command) (*kong.Kong, error) {
	options := []kong.Option{
		kong.Name("bd-explore"),
		kong.Description(description),
		kong.Writers(a.stdout, a.stderr),
	}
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
	cmd, args := route(args)
	if words, ok := cmd.flags.(wordsRunner); ok && !slices.ContainsFunc(args, isFlag) && words.take(args) {
		return words.Run(ctx, a)
	}
	parser, err := grammar(a, []command{cmd})
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(append([]string{cmd.name}, wordsLast(parser.Model.Children[0], args)...))
	if _, asks := cmd.flags.(*searchCmd); err != nil && asks && strings.HasPrefix(err.Error(), "unknown flag") {
		return query.Usagef("%v; see bd-explore --help or, if it is part of the question, put the question after --", err)
	} else if err != nil {
		return query.Usagef("%v; see bd-explore %s --help", err, cmd.name)
	}
	selected, ok := reflect.TypeAssert[runner](parsed.Selected().Target.Addr())
	if !ok {
		return fmt.Errorf("%s cannot be run", parsed.Command())
	}
	return selected.Run(ctx, a)
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

// commandFlags lists the flags that stand for a command, as other programs spell them.
func commandFlags() []string {
	return []string{"--blast", "--mcp", "--robot-triage", "--robot-next", "--robot-insights"}
}

// route returns the command that args name, and its own arguments.
func route(args []string) (command, []string) {
	cmds := commands()
	named := func(name string) int { return slices.IndexFunc(cmds, func(c command) bool { return c.name == name }) }
	if i := named(args[0]); i > 0 {
		return cmds[i], args[1:]
	} else if i == 0 {
		args = args[1:]
	}
	for i, arg := range args {
		switch flag, value, hasValue := strings.Cut(arg, "="); {
		case arg == "--":
			return cmds[0], args
		case flag == "--blast" && hasValue:
			return cmds[named("blast")], slices.Replace(slices.Clone(args), i, i+1, value)
		case flag == "--blast":
			return cmds[named("blast")], slices.Delete(slices.Clone(args), i, i+1)
		case flag == "--mcp":
			return cmds[named("serve")], args
		case slices.Contains(commandFlags(), arg):
			return command{"triage", "Triage the store as it now is, for programs that expect bv.", &robotCmd{}}, args
		}
	}
	return cmds[0], args
}

// wordsLast gathers the words of a command that takes any number of them behind
// a "--". kong wants them in one run, and would take -status:closed for a flag.
func wordsLast(command *kong.Node, args []string) []string {
	if n := len(command.Positional); n == 0 || !command.Positional[n-1].IsCumulative() {
		return args
	}
	var flags, words []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case arg == "-" || !isFlag(arg) || strings.HasPrefix(arg, `-"`) || len(query.Parse(arg).Filters) > 0:
			words = append(words, arg)
		case !slices.ContainsFunc(command.Flags, func(f *kong.Flag) bool {
			return !f.IsBool() && (arg == "--"+f.Name || arg == "-"+string(f.Short))
		}):
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg) // kong says that the value is missing
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	return slices.Concat(flags, []string{"--"}, words)
}
