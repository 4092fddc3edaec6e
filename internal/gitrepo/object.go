package gitrepo

import (
	"context"
	"crypto/sha1" //nolint:gosec // Git names objects by SHA-1.
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// ID is the name of an object: its full hash in lower-case hexadecimal.
type ID string

// Short returns the abbreviation shown to people.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

func (id ID) valid() bool {
	return (len(id) == 2*sha1.Size || len(id) == 2*sha256.Size) && isHex(string(id))
}

func isHex(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}

// MissingError reports something that the history refers to and this clone
// does not hold. It says nothing about whether that thing existed.
type MissingError struct {
	ID      ID   // the object; "" when it is the history beyond a shallow clone's edge
	Shallow bool // the clone is shallow, as opposed to partial or damaged
}

func (e *MissingError) Error() string {
	if e.Shallow {
		return "history is missing from this shallow clone; run `git fetch --unshallow`"
	}
	return fmt.Sprintf("history is missing from this clone (object %s); "+
		"in a partial clone run `git fetch --refetch --no-filter`, else `git fsck`", e.ID.Short())
}

// A backend reads refs and objects.
type backend interface {
	// ref returns what a ref name, full or short, points to, or "" if there is no such ref.
	ref(ctx context.Context, name string) (ID, error)
	// open returns an object, or errNoObject.
	open(ctx context.Context, id ID) (*object, error)
}

var errNoObject = errors.New("no such object")

// An object is an open git object.
type object struct {
	io.ReadCloser
	kind plumbing.ObjectType
	size int64
}

// Close may be called again. The decoders' may not: they return their state to a pool.
func (o *object) Close() error {
	content := o.ReadCloser
	o.ReadCloser = closed{}
	return content.Close()
}

type closed struct{}

func (closed) Read([]byte) (int, error) { return 0, fs.ErrClosed }
func (closed) Close() error             { return nil }

// objectBackends lists who may read objects, in the order they are asked.
func (r *Repo) objectBackends() []backend {
	if r.currentLineage().replaced {
		return []backend{r.program}
	}
	// Git unpacks large objects several times faster, so they wait for it.
	return []backend{smallObjects{r.native}, r.program, r.native}
}

func (r *Repo) open(ctx context.Context, id ID) (*object, error) {
	if !id.valid() {
		return nil, fmt.Errorf("%q is not an object id", id)
	}
	var failure error
	for _, b := range r.objectBackends() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		o, err := b.open(ctx, id)
		switch {
		case err == nil:
			return o, nil
		case errors.Is(err, errNoObject):
			return nil, &MissingError{ID: id}
		case failure == nil || !errors.Is(err, errDeclined):
			failure = err
		}
	}
	return nil, fmt.Errorf("read object %s: %w", id.Short(), failure)
}

func (r *Repo) openKind(ctx context.Context, id ID, kind plumbing.ObjectType) (*object, error) {
	o, err := r.open(ctx, id)
	if missing, ok := errors.AsType[*MissingError](err); ok {
		missing.Shallow = kind == plumbing.CommitObject && r.Shallow()
	}
	if err != nil {
		return nil, err
	}
	if err := o.expect(id, kind); err != nil {
		return nil, errors.Join(err, o.Close())
	}
	return o, nil
}

func (o *object) expect(id ID, kind plumbing.ObjectType) error {
	if o.kind != kind {
		return fmt.Errorf("object %s is a %s, not a %s", id.Short(), o.kind, kind)
	}
	return nil
}

// read returns the whole content of an object of the given kind.
func (r *Repo) read(ctx context.Context, id ID, kind plumbing.ObjectType) ([]byte, error) {
	o, err := r.openKind(ctx, id, kind)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(o)
	if err = errors.Join(err, o.Close()); err != nil {
		return nil, fmt.Errorf("read %s %s: %w", kind, id.Short(), err)
	}
	return data, nil
}

// each visits objects of one kind in order. A long list is streamed through
// one git process; whatever that leaves undone is read one by one.
func (r *Repo) each(ctx context.Context, ids []ID, kind plumbing.ObjectType, visit func(ID, *object) error) error {
	const worthAProcess = 64
	for _, id := range ids {
		if !id.valid() {
			return fmt.Errorf("%q is not an object id", id)
		}
	}
	if len(ids) >= worthAProcess {
		r.currentLineage() // retires processes that know an older one
		done, err := r.program.stream(ctx, ids, func(id ID, o *object) error {
			if err := o.expect(id, kind); err != nil {
				return err
			}
			return visit(id, o)
		})
		if err != nil {
			return err
		}
		ids = ids[done:]
	}
	for _, id := range ids {
		o, err := r.openKind(ctx, id, kind)
		if err != nil {
			return err
		}
		if err := errors.Join(visit(id, o), o.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Blob opens a file's content and returns its size. The caller closes it.
func (r *Repo) Blob(ctx context.Context, id ID) (io.ReadCloser, int64, error) {
	o, err := r.openKind(ctx, id, plumbing.BlobObject)
	if err != nil {
		return nil, 0, err
	}
	return o, o.size, nil
}

// Blobs visits the given blobs in order and stops at the first error. The
// reader is valid until visit returns; visit may leave it unread, and may use r.
func (r *Repo) Blobs(ctx context.Context, ids []ID, visit func(id ID, size int64, r io.Reader) error) error {
	return r.each(ctx, ids, plumbing.BlobObject, func(id ID, o *object) error { return visit(id, o.size, o) })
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
