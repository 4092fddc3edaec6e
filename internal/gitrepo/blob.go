package gitrepo

import (
	"context"
	"crypto/sha1" //nolint:gosec // Git names objects by SHA-1.
	"crypto/sha256"
	"fmt"
	"hash"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
)

// Blob opens a file's content and returns its size. The caller closes it.
func (db *Objects) Blob(ctx context.Context, id ID) (io.ReadCloser, int64, error) {
	o, err := db.openKind(ctx, id, plumbing.BlobObject)
	if err != nil {
		return nil, 0, err
	}
	return o, o.size, nil
}

// ReadBlob returns a file's whole content.
func (db *Objects) ReadBlob(ctx context.Context, id ID) ([]byte, error) {
	return db.read(ctx, id, plumbing.BlobObject)
}

// A BlobVisitor is given a blob's content, which is valid until it returns. It
// may leave the content unread, and may use the repository.
type BlobVisitor func(id ID, size int64, content io.Reader) error

// PresentBlobs visits the given blobs in order and stops at the first error. It goes
// on past the blobs that this clone lacks, and returns those.
func (db *Objects) PresentBlobs(ctx context.Context, ids []ID, visit BlobVisitor) (missing []ID, err error) {
	skip := func(id ID) error {
		missing = append(missing, id)
		return nil
	}
	present := func(id ID, o *object) error { return visit(id, o.size, o) }
	err = db.each(ctx, ids, visitor{plumbing.BlobObject, present, skip})
	return missing, err
}

// BlobHasher returns a hash that yields a blob's ID once its size bytes of
// content are written. With a nil r it is SHA-1.
func BlobHasher(r *Repo, size int64) hash.Hash {
	h := sha1.New() //nolint:gosec // Git names objects by SHA-1.
	if r != nil && r.isSHA256() {
		h = sha256.New()
	}
	h.Write(fmt.Appendf(nil, "blob %d\x00", size))
	return h
}

// FileAt returns the content that a file has in a commit, and whether it is there.
func (db *Objects) FileAt(ctx context.Context, commit ID, path string) (content []byte, found bool, err error) {
	entry, err := db.EntryAt(ctx, commit, path)
	if !entry.IsFile() {
		return nil, false, err
	}
	content, err = db.ReadBlob(ctx, entry.ID)
	return content, true, err
}

// TextAt is FileAt for a file that can be done without. It is "" if there is none, or if the clone lacks it.
func (db *Objects) TextAt(ctx context.Context, commit ID, path string) (string, error) {
	content, _, err := db.FileAt(ctx, commit, path)
	if IsMissing(err) {
		return "", nil
	}
	return string(content), err
}
