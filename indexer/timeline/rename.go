package timeline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// Neither an export nor Dolt records a rename: one bead goes and another comes.
// They are taken for the same if they were created in the same second and say the
// same, ids aside. Beads that are made in bulk share both, so a pair must also be
// the only one that fits.

// Rename says that a bead changed its id.
type Rename struct {
	From, To string
	// Born tells the bead from others that have had one of those ids.
	Born int64
}

// born is the second in which a version's bead was created. Dolt rounds to seconds.
func born(snap *snapshot.Snapshot, doc snapshot.Doc) int64 {
	return snap.Created(doc).Round(time.Second).Unix()
}

// Renamed pairs the beads that go with those that come in their place, and
// returns the pairs under their new ids, sorted. differences are those from one
// snapshot to the other.
func Renamed(from, to *snapshot.Snapshot, differences []snapshot.Difference) []snapshot.Difference {
	masks := map[string]string{}
	for _, d := range differences {
		if d.Old == snapshot.None || d.New == snapshot.None {
			masks[d.ID] = ""
		}
	}
	var pairs []snapshot.Difference
	for _, c := range cohorts(from, to, differences) {
		gone := candidates(from, c.gone, false, masks)
		came := candidates(to, c.came, true, masks)
		pairs = append(pairs, pair(gone, came)...)
	}
	slices.SortFunc(pairs, func(a, b snapshot.Difference) int { return cmp.Compare(a.ID, b.ID) })
	return pairs
}

// MayRename reports whether a bead goes and another of the same second comes.
func MayRename(from, to *snapshot.Snapshot, differences []snapshot.Difference) bool {
	return len(cohorts(from, to, differences)) > 0
}

// cohort is the beads of one second that go and that come.
type cohort struct{ gone, came []snapshot.Doc }

// cohorts returns those that have both.
func cohorts(from, to *snapshot.Snapshot, differences []snapshot.Difference) (list []cohort) {
	gone := map[int64][]snapshot.Doc{}
	came := map[int64][]snapshot.Doc{}
	for _, d := range differences {
		switch {
		case d.New == snapshot.None && !from.Created(d.Old).IsZero():
			second := born(from, d.Old)
			gone[second] = append(gone[second], d.Old)
		case d.Old == snapshot.None:
			second := born(to, d.New)
			came[second] = append(came[second], d.New)
		}
	}
	for second, docs := range gone {
		if len(came[second]) > 0 {
			list = append(list, cohort{gone: docs, came: came[second]})
		}
	}
	return list
}

// candidate is one side of what may be a rename.
type candidate struct {
	doc snapshot.Doc
	id  string
	// likenesses are the ways to recognise it, the surest first. "" recognises nothing.
	likenesses [numLikenesses]string
	paired     bool
}

const numLikenesses = 4

func candidates(snap *snapshot.Snapshot, docs []snapshot.Doc, isNew bool, masks map[string]string) []candidate {
	list := make([]candidate, len(docs))
	for i, doc := range docs {
		b := snap.Bead(doc)
		list[i] = candidate{doc: doc, id: b.ID, likenesses: likenesses(b, isNew, masks)}
	}
	return list
}

// likenesses allow for an export that gathers a rename and some edits into one commit.
func likenesses(b *bead.Bead, isNew bool, masks map[string]string) (list [numLikenesses]string) {
	likeness := func(parts ...string) string {
		// What is made from a template is not the template.
		return strconv.FormatBool(b.IsTemplate()) + "\x00" + bead.ReplaceIDs(strings.Join(parts, "\x00"), masks)
	}
	end := bead.Ending(b.ID)
	list[0] = likeness(end, b.Title)
	if b.Description != "" {
		list[1] = likeness(end, b.Description)
	}
	// bd rename leaves the bead's own text alone, so one that has the new id was written under it.
	if text := b.Title + "\n" + b.Description; isNew && bead.ReplaceIDs(text, map[string]string{b.ID: ""}) != text {
		return list
	}
	var facts []string
	b.Facts(func(f bead.Fact) { facts = append(facts, likeness(f.Field, f.Value)) })
	slices.Sort(facts)
	list[2] = strings.Join(facts, "\x00")
	list[3] = likeness(b.Title, b.Description)
	return list
}

// pair matches the candidates that have a likeness which no other on their side has.
func pair(gone, came []candidate) (pairs []snapshot.Difference) {
	for n := range numLikenesses {
		arrivals := byLikeness(came, n)
		for likeness, olds := range byLikeness(gone, n) {
			news := arrivals[likeness]
			if len(olds) == 1 && len(news) == 1 {
				olds[0].paired = true
				news[0].paired = true
				pairs = append(pairs, snapshot.Difference{ID: news[0].id, Old: olds[0].doc, New: news[0].doc})
			}
		}
	}
	return pairs
}

func byLikeness(list []candidate, n int) map[string][]*candidate {
	groups := map[string][]*candidate{}
	for i := range list {
		if c := &list[i]; !c.paired && c.likenesses[n] != "" {
			groups[c.likenesses[n]] = append(groups[c.likenesses[n]], c)
		}
	}
	return groups
}

// PendingRenames returns the renames that the present has made since the given
// states, which are those of the newest commits.
func PendingRenames(tips []snapshot.Docs, present *snapshot.Snapshot, index *snapshot.Index) (renames []Rename) {
	for _, tip := range tips {
		renames = append(renames, renamesIn(index, tip.Without(present.Docs()), present.Docs().Without(tip))...)
	}
	return renames
}

// renamesIn returns the renames in a step that removes some versions and adds others.
func renamesIn(index *snapshot.Index, removed, added snapshot.Docs) (renames []Rename) {
	if removed.IsEmpty() || added.IsEmpty() {
		return nil
	}
	from := index.Compose(removed, nil)
	to := index.Compose(added, nil)
	for _, d := range Renamed(from, to, snapshot.Compare(from, to)) {
		renames = append(renames, Rename{From: from.ID(d.Old), To: d.ID, Born: born(to, d.New)})
	}
	return renames
}

// FindRenames fills in the Renames of the fresh commits, which Advance has just
// added. index must hold their versions.
func (t *Timeline) FindRenames(fresh []Commit, index *snapshot.Index) {
	isFresh := (&Timeline{Commits: fresh}).IDs()
	for i := range t.Commits {
		if c := &t.Commits[i]; isFresh[c.ID] && len(c.From) > 0 {
			c.Renames = renamesIn(index, c.Removed(0).Docs(), c.Added().Docs())
		}
	}
}

// Renames returns those of all commits, oldest first.
func (t *Timeline) Renames() (renames []Rename) {
	for i := range t.Commits {
		renames = append(renames, t.Commits[i].Renames...)
	}
	return renames
}
