package query

import (
	"cmp"
	"math"
	"strings"

	"bd-explore/query/answer"
	"bd-explore/query/filter"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

// SearchRequest asks a question, or, for Similar, names an id or gives a text.
type SearchRequest struct {
	Scope
	Question string
	// Pasted is more of the question, in which nothing is syntax.
	Pasted string
	// Wordings are guesses at how the answer is put, in which nothing is syntax either.
	Wordings []string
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

// alsoCount is how many matches are named after the hits. The bead that a
// question means in other words is as a rule among them.
const alsoCount = 15

// quotedWritings is how many commit messages and documents may be quoted beside the
// default number of beads, if they have a passage that is worth it.
const quotedWritings = 12

// room returns how many hits the answer has room for, and how many lines.
func (req *SearchRequest) room() (hits, lines int) {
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
		return syntax.Question{}, usage.Errorf("the pasted text is over the limit of 64 KiB; give only the part that matters")
	case len(req.Question) > MaxQuestion:
		return syntax.Question{}, usage.Errorf("the question is %d bytes, over the limit of 64 KiB; ask with fewer words", len(req.Question))
	case len(req.Wordings) > rank.MaxWordings || len(strings.Join(req.Wordings, "")) > MaxQuestion:
		return syntax.Question{}, usage.Errorf("give at most %d other wordings, of 64 KiB in all; two are as a rule enough", rank.MaxWordings)
	case strings.TrimSpace(req.Question+req.Pasted) == "":
		return syntax.Question{}, usage.Errorf("the question is empty; give some words, an id, or a filter such as status:open")
	}
	q := filter.Parse(strings.ToValidUTF8(req.Question, " "))
	return q.WithProse(strings.ToValidUTF8(req.Pasted, " ")), checkLimit(req.Limit)
}

// query returns what to rank by.
func (req *SearchRequest) query(selected *filter.Selection, q syntax.Question) rank.Query {
	query := selected.Query(q)
	query.Limit, query.Next = req.room()
	if req.ForProgram {
		query.Writings = query.Limit
	} else if req.Limit == 0 {
		query.Writings = quotedWritings
	}
	query.Wordings = req.Wordings
	query.Explain = req.Explain
	query.SeparateTwins = req.ForProgram || req.Form == answer.AsLines
	query.LeastTotal = !req.ForProgram && req.Form == answer.AsHits
	return query
}
