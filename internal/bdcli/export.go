package bdcli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Export writes the beads of the store at beadsDir to w as JSONL, followed by
// its memories. It changes nothing in the store.
func (c *Client) Export(ctx context.Context, beadsDir string, w io.Writer) error {
	// These would send bd to another database, whatever BEADS_DIR says.
	bd := *c
	bd.env = c.env.Without("BEADS_DB", "BD_DB", "BEADS_JSONL").With("BEADS_DIR=" + beadsDir)
	root := filepath.Dir(beadsDir)

	// Without --readonly a newer bd would migrate the database. An older one
	// rejects a flag before it opens or prints anything.
	err := bd.run(ctx, root, w, "export", "--include-memories", "--readonly")
	if failed, ok := errors.AsType[*Error](err); ok && strings.Contains(failed.Stderr, "unknown flag") {
		return bd.exportOld(ctx, root, w)
	}
	return err
}

// exportOld serves bd before 1.0.4, which exports memories unasked if at all.
// It goes through a file, since a SQLite bd that exports to standard output
// marks its changes as flushed, and they would then never reach issues.jsonl.
func (c *Client) exportOld(ctx context.Context, root string, w io.Writer) error {
	scratch, err := os.MkdirTemp(c.env.Get("TMPDIR"), "bd-explore-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	file := filepath.Join(scratch, "export.jsonl")
	// --sandbox stops the daemon, the import of a newer file and the flush.
	if err := c.run(ctx, root, io.Discard, "export", "--sandbox", "--output", file); err != nil {
		return err
	}
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	_, err = io.Copy(w, f)
	return err
}
