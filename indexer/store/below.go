package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bd-explore/internal/plain"
)

// noStoreError is ErrNotFound for a search that went up from a directory.
type noStoreError struct {
	finder finder
	dir    string
}

func (noStoreError) Unwrap() error { return ErrNotFound }

// Error looks for the stores below. That waits until now, since hooks meet the error often and never print it.
func (e noStoreError) Error() string {
	advice := "run `bd init` there, or name a store with --store"
	var flags []string
	for _, project := range e.finder.projectsBelow(e.dir) {
		flags = append(flags, "--store "+plain.ShellWord("./"+filepath.ToSlash(project)))
	}
	if flags != nil {
		advice = "name one below it, or several: " + strings.Join(flags, " ")
	}
	return fmt.Sprintf("%v in %s or above it; %s", ErrNotFound, e.dir, advice)
}

// projectsBelow returns the paths from dir of the nearest directories that have a store.
func (f finder) projectsBelow(dir string) (projects []string) {
	const mostVisited, mostFound = 5000, 10
	queue := []string{"."}
	for next := 0; next < min(len(queue), mostVisited) && len(projects) < mostFound; next++ {
		path := queue[next]
		entries, _ := os.ReadDir(filepath.Join(dir, path))
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == dirName && f.isStore(filepath.Join(dir, path, name)):
				projects = append(projects, path)
			case entry.IsDir() && name[0] != '.' && name != "node_modules":
				queue = append(queue, filepath.Join(path, name))
			}
		}
	}
	return projects
}
