// Package record is what analysis, ranking, passages and the budget know of the
// things that a question can find: an id, a title, a date and texts in fields.
// Status, edges and history belong to package bead.
package record

import (
	"time"

	"github.com/cespare/xxhash/v2"
)

// Kind is a sort of record.
type Kind uint8

// The kinds.
const (
	Bead Kind = iota
	// Memory is what bd remember keeps. Its title is the key, and its description the value.
	Memory
	// Commit is a commit's message. Its title is the subject, and its description the body.
	Commit
	// Doc is a section of a document. Its title is the headings above it.
	Doc
	NumKinds
)

// String returns the kind's name.
func (k Kind) String() string { return [NumKinds]string{"bead", "memory", "commit", "doc"}[k] }

// InStore reports whether records of the kind are lines of a store, as opposed to writings of its code.
func (k Kind) InStore() bool { return k == Bead || k == Memory }

// Record is one thing that a question can find.
type Record struct {
	Kind      Kind
	ID, Title string
	// Date is when it was last written, or zero if that is unknown.
	Date time.Time
	// Texts holds all that is searched, the id and the title too, in reading order. None is empty.
	Texts []Text
}

// Text is one piece of a record's text.
type Text struct {
	Field Field
	Body  string
	// Author and Date are set for a comment that has them.
	Author string
	Date   time.Time
}

// Match is a word of a question in a record.
type Match struct {
	// Text is the index among the record's Texts, and Start and End the bytes of it that match.
	Text, Start, End int
	// Pos is the number of words before it.
	Pos int
	// Words has a bit for each of the question's words that it stands for.
	Words uint64
}

// AnyText reports whether a text in one of fields passes test.
func (r *Record) AnyText(fields Fields, test func(text string) bool) bool {
	for _, t := range r.Texts {
		if fields.Has(t.Field) && test(t.Body) {
			return true
		}
	}
	return false
}

// Digest is equal for twins: records whose title, prose, payload and code are the same.
func (r *Record) Digest() uint64 {
	var sum uint64
	var hash xxhash.Digest
	for _, t := range r.Texts {
		if ProseFields.Has(t.Field) || t.Field == FieldPayload || t.Field == FieldCode {
			hash.ResetWithSeed(sum + uint64(t.Field))
			_, _ = hash.WriteString(t.Body)
			sum = hash.Sum64()
		}
	}
	return sum
}
