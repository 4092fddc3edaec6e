package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/shell"
	"bd-explore/query/alike"
	"bd-explore/query/answer"
)

// Home is where a bead is.
type Home struct {
	// Store is as in an answer.Ref, and Dir is the --store that names it from any directory.
	Store, Dir string
}

// Duplicates returns the likeliest duplicate of each live bead, most similar first.
// One bead of each pair is in allowed.
func Duplicates(ctx context.Context, snap *snapshot.Snapshot, allowed *snapshot.Set, homeOf func(snapshot.Doc) Home) ([]answer.Duplicate, error) {
	measure := alike.New(snap)
	all := snap.All()
	found := []answer.Duplicate{}
	for _, doc := range snap.Unclosed() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if shape := snap.Shape(doc); !shape.IsBead() || shape.Unexported() || !snap.Card(doc).Live() {
			continue
		}
		among := allowed
		if allowed.Test(uint(doc)) {
			among = all
		}
		if match, ok := measure.Duplicate(doc, among); ok {
			found = append(found, describeDuplicate(housed{snap.Card(doc), homeOf(doc)}, housed{match.Card, homeOf(match.Doc)}, alike.Similarity(match.Score)))
		}
	}
	slices.SortFunc(found, func(a, b answer.Duplicate) int {
		return cmp.Or(
			cmp.Compare(b.Similarity, a.Similarity), slices.Compare(a.IDs[:], b.IDs[:]),
			strings.Compare(a.Beads[0].Store, b.Beads[0].Store), strings.Compare(a.Beads[1].Store, b.Beads[1].Store),
		)
	})
	// One bead can be closed only once.
	type key struct{ store, id string }
	closed := map[key]bool{}
	return slices.DeleteFunc(found, func(d answer.Duplicate) bool {
		dropped := key{d.Beads[0].Store, d.IDs[0]}
		repeats := closed[dropped]
		closed[dropped] = true
		return repeats
	}), nil
}

// housed is a bead and where it is.
type housed struct {
	card *bead.Card
	Home
}

// describeDuplicate keeps the bead that is closed, else one that is being worked on, else the older.
// Being alike is a guess, so the command only shows the two.
func describeDuplicate(drop, keep housed, similarity float64) answer.Duplicate {
	if ratherKeep(drop.card, keep.card) {
		drop, keep = keep, drop
	}
	d := answer.Duplicate{
		IDs: [2]string{drop.card.ID, keep.card.ID}, Similarity: similarity,
		Beads: [2]answer.Ref{answer.RefOf(drop.card), answer.RefOf(keep.card)},
	}
	d.Beads[0].Store = drop.Store
	d.Beads[1].Store = keep.Store
	show := shell.New("bd-explore show", d.IDs[:]...).With("store", drop.Dir)
	if keep.Dir != drop.Dir {
		show = show.With("store", keep.Dir)
	}
	d.Command = show.String()
	return d
}

// ratherKeep reports whether live is to be kept, and other closed.
func ratherKeep(live, other *bead.Card) bool {
	isTaken := func(c *bead.Card) bool { return c.Status == bead.InProgress }
	switch {
	case !other.Live():
		return false
	case isTaken(live) != isTaken(other):
		return isTaken(live)
	}
	return cmp.Or(live.Created.Compare(other.Created), strings.Compare(live.ID, other.ID)) < 0
}
