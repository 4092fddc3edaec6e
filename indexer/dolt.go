package indexer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bd-explore/indexer/doltbeads"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/dolt"
	"bd-explore/query/answer"
)

// doltStore is a Dolt database read from its files: the source that is its
// working set, and the archive of its commits. The key of a state is the hash of
// its root value, so one state is made from another by asking Dolt what differs.
type doltStore struct {
	*Indexer
	files doltFiles
	// memoKind names its memo.
	memoKind string
	// served is set if bd reaches the database through a server.
	served bool

	// db and beads are set by open.
	db    *dolt.DB
	beads *doltbeads.Reader
	// current is the present, once it has been read.
	current *State
	// stored is the timeline as it was last stored, once a state has been looked for in it.
	stored *timeline.Timeline
}

// doltCache names the directory of an index in which package dolt keeps its own files.
const doltCache = "dolt"

// doltFiles is where a database's files are.
type doltFiles interface {
	// fingerprint changes with every write.
	fingerprint() (string, error)
	// open keeps in cacheDir what speeds up the next time.
	open(ctx context.Context, cacheDir string) (*dolt.DB, error)
	// branch names the branch that bd works on.
	branch() (string, error)
	// describe names the present, given the commit that it rests on.
	describe(head timeline.Point) answer.Snapshot
}

// localFiles is a database on this machine, which bd may be writing to.
type localFiles struct{ *store.Database }

func (l localFiles) fingerprint() (string, error) {
	fingerprint, err := dolt.Fingerprint(dolt.NomsDir(l.Path))
	return l.Path + " " + fingerprint, err
}

func (l localFiles) open(_ context.Context, cacheDir string) (*dolt.DB, error) {
	return dolt.OpenDir(dolt.NomsDir(l.Path), cacheDir)
}

func (l localFiles) branch() (string, error) {
	if l.Server {
		return dolt.CheckedOut(l.Path)
	}
	return doltbeads.Branch, nil
}

func (l localFiles) describe(head timeline.Point) answer.Snapshot {
	return answer.Snapshot{Source: answer.FromDatabase, DoltCommit: &head.ID}
}

func (d *doltStore) open(ctx context.Context) (err error) {
	if d.db != nil {
		return nil
	}
	if d.db, err = d.files.open(ctx, d.Index.Path(doltCache)); err != nil {
		return err
	}
	d.closers = append(d.closers, d.db)
	d.beads = doltbeads.New(d.db)
	d.beads.Served = d.served
	return nil
}

// key names the state of a root value. bd prints a few values in another way
// through a server, so those states have other keys.
func (d *doltStore) key(root dolt.Hash) string { return d.ancestry() + "-" + root.String() }

// root is the inverse of key. It is zero for a key that is not this database's.
func (d *doltStore) root(key string) dolt.Hash {
	root, _ := dolt.ParseHash(strings.TrimPrefix(key, d.ancestry()+"-"))
	return root
}

func (d *doltStore) present(ctx context.Context) (*State, error) {
	// A garbage collection may take a file away between any two reads.
	const attempts = 3
	for attempt := 1; d.current == nil || d.Index.Snapshot(d.current.About.Digest) == nil; attempt++ {
		m, err := d.readPresent(ctx, attempt == 1)
		if err == nil {
			head := timeline.Point{Origin: timeline.Dolt, ID: m.commit, Time: m.time.In(d.Now.Location())}
			d.current = d.newState(d.Index.MustSnapshot(m.key), d.files.describe(head))
			break
		}
		if attempt == attempts || errors.Is(err, dolt.ErrUnsupported) {
			return nil, err
		}
		d.db = nil
	}
	return d.current.clone(), nil
}

// readPresent indexes the working set, unless it is known, and returns its
// memo. If incrementally is set it reads only what changed since the last time.
func (d *doltStore) readPresent(ctx context.Context, incrementally bool) (memo, error) {
	last := d.memo(d.memoKind)
	fingerprint, err := d.files.fingerprint()
	if err != nil || d.recall(d.memoKind, fingerprint) != nil {
		return last, err
	}
	head, root, err := d.workingSet(ctx)
	if err != nil {
		return memo{}, err
	}
	rewritten := last.commit != "" && !d.descends(head, last.commit)
	if rewritten && d.mode != snapshot.Unsaved {
		startOver(d.Index, func() { rewritten = !d.Index.Purge() })
		clear(d.notes)
		d.file.key = ""
	}
	var base *snapshot.Snapshot
	if incrementally {
		base = d.Index.Snapshot(last.key)
	}
	if err := d.derive(d.key(root), base); err != nil {
		return memo{}, err
	}
	m := memo{fingerprint: fingerprint, key: d.key(root), commit: head.Hash.String(), time: head.AuthorTime}
	if !rewritten { // else the old memo stays, so that a later request purges
		d.remember(d.memoKind, m)
	}
	return m, nil
}

// workingSet returns the last commit, and the root value that bd sees.
func (d *doltStore) workingSet(ctx context.Context) (head dolt.Commit, root dolt.Hash, err error) {
	branch, err := d.files.branch()
	if err != nil {
		return head, root, err
	}
	if err := d.open(ctx); err != nil {
		return head, root, err
	}
	hash, err := d.db.Branch(branch)
	if err != nil {
		return head, root, err
	}
	if head, err = d.db.Commit(hash); err != nil {
		return head, root, err
	}
	root, err = d.db.WorkingRoot(branch)
	return head, root, err
}

// derive makes the snapshot of key. With a base, its work follows their difference.
func (d *doltStore) derive(key string, base *snapshot.Snapshot) error {
	var from dolt.Hash
	if base != nil && d.db.Has(d.root(base.Key())) {
		from = d.root(base.Key())
	}
	return d.ensure(key, func(w *snapshot.Writer) error {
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
			kept = base.Docs().Without(docsOf(replaced))
		}
		w.KeepDocs(key, snapshot.Union(kept, docsOf(added)))
		return nil
	})
}

func docsOf(docs []snapshot.Doc) snapshot.Docs {
	slices.Sort(docs)
	return snapshot.DocsOf(docs...)
}

// acts returns what bd's log says of who changed a bead. It only adds names to
// a history, so a log that cannot be read is an empty one.
func (d *doltStore) acts(ctx context.Context, id string) (acts []timeline.Act) {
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
