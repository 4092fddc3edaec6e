package indexer

import "bd-explore/indexer/timeline"

// At says which state of a store is meant. It is a parsed value of --at, or the
// default of a command that was given none. Values can be compared.
type At struct {
	kind atKind
	// text is what was typed.
	text string
	// point is the commit of a PointAt.
	point timeline.Point
}

type atKind int

const (
	atCommitted atKind = iota
	atLatest
	atNow
	atAll
	// atRevision is a revision or a date.
	atRevision
	atPoint
)

var (
	// Committed is the export at HEAD where that is kept current, with how the
	// store has moved on from it, and otherwise the present.
	Committed = At{kind: atCommitted}
	// Latest is the present, named by HEAD if it is a working file that HEAD has.
	// It is the default for a question whose reader acts on the answer.
	Latest = At{kind: atLatest}
	// Now is the present.
	Now = At{kind: atNow, text: "now"}
	// All is every state that the beads were ever in, the present included.
	All = At{kind: atAll, text: "all"}
)

// ParseAt reads a value of --at. "" gives otherwise. Whether a revision or a date
// names anything shows when a store opens it.
func ParseAt(text string, otherwise At) At {
	switch text {
	case "":
		return otherwise
	case Now.text:
		return Now
	case All.text:
		return All
	}
	return At{kind: atRevision, text: text}
}

// PointAt means the state that a commit of the store's history has.
func PointAt(p timeline.Point) At { return At{kind: atPoint, text: p.At(), point: p} }

// Named reports whether the request said which state it is about.
func (at At) Named() bool { return at.text != "" }

// String returns the value of --at, or "" unless it is Named.
func (at At) String() string { return at.text }

// revision returns the revision or date at which a history ends, or "" if it goes on to the heads.
func (at At) revision() string {
	if at.kind == atRevision || at.kind == atPoint {
		return at.text
	}
	return ""
}
