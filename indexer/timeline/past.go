package timeline

import (
	"encoding/binary"
	"iter"
	"slices"

	"bd-explore/indexer/snapshot"
)

// Past is every state that a timeline's beads were ever in. It is the small part
// of a timeline that a search of the history needs.
type Past struct {
	// Basis and Warnings are the caller's, and are stored with the rest.
	Basis    Basis
	Warnings []string
	// Tips holds the newest commit of each origin.
	Tips []Point
	// Docs holds one version for each state of a bead: of those that differ
	// only by noise, the one seen last.
	Docs snapshot.Docs
	// Beads is the number of beads that they are versions of.
	Beads int

	// Current holds those of Docs that the present has. AddPresent sets it.
	Current snapshot.Docs
	// Names knows the renames up to the last tip or, after AddPresent, the present.
	Names Names

	renames []Rename
	// tipDocs holds the versions of each of Tips.
	tipDocs []snapshot.Docs

	// points lists, in the timeline's order, the commits in which a version was last seen.
	points []Point
	// rows has a row for each Doc: the index of that point, and the number of its bead.
	rows []byte
}

const rowSize = 4 + 4

// Recency orders the versions in Docs: it is larger for one that was seen later.
func (p *Past) Recency(doc snapshot.Doc) int {
	return int(binary.LittleEndian.Uint32(p.rows[rowSize*doc:]))
}

// Bead returns a number below Beads that the versions of one bead share.
func (p *Past) Bead(doc snapshot.Doc) int {
	return int(binary.LittleEndian.Uint32(p.rows[rowSize*doc+4:]))
}

func (p *Past) setRow(doc snapshot.Doc, recency, bead int) {
	if missing := rowSize*int(doc+1) - len(p.rows); missing > 0 {
		p.rows = append(p.rows, make([]byte, missing)...)
	}
	binary.LittleEndian.PutUint32(p.rows[rowSize*doc:], uint32(recency))
	binary.LittleEndian.PutUint32(p.rows[rowSize*doc+4:], uint32(bead))
}

// LastSeen returns the last commit that has a version in Docs, or the zero Point if none has.
func (p *Past) LastSeen(doc snapshot.Doc) Point { return p.points[p.Recency(doc)] }

// MoveTip puts a later commit that has the same beads in the place of the last of Tips, if that is of its origin.
func (p *Past) MoveTip(tip Point) bool {
	last := &p.Tips[len(p.Tips)-1]
	if last.Origin != tip.Origin {
		return false
	}
	if n := len(p.points); n > 0 && p.points[n-1].ID == last.ID {
		p.points[n-1] = tip
	}
	*last = tip
	return true
}

// AddPresent adds the states of beads that only the present has, and makes the
// versions of a renamed bead those of one.
func (p *Past) AddPresent(present *snapshot.Snapshot, index *snapshot.Index) {
	unseen := present.Docs().Without(p.Docs)
	p.Current = present.Docs().Without(unseen)
	if !unseen.IsEmpty() {
		p.addUnseen(unseen, index)
	}
	pending := PendingRenames(p.tipDocs, present, index)
	if len(pending) > 0 || p.changesARenamedID(present, index) {
		p.follow(append(p.renames, pending...), present, index.Compose(snapshot.Union(p.Docs, unseen), nil))
	}
}

// addUnseen adds versions of the present to Current, and to Docs unless one
// there differs only by noise. That one then stands in for it.
func (p *Past) addUnseen(unseen snapshot.Docs, index *snapshot.Index) {
	both := index.Compose(snapshot.Union(p.Docs, unseen), nil)
	uncommitted := len(p.points)
	p.points = append(p.points, Point{})
	var added, standIns []snapshot.Doc
	for doc := range unseen.All() {
		older := slices.DeleteFunc(both.Versions(both.ID(doc)), func(other snapshot.Doc) bool { return !p.Docs.Contains(other) })
		if i := slices.IndexFunc(older, func(other snapshot.Doc) bool { return both.Digest(other) == both.Digest(doc) }); i >= 0 {
			standIns = append(standIns, older[i])
			continue
		}
		added = append(added, doc)
		if len(older) > 0 {
			p.setRow(doc, uncommitted, p.Bead(older[0]))
		} else {
			p.setRow(doc, uncommitted, p.Beads)
			p.Beads++
		}
	}
	p.Docs = snapshot.Union(p.Docs, snapshot.DocsOf(added...))
	p.Current = snapshot.Union(p.Current, snapshot.DocsOf(added...), snapshot.DocsOf(standIns...))
}

// changesARenamedID reports whether the present differs from the last tip in a
// bead whose id is in a rename. Only then can the renames end otherwise there.
func (p *Past) changesARenamedID(present *snapshot.Snapshot, index *snapshot.Index) bool {
	if len(p.renames) == 0 {
		return false
	}
	tip := p.tipDocs[len(p.tipDocs)-1]
	differing := index.Compose(snapshot.Union(tip.Without(present.Docs()), present.Docs().Without(tip)), nil)
	ids := map[string]bool{}
	for doc := range differing.Docs().All() {
		ids[differing.ID(doc)] = true
	}
	return slices.ContainsFunc(p.renames, func(r Rename) bool { return ids[r.From] || ids[r.To] })
}

// follow sets Names for renames that end in latest, and numbers the beads by their current ids.
func (p *Past) follow(renames []Rename, latest, all *snapshot.Snapshot) {
	p.Names = NewNames(renames, latest, all)
	number(p, func(doc snapshot.Doc) string { return p.Names.Of(all, doc) })
}

// number numbers the beads of p anew. Versions are of one bead if they have the same key.
func number[K comparable](p *Past, keyOf func(snapshot.Doc) K) {
	numbers := make(map[K]int, p.Docs.Len())
	for doc := range p.Docs.All() {
		key := keyOf(doc)
		n, isNumbered := numbers[key]
		if !isNumbered {
			n = len(numbers)
			numbers[key] = n
		}
		p.setRow(doc, p.Recency(doc), n)
	}
	p.Beads = len(numbers)
}

// Past sums the timeline up.
func (t *Timeline) Past(index *snapshot.Index) *Past {
	all := index.Compose(t.docs, nil)
	p := &Past{renames: t.Renames(), tipDocs: t.TipDocs()}
	for _, tip := range t.Tips() {
		p.Tips = append(p.Tips, t.Commits[tip].Point)
	}
	docs := slices.Collect(t.docs.All())
	if len(docs) == 0 {
		return p
	}
	end := docs[len(docs)-1] + 1
	lastSeen := t.lastSeen(end)

	byDigest := make(map[uint64]snapshot.Doc, len(docs))
	for _, doc := range docs {
		other, taken := byDigest[all.Digest(doc)]
		if !taken || lastSeen[doc] > lastSeen[other] {
			byDigest[all.Digest(doc)] = doc
		}
	}
	docs = slices.DeleteFunc(docs, func(doc snapshot.Doc) bool { return byDigest[all.Digest(doc)] != doc })
	p.Docs = snapshot.DocsOf(docs...)

	isPoint := make([]bool, len(t.Commits))
	for _, doc := range docs {
		isPoint[lastSeen[doc]] = true
	}
	recency := make([]int, len(t.Commits))
	for i := range t.Commits {
		if isPoint[i] {
			recency[i] = len(p.points)
			p.points = append(p.points, t.Commits[i].Point)
		}
	}

	p.rows = make([]byte, rowSize*end)
	for _, doc := range docs {
		p.setRow(doc, recency[lastSeen[doc]], 0)
	}
	if len(p.renames) > 0 {
		p.follow(p.renames, index.Compose(p.tipDocs[len(p.tipDocs)-1], nil), index.Compose(p.Docs, nil))
	} else {
		number(p, all.IDHash)
	}
	return p
}

// lastSeen returns, for each Doc below end, the position of the last commit to
// have it. That commit is a tip, or has a child that removed the version.
func (t *Timeline) lastSeen(end snapshot.Doc) []int {
	last := make([]int, end)
	see := func(docs iter.Seq[snapshot.Doc], commit int) {
		for doc := range docs {
			last[doc] = max(last[doc], commit)
		}
	}
	for i, tip := range t.Tips() {
		see(t.tipDocs[i].All(), tip)
	}
	for i := range t.Commits {
		for n, parent := range t.Commits[i].From {
			see(t.Commits[i].Removed(n).All(), parent)
		}
	}
	return last
}
