package commits

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/safefile"
)

// format is the version of the files, and of how messages are read.
const format = 2

// keptFiles is how many tips keep their file: those of a few branches and worktrees.
const keptFiles = 8

// Cache makes the indexes of a repository, and keeps them in a directory.
type Cache struct {
	repo *gitrepo.Repo
	// dir is "" if nothing is kept.
	dir     string
	renames gitrepo.Renames
	// suffix follows the tip in a file's name. It stands for all else that the content depends on.
	suffix string
}

// NewCache returns the cache in dir. With "" it keeps nothing.
func NewCache(repo *gitrepo.Repo, dir string) *Cache {
	c := &Cache{repo: repo, dir: dir, renames: gitrepo.SimilarRenames}
	c.suffix = fmt.Sprintf(".%d-%s", format, repo.Ancestry())
	if repo.Partial() {
		c.renames = gitrepo.ExactRenames
		c.suffix += "-partial"
	}
	return c
}

// Open returns the index of tip's ancestry, which it builds if need be. The
// index uses ctx for as long as it is open.
func (c *Cache) Open(ctx context.Context, tip gitrepo.ID) (*Index, error) {
	ix := &Index{decoded: map[Row]*Commit{}, ExactRenames: c.renames == gitrepo.ExactRenames}
	ix.rebuild = func() (*table, error) { return c.build(ctx, tip) }
	ix.table, ix.file = c.openFile(tip)
	if ix.table == nil || c.canReadMore(ctx, ix) {
		ix.table, ix.err = ix.rebuild()
	}
	if ix.err != nil {
		return nil, errors.Join(fmt.Errorf("index the commits: %w", ix.err), ix.Close())
	}
	return ix, nil
}

func (c *Cache) path(tip gitrepo.ID) string { return filepath.Join(c.dir, string(tip)+c.suffix) }

// openFile returns the stored table of a tip and its file, or nil.
func (c *Cache) openFile(tip gitrepo.ID) (*table, *os.File) {
	if c.dir == "" {
		return nil, nil
	}
	file, err := disk.Open(c.path(tip))
	if err != nil {
		return nil, nil
	}
	if info, err := file.Stat(); err == nil {
		if t, err := openTable(file, info.Size()); err == nil {
			return t, file
		}
	}
	_ = file.Close() // only read
	return nil, nil
}

// canReadMore reports whether the clone has gained what it lacked when ix was built.
func (c *Cache) canReadMore(ctx context.Context, ix *Index) bool {
	unread := ix.Unread()
	if len(unread) == 0 {
		return false
	}
	newest, err := c.repo.Commit(ctx, gitrepo.ID(ix.Commit(unread[len(unread)-1]).ID))
	if err == nil {
		_, err = c.repo.Changes(ctx, []gitrepo.Commit{newest}, gitrepo.NoRenames)
	}
	return err == nil
}

// build makes the table of a tip, and stores it if it can.
func (c *Cache) build(ctx context.Context, tip gitrepo.ID) (*table, error) {
	data, err := c.fileOf(ctx, tip, c.storedTips())
	if err == nil && data == nil { // a file was damaged, or has been removed
		data, err = c.fileOf(ctx, tip, nil)
	}
	if err != nil {
		return nil, err
	}
	c.store(ctx, tip, data)
	return openTable(bytes.NewReader(data), int64(len(data)))
}

// fileOf makes the file of a tip, taking what it can from the files of other
// tips. It returns nil if one of those that it needs cannot be read.
func (c *Cache) fileOf(ctx context.Context, tip gitrepo.ID, stored []gitrepo.ID) ([]byte, error) {
	fresh, err := c.repo.Log(ctx, tip, stored)
	if err != nil {
		return nil, err
	}
	known := make(map[string]*record, len(fresh))
	for _, commit := range fresh {
		known[string(commit.ID)] = newRecord(commit)
	}
	if data, err := c.extend(ctx, tip, known); data != nil || err != nil {
		return data, err
	}
	records, complete := arrange(string(tip), 0, map[string]Row{}, func(id string) *record {
		for ; known[id] == nil && len(stored) > 0; stored = stored[1:] {
			for _, r := range c.storedRecords(stored[0]) {
				known[r.ID] = cmp.Or(known[r.ID], r)
			}
		}
		return known[id]
	})
	if !complete {
		return nil, nil
	}
	if err := c.readChanges(ctx, records); err != nil {
		return nil, err
	}
	return encode(records), nil
}

func (c *Cache) storedRecords(tip gitrepo.ID) []*record {
	t, file := c.openFile(tip)
	if t == nil {
		return nil
	}
	defer file.Close()
	return decode(t)
}

// readChanges asks git for the changes that records lack. It begins with the
// newest, since a clone that lacks objects lacks the old ones.
func (c *Cache) readChanges(ctx context.Context, records []*record) error {
	var plain, merges []*record
	for _, r := range slices.Backward(records) {
		if r.Unread && r.IsMerge() {
			merges = append(merges, r)
		} else if r.Unread {
			plain = append(plain, r)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.compare(ctx, merges, gitrepo.NoRenames) })
	const worthAProcess = 500
	for share := range slices.Chunk(plain, max(worthAProcess, len(plain)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() error { return c.compare(ctx, share, c.renames) })
	}
	return group.Wait()
}

// compare gives records their changes, as far as the clone allows.
func (c *Cache) compare(ctx context.Context, records []*record, renames gitrepo.Renames) error {
	for {
		done, err := c.compareUntilStuck(ctx, records, renames)
		if err != nil || done == len(records) || renames != gitrepo.SimilarRenames {
			return err
		}
		// The commit may lack only the content of a file.
		records = records[done:]
		done, err = c.compareUntilStuck(ctx, records[:1], gitrepo.ExactRenames)
		if done == 0 {
			return err
		}
		records = records[1:]
	}
}

func (c *Cache) compareUntilStuck(ctx context.Context, records []*record, renames gitrepo.Renames) (done int, err error) {
	commits := make([]gitrepo.Commit, len(records))
	for i, r := range records {
		commits[i].ID = gitrepo.ID(r.ID)
		if len(r.parents) > 0 {
			commits[i].Parents = []gitrepo.ID{gitrepo.ID(r.parents[0])}
		}
	}
	all, err := c.repo.Changes(ctx, commits, renames)
	for i, changes := range all {
		records[i].setChanges(changes)
	}
	if errors.Is(err, gitrepo.ErrIncomplete) {
		return len(all), nil
	}
	return len(all), err
}

// files lists the directory, the most recently written first.
func (c *Cache) files() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

func (c *Cache) storedTips() (tips []gitrepo.ID) {
	for _, file := range c.files() {
		if tip, ok := strings.CutSuffix(file.Name(), c.suffix); ok {
			tips = append(tips, gitrepo.ID(tip))
		}
	}
	return tips
}

// store keeps the file of a tip in place of its parent's, and drops the oldest.
// Failing to is no error: the next question builds it again.
func (c *Cache) store(ctx context.Context, tip gitrepo.ID, data []byte) {
	if c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil || safefile.Write(c.path(tip), data, 0o600) != nil {
		return
	}
	if commit, err := c.repo.Commit(ctx, tip); err == nil && len(commit.Parents) > 0 {
		_ = os.Remove(c.path(commit.Parents[0]))
	}
	files := c.files()
	for _, file := range files[min(keptFiles, len(files)):] {
		_ = os.Remove(filepath.Join(c.dir, file.Name()))
	}
}
