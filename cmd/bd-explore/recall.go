package main

import (
	"cmp"
	"context"
	"io"
	"time"

	"bd-explore/internal/recall"
	"bd-explore/internal/terminal"
	"bd-explore/query/usage"
)

type recallCmd struct {
	// AfterTool marks the command in a client's settings as ours.
	AfterTool bool          `hidden:""`
	Patience  time.Duration `hidden:""`
}

func isRecall(args []string) bool { return len(args) > 0 && args[0] == "recall" }

func (c *recallCmd) Run(ctx context.Context, a *app) error {
	if terminal.Is(a.stdin) {
		return usage.Errorf("recall is for an agent client to run, and install sets it up; to look for the word, put search before it")
	}
	reply := recall.Answer(ctx, a.stdin, a.indexing(), cmp.Or(c.Patience, recall.Patience))
	_, _ = io.WriteString(a.stdout, reply) // a client that has stopped listening is no failure
	return nil
}
