package main

import (
	"slices"
	"strings"
)

// commandFlags lists the flags that stand for a command, as other programs spell them.
func commandFlags() []string {
	return []string{"--blast", "--mcp", "--robot-triage", "--robot-next", "--robot-insights"}
}

// route returns the command that args name, and its own arguments.
func route(args []string) (*subcommand, []string) {
	if cmd := named(args[0]); cmd != nil {
		args = args[1:]
		if cmd.name != defaultCommand {
			return cmd, args
		}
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
