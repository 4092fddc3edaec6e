package corpus

import (
	"cmp"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
)

// Corpus is the Beads of one or more stores, and perhaps their writings, which are ranked, sorted and counted as
// if one store had them all. Edges and neighbours remain the business of each part.
type Corpus struct {
	// Snapshot numbers the versions of all parts.
	Snapshot *snapshot.Snapshot
	Parts    []*Beads
	// Writings is empty unless they were asked for. They are numbered after the parts.
	Writings []*Writings
	joint    *snapshot.Joint
}

// Join returns the corpus of parts, which are of different stores, and all moments or all histories.
func Join(parts ...*Beads) *Corpus { return join(parts, nil) }

func join(parts []*Beads, writings []*Writings) *Corpus {
	var snapshots []*snapshot.Snapshot
	for _, part := range parts {
		snapshots = append(snapshots, part.Snapshot)
	}
	for _, w := range writings {
		snapshots = append(snapshots, w.Snapshot)
	}
	joint := snapshot.Join(snapshots...)
	return &Corpus{Snapshot: joint.Snapshot, Parts: parts, Writings: writings, joint: joint}
}

// Map returns the corpus of what f gives for each part, leaving out nil, with the same writings. It is nil if all are.
func (c *Corpus) Map(f func(*Beads) *Beads) *Corpus {
	var parts []*Beads
	for _, part := range c.Parts {
		if other := f(part); other != nil {
			parts = append(parts, other)
		}
	}
	switch {
	case parts == nil:
		return nil
	case slices.Equal(parts, c.Parts):
		return c
	}
	return join(parts, c.Writings)
}

// Latest returns the moment in which to ask what is ready, blocked or stale.
func (c *Corpus) Latest() *Corpus { return c.Map((*Beads).Latest) }

// Present returns the stores as they now are, or nil if none has moved on from what c has.
func (c *Corpus) Present() *Corpus {
	present := c.Map(func(b *Beads) *Beads { return cmp.Or(b.Since.Present, b) })
	if present == c {
		return nil
	}
	return present
}

// Locate returns the part that has a version of a store, and its number there.
func (c *Corpus) Locate(doc snapshot.Doc) (*Beads, snapshot.Doc) {
	place, own := c.joint.PartOf(doc)
	return c.Parts[place], own
}

// Doc is the inverse of Locate. It takes the store of the part, so that it serves for any corpus of the same stores.
func (c *Corpus) Doc(st *Store, own snapshot.Doc) snapshot.Doc {
	return c.joint.DocOf(c.place(st), own)
}

// Own returns those of docs that a store's part has, under its own numbers.
func (c *Corpus) Own(st *Store, docs *snapshot.Set) *snapshot.Set {
	return c.joint.SetOf(c.place(st), docs)
}

func (c *Corpus) place(st *Store) int {
	return slices.IndexFunc(c.Parts, func(b *Beads) bool { return b.Store == st })
}

// Collect returns the versions that f finds in each part.
func (c *Corpus) Collect(f func(*Beads) *snapshot.Set) *snapshot.Set {
	return c.joint.JoinSets(func(i int) *snapshot.Set {
		if i >= len(c.Parts) {
			return &snapshot.Set{}
		}
		return f(c.Parts[i])
	})
}

// CollectWritings returns the versions that f finds in each of the writings.
func (c *Corpus) CollectWritings(f func(*Writings) *snapshot.Set) *snapshot.Set {
	return c.joint.JoinSets(func(i int) *snapshot.Set {
		if i < len(c.Parts) {
			return &snapshot.Set{}
		}
		return f(c.Writings[i-len(c.Parts)])
	})
}

// DocIn is Doc for a version of some writings.
func (c *Corpus) DocIn(w *Writings, own snapshot.Doc) snapshot.Doc {
	return c.joint.DocOf(len(c.Parts)+slices.Index(c.Writings, w), own)
}

// writingsOf returns the writings that have a version and its number there, or nil if it is a store's.
func (c *Corpus) writingsOf(doc snapshot.Doc) (*Writings, snapshot.Doc) {
	place, own := c.joint.PartOf(doc)
	if place < len(c.Parts) {
		return nil, own
	}
	return c.Writings[place-len(c.Parts)], own
}

// Hit puts a version of any kind in its surroundings.
func (c *Corpus) Hit(doc snapshot.Doc) (answer.Hit, error) {
	if w, own := c.writingsOf(doc); w != nil {
		return w.Hit(own), nil
	}
	part, own := c.Locate(doc)
	return part.Hit(own)
}

// Successor reports whether a version no longer holds. by is what replaced it, or None if c lacks that.
func (c *Corpus) Successor(doc snapshot.Doc) (by snapshot.Doc, isOutdated bool) {
	w, own := c.writingsOf(doc)
	if w != nil {
		by, isOutdated = w.successor(own)
	} else {
		part, _ := c.Locate(doc)
		by, isOutdated = part.successor(own)
	}
	if by != snapshot.None {
		by += doc - own
	}
	return by, isOutdated
}

// Judged turns the versions that pass some filters into those of the beads that pass.
func (c *Corpus) Judged(passed *snapshot.Set) *snapshot.Set {
	return c.joint.JoinSets(func(i int) *snapshot.Set {
		if i >= len(c.Parts) {
			return c.joint.SetOf(i, passed)
		}
		return c.Parts[i].judged(c.joint.SetOf(i, passed))
	})
}

// Chatter returns the wisps and messages, which agents write by the hundred.
func (c *Corpus) Chatter() *snapshot.Set { return c.Collect((*Beads).chatter) }

// Ref returns what a line says of a version.
func (c *Corpus) Ref(doc snapshot.Doc) answer.Ref {
	if w, own := c.writingsOf(doc); w != nil {
		return w.Hit(own).Ref()
	}
	part, own := c.Locate(doc)
	return part.Ref(own)
}

// Versions tells which versions are of one bead. It is nil if no two are.
func (c *Corpus) Versions() rank.Versions {
	if c.Parts[0].versions() == nil {
		return nil
	}
	return jointVersions{c}
}

type jointVersions struct{ c *Corpus }

func (j jointVersions) Identity(doc snapshot.Doc) int {
	if w, _ := j.c.writingsOf(doc); w != nil {
		return int(doc)
	}
	part, own := j.c.Locate(doc)
	return int(doc-own) + part.versions().Identity(own)
}

func (j jointVersions) Prefer(a, b snapshot.Doc) int {
	part, ownA := j.c.Locate(a)
	_, ownB := j.c.Locate(b)
	return part.versions().Prefer(ownA, ownB)
}

// About returns what an answer from c says of itself.
func (c *Corpus) About() answer.Meta { return About(c.Parts...) }

// About returns what an answer from some Beads says of itself.
func About(parts ...*Beads) answer.Meta {
	namesStores := slices.ContainsFunc(parts, func(b *Beads) bool { return b.Store.Label != "" })
	meta := answer.Meta{Snapshot: &parts[0].State.About, Warnings: []string{}}
	meta.Warnings = append(meta.Warnings, parts[0].Store.session.leftOut.warnings()...)
	for _, b := range parts {
		meta.Hints = append(meta.Hints, b.Store.hints...)
		prefix := ""
		if namesStores {
			about := b.State.About
			about.Store = b.Store.Index.Name()
			meta.Stores = append(meta.Stores, about)
			meta.Snapshot = &meta.Stores[0]
			prefix = about.Store + ": "
		}
		for _, warning := range withNew(b.State.Warnings, b.Store.warnings...) {
			meta.Warnings = append(meta.Warnings, prefix+warning)
		}
	}
	return meta
}
