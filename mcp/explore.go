package mcp

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/query/commands"
	"bd-explore/query/filter"
)

// Every word of a tool's description is paid for in each of the model's turns.
const exploreHelp = "Ask why this project is as it is, whether something is already filed, what blocks it, what to do next. " +
	"Quotes its beads (bd) issues, closed ones too, commit messages and documents. Give two other wordings with each query: " +
	`{"query":"why do we poll so seldom","or":["polling interval hours","each wake-up is billed"]}. ` +
	"A flag in a reply (--at all) is the argument of that name. Give one of "

// explorer is the tool bd_explore, which offers every reading command.
type explorer struct {
	schema *jsonschema.Schema
	// takes holds the arguments of each of commands.All. The first asks for the command.
	takes [][]string
}

func newExplorer() *explorer {
	e := &explorer{schema: schemaOf(reflect.TypeFor[commands.Options]())}
	var own []string
	for _, command := range commands.All() {
		schema := schemaOf(reflect.TypeOf(command).Elem())
		e.takes = append(e.takes, schema.PropertyOrder)
		for _, name := range schema.PropertyOrder {
			if e.schema.Properties[name] == nil {
				e.schema.Properties[name] = schema.Properties[name]
				own = append(own, name)
			}
		}
	}
	e.schema.PropertyOrder = slices.Concat(own, e.schema.PropertyOrder)
	for _, declared := range filter.All() {
		e.schema.Properties["query"].Description += " " + declared.Name + ":" + declared.Example
	}
	return e
}

func (s *server) addExplore() {
	e := newExplorer()
	// Without alwaysLoad, Claude Code hides the tool behind a search for it.
	t := tool{name: "bd_explore", help: exploreHelp + e.choices() + ".", meta: sdk.Meta{"anthropic/alwaysLoad": true}}
	s.addTool(t, e.schema, func(c *call, ctx context.Context, given arguments) (string, error) {
		command, err := e.command(given)
		if err != nil {
			return "", err
		}
		// A client that writes through this server expects to read what it wrote.
		if c.Beads && command.Shared().At == "" && c.Env.Get("BD_EXPLORE_AT") == "" {
			command.Shared().At = now
		}
		return c.ask(ctx, command)
	})
}

// choices lists the arguments that ask for a command.
func (e *explorer) choices() string {
	var names []string
	for _, takes := range e.takes {
		names = append(names, takes[0])
	}
	return strings.Join(names, ", ")
}

// command returns the one command that the arguments ask for, filled with them.
func (e *explorer) command(given arguments) (commands.Command, error) {
	i, err := e.asked(given)
	if err != nil {
		return nil, err
	}
	for _, name := range given.names() {
		if !slices.Contains(e.takes[i], name) {
			owner := slices.IndexFunc(e.takes, func(takes []string) bool { return slices.Contains(takes, name) })
			return nil, fmt.Errorf("%s goes with %s", name, e.takes[owner][0])
		}
	}
	command := commands.All()[i]
	if err := given.decode(e.schema, command); err != nil {
		return nil, err
	}
	if tool, ok := command.(commands.Tool); ok {
		return command, tool.AfterArguments()
	}
	return command, nil
}

// asked returns the place in commands.All of the command that the arguments ask
// for. An argument asks for nothing if it is part of another command that is
// asked for, as query is of triage.
func (e *explorer) asked(given arguments) (int, error) {
	var asked []string
	var place int
	for i, takes := range e.takes {
		partOfAnother := slices.ContainsFunc(e.takes, func(other []string) bool {
			return given[other[0]] != nil && slices.Contains(other[1:], takes[0])
		})
		if given[takes[0]] != nil && !partOfAnother {
			asked = append(asked, takes[0])
			place = i
		}
	}
	switch len(asked) {
	case 0:
		return 0, fmt.Errorf("nothing was asked; give one of %s", e.choices())
	case 1:
		return place, nil
	}
	return 0, fmt.Errorf("%s ask different things; make one call for each", strings.Join(asked, " and "))
}
