package corpus

import (
	"slices"

	"bd-explore/graph"
	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
)

// Beads is what one store holds at a moment, or held over its whole history.
type Beads struct {
	Snapshot *snapshot.Snapshot
	State    *indexer.State
	Store    *Store
	Graph    *graph.Graph
	Since    Since
	era
}

// era is all in which a moment and a history differ. In a moment a bead has one
// version. In a history it has many, and may have had several ids.
type era interface {
	// Find returns the version that stands for the bead with exactly this id.
	Find(id string) (snapshot.Doc, bool)
	// LastState returns the version that the bead has now or, if it is gone, had last.
	LastState(id string) (snapshot.Doc, bool)
	// IDOf returns the id of the bead that doc is a version of.
	IDOf(doc snapshot.Doc) string
	// CurrentID returns the id here of the bead that was once called old. That is old itself unless it was renamed.
	CurrentID(old string) string
	// Latest returns the moment in which to ask what is ready, blocked or stale.
	Latest() *Beads
	// Around returns the moment in which a version's neighbours are to be found.
	Around(doc snapshot.Doc) (*Beads, error)
	// ShowAt returns the --at with which show gives the beads of a moment from Around, or "" if it needs none.
	ShowAt(around *Beads) string

	// representative returns the version that stands for doc's bead.
	representative(doc snapshot.Doc) snapshot.Doc
	// judged turns the versions that pass some filters into those of the beads that pass.
	judged(passed *snapshot.Set) *snapshot.Set
	// versions tells which versions are of one bead. It is nil if no two are.
	versions() rank.Versions
	// renames returns those that are known without reading anything more.
	renames() timeline.Names
	// statusNow returns what a version's status has become, or "" if it stands.
	statusNow(doc snapshot.Doc, c *bead.Card) string
	// mark tells a hit what has become of it.
	mark(hit *answer.Hit, doc snapshot.Doc, around *Beads)
	// resolve returns the bead that text names.
	resolve(text string) (Named, error)
}

// With returns b with some more versions of its store.
func (b *Beads) With(docs snapshot.Docs) *Beads {
	state := *b.State
	state.Snapshot = b.Store.Index.Compose(snapshot.Union(b.Snapshot.Docs(), docs))
	return b.Store.Beads(&state)
}

// Bead returns the bead with exactly this id, which b has.
func (b *Beads) Bead(id string) *bead.Bead {
	doc, _ := b.Find(id)
	return b.Snapshot.Bead(doc)
}

// SetOf returns every version of the beads with these ids.
func (b *Beads) SetOf(ids ...string) *snapshot.Set { return b.Snapshot.WithIDs(ids) }

// FormerIDs returns the other ids of the bead with this id, oldest first. In a
// moment of the past they include those that it was given later. See Store.Ever.
func (b *Beads) FormerIDs(id string) []string {
	names := b.Store.Names()
	if names.IsEmpty() {
		return nil
	}
	current := names.Current(id)
	if doc, ok := b.Find(id); ok {
		current = names.Of(b.Snapshot, doc)
	}
	ids := append(names.Former(current), current)
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}

// Ref returns what a line says of a version, and of what has become of its bead.
func (b *Beads) Ref(doc snapshot.Doc) answer.Ref {
	card := b.Snapshot.Card(doc)
	ref := answer.RefOf(card)
	ref.Store = b.Store.Label
	ref.Now = b.statusNow(doc, card)
	return ref
}

// successor is Corpus.Successor.
func (b *Beads) successor(doc snapshot.Doc) (by snapshot.Doc, isOutdated bool) {
	edge, isOutdated := b.Snapshot.Card(doc).Successor()
	if !isOutdated {
		return snapshot.None, false
	}
	by, _ = b.Find(edge.To)
	return by, true
}

// chatter returns the wisps and messages that agents write to bd's database. An
// export that has some was committed with them on purpose.
func (b *Beads) chatter() *snapshot.Set {
	docs := b.Snapshot.NewSet()
	if b.State.About.DoltCommit != nil || b.State.About.Source == answer.FromDatabase {
		for doc := range b.Snapshot.Unexported().All() {
			docs.Set(uint(doc))
		}
	}
	return docs
}

// FixedAt returns the --at that names b for good, or "" if it is the present.
func (b *Beads) FixedAt() string {
	switch about := b.State.About; {
	case about.Source == answer.FromCommit:
		return timeline.Point{ID: *about.Commit}.At()
	case about.ClockCommit != "":
		return timeline.Point{ID: about.ClockCommit}.At()
	case about.Source == answer.FromDolt && !about.Fetched:
		return timeline.Point{Origin: timeline.Dolt, ID: *about.DoltCommit}.At()
	}
	return ""
}
