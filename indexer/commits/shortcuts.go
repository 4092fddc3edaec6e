package commits

import "slices"

// Shortcuts returns the ways past the commits that leave some files alone, for a walk back from a row. Each leads
// from such a commit to the nearest of its first parents that changed one of the files or, if none did, to their root.
func (ix *Index) Shortcuts(start Row, files []string) map[Row]Row {
	changes := ix.changesTo(files)
	shortcuts := map[Row]Row{}
	seen := map[Row]bool{}
	for rest := []Row{start}; len(rest) > 0; {
		row := rest[len(rest)-1]
		rest = rest[:len(rest)-1]
		change := changes.last(row)
		if change != row {
			shortcuts[row] = change
		}
		if !seen[change] {
			seen[change] = true
			rest = append(rest, ix.Commit(change).Parents...)
		}
	}
	return shortcuts
}

// fileChanges knows the commits that changed some files against their first parents.
type fileChanges struct {
	ix    *Index
	files []string
	// touched holds those that have touches, and mainLine those of them on the main line, in order and after its root.
	touched  map[Row]bool
	mainLine []Row
}

func (ix *Index) changesTo(files []string) fileChanges {
	f := fileChanges{ix, files, map[Row]bool{}, []Row{0}}
	for _, file := range files {
		for _, t := range ix.allTouches(file) {
			f.touched[t.row] = true
			if t.onMainLine {
				f.mainLine = append(f.mainLine, t.row)
			}
		}
	}
	slices.Sort(f.mainLine)
	return f
}

// last returns the first of a row and its first parents that changed a file or has no parent.
func (f fileChanges) last(row Row) Row {
	isOfFiles := func(change Change) bool { return slices.Contains(f.files, change.Path) }
	for c := f.ix.Commit(row); c.MergedBy != 0; c = f.ix.Commit(row) {
		if f.touched[row] || len(c.Parents) == 0 || c.IsMerge() && slices.ContainsFunc(f.ix.Changes(row), isOfFiles) {
			return row
		}
		row = c.Parents[0]
	}
	after, _ := slices.BinarySearch(f.mainLine, row+1)
	return f.mainLine[after-1]
}
