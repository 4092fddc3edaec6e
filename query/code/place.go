package code

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/internal/plain"
)

// place is what a path that someone typed stands for in the repository.
type place struct {
	// files holds one file, or every file that was ever in dir or matched a glob.
	files []string
	dir   string
}

// names returns the paths by which a bead may name the place.
func (p place) names() []string {
	if p.dir == "" || p.dir == "." {
		return slices.Clone(p.files)
	}
	return append(slices.Clone(p.files), p.dir)
}

// PathError is a path that stands for no file, or for several.
type PathError struct{ Path, Reason string }

func (e *PathError) Error() string { return plain.Line(e.Path + " " + e.Reason) }

// findPlace reads text as a path, then as a glob, and then as the end of a path.
func (c *Code) findPlace(text string, fromRoot bool) (place, error) {
	index := c.head.Commits
	local := c.repo.Locate(text, fromRoot)
	if local == "" {
		return place{}, &PathError{text, "is outside the repository"}
	}
	if p := placeAt(index, local); p.files != nil {
		return p, nil
	}
	if c.repo.OnDisk(local) { // not yet committed
		return place{files: []string{local}}, nil
	}
	tail := path.Clean(text)
	if strings.ContainsAny(text, "*?[") {
		return matching(index, text, local)
	}
	found := index.EndingIn(tail)
	if len(found) == 0 {
		found = directoriesEndingIn(index, tail)
	}
	switch {
	case len(found) == 1:
		return placeAt(index, found[0]), nil
	case slices.Contains(found, tail):
		return placeAt(index, tail), nil
	case len(found) > 1:
		const listed = 6
		return place{}, &PathError{text, fmt.Sprintf("ends %d paths (%s); give more of it", len(found), strings.Join(found[:min(listed, len(found))], ", "))}
	case len(c.head.Naming([]string{local})) > 0: // planned
		return place{files: []string{local}}, nil
	}
	return place{}, &PathError{text, "is no file or directory of the repository, now or in any commit"}
}

// placeAt returns the file or directory that has, or had, exactly that path.
func placeAt(index *commits.Index, local string) place {
	if index.Exists(local) {
		return place{files: []string{local}}
	}
	prefix := strings.TrimPrefix(local+"/", "./")
	if files := index.Paths(prefix); len(files) > 0 {
		return place{files: onlyCode(files), dir: local}
	}
	if index.Has(local) {
		return place{files: []string{local}}
	}
	return place{}
}

func onlyCode(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return !commits.IsCode(file) })
}

func directoriesEndingIn(index *commits.Index, tail string) (dirs []string) {
	for _, file := range index.Paths("") {
		if i := strings.Index("/"+file, "/"+tail+"/"); i >= 0 {
			dirs = append(dirs, file[:i+len(tail)])
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// matching returns the files that a glob matches, or whose directory it does. As
// in .gitignore, ** is any number of directories, and a glob with no slash matches at any depth.
func matching(index *commits.Index, text, local string) (place, error) {
	if _, err := path.Match(local, ""); err != nil {
		return place{}, &PathError{text, "is no file of the repository, and not a well-formed glob"}
	}
	pattern := strings.Split(local, "/")
	if !strings.Contains(text, "/") {
		pattern = slices.Insert(pattern, len(pattern)-1, "**")
	}
	files := slices.DeleteFunc(index.Paths(""), func(file string) bool { return !startsWith(strings.Split(file, "/"), pattern) })
	if len(files) == 0 {
		return place{}, &PathError{text, "matches no file of the repository, now or in any commit"}
	}
	return place{files: onlyCode(files)}, nil
}

// startsWith reports whether the first elements of a path match those of a glob.
func startsWith(elements, pattern []string) bool {
	// rests holds where the path may go on, after the part of the glob that has been met.
	rests := []int{0}
	for _, glob := range pattern {
		var next []int
		for i := range len(elements) + 1 {
			if glob == "**" && len(rests) > 0 && i >= rests[0] {
				next = append(next, i)
			} else if slices.Contains(rests, i-1) {
				if matches, _ := path.Match(glob, elements[i-1]); matches {
					next = append(next, i)
				}
			}
		}
		rests = next
	}
	return len(rests) > 0
}
