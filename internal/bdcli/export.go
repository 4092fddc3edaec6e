package bdcli

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"bd-explore/internal/disk"
)

// Kind is the kind of database that a store has.
type Kind int

// The kinds that bd has to be asked about in different ways.
const (
	Dolt    Kind = iota // embedded, or on a server
	Proxied             // dolt_mode: proxied-server
	SQLite
)

// ReadOnly returns the flag that keeps a reading command from migrating the
// database or rewriting the export. A proxied store refuses it, even from
// bd's settings, so there it is switched off.
func (k Kind) ReadOnly() string {
	if k == Proxied {
		return "--readonly=false"
	}
	return "--readonly"
}

// Export writes all that the store at beadsDir holds to w as JSONL: its beads,
// with wisps, messages and templates, and then its memories. It changes nothing.
func (c *Client) Export(ctx context.Context, beadsDir string, kind Kind, w io.Writer) error {
	// A variable outranks config.yaml, but only if it is not empty. These name nobody.
	bd := c.with("BD_EXPORT_EXCLUDE_OWNERS=,", "BD_EXPORT_EXCLUDE_OWNER=\x01", "BEADS_DIR="+beadsDir).At(beadsDir)
	if kind == Dolt {
		bd = bd.with("BEADS_DOLT_AUTO_START=0") // before 1.3.0, bd starts a server in spite of --readonly
	}
	if kind == Proxied {
		// Without --readonly, an upgraded bd records its version in the store, unless
		// it finds a freeze marker. Any file serves as one, for this run only.
		bd = bd.with("BD_MIGRATION_FREEZE_FILE=" + filepath.Join(beadsDir, "metadata.json"))
	}
	predatesAll := func() bool { return bd.Lacks(ctx, "export", "--all") }
	if kind == SQLite && predatesAll() {
		return bd.exportThroughFile(ctx, w)
	}
	err := bd.run(ctx, w, "export", "--all", kind.ReadOnly())
	// Few Dolt stores have such a bd, so that is asked only afterwards. It has printed nothing.
	if err != nil && kind == Dolt && predatesAll() {
		return bd.exportThroughFile(ctx, w)
	}
	return err
}

// exportThroughFile serves bd before 0.57. A SQLite bd that exports to standard
// output marks its changes as flushed, and they would then never reach issues.jsonl.
func (c *Client) exportThroughFile(ctx context.Context, w io.Writer) error {
	scratch, err := os.MkdirTemp(c.env.Get("TMPDIR"), "bd-explore-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	file := filepath.Join(scratch, "export.jsonl")
	// --sandbox stops the daemon, the import of a newer file and the flush.
	if err := c.run(ctx, io.Discard, "export", "--sandbox", "--output", file); err != nil {
		return err
	}
	f, err := disk.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	_, err = io.Copy(w, f)
	return err
}
