package snapshot

import (
	"strings"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/internal/wire"
)

// Shape is what ranking needs to know of every version it meets: the number of
// words in its body, above that the fields that it has, its kind, and then some flags.
type Shape uint64

const (
	lengthBits = 16
	fieldBits  = 16
	kindBits   = 4
)

const (
	isClosed Shape = 1 << (lengthBits + fieldBits + kindBits + iota)
	isTombstone
	isCompacted
	isUnexported
	// isBroken marks a line that is no bead.
	isBroken
	// isMarker marks a broken line that git wrote for a conflict.
	isMarker
	// isMangled marks a line that was not UTF-8.
	isMangled
)

func recordShape(r *record.Record, words int) Shape {
	shape := Shape(min(words, 1<<lengthBits-1)) | Shape(r.Kind)<<(lengthBits+fieldBits)
	for _, t := range r.Texts {
		shape |= Shape(t.Field.Set()) << lengthBits
	}
	return shape
}

// beadShape returns the flags of a bead.
func beadShape(b *bead.Bead) (shape Shape) {
	switch b.Status {
	case bead.Closed:
		shape |= isClosed
	case bead.Tombstone:
		shape |= isTombstone
	}
	if b.Compacted {
		shape |= isCompacted
	}
	if b.Unexported() {
		shape |= isUnexported
	}
	return shape
}

// Kind returns which sort of record the version is.
func (s Shape) Kind() record.Kind { return record.Kind(s>>(lengthBits+fieldBits)) & (1<<kindBits - 1) }

// IsBead reports whether the version is a bead that exists: no tombstone, and no other kind of record.
func (s Shape) IsBead() bool { return s.Kind() == record.Bead && !s.Tombstone() }

// Words is the number of words outside the title, the id and the data, up to 65,535.
func (s Shape) Words() int { return int(s & (1<<lengthBits - 1)) }

// Fields returns the fields that are not empty.
func (s Shape) Fields() record.Fields { return record.Fields(s>>lengthBits) & record.AllFields }

// Closed reports whether the status is closed.
func (s Shape) Closed() bool { return s&isClosed != 0 }

// Tombstone reports whether the status is tombstone.
func (s Shape) Tombstone() bool { return s&isTombstone != 0 }

// Compacted reports whether bd has replaced the prose with a summary.
func (s Shape) Compacted() bool { return s&isCompacted != 0 }

// Unexported reports whether a plain bd export leaves the bead out.
func (s Shape) Unexported() bool { return s&isUnexported != 0 }

// Memory reports whether the version is a memory.
func (s Shape) Memory() bool { return s.Kind() == record.Memory }

// appendCard encodes the parts of a card that have no column of their own.
func appendCard(w wire.Writer, c *bead.Card) wire.Writer {
	w.Text(c.Title)
	w.Text(c.Status)
	w.Text(c.Type)
	w.Int(c.Priority)
	w.Bool(c.Pinned)
	w.Bool(c.Ephemeral)
	w.Time(c.DeferUntil)
	w.Time(c.Heartbeat)
	w.Int(len(c.Edges))
	for _, e := range c.Edges {
		w.Text(e.To)
		w.Text(e.Type)
		w.Bool(e.AnyChildren)
		w.Bool(e.AlsoBlocks)
	}
	return w
}

func (s *segment) card(row int) *bead.Card {
	var texts strings.Builder
	texts.Grow(s.cardSize(row))
	c := &bead.Card{}
	s.readCard(row, c, &texts)
	return c
}

// cardSize is enough bytes for the strings of a card.
func (s *segment) cardSize(row int) int {
	return len(s.value(colIDs, row)) + len(s.value(colCards, row))
}

// readCard fills c. Its strings are parts of texts, which spares an allocation for each.
func (s *segment) readCard(row int, c *bead.Card, texts *strings.Builder) {
	text := func(mapped []byte) string {
		start := texts.Len()
		texts.Write(mapped)
		return texts.String()[start:]
	}
	c.ID = text(s.value(colIDs, row))
	c.Created = s.instant(colCreated, row)
	c.Updated = s.instant(colUpdated, row)

	r := wire.NewReader(s.value(colCards, row))
	c.Title = text(r.Bytes())
	c.Status = text(r.Bytes())
	c.Type = text(r.Bytes())
	c.Priority = r.Int()
	c.Pinned = r.Bool()
	c.Ephemeral = r.Bool()
	c.DeferUntil = r.Time()
	c.Heartbeat = r.Time()
	if n := r.Len(); n > 0 {
		c.Edges = make([]bead.Edge, n)
	}
	for i := range c.Edges {
		c.Edges[i] = bead.Edge{To: text(r.Bytes()), Type: text(r.Bytes()), AnyChildren: r.Bool(), AlsoBlocks: r.Bool()}
	}
	must(c, r.Err())
}

// nanoseconds is a time as a column holds it. Sub saturates, so a time beyond
// the range of the column keeps its side of every other.
func nanoseconds(t time.Time) uint64 {
	if t.IsZero() {
		return 0
	}
	return uint64(t.Sub(time.Unix(0, 0)))
}

func (s *segment) instant(column section, row int) time.Time {
	if n := s.number(column, row); n != 0 {
		return time.Unix(0, int64(n)).UTC()
	}
	return time.Time{}
}
