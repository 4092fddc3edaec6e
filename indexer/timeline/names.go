package timeline

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// Names knows which ids are those of one bead. The zero value knows of no rename.
type Names struct {
	// current gives the id that a bead ends with, for each that it has had.
	current map[identity]string
	// former lists a bead's other ids, under its current one.
	former map[string][]identity
	// moved leads from each id that no bead has any more to the current one.
	moved map[string]string
	// born is set for each renamed bead that is alive, under its current id.
	born map[string]int64
}

// identity is a bead under one id. An id that was given up may be given to another bead.
type identity struct {
	id   string
	born int64
}

// lineage is the ids of one bead. The last is the one that it was last given.
type lineage struct {
	ids  []string
	born int64
}

// NewNames follows renames, which are oldest first, to the state in which they
// end. An id that this still has is never a former one, as when an old export
// was imported beside the renamed beads. all has every version.
func NewNames(renames []Rename, latest, all *snapshot.Snapshot) Names {
	if len(renames) == 0 {
		return Names{}
	}
	n := emptyNames()
	for _, l := range lineages(renames) {
		n.add(l, latest)
	}
	// An id that was given to several beads stands for the last of them.
	for former, name := range n.current {
		_, taken := youngest(latest, former.id)
		last, _ := youngest(all, former.id)
		if !taken && last == former.born {
			n.moved[former.id] = name
		}
	}
	return n
}

func emptyNames() Names {
	return Names{current: map[identity]string{}, former: map[string][]identity{}, moved: map[string]string{}, born: map[string]int64{}}
}

// youngest returns when the last bead in snap to be given an id was created.
func youngest(snap *snapshot.Snapshot, id string) (second int64, found bool) {
	for _, doc := range snap.Versions(id) {
		if !snap.Shape(doc).Tombstone() && (!found || born(snap, doc) > second) {
			second = born(snap, doc)
			found = true
		}
	}
	return second, found
}

// add records a lineage, which may go on to the latest state.
func (n Names) add(l *lineage, latest *snapshot.Snapshot) {
	isAlive := func(id string) bool {
		born, taken := youngest(latest, id)
		return taken && born == l.born
	}
	name := l.ids[len(l.ids)-1]
	for _, id := range l.ids {
		if isAlive(id) {
			name = id
		}
	}
	if isAlive(name) {
		n.born[name] = l.born
	}
	for _, id := range l.ids {
		if id == name || isAlive(id) {
			continue
		}
		n.addFormer(identity{id, l.born}, name)
	}
}

func (n Names) addFormer(former identity, name string) {
	n.current[former] = name
	n.former[name] = append(n.former[name], former)
}

// lineages joins renames into chains, in the order in which those last grew.
func lineages(renames []Rename) (list []*lineage) {
	of := map[identity]*lineage{}
	for _, r := range renames {
		joined := &lineage{born: r.Born}
		for _, id := range []string{r.From, r.To} {
			if part := of[identity{id, r.Born}]; part != nil {
				joined.ids = append(joined.ids, part.ids...)
				part.ids = nil
			}
		}
		joined.ids = slices.DeleteFunc(joined.ids, func(id string) bool { return id == r.From || id == r.To })
		joined.ids = append(joined.ids, r.From, r.To)
		for _, id := range joined.ids {
			of[identity{id, r.Born}] = joined
		}
		list = append(list, joined)
	}
	return slices.DeleteFunc(list, func(l *lineage) bool { return l.ids == nil })
}

// IsEmpty reports whether no bead has a former id.
func (n Names) IsEmpty() bool { return len(n.current) == 0 }

// Current returns the id of the bead that last had id. That is id unless it was renamed.
func (n Names) Current(id string) string {
	if current, moved := n.moved[id]; moved {
		return current
	}
	return id
}

// Former returns the ids that lead to the bead with this current id, oldest first.
func (n Names) Former(id string) (ids []string) {
	for _, former := range n.former[id] {
		if n.moved[former.id] == id {
			ids = append(ids, former.id)
		}
	}
	return ids
}

// Of returns the current id of a version's bead.
func (n Names) Of(snap *snapshot.Snapshot, doc snapshot.Doc) string {
	id := snap.ID(doc)
	if current, renamed := n.current[identity{id, born(snap, doc)}]; renamed {
		return current
	}
	return id
}

// Versions returns the versions in snap of the bead with this current id, under any id.
// If it took that id over from another bead, those of the other are left out.
func (n Names) Versions(snap *snapshot.Snapshot, id string) []snapshot.Doc {
	docs := snap.Versions(id)
	for _, former := range n.former[id] {
		docs = append(docs, snap.Versions(former.id)...)
	}
	slices.Sort(docs)
	second, renamed := n.born[id]
	return slices.DeleteFunc(slices.Compact(docs), func(doc snapshot.Doc) bool {
		return n.Of(snap, doc) != id || renamed && born(snap, doc) != second
	})
}

// Pair is Renamed for two snapshots that any number of commits lie between.
func (n Names) Pair(from, to *snapshot.Snapshot, differences []snapshot.Difference) (pairs []snapshot.Difference) {
	if n.IsEmpty() {
		return nil
	}
	gone := map[string]snapshot.Doc{}
	for _, d := range differences {
		if d.New == snapshot.None {
			gone[n.Of(from, d.Old)] = d.Old
		}
	}
	for _, d := range differences {
		if d.Old != snapshot.None {
			continue
		}
		if old, went := gone[n.Of(to, d.New)]; went && born(from, old) == born(to, d.New) {
			pairs = append(pairs, snapshot.Difference{ID: d.ID, Old: old, New: d.New})
		}
	}
	return pairs
}

// Rewrite returns text with each former id in it exchanged for the current one.
func (n Names) Rewrite(text string) string { return bead.ReplaceIDs(text, n.moved) }
