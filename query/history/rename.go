package history

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// idField is the field of the change that a rename makes.
const idField = "id"

// Renaming is the renames from one snapshot to another.
type Renaming struct {
	// Differences are those that it was made from, by id, but a renamed bead is one of
	// them: under its new id, and with both of its versions.
	Differences []snapshot.Difference
	newIDs      map[string]string
	names       timeline.Names
}

// PairRenames finds the renames among the differences from one snapshot to another.
// A bead that was also rewritten in between is known only to the history, so if
// one may have been renamed it calls inHistory, unless that is nil.
func PairRenames(from, to *snapshot.Snapshot, differences []snapshot.Difference, inHistory func() timeline.Names) Renaming {
	r := Renaming{newIDs: map[string]string{}}
	if inHistory != nil && timeline.MayRename(from, to, differences) {
		r.names = inHistory()
	}
	pairs := map[string]snapshot.Difference{}
	for _, pair := range slices.Concat(r.names.Pair(from, to, differences), timeline.Renamed(from, to, differences)) {
		oldID := from.ID(pair.Old)
		if _, taken := pairs[pair.ID]; !taken && r.NewID(oldID) == "" {
			r.newIDs[oldID] = pair.ID
			pairs[pair.ID] = pair
		}
	}
	for _, d := range differences {
		if pair, renamed := pairs[d.ID]; renamed {
			r.Differences = append(r.Differences, pair)
		} else if r.NewID(d.ID) == "" {
			r.Differences = append(r.Differences, d)
		}
	}
	return r
}

// NewID returns the id that a bead was given, or "" if it was not renamed.
func (r Renaming) NewID(old string) string { return r.newIDs[old] }

// Changes is the package's Changes, without the edits that only follow the
// renames. So it may find none between versions that differ.
func (r Renaming) Changes(before, after *bead.Bead) []answer.Change {
	return withoutRewording(Changes(before, after), func(text string) string {
		return r.names.Rewrite(bead.ReplaceIDs(text, r.newIDs))
	})
}

// withoutRewording drops the changes by which edges and texts only come to use
// new ids. rewrite exchanges the old ids in a text for those.
func withoutRewording(changes []answer.Change, rewrite func(string) string) []answer.Change {
	type entry struct{ field, value string }
	went := map[entry]bool{}
	came := map[entry]bool{}
	for _, c := range changes {
		went[entry{c.Field, rewrite(c.Old)}] = true
		came[entry{c.Field, rewrite(c.New)}] = true
	}
	return slices.DeleteFunc(changes, func(c answer.Change) bool {
		switch {
		case c.Field == idField:
			return false
		case c.New == "":
			return came[entry{c.Field, rewrite(c.Old)}]
		}
		return went[entry{c.Field, rewrite(c.New)}]
	})
}

func isRename(c answer.Change) bool { return c.Field == idField }
