package installer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bd-explore/internal/disk"
	"bd-explore/internal/safefile"
)

// receipt lists the empty things that an install filled.
//
// Uninstalling removes each file, JSON container and directory that holds
// nothing but our text. That needs no record, so it works as well on a
// colleague's commit or the Python program's leavings. It is wrong only for
// what was there, empty, beforehand, and those exceptions are the receipt.
// Most installs have none and write no receipt.
type receipt struct {
	path  string
	roots []string         // directories that are never removed
	files map[string]found // by real path
}

// found is what was empty at and around one file.
type found struct {
	Text       *string           `json:"text,omitempty"`       // of a blank file
	Containers map[string]string `json:"containers,omitempty"` // see config.JSON
	Dir        string            `json:"dir,omitempty"`        // a directory above the file
}

func loadReceipt(p places) (*receipt, error) {
	r := &receipt{
		path:  filepath.Join(cmp.Or(p.Env.Get("XDG_STATE_HOME"), p.home(".local/state")), "bd-explore", "receipt.json"),
		roots: []string{p.home(), p.project},
		files: map[string]found{},
	}
	data, err := disk.ReadFile(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &r.files)
	}
	if err != nil || r.files == nil {
		return nil, fmt.Errorf("%s is unreadable; delete it and try again: %w", r.path, cmp.Or(err, fs.ErrInvalid))
	}
	return r, nil
}

// record replaces the entry for key, dropping one that says nothing.
func (r *receipt) record(key string, f found) {
	r.files[key] = f
	if f.Text == nil && len(f.Containers) == 0 && f.Dir == "" {
		delete(r.files, key)
	}
}

// create runs a function that makes path and its parents, and notes under key
// the directory, if any, that would otherwise be pruned along with them.
func (r *receipt) create(key, path string, create func() error) error {
	f := r.files[key]
	f.Dir = cmp.Or(f.Dir, r.emptyAbove(path))
	if err := create(); err != nil {
		return err
	}
	r.record(key, f)
	return nil
}

// emptyAbove returns the nearest directory above path that is empty, or was
// until we put another file in it.
func (r *receipt) emptyAbove(path string) string {
	for dir := range ancestors(filepath.Dir(path)) {
		if slices.Contains(r.roots, dir) {
			break
		}
		entries, err := os.ReadDir(dir)
		if r.keeps(dir) || err == nil && len(entries) == 0 {
			return dir
		}
	}
	return ""
}

func (r *receipt) keeps(dir string) bool {
	for _, f := range r.files {
		if f.Dir == dir {
			return true
		}
	}
	return slices.Contains(r.roots, dir)
}

// prune removes the directories that removing path has left empty.
func (r *receipt) prune(path string) {
	for dir := range ancestors(filepath.Dir(path)) {
		// Lstat, because Remove would take away a link to a full directory.
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() || r.keeps(dir) {
			return
		}
		if os.Remove(dir) != nil {
			return // it is not empty
		}
	}
}

// save writes the receipt, or removes it if it lists no file but itself.
func (r *receipt) save() error {
	_, listsItself := r.files[r.path]
	if len(r.files) == 0 || listsItself && len(r.files) == 1 {
		if !exists(r.path) {
			return nil
		}
		defer r.prune(r.path)
		return os.Remove(r.path)
	}
	r.record(r.path, found{Dir: r.emptyAbove(r.path)})
	edit, err := safefile.Plan(r.path, 0o600, func([]byte) ([]byte, error) { return json.MarshalIndent(r.files, "", "  ") })
	if err != nil {
		return err
	}
	return edit.Apply()
}
