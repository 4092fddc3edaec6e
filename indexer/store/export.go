package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
)

// usualNames lists the names that bd has given the export, in order of preference.
func usualNames() []string { return []string{"issues.jsonl", "beads.jsonl", "bd.jsonl"} }

// exportNames lists the files that could be the export, relative to Dir and in
// order of preference.
func (s *Store) exportNames(config settings) []string {
	var names []string
	for _, name := range []string{config.exportPath, config.jsonlExport} {
		if name = path.Clean(name); s.mayBeExport(name) {
			names = append(names, name)
		}
	}
	return slices.Compact(append(names, usualNames()...))
}

// mayBeExport vets a configured name, which can be wrong or anyone's.
func (s *Store) mayBeExport(name string) bool {
	switch name {
	case ".", "deletions.jsonl", "interactions.jsonl", "routes.jsonl", "events.jsonl",
		"sync_base.jsonl", "beads.base.jsonl", "beads.left.jsonl", "beads.right.jsonl":
		return false
	}
	return !path.IsAbs(name) && gitrepo.IsTrackable(path.Join(cmp.Or(s.Rel, dirName), name))
}

// blanks lists the contents that count as an empty file: what an editor or a
// shell leaves when it writes nothing.
func blanks() []string {
	return []string{"", "\n", "\r\n", "\uFEFF", "\uFEFF\n", "\uFEFF\r\n", "\xff\xfe", "\xff\xfe\r\x00\n\x00"}
}

func isBlankFile(path string, size int64) bool {
	if !slices.ContainsFunc(blanks(), func(blank string) bool { return int64(len(blank)) == size }) {
		return false
	}
	data, err := disk.ReadFile(path)
	return err == nil && slices.Contains(blanks(), string(data))
}

// WorkingExport returns the export in the work tree: the first file that is
// not empty among the configured name and the usual ones, else the first empty one.
func (s *Store) WorkingExport() (string, fs.FileInfo, error) {
	if s.File != "" {
		info, err := os.Stat(s.File)
		return s.File, info, err
	}
	var (
		empty     string
		emptyInfo fs.FileInfo
		refused   error
	)
	for _, name := range s.exportNames(s.settings()) {
		path := filepath.Join(s.Dir, name)
		switch info, err := s.stat(name); {
		case errors.Is(err, gitrepo.ErrEscapes):
			refused = cmp.Or(refused, err)
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			return "", nil, err
		case !isBlankFile(path, info.Size()):
			return path, info, nil
		case empty == "":
			empty, emptyInfo = path, info
		}
	}
	switch {
	case refused != nil:
		return "", nil, fmt.Errorf("%w: %w", ErrNoExport, refused)
	case empty == "":
		return "", nil, fmt.Errorf("%w in %s", ErrNoExport, s.Dir)
	}
	return empty, emptyInfo, nil
}
