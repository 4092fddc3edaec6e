package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // Git names objects by SHA-1.
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"
)

// Objects reads the commits, trees and blobs of a repository.
type Objects struct {
	native  *native
	program *program
	lineage atomic.Pointer[lineage] // nil until needed, and again after Head
}

// ID is the name of an object: its full hash in lower-case hexadecimal.
type ID string

// Short returns the abbreviation shown to people.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

func (id ID) valid() bool {
	return (len(id) == 2*sha1.Size || len(id) == 2*sha256.Size) && isHex(string(id))
}

func (id ID) check() error {
	if !id.valid() {
		return fmt.Errorf("%q is not an object id", id)
	}
	return nil
}

func isHex(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}

// MissingError reports something that the history refers to and this clone
// does not hold. It says nothing about whether that thing existed.
type MissingError struct {
	ID ID // the object; "" when it is the history beyond a shallow clone's edge
	in *program
}

func (e *MissingError) Error() string {
	if e.ID == "" {
		return "history is missing from this shallow clone; run " + e.in.advise("fetch", "--unshallow")
	}
	return fmt.Sprintf("history is missing from this clone (object %s); %s", e.ID.Short(), e.in.adviseOnMissing())
}

// ErrShallow returns the error for what lies beyond the edge of a shallow clone.
func (db *Objects) ErrShallow() error { return &MissingError{in: db.program} }

// IsMissing reports whether err is about something that this clone does not hold.
func IsMissing(err error) bool {
	_, missing := errors.AsType[*MissingError](err)
	return missing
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

func (db *Objects) open(ctx context.Context, id ID) (*object, error) {
	if err := cmp.Or(id.check(), ctx.Err()); err != nil {
		return nil, err
	}
	o, err := db.openInBackend(ctx, id)
	switch {
	case errors.Is(err, errNoObject):
		return nil, &MissingError{id, db.program}
	case err != nil:
		return nil, fmt.Errorf("read object %s: %w", id.Short(), err)
	}
	return o, nil
}

// openInBackend reads a loose object in process, and leaves any other to git if that works.
func (db *Objects) openInBackend(ctx context.Context, id ID) (*object, error) {
	if len(id) != 2*sha1.Size || db.currentLineage().replaced {
		return db.program.open(ctx, id)
	}
	if o, err := openLoose(db.native.objects(), id); err == nil {
		return o, nil
	}
	if !db.program.unfit.Load() {
		// The trial takes a process, so it is made only after a failure.
		o, err := db.program.open(ctx, id)
		if err == nil || errors.Is(err, errNoObject) || db.program.works() {
			return o, err
		}
	}
	o, err := db.native.openAnywhere(id)
	if errors.Is(err, errDeclined) {
		return db.program.open(ctx, id) // which says what is wrong with git
	}
	return o, err
}

func (db *Objects) openKind(ctx context.Context, id ID, kind plumbing.ObjectType) (*object, error) {
	o, err := db.open(ctx, id)
	if IsMissing(err) && kind == plumbing.CommitObject && db.Shallow() {
		return nil, db.ErrShallow()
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
func (db *Objects) read(ctx context.Context, id ID, kind plumbing.ObjectType) ([]byte, error) {
	o, err := db.openKind(ctx, id, kind)
	if err != nil {
		return nil, err
	}
	data, err := o.readAll(id)
	return data, errors.Join(err, o.Close())
}

func (o *object) readAll(id ID) ([]byte, error) {
	const trusted = 256 << 20 // a damaged object can claim any size
	data := bytes.NewBuffer(make([]byte, 0, min(max(o.size, 0), trusted)+bytes.MinRead))
	if _, err := data.ReadFrom(o); err != nil {
		return nil, fmt.Errorf("read %s %s: %w", o.kind, id.Short(), err)
	}
	return data.Bytes(), nil
}

// readEach is read for many objects, which it visits in order.
func (db *Objects) readEach(ctx context.Context, ids []ID, kind plumbing.ObjectType, visit func(ID, []byte) error) error {
	present := func(id ID, o *object) error {
		data, err := o.readAll(id)
		// Closing it now frees its process for whatever visit reads.
		if err := errors.Join(err, o.Close()); err != nil {
			return err
		}
		return visit(id, data)
	}
	return db.each(ctx, ids, visitor{kind, present, func(id ID) error { return &MissingError{id, db.program} }})
}

// A visitor is given the objects of a list, all of one kind.
type visitor struct {
	kind    plumbing.ObjectType
	present func(ID, *object) error
	missing func(ID) error
}

// visit takes the outcome of opening one object.
func (v visitor) visit(id ID, o *object, err error) error {
	if IsMissing(err) {
		return v.missing(id)
	}
	if err != nil {
		return err
	}
	err = o.expect(id, v.kind)
	if err == nil {
		err = v.present(id, o)
	}
	return errors.Join(err, o.Close())
}

// each visits objects in order. A long list is streamed through one git
// process; whatever that leaves undone is read one by one.
func (db *Objects) each(ctx context.Context, ids []ID, v visitor) error {
	const worthAProcess = 64
	for _, id := range ids {
		if err := id.check(); err != nil {
			return err
		}
	}
	if len(ids) >= worthAProcess {
		done, err := db.program.stream(ctx, ids, v)
		if err != nil {
			return err
		}
		ids = ids[done:]
	}
	for _, id := range ids {
		o, err := db.open(ctx, id)
		if err := v.visit(id, o, err); err != nil {
			return err
		}
	}
	return nil
}
