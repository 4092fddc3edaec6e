package store

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"bd-explore/internal/gitrepo"
)

// History is a store as git's commits have it.
type History struct{ store *Store }

// History returns the store's. Outside a repository, its methods say that there is none.
func (s *Store) History() History { return History{s} }

// Export is the export as one commit has it.
type Export struct {
	Path string // from the root of the work tree, with slashes
	Blob gitrepo.ID
	// Backup is set if the commit has only bd's backup, in which Blob lacks the
	// comments, labels and edges. It is the tree that has those too.
	Backup gitrepo.ID
	// Tree is the store's directory, if any commit that has it has this export.
	Tree gitrepo.ID
}

// RequireRepo says that the store has no commits, if it is outside a repository.
func (h History) RequireRepo() error {
	if h.store.Repo != nil {
		return nil
	}
	return fmt.Errorf("%s has no history: it is %w", h.store.CacheKey(), gitrepo.ErrNoRepository)
}

// ExportsAt returns the export of each commit, under whichever name it had then, with no Blob where there is
// none. It descends to the store one level at a time for all commits at once,
// and reads each distinct tree once.
func (h History) ExportsAt(ctx context.Context, commits []gitrepo.Commit) ([]Export, error) {
	if err := h.RequireRepo(); err != nil {
		return nil, err
	}
	entries := make([]gitrepo.Entry, len(commits))
	for i, c := range commits {
		entries[i] = gitrepo.Root(c)
	}
	for part := range strings.SplitSeq(h.store.Rel, "/") {
		if part == "." {
			continue
		}
		children := map[gitrepo.ID]gitrepo.Entry{}
		err := h.store.Repo.Dirs(ctx, distinctDirs(entries), func(tree gitrepo.ID, dir gitrepo.Dir) error {
			children[tree], _ = dir.Entry(part)
			return nil
		})
		if err != nil {
			return nil, err
		}
		for i, entry := range entries {
			if !entry.IsSymlink() {
				entries[i] = children[entry.ID]
			}
		}
	}

	c := chooser{store: h.store, parsed: map[[2]gitrepo.ID]settings{}}
	chosen := map[gitrepo.ID]Export{} // by the store's tree, where that alone decides
	err := h.store.Repo.Dirs(ctx, distinctDirs(entries), func(tree gitrepo.ID, dir gitrepo.Dir) error {
		selfContained := true
		export, err := c.choose(ctx, func(name string) (gitrepo.Entry, string, error) {
			entry, _ := dir.Entry(name)
			selfContained = selfContained && !entry.IsSymlink() && !strings.Contains(name, "/")
			return entry, path.Join(h.store.Rel, name), nil
		})
		if selfContained {
			export.Tree = tree
			chosen[tree] = export
		}
		return err
	})
	if err != nil {
		return nil, err
	}

	exports := make([]Export, len(commits))
	for i, entry := range entries {
		var decided bool
		if exports[i], decided = chosen[entry.ID]; decided || !entry.IsDir() && !entry.IsSymlink() {
			continue
		}
		exports[i], err = c.choose(ctx, func(name string) (gitrepo.Entry, string, error) {
			return h.store.Repo.Follow(ctx, commits[i].Tree, h.store.Rel+"/"+name)
		})
		if err != nil {
			return nil, err
		}
	}
	return exports, nil
}

func distinctDirs(entries []gitrepo.Entry) []gitrepo.ID {
	var trees []gitrepo.ID
	seen := map[gitrepo.ID]bool{}
	// Newest first is the order in which a pack's deltas are cheapest to undo.
	for _, entry := range slices.Backward(entries) {
		if entry.IsDir() && !seen[entry.ID] {
			seen[entry.ID], trees = true, append(trees, entry.ID)
		}
	}
	return trees
}

// A chooser applies WorkingExport's rule to committed files.
type chooser struct {
	store  *Store
	parsed map[[2]gitrepo.ID]settings // by the blobs of metadata.json and config.yaml
	blanks []gitrepo.ID
}

// A lookup returns the entry for a name in the store's directory, and its path.
type lookup func(name string) (gitrepo.Entry, string, error)

func (c *chooser) choose(ctx context.Context, find lookup) (Export, error) {
	config, err := c.settingsIn(ctx, find)
	if gitrepo.IsMissing(err) {
		config, err = c.store.settings(), nil // a partial clone has only today's
	}
	if err != nil {
		return Export{}, err
	}
	var files []Export
	for _, name := range c.store.exportNames(config) {
		entry, path, err := find(name)
		if err != nil {
			return Export{}, err
		}
		if entry.IsFile() {
			files = append(files, Export{Path: path, Blob: entry.ID})
		}
	}
	if len(files) == 0 {
		return c.backup(ctx, find)
	}
	if len(files) > 1 {
		if i := slices.IndexFunc(files, func(e Export) bool { return !c.isBlank(e.Blob) }); i >= 0 {
			return files[i], nil
		}
	}
	return files[0], nil
}

// backup returns the export that .beads/backup amounts to, if there is one.
func (c *chooser) backup(ctx context.Context, find lookup) (Export, error) {
	tree, treePath, err := find("backup")
	if err != nil || !tree.IsDir() {
		return Export{}, err
	}
	dir, err := c.store.Repo.Dir(ctx, tree.ID)
	if err != nil {
		return Export{}, err
	}
	issues, _ := dir.Entry("issues.jsonl")
	if !issues.IsFile() {
		return Export{}, nil
	}
	return Export{Path: path.Join(treePath, issues.Name), Blob: issues.ID, Backup: tree.ID}, nil
}

// isBlank knows an empty blob by its id, so it needs no read and works in a partial clone.
func (c *chooser) isBlank(blob gitrepo.ID) bool {
	if c.blanks == nil {
		for _, blank := range blanks() {
			h := gitrepo.BlobHasher(c.store.Repo, int64(len(blank)))
			h.Write([]byte(blank))
			c.blanks = append(c.blanks, gitrepo.ID(hex.EncodeToString(h.Sum(nil))))
		}
	}
	return slices.Contains(c.blanks, blob)
}

func (c *chooser) settingsIn(ctx context.Context, find lookup) (settings, error) {
	var blobs [2]gitrepo.ID
	for i, name := range []string{metadataFile, configFile} {
		entry, _, err := find(name)
		if err != nil {
			return settings{}, err
		}
		if entry.IsFile() {
			blobs[i] = entry.ID
		}
	}
	if config, ok := c.parsed[blobs]; ok {
		return config, nil
	}
	metadata, err := c.readBlob(ctx, blobs[0])
	if err != nil {
		return settings{}, err
	}
	config, err := c.readBlob(ctx, blobs[1])
	if err != nil {
		return settings{}, err
	}
	c.parsed[blobs] = parseSettings(metadata, config)
	return c.parsed[blobs], nil
}

// readBlob is readFile for a committed file.
func (c *chooser) readBlob(ctx context.Context, id gitrepo.ID) ([]byte, error) {
	if id == "" {
		return nil, nil
	}
	blob, size, err := c.store.Repo.Blob(ctx, id)
	if err != nil {
		return nil, err
	}
	defer func() { _ = blob.Close() }()
	if size > largestSettings {
		return nil, nil
	}
	return io.ReadAll(blob)
}
