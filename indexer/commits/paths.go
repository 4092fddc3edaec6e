package commits

import (
	"math"
	"path"
	"slices"
	"strings"

	"bd-explore/internal/wire"
)

// touch is a commit's change to one path. A path that was renamed counts as deleted.
//
// The touches of the main line, merges included, add up to the tip's tree. Those
// of other branches need not: a merge may keep a file that its branch deleted.
type touch struct {
	row  Row
	kind ChangeKind
	from string
	// Only a merge on the main line has touches.
	onMainLine, isMerge bool
}

func (t touch) encode() string {
	var w wire.Writer
	w.Uint(uint64(t.kind))
	w.Text(t.from)
	w.Bool(t.onMainLine)
	w.Bool(t.isMerge)
	return string(w)
}

// allTouches returns those of a path, oldest first.
func (ix *Index) allTouches(file string) (touches []touch) {
	for row, data := range ix.items(byPath + file) {
		r := wire.NewReader(data)
		touches = append(touches, touch{row: row, kind: ChangeKind(r.Uint()), from: r.Text(), onMainLine: r.Bool(), isMerge: r.Bool()})
	}
	return touches
}

// touches leaves out those of merges, which repeat the work of the commits that they merged.
func (ix *Index) touches(file string) []touch {
	return slices.DeleteFunc(ix.allTouches(file), func(t touch) bool { return t.isMerge })
}

// Has reports whether a file ever had this path.
func (ix *Index) Has(file string) bool { return len(ix.between(byPath+file, byPath+file)) > 0 }

// Exists reports whether the tip has a file at a path that some commit changed.
func (ix *Index) Exists(file string) bool {
	touches := ix.allTouches(file)
	for _, t := range slices.Backward(touches) {
		if t.onMainLine {
			return t.kind != Deleted
		}
	}
	// The main line has left the path as it was at the edge of a shallow clone.
	return len(touches) > 0 && (touches[0].kind == Modified || touches[0].kind == Deleted)
}

// LastChange returns the commit with the highest row that changed a file, or nil.
// It is a merge only if no other commit made the file, or removed it, as the tip has it.
func (ix *Index) LastChange(file string) *Commit {
	isGone := !ix.Exists(file)
	touches := ix.allTouches(file)
	for _, t := range slices.Backward(touches) {
		if !t.isMerge && isGone == (t.kind == Deleted) {
			return ix.Commit(t.row)
		}
	}
	if len(touches) == 0 {
		return nil
	}
	return ix.Commit(touches[len(touches)-1].row)
}

// BeforeDeletion returns the last commit to have had a file, if the last change to that before a row deleted it. Otherwise it is nil.
func (ix *Index) BeforeDeletion(file string, row Row) *Commit {
	for _, t := range slices.Backward(ix.touches(file)) {
		if t.row >= row {
			continue
		}
		if parents := ix.Commit(t.row).Parents; t.kind == Deleted && len(parents) > 0 {
			return ix.Commit(parents[0])
		}
		break
	}
	return nil
}

// Paths returns, in order, every path that a file ever had and that starts with prefix.
func (ix *Index) Paths(prefix string) (files []string) {
	for _, l := range ix.under(byPath + prefix) {
		files = append(files, l.Key[len(byPath):])
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// EndingIn returns the paths whose last elements are tail. If some of them
// exist, it returns only those.
func (ix *Index) EndingIn(tail string) []string {
	var files []string
	for _, data := range ix.items(byBase + path.Base(tail)) {
		if file := string(data); strings.HasSuffix("/"+file, "/"+tail) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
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
		if arrived && t.kind == Deleted {
			return
		}
		isNew := f.add(t.row, file)
		if t.kind != Renamed {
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
		if t.kind != Modified {
			return
		}
		f.add(t.row, old)
	}
}
