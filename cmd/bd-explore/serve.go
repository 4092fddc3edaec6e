package main

import (
	"context"
	"slices"

	"bd-explore/mcp"
)

type serveCmd struct {
	MCP   bool   `name:"mcp" help:"Speak the Model Context Protocol on stdin and stdout (the only mode)."`
	Store string `placeholder:"PATH" help:"The store of a call that names none."`
	Tools string `enum:"explore,beads" default:"explore" placeholder:"SET" help:"With \"beads\", add tools that list, create and update beads, for clients with no shell."`
}

func (c *serveCmd) Run(ctx context.Context, a *app) error {
	// Some clients pass this on as it stands in their settings. It then names no store.
	const unexpanded = "${workspaceFolder}"
	a.env = slices.DeleteFunc(a.env, func(entry string) bool { return entry == "BD_EXPLORE_STORE="+unexpanded })
	if c.Store == unexpanded {
		c.Store = ""
	}
	return mcp.Serve(ctx, mcp.Config{
		Service: a.service(), Dir: a.dir, Env: a.env,
		Store: c.Store, Beads: c.Tools == "beads", Version: version, Log: a.stderr,
	}, a.stdin, a.stdout)
}
