package gitrepo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"bd-explore/internal/disk"
)

// packs reads packed objects with go-git, which loads each pack's index whole.
// It serves where there is no git, or git refuses the repository.
type packs struct {
	mu sync.Mutex
	// byIndex holds the open packs, by the paths of their indexes.
	byIndex map[string]*packfile.Packfile
	bases   cache.Object
}

// open looks in the packs that are open, and then in those that have appeared in objectDirs.
func (p *packs) open(id ID, objectDirs []string) (*object, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o, err := p.find(id)
	if !errors.Is(err, errNoObject) {
		return o, err
	}
	complete := p.addNew(objectDirs)
	o, err = p.find(id)
	if errors.Is(err, errNoObject) && !complete {
		return nil, errDeclined
	}
	return o, err
}

func (p *packs) find(id ID) (*object, error) {
	hash := plumbing.NewHash(string(id))
	for index, pack := range p.byIndex {
		if has, _ := pack.Contains(hash); !has {
			continue
		}
		found, err := pack.Get(hash)
		if err != nil || found.Hash() != hash {
			return nil, fmt.Errorf("the pack of %s is damaged; see `git fsck`", index)
		}
		content, err := found.Reader()
		return &object{content, found.Type(), found.Size()}, err
	}
	return nil, errNoObject
}

// addNew opens the packs that are not open yet, and reports whether it could open them all.
func (p *packs) addNew(objectDirs []string) bool {
	if p.byIndex == nil {
		p.byIndex = map[string]*packfile.Packfile{}
		p.bases = cache.NewObjectLRUDefault()
	}
	complete := true
	for _, dir := range objectDirs {
		files, _ := os.ReadDir(filepath.Join(dir, "pack"))
		for _, file := range files {
			index := filepath.Join(dir, "pack", file.Name())
			if filepath.Ext(index) != ".idx" || p.byIndex[index] != nil {
				continue
			}
			if p.add(index) != nil {
				complete = false
			}
		}
	}
	return complete
}

func (p *packs) add(indexPath string) error {
	indexFile, err := disk.Open(indexPath)
	if err != nil {
		return err
	}
	defer indexFile.Close()
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(indexFile).Decode(index); err != nil {
		return err
	}
	data, err := disk.Open(strings.TrimSuffix(indexPath, ".idx") + ".pack")
	if err != nil {
		return err
	}
	p.byIndex[indexPath] = packfile.NewPackfileWithCache(index, nil, unlocked{data}, p.bases, 0)
	return nil
}

func (p *packs) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pack := range p.byIndex {
		err = errors.Join(err, pack.Close())
	}
	p.byIndex = nil
	return err
}

// unlocked is a file as go-git wants it. A pack never changes, so it needs no lock.
type unlocked struct{ *os.File }

func (unlocked) Lock() error   { return nil }
func (unlocked) Unlock() error { return nil }
