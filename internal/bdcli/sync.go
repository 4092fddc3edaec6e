package bdcli

import (
	"bytes"
	"context"

	"bd-explore/internal/shell"
)

// SyncCommands returns the commands by which this bd pulls and pushes a store.
func (c *Client) SyncCommands(ctx context.Context) []shell.Command {
	help, err := c.Run(ctx, "sync", "--help")
	switch {
	case err != nil, bytes.Contains(help, []byte("Deprecated: no-op")): // bd sync is idle from 0.51, and gone from 0.58 to 1.2
		return []shell.Command{shell.New("dolt pull"), shell.New("dolt push")}
	case !c.Lacks(ctx, "sync", "--full"): // bd 0.48 to 0.50, which otherwise only export
		return []shell.Command{shell.New("sync --full")}
	}
	return []shell.Command{shell.New("sync")}
}
