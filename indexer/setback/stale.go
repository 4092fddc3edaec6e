package setback

import (
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// replacement is what one commit did to one bead. Either version may be None.
type replacement struct{ old, new snapshot.Doc }

// pair matches the versions that went with those that came. It leaves out the
// beads whose facts stayed the same, and those that have a tombstone.
func pair(all *snapshot.Snapshot, removed snapshot.Docs, successor func(old snapshot.Doc) snapshot.Doc) (pairs []replacement) {
	for old := range removed.All() {
		if shape := all.Shape(old); shape.Tombstone() || shape.Memory() {
			continue
		}
		next := successor(old)
		if !exists(next) || all.Digest(next) != all.Digest(old) && !all.Shape(next).Tombstone() {
			pairs = append(pairs, replacement{old, next})
		}
	}
	return pairs
}

// goesBackwards reports whether a bead's time of update fell by more than
// rounding. If its time of creation moved too, a migration changed the clock.
func goesBackwards(all *snapshot.Snapshot, r replacement) bool {
	return exists(r.new) &&
		all.Updated(r.new).Before(all.Updated(r.old).Truncate(time.Second)) &&
		all.Created(r.new).Sub(all.Created(r.old)).Abs() <= time.Second
}

// isEarlier reports whether a replacement put an earlier version of a bead back. That its
// time fell does not prove it, since bd 1.0.5 sometimes writes local time for UTC. So the new
// version must also be from before the first edit, from before the close, or one that was seen.
func isEarlier(all *snapshot.Snapshot, r replacement, wasSeen func(replacement) bool) bool {
	if !goesBackwards(all, r) {
		return false
	}
	updated := all.Updated(r.new)
	isUnedited := isSameTime(updated, all.Created(r.new))
	closed := all.Closed(r.old)
	isUnclosed := all.Shape(r.old).Closed() && !all.Shape(r.new).Closed() && (closed.IsZero() || updated.Before(closed))
	return isUnedited || isUnclosed || wasSeen(r)
}

// isSameTime allows for rounding.
func isSameTime(a, b time.Time) bool { return a.Sub(b).Abs() < time.Second }

// standsStill reports whether a bead's time of update stayed, as it does when only
// its comments, labels or edges change.
func standsStill(all *snapshot.Snapshot, r replacement) bool {
	return exists(r.new) && isSameTime(all.Updated(r.new), all.Updated(r.old))
}

func hasComments(all *snapshot.Snapshot, doc snapshot.Doc) bool {
	return all.Shape(doc).Fields().Has(record.FieldComments)
}

// omitsComments reports whether an export seems written by a bd that leaves all
// comments out, as those before 0.49 did in some commands.
func omitsComments(all *snapshot.Snapshot, pairs []replacement) bool {
	const leastStripped = 3
	stripped := 0
	for _, r := range pairs {
		switch {
		case !exists(r.new):
		case hasComments(all, r.new):
			return false
		case hasComments(all, r.old):
			stripped++
		}
	}
	return stripped >= leastStripped
}

// stale returns the replacements of one commit that are the doing of a stale export.
// A comment, an edge or a whole bead may also be removed on purpose, so those count
// only beside a bead that shows the export to be stale.
func stale(all *snapshot.Snapshot, pairs []replacement, wasSeen func(replacement) bool) []replacement {
	// The export was written at this time or later.
	var written time.Time
	isStale := false
	for _, r := range pairs {
		if isEarlier(all, r, wasSeen) {
			isStale = true
			if updated := all.Updated(r.new); updated.After(written) {
				written = updated
			}
		}
	}
	if !isStale {
		return nil
	}
	commentsTell := !omitsComments(all, pairs)
	return slices.DeleteFunc(slices.Clone(pairs), func(r replacement) bool {
		if !exists(r.new) {
			return all.Created(r.old).Before(written) // the export would have had it, unless it was deleted
		}
		mayLose := goesBackwards(all, r) || commentsTell && standsStill(all, r)
		return !mayLose
	})
}

// InWorkingFile returns, by id, the setbacks of a working file against the export
// of the last commit. working must be able to read the versions of both.
func InWorkingFile(committed, working *snapshot.Snapshot) (setbacks []Setback) {
	pairs := pair(working, committed.Docs().Without(working.Docs()), func(old snapshot.Doc) snapshot.Doc {
		now, _ := working.Find(working.ID(old))
		return now
	})
	for _, r := range stale(working, pairs, func(replacement) bool { return false }) {
		setbacks = append(setbacks, Setback{
			ID: working.ID(r.old), MayBeRevert: true, Lost: r.old, Left: r.new, base: r.new, backwards: goesBackwards(working, r),
		})
	}
	slices.SortStableFunc(setbacks, byID)
	return setbacks
}
