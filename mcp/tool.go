package mcp

import (
	"context"
	"errors"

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
//
// The SDK's typed tools are not used: they refuse the nulls and empty strings
// that some models give for what they leave out.
func add[Args any](s *server, t tool, run func(*call, context.Context, Args) (string, error)) {
	schema := schemaOf[Args]()
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.effect <= selects, IdempotentHint: t.effect <= selects, OpenWorldHint: new(t.effect == syncs)}
	if !hints.ReadOnlyHint {
		hints.DestructiveHint = new(t.effect >= overwrites)
	}
	described := &sdk.Tool{Name: t.name, Description: t.help, InputSchema: schema, Annotations: hints, Meta: t.meta}
	s.sdk.AddTool(described, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var args Args
		if err := decodeArguments(req.Params.Arguments, schema, &args); err != nil {
			return result("", err), nil
		}
		// Without the beads tools no call changes anything, so order does not matter.
		if s.Beads {
			if err := s.conn.Turn(ctx, req, t.effect != reads); err != nil {
				return nil, err
			}
		}
		return result(run(&call{server: s, req: req}, ctx, args)), nil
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

// textResult is what a finished [result] is on the wire.
type textResult struct {
	sdk.ResultBase
	Content [1]struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
	IsError    bool   `json:"isError,omitempty"`
	ResultType string `json:"resultType,omitempty"`
}

// flattening sends a tool's reply as a textResult. The SDK's own type nests two
// MarshalJSON methods, and encoding/json parses the output of each again: for a
// full answer that is most of the time a call takes.
func flattening(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		res, err := next(ctx, method, req)
		nested, ok := res.(*sdk.CallToolResult)
		if err != nil || !ok || len(nested.Content) == 0 {
			return res, err
		}
		flat := &textResult{IsError: nested.IsError}
		flat.Content[0].Type, flat.Content[0].Text = "text", nested.Content[0].(*sdk.TextContent).Text
		if req.(*sdk.CallToolRequest).ProtocolVersion() >= statelessRevision {
			flat.ResultType = "complete"
		}
		return flat, nil
	}
}
