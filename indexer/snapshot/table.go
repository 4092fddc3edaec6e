package snapshot

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"bd-explore/internal/bead"
)

// table reads any version of an index by its number, whichever snapshots have it.
type table struct {
	rows cursor
	// reader is a buffer.
	reader reader
}

// ID returns a version's id.
func (t *table) ID(doc Doc) string { return string(t.id(doc)) }

func (t *table) id(doc Doc) []byte {
	seg, row := t.rows.at(doc)
	return seg.value(colIDs, row)
}

// IDHash is equal for the versions of one bead.
func (t *table) IDHash(doc Doc) uint64 { return xxhash.Sum64(t.id(doc)) }

// CompareIDs orders two versions by their ids.
func (t *table) CompareIDs(a, b Doc) int { return bytes.Compare(t.id(a), t.id(b)) }

// CompareBeads orders versions of two beads by their ids and then, in a Joint, by their parts.
func (t *table) CompareBeads(a, b Doc) int { return cmp.Or(t.CompareIDs(a, b), cmp.Compare(a, b)) }

// Shape returns a version's shape.
func (t *table) Shape(doc Doc) Shape {
	seg, row := t.rows.at(doc)
	return seg.shape(row)
}

// Card returns a version's card. Its times are in UTC.
func (t *table) Card(doc Doc) *bead.Card {
	seg, row := t.rows.at(doc)
	return seg.card(row)
}

// Cards is Card for many versions, which share their memory.
func (t *table) Cards(docs []Doc) []*bead.Card {
	size := 0
	for _, doc := range docs {
		seg, row := t.rows.at(doc)
		size += seg.cardSize(row)
	}
	var texts strings.Builder
	texts.Grow(size)
	values := make([]bead.Card, len(docs))
	cards := make([]*bead.Card, len(docs))
	for i, doc := range docs {
		seg, row := t.rows.at(doc)
		cards[i] = &values[i]
		seg.readCard(row, cards[i], &texts)
	}
	return cards
}

// Line returns a copy of the version's line as it was read.
func (t *table) Line(doc Doc) []byte {
	seg, row := t.rows.at(doc)
	return seg.line(row, nil)
}

// Digest returns the version's bead.Digest, or the origin that AddRecord was given.
func (t *table) Digest(doc Doc) uint64 { return t.number(colDigest, doc) }

// TextDigest returns the version's record.Record.Digest.
func (t *table) TextDigest(doc Doc) uint64 { return t.number(colTextDigest, doc) }

func (t *table) number(column section, doc Doc) uint64 {
	seg, row := t.rows.at(doc)
	return seg.number(column, row)
}

// Created returns when the bead was created, or the zero time.
func (t *table) Created(doc Doc) time.Time { return t.instant(colCreated, doc) }

// Updated returns when the bead was last updated, else created, or the zero time.
func (t *table) Updated(doc Doc) time.Time {
	return cmp.Or(t.instant(colUpdated, doc), t.instant(colCreated, doc))
}

// Closed returns when the bead was closed, or the zero time.
func (t *table) Closed(doc Doc) time.Time { return t.instant(colClosed, doc) }

func (t *table) instant(column section, doc Doc) time.Time {
	seg, row := t.rows.at(doc)
	return seg.instant(column, row)
}
