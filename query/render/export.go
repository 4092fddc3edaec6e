package render

import (
	"fmt"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// exportText writes a line for each bead. It cuts nothing, since bd would import the cut.
func exportText(a *answer.Export, budget int) (styled.Lines, error) {
	p := page{room: budget}
	for _, line := range a.Lines {
		text, err := plain.JSON(line)
		if err != nil {
			return nil, err
		}
		p.json(text)
	}
	if p.isOver() {
		return nil, fmt.Errorf("the lines of an export cannot be cut, and these have %d characters; leave --budget out", p.size)
	}
	return p.lines, nil
}
