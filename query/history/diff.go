package history

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Diff sorts the differences between two snapshots into an answer.
func Diff(from, to *snapshot.Snapshot, differences []snapshot.Difference) *answer.Diff {
	d := &answer.Diff{Added: []answer.Entry{}, Removed: []answer.Entry{}, Changed: []answer.Entry{}}
	for _, difference := range differences {
		switch {
		case difference.Old == snapshot.None:
			d.Added = append(d.Added, entry(to.Card(difference.New)))
		case difference.New == snapshot.None:
			d.Removed = append(d.Removed, entry(from.Card(difference.Old)))
		default:
			before, after := from.Bead(difference.Old), to.Bead(difference.New)
			e := entry(&after.Card)
			e.Changes = Changes(before, after)
			e.Kind = kind(before, after, e.Changes)
			d.Changed = append(d.Changed, e)
		}
	}
	return d
}

func entry(c *bead.Card) answer.Entry {
	return answer.Entry{Ref: answer.RefOf(c)}
}
