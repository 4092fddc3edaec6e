package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"bd-explore/internal/styled"
	"bd-explore/query/commands"
	"bd-explore/query/filter"
	"bd-explore/query/usage"
)

// runner is a command that only the command line has. One with subcommands leaves Run to them.
type runner interface {
	Run(ctx context.Context, a *app) error
}

// subcommand is what the first word of a command line can name.
type subcommand struct {
	name, summary string
	// target is the struct that kong fills: a commands.Command or a runner.
	target any
}

// defaultCommand takes a command line that names none.
const defaultCommand = "search"

// subcommands lists every command, the reading ones first.
func subcommands() []subcommand {
	var all []subcommand
	for _, c := range commands.All() {
		name, summary := c.Describe()
		all = append(all, subcommand{name, summary, c})
	}
	return append(all, []subcommand{
		{"index", "Bring the index up to date, as the hooks do.", &indexCmd{}},
		{"status", "Report on the store, the index and the hooks.", &statusCmd{}},
		{"hooks", "Install or remove the git hooks.", &hooksCmd{}},
		{"serve", "Run the MCP server.", &serveCmd{}},
		{"recall", "Answer an agent client's event, as its hook.", &recallCmd{}},
		{"install", "Set up coding agents to use bd-explore.", &installCmd{}},
		{"uninstall", "Undo that set-up.", &uninstallCmd{}},
		{"print-config", "Print what install would add for a target.", &printConfigCmd{}},
		{"completion", "Print a shell's completion script.", &completionCmd{}},
		{"help", "Print this help, or that of a command.", &helpCmd{}},
	}...)
}

// named returns the command with that name, or nil.
func named(name string) *subcommand {
	for _, c := range subcommands() {
		if c.name == name {
			return &c
		}
	}
	return nil
}

// parser builds kong's parser for the given commands. Each takes time to describe.
func (a *app) parser(cmds ...subcommand) *kong.Kong {
	options := []kong.Option{kong.Name("bd-explore"), kong.Description(description), kong.Writers(a.stdout, a.stderr)}
	for _, c := range cmds {
		options = append(options, kong.DynamicCommand(c.name, c.summary, "", c.target))
	}
	return kong.Must(&struct{}{}, options...)
}

// run parses args and runs the command they name.
func (a *app) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		a.usage(a.stderr)
		return usage.Errorf("give a question or a command")
	}
	switch args[0] {
	case "--version", "-V":
		_, err := fmt.Fprintln(a.stdout, "bd-explore", version)
		return err
	case "--help", "-h":
		a.usage(a.stdout)
		return nil
	}
	cmd, rest := a.route(args)
	refusal := a.execute(ctx, cmd, rest)
	question := a.asQuestion(cmd, args, refusal)
	if question == nil {
		return refusal
	}
	if err := a.read(ctx, question); err != nil {
		return err
	}
	a.notes(styled.Lines{{Text: styled.Format("hint: taken as a question, since the words do not fit the command; see bd-explore help %s", cmd.name)}})
	return nil
}

func (a *app) execute(ctx context.Context, cmd *subcommand, args []string) error {
	target, err := a.parse(cmd, args)
	if err != nil {
		return err
	}
	if c, ok := target.(commands.Command); ok {
		return a.read(ctx, c)
	}
	return target.(runner).Run(ctx, a)
}

// parse returns the target of cmd, or of one of its subcommands, filled from args.
func (a *app) parse(cmd *subcommand, args []string) (any, error) {
	parser := a.parser(*cmd)
	parsed, err := parser.Parse(append([]string{cmd.name}, wordsLast(parser.Model.Children[0], args)...))
	switch {
	case err == nil && dropsAStore(parsed):
		return nil, usage.Errorf("%s is about one store, so give --store at most once", cmd.name)
	case err == nil:
		return parsed.Selected().Target.Addr().Interface(), nil
	case cmd.name == defaultCommand && strings.HasPrefix(err.Error(), "unknown flag"):
		return nil, usage.Errorf("%v; see bd-explore --help or, if it is part of the question, put the question after --", err)
	case strings.HasPrefix(err.Error(), "unexpected argument"):
		return nil, usage.Errorf("%v; see bd-explore %s --help or, if this is a question, put search before it", err, cmd.name)
	}
	return nil, usage.Errorf("%v; see bd-explore %s --help", err, cmd.name)
}

// dropsAStore reports whether --store is repeated for a command that would keep only the last.
func dropsAStore(parsed *kong.Context) bool {
	given := 0
	for _, step := range parsed.Path {
		if step.Flag != nil && step.Flag.Name == "store" && !step.Flag.IsCumulative() {
			given++
		}
	}
	return given > 1
}

// wordsLast gathers the words of a command that takes any number of them behind
// a "--". kong wants them in one run, and would take -status:closed for a flag.
func wordsLast(command *kong.Node, args []string) []string {
	if !takesWords(command) {
		return args
	}
	var flags, words []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			return slices.Concat(flags, []string{"--"}, words, args[i+1:])
		case !isFlag(arg):
			words = append(words, arg)
		case !takesValue(command.Flags, arg):
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg) // kong says that the value is missing
		default:
			i++
			flags = append(flags, arg, args[i])
		}
	}
	return slices.Concat(flags, []string{"--"}, words)
}

func takesWords(command *kong.Node) bool {
	return slices.ContainsFunc(command.Positional, (*kong.Value).IsCumulative)
}

// isFlag tells a flag from a word, which may be -"phrase", -status:closed, "--force fails" or pasted text.
func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	isText := strings.Contains(name, " ") || strings.Contains(arg, "\n")
	if !strings.HasPrefix(arg, "-") || arg == "-" || strings.HasPrefix(arg, `-"`) || isText {
		return false
	}
	return !slices.ContainsFunc(filter.All(), func(f filter.Filter) bool { return strings.HasPrefix(arg, "-"+f.Name+":") })
}

// takesValue reports whether arg is one of flags, and the next argument its value.
func takesValue(flags []*kong.Flag, arg string) bool {
	return slices.ContainsFunc(flags, func(f *kong.Flag) bool {
		return !f.IsBool() && (arg == "--"+f.Name || arg == "-"+string(f.Short))
	})
}
