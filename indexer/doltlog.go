package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer/doltbeads"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/dolt"
)

// This file makes doltStore an archive. Its methods are called once the present has been read.

func (d *doltStore) origin() timeline.Origin { return timeline.Dolt }

// ancestry need not tell of parents, since a commit's hash covers those.
func (d *doltStore) ancestry() string {
	if d.served {
		return "served"
	}
	return "dolt"
}

// head returns the commit that the present rests on.
func (d *doltStore) head() string { return *d.current.About.DoltCommit }

func (d *doltStore) isHead(_ context.Context, id string) bool { return id == d.head() }

func (d *doltStore) point(c dolt.Commit) timeline.Point {
	// bd compact gives later commits new committer times, and keeps the author's.
	return timeline.Point{Origin: timeline.Dolt, ID: c.Hash.String(), Time: c.AuthorTime, Key: d.key(c.Root)}
}

func (d *doltStore) commit(ctx context.Context, id string) (dolt.Commit, error) {
	hash, err := dolt.ParseHash(id)
	if err != nil {
		return dolt.Commit{}, err
	}
	if err := d.open(ctx); err != nil {
		return dolt.Commit{}, err
	}
	return d.db.Commit(hash)
}

// walk visits tips and their ancestors, each once. It does not go past a commit
// for which visit returns false.
func (d *doltStore) walk(tips []dolt.Hash, visit func(dolt.Commit) bool) error {
	seen := map[dolt.Hash]bool{}
	for waiting := slices.Clone(tips); len(waiting) > 0; {
		hash := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if seen[hash] {
			continue
		}
		seen[hash] = true
		c, err := d.db.Commit(hash)
		if err != nil {
			return err
		}
		if visit(c) {
			waiting = append(waiting, c.Parents...)
		}
	}
	return nil
}

// descends reports whether head is the given commit or comes after it.
func (d *doltStore) descends(head dolt.Commit, id string) (found bool) {
	hash, _ := dolt.ParseHash(id)
	ancestor, err := d.db.Commit(hash)
	if err != nil {
		return false
	}
	_ = d.walk([]dolt.Hash{head.Hash}, func(c dolt.Commit) bool { // what cannot be read is not found
		found = found || c.Hash == hash
		return !found && c.Height > ancestor.Height
	})
	return found
}

func (d *doltStore) log(ctx context.Context, known *timeline.Timeline, tip string) ([]timeline.Commit, error) {
	last, err := d.commit(ctx, tip)
	if err != nil {
		return nil, err
	}
	isKnown := known.IDs()
	var commits []dolt.Commit
	err = d.walk([]dolt.Hash{last.Hash}, func(c dolt.Commit) bool {
		if isKnown[c.Hash.String()] {
			return false
		}
		commits = append(commits, c)
		return true
	})
	slices.SortStableFunc(commits, func(a, b dolt.Commit) int { return cmp.Compare(a.Height, b.Height) })
	fresh := make([]timeline.Commit, len(commits))
	for i, c := range commits {
		subject, _, _ := strings.Cut(c.Message, "\n")
		fresh[i] = timeline.Commit{
			Point: d.point(c), Author: doltbeads.Actor(c.Message), AuthorTime: c.AuthorTime, Subject: subject, Cut: isSquash(subject),
		}
		for _, parent := range c.Parents {
			fresh[i].Parents = append(fresh[i].Parents, parent.String())
		}
	}
	return fresh, err
}

// isSquash reports whether bd flatten or bd compact made a commit out of many.
func isSquash(subject string) bool {
	return strings.HasPrefix(subject, "flatten: squash ") || strings.HasPrefix(subject, "compact: squash ")
}

// differ reads the lines that may differ on both sides, and so needs no state
// of any commit. Those that a migration left as they were cancel out.
func (d *doltStore) differ(ctx context.Context, w *snapshot.Writer, fresh []timeline.Commit) (timeline.Differ, error) {
	linesIn := func(key, against string) (snapshot.Docs, error) {
		var docs []snapshot.Doc
		err := d.beads.Changes(d.root(against), d.root(key), func(_ string, line []byte) error {
			if line != nil {
				docs = append(docs, w.Add(line))
			}
			return nil
		})
		if errors.Is(err, dolt.ErrUnsupported) {
			err = timeline.ErrUnreadable
		}
		return docsOf(docs), err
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
		d.report(int64(done), int64(len(fresh)))
		return after.Without(before), before.Without(after), errors.Join(ctx.Err(), w.Checkpoint())
	}, nil
}

func (d *doltStore) snapshot(ctx context.Context, p timeline.Point) (*snapshot.Snapshot, error) {
	if snap := d.Index.Snapshot(p.Key); snap != nil {
		return snap, nil
	}
	if d.stored == nil {
		d.stored = d.knownTimeline(d)
	}
	// A commit that was passed over has its parent's key.
	if i := d.stored.Index(p.ID); i >= 0 && d.stored.Commits[i].Key == p.Key {
		return d.Index.Compose(d.stored.DocsAt(i), nil), nil
	}
	err := d.open(ctx)
	if err == nil {
		err = d.derive(p.Key, d.current.Snapshot)
	}
	if err != nil {
		return nil, fmt.Errorf("read Dolt commit %s: %w", p.Short(), err)
	}
	return d.Index.MustSnapshot(p.Key), nil
}

func (d *doltStore) gaps(t *timeline.Timeline) (warnings []string) {
	if cut, ok := t.LastCut(); ok {
		warnings = append(warnings, fmt.Sprintf("bd flatten or bd compact removed the history before Dolt commit %s", cut.Short()))
	}
	if last, n := t.WithGap(timeline.Unreadable); n > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"%d of Dolt's commits cannot be read, and count as changing nothing; --at %s says why", n, last.At()))
	}
	return warnings
}

// whole returns the timeline of the present.
func (d *doltStore) whole(ctx context.Context) (*timeline.Timeline, error) {
	return d.timeline(ctx, strand{d, d.head()})
}
