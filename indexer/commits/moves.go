package commits

import (
	"slices"
)

// Moves follows files to the tip. It reads each commit's renames once, however many files that moved.
type Moves struct {
	ix *Index
	// renames holds, for each commit that has been met, the new paths by the old.
	renames map[Row]map[string]string
}

// Moves returns those of the index.
func (ix *Index) Moves() Moves { return Moves{ix, map[Row]map[string]string{}} }

// Latest returns the path at the tip of the file that had a path in a row, or "" if it is gone.
func (m Moves) Latest(file string, row Row) string {
	if m.ix.Exists(file) {
		return file
	}
	for _, t := range slices.Backward(m.ix.touches(file)) {
		if t.row < row || t.kind == Added || t.kind == Renamed {
			break
		}
		// Other branches may have changed or deleted it beside the one that renamed it.
		if t.kind != Deleted {
			continue
		}
		if path := m.renamesIn(t.row)[file]; path != "" {
			return m.Latest(path, t.row+1)
		}
	}
	return ""
}

func (m Moves) renamesIn(row Row) map[string]string {
	if m.renames[row] == nil {
		m.renames[row] = map[string]string{}
		for _, change := range m.ix.Changes(row) {
			m.renames[row][change.From] = change.Path
		}
	}
	return m.renames[row]
}
