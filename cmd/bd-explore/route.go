package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// commandFlags lists the flags that stand for a command, as other programs spell them.
func commandFlags() []string {
	return []string{"--blast", "--mcp", "--robot-triage", "--robot-next", "--robot-insights"}
}

// route returns the command that args name, and its own arguments.
func (a *app) route(args []string) (*subcommand, []string) {
	cmd, args := a.cutCommand(args)
	if cmd != nil && cmd.name != defaultCommand {
		return cmd, args
	}
	for i, arg := range args {
		flag, value, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return named(defaultCommand), args
		case flag == "--blast" && hasValue:
			return named("blast"), slices.Concat(args[:i], []string{value}, args[i+1:])
		case flag == "--blast":
			return named("blast"), slices.Concat(args[:i], args[i+1:])
		case flag == "--mcp":
			return named("serve"), args
		case slices.Contains(commandFlags(), arg):
			return &subcommand{"triage", "Triage the store as it now is, for programs that expect bv.", &robotCmd{}}, args
		}
	}
	return named(defaultCommand), args
}

// cutCommand takes out of args the name of a command, which only flags may precede.
func (a *app) cutCommand(args []string) (*subcommand, []string) {
	if cmd := named(args[0]); cmd != nil {
		return cmd, args[1:]
	}
	if !isFlag(args[0]) {
		return nil, args
	}
	for i, arg := range args {
		cmd := named(arg)
		if cmd == nil {
			continue
		}
		// The reading flags count for any command, so that it can refuse those it lacks.
		grammar := a.grammar(cmd)
		if !onlyFlags(slices.Concat(grammar.Flags, a.grammar(named(defaultCommand)).Flags), args[:i]) {
			continue
		}
		if len(grammar.Children) > 0 {
			return cmd, slices.Concat(args[i+1:], args[:i]) // the flags are the subcommand's
		}
		return cmd, slices.Concat(args[:i], args[i+1:])
	}
	return nil, args
}

// onlyFlags reports whether args are some of flags, each with the value that it needs.
func onlyFlags(flags []*kong.Flag, args []string) bool {
	for i := 0; i < len(args); i++ {
		name, _, _ := strings.Cut(args[i], "=")
		isNamed := func(f *kong.Flag) bool { return name == "--"+f.Name || strings.HasPrefix(name, "-"+string(f.Short)) }
		if !isFlag(name) || !slices.ContainsFunc(flags, isNamed) {
			return false
		}
		if takesValue(flags, args[i]) {
			i++
		}
		if i == len(args) {
			return false
		}
	}
	return true
}
