package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/utils/ioutil"

	"bd-explore/internal/disk"
)

// errDeclined is the in-process backend's answer to work it leaves to git.
var errDeclined = errors.New("left to the git program")

// native is the in-process backend. It uses go-git's decoders but not its
// storage layer, which costs start-up time, loads every pack index whole,
// overlooks some packs and alternates, and rejects valid configurations.
type native struct {
	gitDir, commonDir string
	leaveToGit        func(size int64) bool // whether to decline an object of that size

	mu    sync.Mutex
	packs []*pack
	bases baseCache
}

func (n *native) open(id ID) (*object, error) {
	if !plumbing.IsHash(string(id)) {
		return nil, errDeclined // SHA-256
	}
	hash := plumbing.NewHash(string(id))
	if o, err := n.openPacked(hash); !errors.Is(err, errNoObject) {
		return o, err
	}
	// Loose objects are looked for before new packs, so that one which git is
	// packing right now is found in one place or the other.
	own := filepath.Join(n.commonDir, "objects")
	if o, err := n.openLoose(own, id); !errors.Is(err, errNoObject) {
		return o, err
	}
	dirs := withAlternates(nil, own)
	for _, dir := range dirs[1:] {
		if o, err := n.openLoose(dir, id); !errors.Is(err, errNoObject) {
			return o, err
		}
	}
	complete := n.addPacks(dirs)
	o, err := n.openPacked(hash)
	if errors.Is(err, errNoObject) && !complete {
		return nil, errDeclined
	}
	return o, err
}

func (n *native) openLoose(objects string, id ID) (*object, error) {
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
	if n.leaveToGit(o.size) {
		return nil, errors.Join(errDeclined, o.Close())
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

// addPacks opens the packs that have appeared since the last call, and reports
// whether it could open them all.
func (n *native) addPacks(objectDirs []string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	complete := true
	for _, dir := range objectDirs {
		files, _ := os.ReadDir(filepath.Join(dir, "pack"))
		for _, file := range files {
			stem, ok := strings.CutSuffix(filepath.Join(dir, "pack", file.Name()), ".idx")
			if !ok || slices.ContainsFunc(n.packs, func(p *pack) bool { return p.stem == stem }) {
				continue
			}
			if p, err := openPack(stem); err == nil {
				n.packs = append(n.packs, p)
			} else {
				complete = false
			}
		}
	}
	return complete
}

func (n *native) openPacked(hash plumbing.Hash) (*object, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.packs {
		offset, err := p.find(hash)
		if errors.Is(err, errNoObject) {
			continue
		}
		if err != nil {
			return nil, err
		}
		return p.open(offset, n.leaveToGit, &n.bases)
	}
	return nil, errNoObject
}

func (n *native) close() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	var err error
	for _, p := range n.packs {
		err = errors.Join(err, p.close())
	}
	n.packs = nil
	n.bases = baseCache{}
	return err
}
