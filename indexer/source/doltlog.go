package source

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bd-explore/indexer/doltbeads"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/dolt"
)

// This file makes Dolt an archive. Its methods are called once the present has been read.

func (d *Dolt) origin() timeline.Origin { return timeline.Dolt }

// ancestry tells only of the parents that a shallow clone lacks, since a commit's hash covers them all.
func (d *Dolt) ancestry() string { return d.keyPrefix() + strconv.Itoa(d.current.Ghosts) }

// Tip returns the commit that the present rests on.
func (d *Dolt) Tip(context.Context) (string, error) { return d.current.Commit, nil }

func (d *Dolt) commit(ctx context.Context, id string) (*timeline.Commit, error) {
	hash, err := dolt.ParseHash(id)
	if err != nil {
		return nil, err
	}
	if err := d.open(ctx); err != nil {
		return nil, err
	}
	read, err := d.db.Commit(hash)
	if err != nil {
		return nil, err
	}
	subject, _, _ := strings.Cut(read.Message, "\n")
	c := &timeline.Commit{
		// bd compact gives later commits new committer times, and keeps the author's.
		Point:  timeline.Point{Origin: timeline.Dolt, ID: hash.String(), Time: read.AuthorTime, Key: d.key(read.Root)},
		Author: doltbeads.Actor(read.Message), AuthorTime: read.AuthorTime, Subject: subject, Cut: isSquash(subject) || read.Shallow,
	}
	for _, parent := range read.Parents {
		c.Parents = append(c.Parents, parent.String())
	}
	return c, nil
}

// isSquash reports whether bd flatten or bd compact made a commit out of many.
func isSquash(subject string) bool {
	return strings.HasPrefix(subject, "flatten: squash ") || strings.HasPrefix(subject, "compact: squash ")
}

// differ reads the lines that may differ on both sides, and so needs no state
// of any commit. Those that a migration left as they were cancel out.
func (d *Dolt) differ(ctx context.Context, w *snapshot.Writer, fresh []timeline.Commit) (timeline.Differ, error) {
	if err := d.open(ctx); err != nil {
		return nil, err
	}
	for i := range fresh {
		if err := errors.Join(ctx.Err(), d.findEntry(&fresh[i])); err != nil {
			return nil, err
		}
	}
	linesIn := func(key, against string) (_ snapshot.Docs, err error) {
		var docs []snapshot.Doc
		add := func(_ string, line []byte) error {
			if line != nil {
				docs = append(docs, w.Add(line))
			}
			return nil
		}
		if state, id, isOneBead := strings.Cut(key, " "); isOneBead {
			err = d.beads.Line(d.root(state), id, add)
		} else {
			err = d.beads.Changes(d.root(against), d.root(key), add)
		}
		if errors.Is(err, dolt.ErrUnsupported) {
			err = timeline.ErrUnreadable
		}
		return snapshot.DocsOf(docs...), err
	}
	done := 0
	return func(from, to string) (added, removed snapshot.Docs, err error) {
		after, err := linesIn(to, from)
		if err != nil {
			return added, removed, err
		}
		before, err := linesIn(from, to)
		if err != nil {
			return added, removed, err
		}
		done = min(done+1, len(fresh))
		d.cache.Progress(int64(done), int64(len(fresh)))
		w.Checkpoint()
		return after.Without(before), before.Without(after), ctx.Err()
	}, nil
}

// findEntry fills in a commit's Entry. The key of one bead is that of its state, a space and its id.
func (d *Dolt) findEntry(c *timeline.Commit) error {
	hash, err := dolt.ParseHash(c.ID)
	if err != nil {
		return err
	}
	entry, err := d.beads.Entry(hash)
	if entry != nil {
		c.Entry = &timeline.Entry{
			ID: entry.ID, Comments: entry.Comments, Continues: entry.Continues,
			From: d.key(entry.From) + " " + entry.ID, To: c.Key + " " + entry.ID,
		}
	}
	if errors.Is(err, dolt.ErrUnsupported) {
		return nil // comparing the commit will meet it again
	}
	return err
}

// Snapshot returns the beads of a commit.
func (d *Dolt) Snapshot(ctx context.Context, p timeline.Point) (*snapshot.Snapshot, error) {
	if snap := d.cache.Index.Snapshot(p.Key); snap != nil {
		return snap, nil
	}
	if d.stored == nil {
		d.stored = storedTimeline(d.cache, d, condensed)
	}
	// A commit that was passed over has its parent's key.
	if i := d.stored.Index(p.ID); i >= 0 && d.stored.Commits[i].Key == p.Key && !d.stored.Lags(i) {
		return d.cache.Index.Compose(d.stored.DocsAt(i), nil), nil
	}
	if err := d.derive(ctx, p.Key, d.cache.Index.Snapshot(d.current.Key)); err != nil {
		return nil, fmt.Errorf("read Dolt commit %s: %w", p.Short(), orUpgrade(err))
	}
	return d.cache.Index.MustSnapshot(p.Key), nil
}

func (d *Dolt) gaps(t *timeline.Timeline) (warnings []string) {
	if point, ok := t.LastCut(); ok {
		cut := &t.Commits[t.Index(point.ID)]
		warnings = append(warnings, fmt.Sprintf("%s the history before Dolt commit %s", whatCut(cut), cut.Short()))
	}
	if last, n := t.WithGap(timeline.Unreadable); n > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"%d of Dolt's commits cannot be read, and count as changing nothing; --at %s says why", n, last.At()))
	}
	return warnings
}

// errSquashed means that a date lies in a part of the history that is gone. The
// store had beads then, which sets it apart from ErrTooEarly.
var errSquashed = errors.New("no Dolt commit is as old")

func (d *Dolt) errCut(t time.Time, cut *timeline.Commit) error {
	return fmt.Errorf("%w as %s: %s the history before %s",
		errSquashed, t.Format(time.DateTime), whatCut(cut), cut.Time.In(t.Location()).Format(time.DateTime))
}

// whatCut starts a sentence that says why a commit has no history before it.
func whatCut(cut *timeline.Commit) string {
	if isSquash(cut.Subject) {
		return "bd flatten or bd compact removed"
	}
	return "this shallow clone of the database lacks"
}

// Timeline returns that of the present.
func (d *Dolt) Timeline(ctx context.Context) (*timeline.Timeline, error) {
	return strand{d, d.current.Commit}.timeline(ctx, d.cache)
}

// timelineUntil is Timeline for reading the states at one time, which lack no comment of a log.
func (d *Dolt) timelineUntil(ctx context.Context, until time.Time) (*timeline.Timeline, error) {
	t, err := d.Timeline(ctx)
	if err != nil || !t.Lags(len(t.Commits)-1) {
		return t, err
	}
	return t, d.cache.Write(func(w *snapshot.Writer) error {
		differ, err := d.differ(ctx, w, nil)
		if err != nil {
			return err
		}
		return t.SettleUntil(until, differ)
	})
}

// hadBeads reports whether the database held a bead at p, or at any time before.
func (d *Dolt) hadBeads(ctx context.Context, p timeline.Point) (bool, error) {
	snap, err := d.Snapshot(ctx, p)
	if err != nil || Count(snap) > 0 {
		return err == nil, err
	}
	t, err := strand{d, p.ID}.timeline(ctx, d.cache)
	return err == nil && hasBeads(d.cache, t), err
}

// lastReadable is the source that stands in for a present which cannot be read:
// the last commit that can.
type lastReadable struct{ *Dolt }

func (l lastReadable) present(ctx context.Context) (Beads, error) {
	t, err := l.Timeline(ctx)
	if err != nil {
		return Beads{}, err
	}
	c := &t.Commits[len(t.Commits)-1]
	for c.Gap != timeline.NoGap && len(c.From) > 0 {
		c = &t.Commits[c.From[0]]
	}
	b := Beads{Snapshot: l.cache.Index.Compose(t.TipDocs()[0], nil), About: Describe(c.Point, l.zone)}
	b.About.Digest = c.Key
	return b, nil
}
