package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/utils/ioutil"

	"bd-explore/internal/disk"
)

// errDeclined is the in-process backend's answer to work it leaves to git.
var errDeclined = errors.New("left to the git program")

// native is the in-process backend. It uses go-git's decoders but not its storage
// layer, which costs start-up time and overlooks some packs and alternates.
type native struct {
	gitDir, commonDir string
	packs             packs
}

func (n *native) objects() string { return filepath.Join(n.commonDir, "objects") }

// openAnywhere finds an object without git's help.
func (n *native) openAnywhere(id ID) (*object, error) {
	// Loose objects are looked for before packs, so that one which git is
	// packing right now is found in one place or the other.
	dirs := withAlternates(nil, n.objects())
	for _, dir := range dirs {
		if o, err := openLoose(dir, id); !errors.Is(err, errNoObject) {
			return o, err
		}
	}
	return n.packs.open(id, dirs)
}

func openLoose(objects string, id ID) (*object, error) {
	f, err := disk.Open(filepath.Join(objects, string(id[:2]), string(id[2:])))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoObject
	}
	if err != nil {
		return nil, err
	}
	content, err := objfile.NewReader(f)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", f.Name(), err), f.Close())
	}
	o := &object{ReadCloser: ioutil.NewReadCloserWithCloser(content, f.Close)}
	if o.kind, o.size, err = content.Header(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", f.Name(), err), o.Close())
	}
	return o, nil
}

// withAlternates adds to dirs an object directory and those it borrows from.
func withAlternates(dirs []string, objects string) []string {
	const most = 64 // ends a cycle that goes through symlinks
	if slices.Contains(dirs, objects) || len(dirs) == most {
		return dirs
	}
	dirs = append(dirs, objects)
	list, _ := disk.ReadFile(filepath.Join(objects, "info", "alternates"))
	for line := range strings.Lines(string(list)) {
		other := strings.TrimRight(line, "\r\n")
		if other == "" || other[0] == '#' {
			continue
		}
		if !filepath.IsAbs(other) {
			other = filepath.Join(objects, other)
		}
		dirs = withAlternates(dirs, other)
	}
	return dirs
}
