package mcp

import (
	"context"
	"errors"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/internal/plain"
)

// effect is what a tool does besides answering.
type effect int

const (
	reads      effect = iota
	selects           // changes only what later calls are about
	adds              // changes the store, and loses nothing
	overwrites        // may replace what the store held
	syncs             // the same, and talks to a remote
)

// tool describes a tool to clients.
type tool struct {
	name   string
	effect effect
	help   string
	meta   sdk.Meta
}

// call is one use of a tool.
type call struct {
	*server
	req *sdk.CallToolRequest
	// notes go at the end of the reply.
	notes []string
}

// add offers t, with the fields of Args as its arguments.
func add[Args any](s *server, t tool, run func(*call, context.Context, Args) (string, error)) {
	schema := schemaOf(reflect.TypeFor[Args]())
	s.addTool(t, schema, func(c *call, ctx context.Context, given arguments) (string, error) {
		var args Args
		if err := given.decode(schema, &args); err != nil {
			return "", err
		}
		return run(c, ctx, args)
	})
}

// addTool offers t, with the arguments that schema describes.
//
// The SDK's typed tools are not used: they refuse the nulls and empty strings
// that some models give for what they leave out.
func (s *server) addTool(t tool, schema *jsonschema.Schema, run func(*call, context.Context, arguments) (string, error)) {
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.effect <= selects, IdempotentHint: t.effect <= selects, OpenWorldHint: new(t.effect == syncs)}
	if !hints.ReadOnlyHint {
		hints.DestructiveHint = new(t.effect >= overwrites)
	}
	described := &sdk.Tool{Name: t.name, Description: t.help, InputSchema: schema, Annotations: hints, Meta: t.meta}
	s.sdk.AddTool(described, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		given, err := readArguments(req.Params.Arguments, schema)
		if err != nil {
			return result("", err), nil
		}
		// Without the beads tools no call changes anything, so order does not matter.
		if s.Beads {
			if err := s.conn.Turn(ctx, req, t.effect != reads); err != nil {
				return nil, err
			}
		}
		return result(run(&call{server: s, req: req}, ctx, given)), nil
	})
}

// result is the reply to a call. It is text alone, because a client that is
// also given structured content may show the model nothing else.
func result(text string, err error) *sdk.CallToolResult {
	if errors.Is(err, errNeedRoots) {
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}}} //nolint:staticcheck // see roots
	}
	if err != nil {
		text = plain.Text(err.Error())
	}
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}
}
