package render

import (
	"fmt"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// exportText writes a line for each bead. It cuts nothing, since bd would import the cut.
func exportText(a *answer.Export, budget int) (string, error) {
	var out strings.Builder
	for _, line := range a.Lines {
		text, err := plain.JSON(line)
		if err != nil {
			return "", err
		}
		out.WriteString(text)
	}
	if needed := size(out.String()); budget > 0 && needed > budget {
		return "", fmt.Errorf("the lines of an export cannot be cut, and these have %d characters; leave --budget out", needed)
	}
	return out.String(), nil
}
