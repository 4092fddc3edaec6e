// Package render writes answers as text or JSON, within a budget.
//
// A budget is a number of Unicode code points, and it caps the whole output.
// What has to go is removed in whole lines, passages and list entries, and every
// cut is marked. Text from a store is indented and made harmless, so it can pass
// neither for ours nor for a command to the terminal.
package render

import (
	"cmp"
	"fmt"
	"strings"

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
	// Color adds terminal colours, which the budget does not count.
	Color bool
	// Width, unless it is 0, is the column at which lines are broken. The budget
	// does not count the breaks either.
	Width int
}

// IsProse reports whether the form is for a person to read, and so may be
// coloured and wrapped. The others have a grammar that either would break.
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

// Write returns the output for an answer.
func Write(a answer.Answer, o Options) (string, error) {
	text, err := write(a, o)
	if err != nil || !o.IsProse() {
		return text, err
	}
	if o.Color {
		text = colored(a, text)
	}
	if o.Width > 0 {
		text = Wrap(text, o.Width)
	}
	return text, nil
}

func write(a answer.Answer, o Options) (string, error) {
	budget := o.limit()
	if err := CheckBudget(budget); err != nil {
		return "", err
	}
	if export, ok := a.(*answer.Export); ok {
		return exportText(export, o.Budget)
	}
	if o.JSON {
		if hits, ok := a.(*answer.Hits); ok {
			return jsonText(hitsDocument(hits, o.Budget), o.Budget)
		}
		if blame, ok := a.(*answer.Blame); ok {
			return blameJSON(blame, o.Budget)
		}
		if brief, ok := a.(*answer.Brief); ok {
			return briefJSON(brief, o.Budget)
		}
		return jsonText(a, o.Budget)
	}
	switch a := a.(type) {
	case *answer.Hits:
		return matchesText(a, o), nil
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
	case *answer.Status:
		return statusText(a), nil
	case *answer.Indexed:
		return indexedText(a), nil
	}
	return "", fmt.Errorf("a %T has no text form", a)
}

// Notes returns an answer's warnings and hints, a line each.
func Notes(a answer.Answer) string {
	var p page
	for _, warning := range a.About().Warnings {
		p.linef("warning: %s", warning)
	}
	for _, hint := range a.About().Hints {
		p.linef("hint: %s", hint)
	}
	return p.String()
}

// WithNotes returns an answer in text with its Notes, for a reader who has no
// stderr. They share the budget, of which the notes get a third at most.
func WithNotes(a answer.Answer, o Options) (string, error) {
	budget := o.limit()
	notes := Notes(a)
	if room := min(budget/3, budget-MinBudget); notes != "" && room > len("warning") {
		notes = clip(strings.TrimSuffix(notes, "\n"), room-1) + "\n"
	} else {
		notes = ""
	}
	o.Cap = budget - size(notes)
	o.Budget = min(o.Budget, o.Cap)
	text, err := Write(a, o)
	return text + notes, err
}
