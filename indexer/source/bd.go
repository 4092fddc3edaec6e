package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/environ"
	"bd-explore/query/answer"
)

// bdExport is the source that is a database that we cannot read, and so ask bd for.
type bdExport struct {
	store *store.Store
	cache *cache.Cache
	env   environ.Env
	// db is nil for a SQLite database.
	db *store.Database
	// why says why we do not read a Dolt database ourselves.
	why error
	// head is the Dolt commit that the present rests on, if the commits can be read.
	head *string
	// key names the present, once it has been read.
	key string
}

// bdReading says which snapshot bd's last export made.
type bdReading struct {
	// Fingerprint identifies the state of the database. "" matches none.
	Fingerprint string
	Key         string
	Started     time.Time
}

const bdNote cache.Note[bdReading] = "export"

// ErrNotAsked is the present of a request that saves nothing, and so runs no bd.
var ErrNotAsked = errors.New("bd has not been asked for its beads yet")

// fingerprint changes with every write, or is "" if nothing tells of one.
func (b *bdExport) fingerprint(ctx context.Context) string {
	if b.db == nil {
		return ""
	}
	place, err := b.db.Place(ctx)
	if err != nil {
		return ""
	}
	fingerprint, err := place.Fingerprint(ctx)
	if err != nil {
		return ""
	}
	return fingerprint
}

func (b *bdExport) lastKey() string { return bdNote.Get(b.cache).Key }

func (b *bdExport) present(ctx context.Context) (_ Beads, err error) {
	if last := bdNote.Get(b.cache); b.key == "" && last.Fingerprint != "" && last.Fingerprint == b.fingerprint(ctx) {
		b.key = last.Key
	}
	snap := b.cache.Index.Snapshot(b.key)
	if snap == nil && b.cache.Mode == snapshot.Unsaved {
		return Beads{}, ErrNotAsked
	}
	if snap == nil {
		// Each export holds bd's lock, so those who ask together share one.
		asked := time.Now()
		b.cache.Exclusively(string(bdNote), func() { snap, err = b.exportSince(ctx, asked) })
	}
	if err != nil && b.why != nil {
		return Beads{}, fmt.Errorf("read bd's database: %w; and through bd: %w", b.why, err)
	}
	if err != nil {
		return Beads{}, fmt.Errorf("read bd's database: %w", err)
	}
	b.key = snap.Key()
	return beadsOf(snap, answer.Snapshot{Source: answer.FromDatabase, DoltCommit: b.head}), nil
}

// exportSince returns an export that has every write made before asked.
func (b *bdExport) exportSince(ctx context.Context, asked time.Time) (*snapshot.Snapshot, error) {
	before := b.fingerprint(ctx)
	started := time.Now()
	last := bdNote.Get(b.cache)
	unchanged := before != "" && last.Fingerprint == before
	recent := last.Started.After(asked) && last.Started.Before(started)
	if unchanged || recent {
		// A writer sees what others have published, even in an index that it found empty.
		err := b.cache.Write(func(*snapshot.Writer) error { return nil })
		if snap := b.cache.Index.Snapshot(last.Key); snap != nil || err != nil {
			return snap, err
		}
	}
	var exported bytes.Buffer
	if err := b.export(ctx, &exported); err != nil {
		return nil, err
	}
	key, err := readExport(b.cache, b.store, &exported, int64(exported.Len()))
	if err != nil {
		return nil, err
	}
	snap, err := readable(b.cache, key)
	if err != nil {
		return nil, err
	}
	if b.fingerprint(ctx) != before {
		before = ""
	}
	bdNote.Set(b.cache, bdReading{Fingerprint: before, Key: key, Started: started}, key)
	return snap, nil
}

func (b *bdExport) export(ctx context.Context, to *bytes.Buffer) error {
	if b.db == nil {
		bd, err := bdcli.Find(b.env)
		if err != nil {
			return err
		}
		return bd.Export(ctx, b.store.Dir, bdcli.SQLite, to)
	}
	bd, err := b.db.Bd(b.env)
	if err != nil {
		return err
	}
	if b.db.Proxied {
		return bd.Export(ctx, b.db.Dir, bdcli.Proxied, to)
	}
	return bd.Export(ctx, b.db.Dir, bdcli.Dolt, to)
}
