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
	// Budget 0 is DefaultBudget for text, and no cap for JSON.
	Budget int
	JSON   bool
	// Diagram is "mermaid" or "dot" to draw a blast.
	Diagram string
	// Color adds terminal colours, which the budget does not count.
	Color bool
	// Width, unless it is 0, is the column at which lines are broken. The budget
	// does not count the breaks either.
	Width int
}

// FoldsTwins reports whether the form names a hit's twins beside it. If not,
// each must be a hit of its own.
func (o Options) FoldsTwins() bool { return !o.JSON }

// IsProse reports whether the form is for a person to read, and so may be
// coloured and wrapped. The others have a grammar that either would break.
func (o Options) IsProse() bool { return !o.JSON && o.Diagram == "" }

// Entries is the most beads that the form can list after the hits, a line to each.
func (o Options) Entries() int {
	const shortestLine = 30
	if o.JSON {
		return 0
	}
	return cmp.Or(o.Budget, DefaultBudget) / shortestLine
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
	budget := cmp.Or(o.Budget, DefaultBudget)
	if err := CheckBudget(budget); err != nil {
		return "", err
	}
	if o.JSON {
		if hits, ok := a.(*answer.Hits); ok {
			return jsonText(fitHits(hits, o.Budget), o.Budget)
		}
		if blame, ok := a.(*answer.Blame); ok {
			return blameJSON(blame, o.Budget)
		}
		if brief, ok := a.(*answer.Brief); ok {
			return jsonText(fitBrief(brief, o.Budget), o.Budget)
		}
		return jsonText(a, o.Budget)
	}
	switch a := a.(type) {
	case *answer.Hits:
		return hitsText(a, budget, palette(o.Color)), nil
	case *answer.Blast:
		if o.Diagram != "" {
			return blastDiagram(a, o.Diagram, budget)
		}
		return blastText(a, budget), nil
	case *answer.Blame:
		return blameText(a, o, budget), nil
	case *answer.Brief:
		return briefText(a, budget), nil
	case *answer.Triage:
		return triageText(a, budget), nil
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
func WithNotes(a answer.Answer, budget int) (string, error) {
	budget = cmp.Or(budget, DefaultBudget)
	notes := Notes(a)
	if room := min(budget/3, budget-MinBudget); notes != "" && room > len("warning") {
		notes = clip(strings.TrimSuffix(notes, "\n"), room-1) + "\n"
	} else {
		notes = ""
	}
	text, err := Write(a, Options{Budget: budget - size(notes)})
	return text + notes, err
}
