package query

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// Scope says which snapshot of which stores a request is about.
type Scope struct {
	// Stores holds repositories, .beads directories or exports. With none, one is looked for.
	Stores []string
	// Everywhere adds the stores that those name.
	Everywhere bool
	// At is a revision, a date, "now" or "all"; "" is the committed store.
	At string
	// Rebuild throws the store's index away first.
	Rebuild bool
	// Progress, if set, is told how far a long indexing has come.
	Progress func(done, total int64)
}

// SearchRequest asks a question, or, for Similar, names an id or gives a text.
type SearchRequest struct {
	Scope
	Question string
	// Pasted is more of the question, in which nothing is syntax.
	Pasted string
	// Form is the one that was asked for.
	Form answer.Form
	// Limit is the number of hits or lines; 0 is the default.
	Limit   int
	Explain bool
	// Lines is the most that the reader has room for in a list; 0 is any number.
	Lines int
	// ForProgram is set if a program reads the answer. Each of several beads with
	// the same text is then a hit of its own, filters alone give hits, and the
	// total is exact whatever that costs.
	ForProgram bool
}

const (
	defaultLimit = 5
	// alsoCount is how many matches are named after the hits. The bead that a
	// question means in other words is as a rule among them.
	alsoCount = 15
)

// places returns how many hits the answer has room for, and how many lines.
func (req *SearchRequest) places() (hits, lines int) {
	switch req.Form {
	case answer.AsCount:
		return 0, 0
	case answer.AsLines:
		return 0, cmp.Or(req.Limit, req.Lines, math.MaxInt32)
	}
	return min(cmp.Or(req.Limit, defaultLimit), math.MaxInt32), alsoCount
}

// MaxQuestion is the limit of a question, in bytes.
const MaxQuestion = 64 << 10

// parse checks a request and parses its question.
func (req *SearchRequest) parse() (syntax.Question, error) {
	switch {
	case len(req.Pasted) > MaxQuestion:
		return syntax.Question{}, Usagef("the pasted text is over the limit of 64 KiB; give only the part that matters")
	case len(req.Question) > MaxQuestion:
		return syntax.Question{}, Usagef("the question is %d bytes, over the limit of 64 KiB; ask with fewer words", len(req.Question))
	case strings.TrimSpace(req.Question+req.Pasted) == "":
		return syntax.Question{}, Usagef("the question is empty; give some words, an id, or a filter such as status:open")
	case req.Limit < 0:
		return syntax.Question{}, Usagef("the limit must be at least 1")
	}
	q := Parse(strings.ToValidUTF8(req.Question, " "))
	return q.WithProse(strings.ToValidUTF8(req.Pasted, " ")), nil
}

// ShowRequest asks for whole beads.
type ShowRequest struct {
	Scope
	IDs []string
	// Offset skips that many characters of each bead's prose.
	Offset int
}

// BeadRequest asks about one bead: its blast radius or its history.
type BeadRequest struct {
	Scope
	ID string
}

// TriageRequest asks what to work on.
type TriageRequest struct {
	Scope
	// Label and Epic narrow the picks but not the graph, and so do the filters in Filters.
	Label, Epic, Filters string
	// Limit is the number of picks; 0 is the default.
	Limit   int
	Explain bool
}

// UsageError is a mistake in a request, as opposed to a failure to answer it.
type UsageError struct{ message string }

func (e *UsageError) Error() string { return e.message }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}
