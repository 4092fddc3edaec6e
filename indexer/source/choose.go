package source

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/store"
	"bd-explore/internal/dolt"
	"bd-explore/internal/environ"
)

// Choice is where a store's present is read, and why. Exports in git are read in any case.
type Choice struct {
	source source
	// IsDatabase is set if the present is a database of bd's, and not a copy of one.
	IsDatabase bool
	// Dolt is the archive of Dolt's commits. If the store has some that cannot
	// be read, it is nil and WhyNoDolt says why.
	Dolt      *Dolt
	WhyNoDolt error
	// ExportIsCurrent is set if what is committed to git follows the present.
	ExportIsCurrent bool
	// Unused is a database that was passed over, since it never held a bead.
	Unused *Beads
	// Warnings say what should have been read, and could not be.
	Warnings []string
}

// ErrNoDolt says why Dolt's commits are not to be had.
func (c *Choice) ErrNoDolt() error {
	if c.WhyNoDolt == nil {
		return errors.New("this store has no Dolt history here")
	}
	return fmt.Errorf("the history in bd's database is unavailable: %w", c.WhyNoDolt)
}

// HasHistory reports whether the store has commits that can be asked about.
func (s *Sources) HasHistory() bool { return s.Git.Repo != nil || s.Dolt != nil }

// HeadEndsHistory reports whether HEAD's export is the last thing that the store has committed.
func (c *Choice) HeadEndsHistory() bool { return c.Dolt == nil && c.ExportIsCurrent }

// Choose returns where a store's beads are read: in what bd itself would read, unless
// that is a new database beside beads that it has yet to import. The caller closes it.
//
// It comes before any other use of c, which it empties if Dolt's history was rewritten.
func Choose(ctx context.Context, st *store.Store, c *cache.Cache, env environ.Env, now time.Time) *Sources {
	git := newGit(st, c, now)
	s := &Sources{Git: git, File: &File{store: st, cache: c, git: git}, cache: c, now: now}
	choose := chooser{s, st, env}
	switch db, err := st.Database(); {
	case err != nil:
		s.Choice = Choice{source: unusable{err}, IsDatabase: true, WhyNoDolt: err}
	case db == nil:
		s.Choice = choose.copy(ctx)
	default:
		s.Choice = choose.orCopy(ctx, choose.database(ctx, db))
	}
	return s
}

// chooser is one run of Choose.
type chooser struct {
	sources *Sources
	store   *store.Store
	env     environ.Env
}

func (c chooser) dolt(place dolt.Place, note cache.Note[doltReading], served bool) *Dolt {
	d := &Dolt{cache: c.sources.cache, zone: c.sources.now.Location(), place: place, note: note, served: served}
	c.sources.opened = append(c.sources.opened, d)
	return d
}

func (c chooser) bd(db *store.Database, why error) *bdExport {
	return &bdExport{store: c.store, cache: c.sources.cache, env: c.env, db: db, why: why}
}

// database reads a database ourselves or, failing that, through bd.
func (c chooser) database(ctx context.Context, db *store.Database) Choice {
	choice := Choice{IsDatabase: true, ExportIsCurrent: c.store.AutoExport()}
	place, err := db.Place(ctx)
	if err != nil {
		choice.WhyNoDolt = err
		choice.source = c.bd(db, err)
		return choice
	}
	d := c.dolt(place, localNote, db.Server)
	if _, err := d.present(ctx); err != nil {
		return c.unreadable(ctx, db, d, fmt.Errorf("it cannot be read: %w", err))
	}
	choice.source = d
	choice.Dolt = d
	choice.Warnings = d.warnings()
	return choice
}

// unreadable serves a database whose present we cannot read. It
// takes the first that can be had of bd export, the last readable commit and a copy.
func (c chooser) unreadable(ctx context.Context, db *store.Database, d *Dolt, why error) Choice {
	bd := c.bd(db, why)
	choice := Choice{source: bd, IsDatabase: true, ExportIsCurrent: c.store.AutoExport()}
	if d.hasCommits() {
		choice.Dolt = d
		choice.Warnings = []string{"this comes from bd export, not from bd's database: " + why.Error()}
		bd.head = new(d.current.Commit)
	} else {
		choice.WhyNoDolt = why
		choice.Warnings = []string{"this comes from bd export, and " + choice.ErrNoDolt().Error()}
	}
	_, err := bd.present(ctx)
	if err == nil || errors.Is(err, ErrNotAsked) {
		return choice
	}

	standIn := Choice{source: lastReadable{d}, Dolt: d}
	if !d.hasCommits() || !holdsBeads(ctx, standIn.source) {
		standIn = c.copy(ctx)
	}
	if !holdsBeads(ctx, standIn.source) {
		choice.source = unusable{err}
		return choice
	}
	if standIn.Dolt == nil {
		standIn.WhyNoDolt = why
	}
	complaint, _, _ := strings.Cut(err.Error(), "\n") // bd may go on for a page
	standIn.Warnings = append(standIn.Warnings, "this is an earlier state; cannot "+complaint)
	return standIn
}

// holdsBeads reports whether a source can be read, and has any.
func holdsBeads(ctx context.Context, s source) bool {
	present, err := s.present(ctx)
	return err == nil && Count(present.Snapshot) > 0
}

// copy serves a store that has no Dolt database. Of an export and a fetched
// database it takes the one that was written last.
//
// A SQLite database is read only if it has no export. The bd and br that use
// one rewrite the export after each change, and their export command can import
// into the database and, before bd 0.49, drops the comments.
func (c chooser) copy(ctx context.Context) Choice {
	file := c.sources.File
	choice := Choice{source: file, ExportIsCurrent: true}
	upload, isFetched := Fetched(ctx, c.store)
	if !isFetched {
		if c.store.HasSQLite() && !file.exists() {
			choice.source = c.bd(nil, nil)
			choice.IsDatabase = true
		}
		return choice
	}
	d := c.dolt(fetchedFiles{c.store.Repo, upload}, fetchedNote, false)
	var end source = d
	fetched, err := d.present(ctx)
	choice.Warnings = d.warnings()
	if err != nil && d.hasCommits() {
		choice.Warnings = []string{fmt.Sprintf("the last commits of %s are left out: %v", DoltRef, err)}
		end = lastReadable{d}
		fetched, err = end.present(ctx)
	}
	switch {
	case err != nil:
		choice.WhyNoDolt = fmt.Errorf("%s cannot be read: %w", DoltRef, err)
		choice.Warnings = []string{choice.ErrNoDolt().Error()}
	case file.Written(ctx).After(fetched.About.Date):
		choice.Dolt = d
	default:
		choice = Choice{source: end, Dolt: d, Warnings: choice.Warnings}
	}
	return choice
}

// orCopy returns database, unless that never held a bead and a copy has some.
// That is what plain bd init leaves in a clone.
func (c chooser) orCopy(ctx context.Context, database Choice) Choice {
	if database.Dolt == nil && !c.sources.File.exists() {
		return database // without running bd to find out
	}
	if held, err := database.source.present(ctx); err != nil || Count(held.Snapshot) > 0 {
		return database
	}
	other := c.copy(ctx)
	if !holdsBeads(ctx, other.source) {
		return database
	}
	// Reading the copy may have emptied the cache, so the database is asked again.
	unused, err := database.source.present(ctx)
	if err != nil {
		return database
	}
	if database.Dolt != nil {
		t, err := database.Dolt.Timeline(ctx)
		if err != nil {
			return database
		}
		if _, squashed := t.LastCut(); squashed || hasBeads(c.sources.cache, t) {
			return database
		}
	}
	other.Unused = &unused
	return other
}
