package render

import "bd-explore/internal/bead"

// palette colours text if it is true.
type palette bool

// The styles, as parameters of the terminal's "select graphic rendition".
const (
	bold      = "1"
	faint     = "2"
	highlight = "1;33"
	idStyle   = "1;36"
)

func (p palette) paint(style, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func statusStyle(status string) string {
	switch status {
	case bead.Open:
		return "32"
	case bead.InProgress:
		return "33"
	case bead.Closed, bead.Tombstone:
		return faint
	}
	return "35"
}
