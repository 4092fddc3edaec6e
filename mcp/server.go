// Package mcp offers the reading commands, and on request bd's own, as tools of
// the Model Context Protocol.
//
// A tool fills a request, calls one method of [query.Service] and renders the
// answer, so it says what the command line says. A failure is a tool error in
// the same words. Nothing that a call does can end the session.
package mcp

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/internal/environ"
	"bd-explore/mcp/stdio"
	"bd-explore/query"
)

// Config is what a server needs of the process it runs in.
type Config struct {
	Service *query.Service
	// Dir and Env are those the Service was given.
	Dir string
	Env environ.Env
	// Store is the store of a call that names none; "" looks for one.
	Store string
	// Beads adds the tools of the beads MCP server.
	Beads   bool
	Version string
	// Log receives the stack of a panic.
	Log io.Writer
}

// Serve answers the messages of in on out. It returns once in has ended and
// every call has its reply.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	s := newServer(config, stdio.New(in, out))
	return s.sdk.Run(ctx, s.conn)
}

// server is one session.
type server struct {
	Config
	sdk  *sdk.Server
	conn *stdio.Conn
	// workspace is what set_context last chose, or nil.
	workspace atomic.Pointer[string]
}

const instructions = "This project may track its work in beads (bd). Before changing something, ask bd_explore what was " +
	"already decided, tried or filed about it. One call quotes the issues, commit messages and documents that answer."

func newServer(config Config, conn *stdio.Conn) *server {
	s := &server{Config: config, conn: conn}
	// The defaults would promise logging and changing lists, for which clients hold a subscription open.
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}
	if s.Beads {
		capabilities.Resources = &sdk.ResourceCapabilities{}
	}
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: "bd-explore", Version: s.Version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: capabilities})
	s.sdk.AddReceivingMiddleware(s.recovering)
	s.addExplore()
	if s.Beads {
		s.addBeadsReaders()
		s.addBeadsWriters()
		s.addContextTools()
		s.addQuickstart()
	}
	return s
}

// recovering turns a panic into the error reply of the call that caused it.
func (s *server) recovering(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (result sdk.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				_, _ = fmt.Fprintf(s.Log, "bd-explore: panic in %s: %v\n%s", method, cause, debug.Stack())
				err = &jsonrpc.Error{
					Code:    jsonrpc.CodeInternalError,
					Message: fmt.Sprintf("bd-explore has a bug (%v); the server's log has the details", cause),
				}
			}
		}()
		return next(ctx, method, req)
	}
}
