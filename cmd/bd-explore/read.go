package main

import (
	"cmp"
	"context"
	"slices"

	"bd-explore/internal/terminal"
	"bd-explore/query/commands"
)

// read runs a reading command.
func (a *app) read(ctx context.Context, c commands.Command) error {
	if search, ok := c.(*commands.Search); ok && len(search.Question) == 0 && search.Rebuild && len(search.Stores) < 2 && !search.Everywhere {
		index := indexCmd{storeFlags: storeFlags{Store: cmp.Or(search.Stores...), JSON: search.JSON}, Rebuild: true}
		return index.Run(ctx, a)
	}
	c.Shared().Stdin = a.stdin
	c.Shared().Progress = a.progress()
	found, err := c.Ask(ctx, a.service())
	if err != nil {
		return err
	}
	return a.show(found, c.Output(), !c.Shared().NoPager && a.attended(c))
}

// attended reports whether someone seems to be there to turn a pager's pages. A git
// hook writes to the terminal too, but does not read from it.
func (a *app) attended(c commands.Command) bool {
	search, ok := c.(*commands.Search)
	questionIsPiped := ok && slices.Contains(search.Question, "-")
	return questionIsPiped || terminal.Is(a.stdin)
}
