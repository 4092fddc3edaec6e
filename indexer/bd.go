package indexer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/bdcli"
	"bd-explore/query/answer"
)

// bdExport is the source that is a database whose files we cannot read, and so ask bd for.
type bdExport struct {
	*Indexer
	// db is nil for a SQLite database.
	db *store.Database
	// why says why the files of a Dolt database are not read.
	why error
	// snap is the present, once it has been read.
	snap *snapshot.Snapshot
}

// errNotAsked is what bdExport gives to a request that is to run no bd.
var errNotAsked = errors.New("bd has not been asked for its beads yet")

// fingerprint changes with every write, or is "" if no file tells of one.
func (b *bdExport) fingerprint() string {
	if b.db == nil || b.db.Path == "" {
		return ""
	}
	fingerprint, err := localFiles{b.db}.fingerprint()
	if err != nil {
		return ""
	}
	return fingerprint
}

func (b *bdExport) present(ctx context.Context) (_ *State, err error) {
	if b.snap == nil {
		b.snap = b.recall(exportMemo, b.fingerprint())
	}
	if b.snap == nil && b.mode == snapshot.Unsaved {
		return nil, errNotAsked
	}
	if b.snap == nil {
		// Each export holds bd's lock, so those who ask together share one.
		asked := time.Now()
		b.Index.Exclusively(exportMemo, func() { b.snap, err = b.exportSince(ctx, asked) })
	}
	if err != nil && b.why != nil {
		return nil, fmt.Errorf("read bd's database: %w; and through bd: %w", b.why, err)
	}
	if err != nil {
		return nil, fmt.Errorf("read bd's database: %w", err)
	}
	return b.newState(b.snap, answer.Snapshot{Source: answer.FromDatabase}), nil
}

// exportSince returns an export that has every write made before asked.
func (b *bdExport) exportSince(ctx context.Context, asked time.Time) (*snapshot.Snapshot, error) {
	b.forget(exportMemo) // whoever held the lock has written it
	before := b.fingerprint()
	started := time.Now()
	last := b.memo(exportMemo)
	unchanged := before != "" && last.fingerprint == before
	recent := last.time.After(asked) && last.time.Before(started)
	if unchanged || recent {
		// A writer sees what others have published, even in an index that it found empty.
		err := b.write(func(*snapshot.Writer) error { return nil })
		if snap := b.Index.Snapshot(last.key); snap != nil || err != nil {
			return snap, err
		}
	}
	var exported bytes.Buffer
	if err := b.export(ctx, &exported); err != nil {
		return nil, err
	}
	key, err := b.readExport(&exported, int64(exported.Len()))
	if err != nil {
		return nil, err
	}
	snap, err := b.readable(key)
	if err != nil {
		return nil, err
	}
	if b.fingerprint() != before {
		before = ""
	}
	b.remember(exportMemo, memo{fingerprint: before, key: key, time: started})
	return snap, nil
}

func (b *bdExport) export(ctx context.Context, to *bytes.Buffer) error {
	if b.db == nil {
		bd, err := bdcli.Find(b.env)
		if err != nil {
			return err
		}
		return bd.Export(ctx, b.Store.Dir, bdcli.SQLite, to)
	}
	bd, err := bdcli.Find(b.env.With(b.db.Env...))
	if err != nil {
		return err
	}
	if b.db.Proxied {
		return bd.Export(ctx, b.db.Dir, bdcli.Proxied, to)
	}
	return bd.Export(ctx, b.db.Dir, bdcli.Dolt, to)
}
