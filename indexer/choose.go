package indexer

import (
	"context"
	"errors"
	"fmt"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// choice is where a store's beads are read. Exports in git are read in any case.
type choice struct {
	present source
	// database is set if the present is a database of bd's, and not a copy of one.
	database bool
	// dolt is the archive of Dolt's commits. If the store has some that cannot
	// be read, it is nil and whyNoDolt says why.
	dolt      *doltStore
	whyNoDolt error
	// exportIsCurrent is set if what is committed to git follows the present.
	exportIsCurrent bool
	// unused is a database that was passed over, since it never held a bead.
	unused *State
	// warnings say why the choice is not the usual one.
	warnings []string
}

// choose returns where the beads are read: in what bd itself would read, unless
// that is a new database beside beads that it has yet to import.
func (x *Indexer) choose(ctx context.Context) *choice {
	if x.chosen != nil {
		return x.chosen
	}
	switch db, err := x.Store.Database(); {
	case err != nil:
		x.chosen = &choice{present: unusable{err}, database: true, whyNoDolt: err}
	case db == nil:
		x.chosen = x.chooseCopy(ctx)
	default:
		x.chosen = x.orCopy(ctx, x.chooseDatabase(ctx, db))
	}
	return x.chosen
}

// chooseDatabase reads a database from its files or, failing that, through bd.
func (x *Indexer) chooseDatabase(ctx context.Context, db *store.Database) *choice {
	c := &choice{database: true, exportIsCurrent: x.Store.AutoExport()}
	if db.Path == "" {
		c.whyNoDolt = errors.New(db.Elsewhere)
		c.present = &bdExport{Indexer: x, db: db, why: c.whyNoDolt}
		return c
	}
	d := &doltStore{Indexer: x, files: localFiles{db}, memoKind: doltMemo, served: db.Server}
	switch _, err := d.present(ctx); {
	case err == nil:
		c.present = d
		c.dolt = d
	default:
		c.whyNoDolt = fmt.Errorf("its files cannot be read: %w", err)
		c.present = &bdExport{Indexer: x, db: db, why: c.whyNoDolt}
		c.warnings = []string{"this comes from bd export, and " + c.errNoDolt().Error()}
	}
	return c
}

// errNoDolt says why Dolt's commits are not to be had.
func (c *choice) errNoDolt() error {
	if c.whyNoDolt == nil {
		return errors.New("this store has no Dolt history here")
	}
	return fmt.Errorf("the history in bd's database is unavailable: %w", c.whyNoDolt)
}

// chooseCopy serves a store that has no Dolt database. Of an export and a fetched
// database it takes the one that was written last.
//
// A SQLite database is read only if it has no export. The bd and br that use
// one rewrite the export after each change, and their export command can import
// into the database and, before bd 0.49, drops the comments.
func (x *Indexer) chooseCopy(ctx context.Context) *choice {
	c := &choice{present: x.file, exportIsCurrent: true}
	d := x.fetched(ctx)
	if d == nil {
		if x.Store.HasSQLite() && !x.file.exists() {
			c.present = &bdExport{Indexer: x}
			c.database = true
		}
		return c
	}
	switch fetched, err := d.present(ctx); {
	case err != nil:
		c.whyNoDolt = fmt.Errorf("%s cannot be read: %w", doltRef, err)
		c.warnings = []string{c.errNoDolt().Error()}
	case x.exportWritten(ctx).After(fetched.About.Date):
		c.dolt = d
	default:
		c = &choice{present: d, dolt: d}
	}
	return c
}

// orCopy returns c, unless its database never held a bead and a copy has some.
// That is what plain bd init leaves in a clone.
func (x *Indexer) orCopy(ctx context.Context, c *choice) *choice {
	if c.dolt == nil && !x.file.exists() {
		return c // without running bd to find out
	}
	empty, err := c.present.present(ctx)
	if err != nil || countBeads(empty.Snapshot) > 0 {
		return c
	}
	other := x.chooseCopy(ctx)
	if empty, err = c.present.present(ctx); err != nil { // again, for the index may have been purged
		return c
	}
	copied, err := x.presentOf(ctx, other)
	if err != nil || countBeads(copied.Snapshot) == 0 {
		return c
	}
	if c.dolt != nil {
		t, err := c.dolt.whole(ctx)
		if _, squashed := t.LastCut(); err != nil || squashed || countBeads(x.Index.Compose(t.Docs(), nil)) > 0 {
			return c
		}
	}
	other.unused = empty
	other.warnings = append(other.warnings, x.emptyDatabaseWarning(ctx, copied))
	return other
}

// countBeads counts what a snapshot has besides memories and tombstones.
func countBeads(snap *snapshot.Snapshot) int { return snap.Size() - snap.Memories().Len() }

// currentExport returns HEAD if it has an export that is kept current, and otherwise nil.
func (x *Indexer) currentExport(ctx context.Context) (*timeline.Point, error) {
	c := x.choose(ctx)
	if x.git == nil || !c.exportIsCurrent {
		return nil, nil
	}
	head, err := x.git.head(ctx)
	if errors.Is(err, gitrepo.ErrUnborn) || errors.Is(err, store.ErrNoExport) || c.database && isBackup(head.Key) {
		return nil, nil
	}
	return &head, err
}
