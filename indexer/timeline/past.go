package timeline

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// Past is everything that a timeline's exports ever held. It is the small part
// of a timeline that a search of the history needs.
type Past struct {
	Ancestry string
	Warnings []string
	// Docs holds one version for each state that a bead was in: of those that
	// differ only by noise, the one held last.
	Docs snapshot.Docs
	// holders lists commits in the timeline's order, ending with the tip.
	holders []Holder
	// Beads is the number of beads that they are versions of.
	Beads int
	// rows has eight bytes for each Doc: the index of its last holder, and the number of its bead.
	rows []byte
}

// Holder is a commit that was the last to hold some version.
type Holder struct {
	Commit gitrepo.ID
	Time   time.Time
	// Key names its snapshot.
	Key string
}

// Tip returns the commit whose past this is.
func (p *Past) Tip() Holder { return p.holders[len(p.holders)-1] }

// Recency orders the versions in Docs: it is larger for one that was held later.
func (p *Past) Recency(doc snapshot.Doc) int { return int(binary.LittleEndian.Uint32(p.rows[8*doc:])) }

// Bead returns a number below Beads that the versions of one bead share.
func (p *Past) Bead(doc snapshot.Doc) int { return int(binary.LittleEndian.Uint32(p.rows[8*doc+4:])) }

// Count returns the number of beads that docs are versions of.
func (p *Past) Count(docs *snapshot.Set) (n int) {
	seen := make([]bool, p.Beads)
	snapshot.Each(docs, func(doc snapshot.Doc) {
		if bead := p.Bead(doc); !seen[bead] {
			seen[bead] = true
			n++
		}
	})
	return n
}

// Holder returns the last commit that held a version in Docs.
func (p *Past) Holder(doc snapshot.Doc) Holder { return p.holders[p.Recency(doc)] }

// Past sums the timeline up. present holds the tip's versions, and all is
// a snapshot of the timeline's Docs.
func (t *Timeline) Past(present snapshot.Docs, all *snapshot.Snapshot) *Past {
	// The last commit to hold a version is the tip, or has a child that removed it.
	tip := len(t.Commits) - 1
	last := map[snapshot.Doc]int{}
	hold := func(docs snapshot.Docs, commit int) {
		for doc := range docs.All() {
			last[doc] = max(last[doc], commit)
		}
	}
	hold(present, tip)
	for i := range t.Commits {
		for p, parent := range t.Commits[i].From {
			hold(t.Commits[i].Removed(p), parent)
		}
	}
	states := make(map[uint64]snapshot.Doc, len(last))
	for doc, commit := range last {
		state := all.Digest(doc)
		if other, ok := states[state]; !ok || commit > last[other] {
			states[state] = doc
		}
	}

	docs := slices.Sorted(maps.Values(states))
	commits := []int{tip}
	for _, doc := range docs {
		commits = append(commits, last[doc])
	}
	slices.Sort(commits)
	commits = slices.Compact(commits)
	p := &Past{Ancestry: t.Ancestry, Warnings: t.Warnings(), Docs: snapshot.DocsOf(docs...)}
	for _, i := range commits {
		p.holders = append(p.holders, Holder{t.Commits[i].ID, t.Commits[i].Time, t.Commits[i].Key})
	}
	if len(docs) > 0 {
		p.rows = make([]byte, 8*(docs[len(docs)-1]+1))
	}
	beads := map[uint64]int{}
	for _, doc := range docs {
		id := all.IDHash(doc)
		if _, ok := beads[id]; !ok {
			beads[id] = len(beads)
		}
		holder, _ := slices.BinarySearch(commits, last[doc])
		binary.LittleEndian.PutUint64(p.rows[8*doc:], uint64(beads[id])<<32|uint64(holder))
	}
	p.Beads = len(beads)
	return p
}

// Encode returns the past as bytes.
func (p *Past) Encode() []byte {
	var w wire.Writer
	w.Text(p.Ancestry)
	w.Texts(p.Warnings)
	w.Int(p.Beads)
	w.Bytes(p.rows)
	w.Bytes(p.Docs.Encode())
	w.Int(len(p.holders))
	for _, h := range p.holders {
		w.Text(string(h.Commit))
		w.Time(h.Time)
		w.Text(h.Key)
	}
	return w
}

// DecodePast is the inverse of Encode. It returns nil if data is no past.
func DecodePast(data []byte) *Past {
	r := wire.NewReader(data)
	p := &Past{Ancestry: r.Text(), Warnings: r.Texts(), Beads: r.Int(), rows: r.Bytes()}
	docs := snapshot.DecodeDocs(r.Bytes())
	p.Docs, p.holders = docs, make([]Holder, r.Len())
	for i := range p.holders {
		p.holders[i] = Holder{gitrepo.ID(r.Text()), r.Time(), r.Text()}
	}
	if r.Err() != nil || len(p.holders) == 0 {
		return nil
	}
	return p
}
