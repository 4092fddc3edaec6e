package main

import (
	"context"

	"bd-explore/query/commands"
)

// read runs a reading command.
func (a *app) read(ctx context.Context, c commands.Command) error {
	if search, ok := c.(*commands.Search); ok && len(search.Question) == 0 && search.Rebuild {
		index := indexCmd{storeFlags: storeFlags{Store: search.Store, JSON: search.JSON}, Rebuild: true}
		return index.Run(ctx, a)
	}
	c.Shared().Stdin = a.stdin
	c.Shared().Progress = a.progress()
	return a.printer(c.Output())(c.Ask(ctx, a.service()))
}
