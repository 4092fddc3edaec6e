package main

import (
	"context"
	"os"
	"syscall"
	"time"

	"bd-explore/hooks"
	"bd-explore/indexer"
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
	After    int  `hidden:"" placeholder:"PID"`
}

func (c *indexCmd) Run(ctx context.Context, a *app) error {
	if c.Detached {
		awaitExit(c.After)
		return a.pool().IndexInTurn(ctx, c.Store)
	}
	options := indexer.Options{Rebuild: c.Rebuild, Progress: a.progress()}
	indexed, err := a.pool().Index(ctx, c.Store, options, c.All)
	if err != nil {
		return err
	}
	return a.show(indexed, render.Options{JSON: c.JSON}, false)
}

// awaitExit returns when the process has ended, or after a minute. It does not
// wait on Windows, which has no signal 0.
func awaitExit(pid int) {
	if pid == 0 {
		return
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	deadline := time.Now().Add(time.Minute)
	for process.Signal(syscall.Signal(0)) == nil && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
	}
}

type statusCmd struct{ storeFlags }

func (c *statusCmd) Run(ctx context.Context, a *app) error {
	status, err := hooks.Report(ctx, a.pool(), c.Store)
	if err != nil {
		return err
	}
	status.Recall = a.installerHost().Recall()
	return a.show(status, render.Options{JSON: c.JSON}, false)
}
