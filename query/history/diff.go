package history

import (
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Diff sorts the differences between two snapshots into an answer. It leaves out
// those that fail keep, to which a renamed bead is one difference.
func Diff(from, to *snapshot.Snapshot, renaming Renaming, keep func(snapshot.Difference) bool) *answer.Diff {
	d := &answer.Diff{Added: []answer.Entry{}, Removed: []answer.Entry{}, Changed: []answer.Entry{}, Closed: []answer.Closing{}}
	for _, difference := range renaming.Differences {
		switch {
		case !keep(difference):
			continue
		case difference.Old == snapshot.None:
			d.Added = append(d.Added, answer.Entry{Ref: answer.RefOf(to.Card(difference.New))})
		case difference.New == snapshot.None:
			d.Removed = append(d.Removed, answer.Entry{Ref: answer.RefOf(from.Card(difference.Old))})
		default:
			before := from.Bead(difference.Old)
			after := to.Bead(difference.New)
			if changes := renaming.Changes(before, after); len(changes) > 0 {
				d.Changed = append(d.Changed, answer.Entry{Ref: answer.RefOf(&after.Card), Kind: kind(before, after, changes), Changes: changes})
			}
		}
		if closes(from, to, difference) {
			d.Closed = append(d.Closed, Closing(to.Bead(difference.New)))
		}
	}
	return d
}

// closes reports whether a bead was closed between two snapshots, for the first time or again.
func closes(from, to *snapshot.Snapshot, d snapshot.Difference) bool {
	switch {
	case d.New == snapshot.None || !to.Shape(d.New).Closed():
		return false
	case d.Old == snapshot.None || !from.Shape(d.Old).Closed():
		return true
	}
	// A migration may round the time, fill in one that was missing, or shift them all.
	before := from.Closed(d.Old)
	isShifted := to.Created(d.New).Sub(from.Created(d.Old)).Abs() > time.Second
	return !before.IsZero() && !isShifted && to.Closed(d.New).Sub(before) > time.Second
}

// Closing returns what a Diff says of a bead that was closed.
func Closing(b *bead.Bead) answer.Closing {
	return answer.Closing{Ref: answer.RefOf(&b.Card), Reason: b.CloseReason, At: b.ClosedAt, Dropped: b.Dropped()}
}
