package commits

import (
	"math"
	"path"
	"slices"
	"strings"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// touch is a commit's change to one path. A path that was renamed counts as deleted.
type touch struct {
	row  Row
	kind gitrepo.ChangeKind
	from string
}

func (ix *Index) touches(file string) (touches []touch) {
	for r := wire.NewReader(ix.value(byPath + file)); r.More(); {
		touches = append(touches, touch{row: Row(r.Int()), kind: gitrepo.ChangeKind(r.Uint()), from: r.Text()})
	}
	return touches
}

// Has reports whether a file ever had this path.
func (ix *Index) Has(file string) bool { return ix.value(byPath+file) != nil }

// Exists reports whether the last change to a path left a file there.
func (ix *Index) Exists(file string) bool {
	touches := ix.touches(file)
	return len(touches) > 0 && touches[len(touches)-1].kind != gitrepo.Deleted
}

// Paths returns, in order, every path that a file ever had and that starts with prefix.
func (ix *Index) Paths(prefix string) (files []string) {
	for _, e := range ix.under(byPath + prefix) {
		files = append(files, string(e.key[len(byPath):]))
	}
	return files
}

// EndingIn returns the paths whose last elements are tail. If some of them
// exist, it returns only those.
func (ix *Index) EndingIn(tail string) []string {
	var files []string
	for r := wire.NewReader(ix.value(byBase + path.Base(tail))); r.More(); {
		if file := r.Text(); strings.HasSuffix("/"+file, "/"+tail) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	if len(files) > 1 && slices.ContainsFunc(files, ix.Exists) {
		return slices.DeleteFunc(files, func(file string) bool { return !ix.Exists(file) })
	}
	return files
}

// Touch is a commit that changed a file, and the path that the file had then.
type Touch struct {
	Row  Row
	Path string
}

// Follow returns the commits that changed a file, under any of its names, oldest
// first. Merges are not among them.
func (ix *Index) Follow(file string) []Touch {
	f := follower{ix: ix, seen: map[Touch]bool{}}
	f.back(file, math.MaxInt)
	slices.SortStableFunc(f.found, func(a, b Touch) int { return int(a.Row - b.Row) })
	return slices.CompactFunc(f.found, func(a, b Touch) bool { return a.Row == b.Row })
}

type follower struct {
	ix    *Index
	seen  map[Touch]bool
	found []Touch
}

// add reports whether the touch is new.
func (f *follower) add(row Row, file string) bool {
	t := Touch{row, file}
	if f.seen[t] {
		return false
	}
	f.seen[t] = true
	f.found = append(f.found, t)
	return true
}

// back adds the changes to a path before a row, and follows the renames among them.
func (f *follower) back(file string, before Row) {
	arrived := false // the file came from another path, so one that was deleted earlier is another
	for _, t := range slices.Backward(f.ix.touches(file)) {
		if t.row >= before {
			continue
		}
		if arrived && t.kind == gitrepo.Deleted {
			return
		}
		isNew := f.add(t.row, file)
		if t.kind != gitrepo.Renamed {
			continue
		}
		arrived = true
		if isNew {
			f.back(t.from, t.row)
			f.beside(t.from, t.row)
		}
	}
}

// beside adds the changes that other branches made under the old name of a file
// that was renamed in a row.
func (f *follower) beside(old string, renamed Row) {
	for _, t := range f.ix.touches(old) {
		if t.row <= renamed {
			continue
		}
		if t.kind != gitrepo.Modified {
			return
		}
		f.add(t.row, old)
	}
}

// Latest returns the path at the tip of the file that had a path in a row, or "" if it is gone.
func (ix *Index) Latest(file string, row Row) string {
	touches := ix.touches(file)
	if len(touches) == 0 {
		return ""
	}
	// Changes on other branches may come after the rename that removed it.
	for _, t := range slices.Backward(touches) {
		if t.kind == gitrepo.Modified {
			continue
		}
		if t.kind != gitrepo.Deleted {
			break
		}
		for _, change := range ix.Changes(t.row) {
			if change.From == file && t.row >= row {
				return ix.Latest(change.Path, t.row+1)
			}
		}
		return ""
	}
	return file
}
