package source

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"

	"bd-explore/indexer/store"
	"bd-explore/internal/dolt"
	"bd-explore/internal/gitrepo"
)

// DoltRef is where bd pushes a database to a git remote. git clone leaves it behind.
const DoltRef = "refs/dolt/data"

// fetchedFiles is the dolt.Place that is the tree of a fetched DoltRef.
type fetchedFiles struct {
	repo   *gitrepo.Repo
	upload gitrepo.ID
}

// Fetched returns the commit of DoltRef, if this clone has fetched the store's database.
func Fetched(ctx context.Context, st *store.Store) (upload gitrepo.ID, ok bool) {
	if st.Repo == nil || !st.UsesDolt() || !st.Repo.HasRef(ctx, DoltRef) {
		return "", false
	}
	upload, err := st.Repo.Resolve(ctx, DoltRef)
	return upload, err == nil
}

func (f fetchedFiles) Fingerprint(context.Context) (string, error) { return string(f.upload), nil }

func (f fetchedFiles) Open(ctx context.Context, _ string) (*dolt.DB, error) {
	upload, err := f.repo.Commit(ctx, f.upload)
	if err != nil {
		return nil, err
	}
	dir, err := f.repo.Dir(ctx, upload.Tree)
	if err != nil {
		return nil, err
	}
	return dolt.Open(treeFiles(func(name string) ([]byte, error) { return f.read(ctx, dir, name) }))
}

// read returns a file of the tree. Dolt stores a large one as a directory of
// parts, whose names sort in their order.
func (f fetchedFiles) read(ctx context.Context, dir gitrepo.Dir, name string) ([]byte, error) {
	entry, ok := dir.Entry(name)
	if !ok {
		return nil, fmt.Errorf("%s in %s: %w", name, DoltRef, fs.ErrNotExist)
	}
	if !entry.IsDir() {
		return f.repo.ReadBlob(ctx, entry.ID)
	}
	parts, err := f.repo.Dir(ctx, entry.ID)
	if err != nil {
		return nil, err
	}
	var whole []byte
	for _, part := range parts.Entries() {
		data, err := f.repo.ReadBlob(ctx, part.ID)
		if err != nil {
			return nil, err
		}
		whole = append(whole, data...)
	}
	return whole, nil
}

// treeFiles is the dolt.Files of a function that reads a file whole, as git has to.
type treeFiles func(name string) ([]byte, error)

func (read treeFiles) Open(name string) (dolt.File, error) {
	data, err := read(name)
	return memoryFile{bytes.NewReader(data)}, err
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }
