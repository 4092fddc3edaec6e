// Package render draws answers as lines of text or as JSON, within a budget.
//
// A budget is a number of Unicode code points, and it caps the whole output.
// Each form of each answer is a function that draws on a page, and a few dials
// that say how much it draws. One routine, fit, turns them as far as the budget
// allows. So what has to go is removed in whole lines, passages and list entries,
// and every cut is marked. Text from a store is indented, so it cannot pass for ours.
package render

import (
	"cmp"
	"fmt"

	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// The budget of an answer in text, and the least that any answer can have.
const (
	DefaultBudget = 24000
	MinBudget     = 100
)

// Options says what form an answer takes.
type Options struct {
	// Budget is there to be spent. With none, text has what is likely to help,
	// within Cap or else DefaultBudget, and JSON has everything.
	Budget, Cap int
	JSON        bool
	// Diagram is "mermaid" or "dot" to draw a blast.
	Diagram string
}

// IsProse reports whether the form is for a person to read.
func (o Options) IsProse() bool { return !o.JSON && o.Diagram == "" }

// limit is the most characters that text may have.
func (o Options) limit() int { return cmp.Or(o.Budget, o.Cap, DefaultBudget) }

// Lines is the most beads that the form can list, a line to each; 0 is any number.
func (o Options) Lines() int {
	const shortestLine = 16
	if o.JSON {
		return 0
	}
	return o.limit() / shortestLine
}

// CheckBudget reports whether a budget that was asked for can be kept.
func CheckBudget(budget int) error {
	if budget < MinBudget {
		return fmt.Errorf("the budget must be at least %d characters", MinBudget)
	}
	return nil
}

// Draw returns the output for an answer.
func Draw(a answer.Answer, o Options) (styled.Lines, error) {
	budget := o.limit()
	if err := CheckBudget(budget); err != nil {
		return nil, err
	}
	if o.JSON {
		return drawJSON(a, cmp.Or(o.Budget, unlimited))
	}
	switch a := a.(type) {
	case *answer.Hits:
		return hitsText(a, o), nil
	case *answer.Blast:
		if o.Diagram != "" {
			return blastDiagram(a, o.Diagram, budget)
		}
		return blastText(a, budget), nil
	case *answer.Blame:
		return blameText(a, o), nil
	case *answer.Brief:
		return briefText(a, budget), nil
	case *answer.Triage:
		return triageText(a, budget), nil
	case *answer.Audit:
		return auditText(a, budget), nil
	case *answer.History:
		return historyText(a, budget), nil
	case *answer.Diff:
		return diffText(a, budget), nil
	case *answer.Report:
		return reportText(a, budget), nil
	case *answer.Status:
		return statusText(a), nil
	case *answer.Indexed:
		return indexedText(a), nil
	}
	return nil, fmt.Errorf("a %T has no text form", a)
}

func drawJSON(a answer.Answer, budget int) (styled.Lines, error) {
	switch a := a.(type) {
	case *answer.Export:
		return exportText(a, budget)
	case *answer.Hits:
		return hitsJSON(a, budget)
	case *answer.Blame:
		return blameJSON(a, budget)
	case *answer.Brief:
		return briefJSON(a, budget)
	}
	return fitJSON(budget, func() any { return a })
}

// Notes returns an answer's warnings and hints, a line each.
func Notes(a answer.Answer) styled.Lines {
	var p page
	for _, warning := range a.About().Warnings {
		p.linef("", "warning: %s", warning)
	}
	for _, hint := range a.About().Hints {
		p.linef("", "hint: %s", hint)
	}
	return p.lines
}

// WithNotes returns an answer in text with its Notes, for a reader who has no
// stderr. They share the budget, of which the notes get a third at most.
func WithNotes(a answer.Answer, o Options) (styled.Lines, error) {
	budget := o.limit()
	var notes styled.Lines
	if room := min(budget/3, budget-MinBudget); room > len("warning") {
		notes = Notes(a).Clip(room)
	}
	o.Cap = budget - notes.Size()
	o.Budget = min(o.Budget, o.Cap)
	lines, err := Draw(a, o)
	return append(lines, notes...), err
}
