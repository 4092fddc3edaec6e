// Package commands declares the reading commands. The command line's parser, its
// help and completion, and the MCP tool all follow from these declarations.
//
// A command is a struct that embeds [Options], in a file of its own, with a line
// in [All]. The tags of a field say what each front end makes of it:
//
//   - kong's (arg, help, ...) make it an operand or a flag, and kong:"-" neither;
//   - json names its MCP argument, and json:"-" gives it none;
//   - jsonschema describes that argument, unless an earlier command has it too;
//   - mcp:"string" offers a list as a string. A call may give any list either way.
//
// A command's first MCP argument is the one by which a call asks for it. Every
// word of a description is paid for in each of a model's turns.
package commands

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// All returns a blank value of every reading command. The first is the default.
func All() []Command {
	return []Command{
		&Search{},
		&Show{},
		&Brief{},
		&Similar{},
		&Blast{},
		&Blame{},
		&Triage{},
		&Audit{},
		&History{},
		&Diff{},
	}
}

// Command is a reading command, with its operands and flags.
type Command interface {
	// Describe returns the command's name and its line in the help.
	Describe() (name, summary string)
	// Ask makes the command's one call of the core.
	Ask(context.Context, *query.Service) (answer.Answer, error)
	// Output says what form the answer takes. Options has it; a command with
	// a form or a budget of its own overrides it.
	Output() render.Options
	// Shared returns the embedded Options.
	Shared() *Options
}

// Tool is a Command whose MCP arguments need more than decoding.
type Tool interface {
	// AfterArguments checks or amends the fields that a call has filled.
	AfterArguments() error
}
