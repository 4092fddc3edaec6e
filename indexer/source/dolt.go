package source

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/doltbeads"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/dolt"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// Dolt is a Dolt database that we read ourselves: the source that is its
// working set, and the archive of its commits. The key of a state is the hash of
// its root value, so one state is made from another by asking Dolt what differs.
type Dolt struct {
	cache *cache.Cache
	// zone is the one that its commits are dated in.
	zone  *time.Location
	place dolt.Place
	note  cache.Note[doltReading]
	// served is set if bd reaches the database through a server.
	served bool

	// db and beads are set by open.
	db    *dolt.DB
	beads *doltbeads.Reader
	// current is the present, once it has been read.
	current doltReading
	// stored is the timeline as it was last stored, once a state has been looked for in it.
	stored *timeline.Timeline
}

// doltReading says which snapshot a working set had, and which commit it rested on.
type doltReading struct {
	Fingerprint string
	Key         string
	// Base is the key of the commit's snapshot, if that is kept for the next reading to start from.
	Base   string
	Commit string
	Time   time.Time
	// Refusal says why there is no Key: the working set has a form that we do not know.
	Refusal string
	// Ghosts and CutShort are as in a dolt.DB.
	Ghosts   int
	CutShort bool
	Survey   doltbeads.Survey
}

const (
	localNote   cache.Note[doltReading] = "dolt"
	fetchedNote cache.Note[doltReading] = "fetched"
)

// DoltDir names the directory of an index in which package dolt keeps its own files.
const DoltDir = "dolt"

func (d *Dolt) open(ctx context.Context) (err error) {
	if d.db != nil {
		return nil
	}
	if d.db, err = d.place.Open(ctx, d.cache.Index.Path(DoltDir)); err != nil {
		return err
	}
	d.beads = doltbeads.New(d.db)
	d.beads.Served = d.served
	return nil
}

func (d *Dolt) close() {
	if d.db != nil {
		_ = d.db.Close() // only read
	}
	d.db = nil
}

// keyPrefix starts the key of each state. bd prints a few values in another way
// through a server, so those states have other keys. So have those that we
// read through it, where a commit stands for its root value.
func (d *Dolt) keyPrefix() string {
	if d.isServer() {
		return "server-"
	}
	if d.served {
		return "served-"
	}
	return "dolt-"
}

// key names the state of a root value.
func (d *Dolt) key(root dolt.Hash) string { return d.keyPrefix() + root.String() }

// root is the inverse of key. It is zero for a key that is not this database's.
func (d *Dolt) root(key string) dolt.Hash {
	root, _ := dolt.ParseHash(strings.TrimPrefix(key, d.keyPrefix()))
	return root
}

func (d *Dolt) lastKey() string { return d.note.Get(d.cache).Key }

// IndexedPresent returns the commit that the present rested on when it was last read, with the key of the present.
func (d *Dolt) IndexedPresent() timeline.Point {
	last := d.note.Get(d.cache)
	return timeline.Point{Origin: timeline.Dolt, ID: last.Commit, Time: last.Time, Key: last.Key}
}

// present may fail and yet find the commit that the working set rests on: see hasCommits.
func (d *Dolt) present(ctx context.Context) (Beads, error) {
	// A garbage collection may take a file away between any two reads.
	const attempts = 3
	for attempt := 1; !d.isAtHand(d.current); attempt++ {
		var err error
		d.current, err = d.readPresent(ctx, attempt == 1)
		if err == nil {
			break
		}
		if attempt == attempts || errors.Is(err, dolt.ErrUnsupported) {
			return Beads{}, orUpgrade(err)
		}
		d.close()
	}
	if d.current.Refusal != "" {
		return Beads{}, errors.New(d.current.Refusal)
	}
	about := answer.Snapshot{Source: answer.FromDatabase, DoltCommit: new(d.current.Commit)}
	if _, isFetched := d.place.(fetchedFiles); isFetched {
		about = answer.Snapshot{Source: answer.FromDolt, DoltCommit: about.DoltCommit, Date: d.current.Time.In(d.zone), Fetched: true}
	}
	return beadsOf(d.cache.Index.MustSnapshot(d.current.Key), about), nil
}

// isAtHand reports whether the cache has all that a reading found.
func (d *Dolt) isAtHand(r doltReading) bool {
	return r.Refusal != "" || d.cache.Index.Snapshot(r.Key) != nil
}

// hasCommits reports, once the present has been asked for, whether the database can serve as an archive.
func (d *Dolt) hasCommits() bool { return d.current.Commit != "" }

// orUpgrade adds what to do about an error that a later bd is the cause of.
func orUpgrade(err error) error {
	if errors.Is(err, dolt.ErrUnsupported) {
		return fmt.Errorf("%w (a newer bd-explore may read it)", err)
	}
	return err
}

// warnings says what the present lacks, once it has been read.
func (d *Dolt) warnings() (warnings []string) {
	if d.current.CutShort {
		warnings = append(warnings, "bd's database has lost its last writes, as after a crash; this is the last whole one, from which bd will go on")
	}
	const named = 4
	unread := slices.Clone(d.current.Survey.Unread)
	if len(unread) > named {
		unread = append(unread[:named], "…")
	}
	if d.current.Survey.LostMemories() {
		unread = slices.Insert(unread, 0, "its memories")
	}
	if len(unread) > 0 {
		warnings = append(warnings, "bd's database has data that only a newer bd-explore would read: "+plain.Line(strings.Join(unread, ", ")))
	}
	return warnings
}

// readPresent indexes the working set, unless it is known. If incrementally is
// set it reads only what changed since the last time.
func (d *Dolt) readPresent(ctx context.Context, incrementally bool) (doltReading, error) {
	fingerprint, err := d.place.Fingerprint(ctx)
	if err != nil {
		return doltReading{}, err
	}
	last := d.note.Get(d.cache)
	if last.Fingerprint == fingerprint && d.isAtHand(last) {
		return last, nil
	}
	head, root, err := d.workingSet(ctx)
	if err != nil {
		return doltReading{}, err
	}
	reading := doltReading{
		Fingerprint: fingerprint, Key: d.key(root), Commit: head.Hash.String(), Time: head.AuthorTime,
		Ghosts: d.db.Ghosts, CutShort: d.db.CutShort,
	}
	// After bd flatten, the cache holds text that the database has dropped on purpose.
	holdsDropped := last.Commit != "" && !descends(ctx, d, reading.Commit, last.Commit, math.MaxInt)
	if holdsDropped && d.cache.Mode != snapshot.Unsaved {
		d.close() // for it has files of the cache open
		holdsDropped = !d.cache.Purge()
	}
	var base *snapshot.Snapshot
	if incrementally {
		reading.Base, base = d.baseFor(ctx, head, last)
	}
	err = d.derive(ctx, reading.Key, base)
	if err == nil {
		reading.Survey, err = d.beads.Survey(root, head.Hash, last.Survey)
	}
	if errors.Is(err, dolt.ErrUnsupported) {
		reading.Key = ""
		reading.Refusal = orUpgrade(err).Error()
	} else if err != nil {
		return doltReading{}, err
	}
	if !holdsDropped { // else the old note stays, so that a later request purges
		d.note.Set(d.cache, reading, reading.Key, reading.Base)
	}
	return reading, nil
}

// baseFor returns the snapshot from which to make that of the working set, or nil. A server shows
// no earlier working set, so there the way leads through the commits, and key is that of head's.
func (d *Dolt) baseFor(ctx context.Context, head dolt.Commit, last doltReading) (key string, base *snapshot.Snapshot) {
	if !d.isServer() {
		return "", d.cache.Index.Snapshot(last.Key)
	}
	key = d.key(head.Root)
	_ = d.derive(ctx, key, d.cache.Index.Snapshot(last.Base)) // without it, the working set is read whole
	return key, d.cache.Index.Snapshot(key)
}

func (d *Dolt) isServer() bool {
	_, is := d.place.(*dolt.Server)
	return is
}

// workingSet returns the last commit, and the root value that bd sees.
func (d *Dolt) workingSet(ctx context.Context) (head dolt.Commit, root dolt.Hash, err error) {
	if err := d.open(ctx); err != nil {
		return head, root, err
	}
	hash, err := d.db.Branch(d.db.Head)
	if err != nil {
		return head, root, err
	}
	if head, err = d.db.Commit(hash); err != nil {
		return head, root, err
	}
	root, err = d.db.WorkingRoot(d.db.Head)
	return head, root, err
}

// derive makes the snapshot of key. With a base, its work follows their difference.
func (d *Dolt) derive(ctx context.Context, key string, base *snapshot.Snapshot) error {
	if err := d.open(ctx); err != nil {
		return err
	}
	var from dolt.Hash
	if base != nil && d.db.Has(d.root(base.Key())) {
		from = d.root(base.Key())
	}
	return d.cache.Ensure(key, func(w *snapshot.Writer) error {
		var replaced, added []snapshot.Doc
		err := d.beads.Changes(from, d.root(key), func(id string, line []byte) error {
			if !from.IsZero() {
				replaced = append(replaced, base.Versions(id)...)
			}
			if line != nil {
				added = append(added, w.Add(line))
			}
			return nil
		})
		if err != nil {
			return err
		}
		var kept snapshot.Docs
		if !from.IsZero() {
			kept = base.Docs().Without(snapshot.DocsOf(replaced...))
		}
		w.KeepDocs(key, snapshot.Union(kept, snapshot.DocsOf(added...)))
		return nil
	})
}

// acts returns what bd's log says of who changed a bead. It only adds names to
// a history, so a log that cannot be read is an empty one.
func (d *Dolt) acts(ctx context.Context, id string) (acts []timeline.Act) {
	_, root, err := d.workingSet(ctx)
	if err != nil {
		return nil
	}
	events, _ := d.beads.Events(root, id)
	for _, e := range events {
		acts = append(acts, timeline.Act{Kind: e.Kind, Actor: e.Actor, Time: e.Time, Value: e.New})
	}
	return acts
}
