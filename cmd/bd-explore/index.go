package main

import (
	"context"

	"bd-explore/query"
	"bd-explore/query/render"
)

// storeFlags belong to the commands that look after a store's index.
type storeFlags struct {
	Store string `placeholder:"PATH" help:"A repository, a .beads directory or a .jsonl file."`
	JSON  bool   `name:"json" help:"Print one JSON document."`
}

type indexCmd struct {
	storeFlags
	All      bool `help:"Cover the whole history too, now and from now on."`
	Rebuild  bool `help:"Throw the store's index away first."`
	Detached bool `hidden:""`
}

func (c *indexCmd) Run(ctx context.Context, a *app) error {
	if c.Detached {
		return a.service().IndexInTurn(ctx, query.Scope{Store: c.Store})
	}
	scope := query.Scope{Store: c.Store, Rebuild: c.Rebuild, Progress: a.progress()}
	return a.printer(render.Options{JSON: c.JSON})(a.service().Index(ctx, scope, c.All))
}

type statusCmd struct{ storeFlags }

func (c *statusCmd) Run(ctx context.Context, a *app) error {
	return a.printer(render.Options{JSON: c.JSON})(a.service().Status(ctx, query.Scope{Store: c.Store}))
}
