package gitrepo

import (
	"context"
	"crypto/sha1" //nolint:gosec // Git names objects by SHA-1.
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Head returns the commit that is checked out, or [ErrUnborn]. It is read afresh on every call.
func (r *Repo) Head(ctx context.Context) (ID, error) {
	r.lineage.Store(nil) // whatever moved HEAD may also have deepened the clone
	head, err := r.ref(ctx, "HEAD")
	if err == nil && head.id == "" {
		return "", ErrUnborn
	}
	return head.id, err
}

// HasRef reports whether name is a branch, a tag or another ref, as opposed to
// a hash or an expression.
func (r *Repo) HasRef(ctx context.Context, name string) bool {
	ref, _ := r.ref(ctx, name)
	return ref.id != ""
}

// ref returns the ref that name stands for. Its id is "" if there is none.
func (r *Repo) ref(ctx context.Context, name string) (namedRef, error) {
	if !isRefName(name) {
		return namedRef{}, nil
	}
	ref, err := r.native.ref(name)
	if err == nil {
		return ref, nil
	}
	id, gitErr := r.program.ref(ctx, name)
	if id == "" && !errors.Is(err, errDeclined) {
		return namedRef{}, err // git takes a damaged ref for an absent one
	}
	return namedRef{id: id}, gitErr
}

// Resolve returns the commit that rev names, in any form of gitrevisions(7).
// If there is none the error is [ErrUnknownRevision]; it is also a
// [*MissingError] if the commit may lie beyond the edge of a shallow clone.
func (r *Repo) Resolve(ctx context.Context, rev string) (ID, error) {
	if rev == "" || rev[0] == '-' || rev[0] == '^' || strings.ContainsAny(rev, "\x00\n") {
		return "", fmt.Errorf("%w %q", ErrUnknownRevision, rev)
	}
	id, err := r.resolveSimple(ctx, rev)
	if errors.Is(err, errDeclined) {
		id, err = r.resolveWithGit(ctx, rev)
	}
	switch {
	case err != nil:
		return "", err
	case id != "":
		return id, nil
	case r.Shallow() && (isHex(rev) || !isRefName(rev)):
		return "", fmt.Errorf("%w %q: %w", ErrUnknownRevision, rev, r.ErrShallow())
	}
	return "", fmt.Errorf("%w %q", ErrUnknownRevision, rev)
}

func (r *Repo) resolveWithGit(ctx context.Context, rev string) (ID, error) {
	out, err := r.program.revParse(ctx, rev)
	if failed, ok := errors.AsType[*CommandError](err); ok {
		return "", fmt.Errorf("%w %q: %s", ErrUnknownRevision, rev, strings.TrimPrefix(failed.Stderr, "fatal: "))
	}
	if err != nil {
		return "", fmt.Errorf("resolve %q: %w", rev, err)
	}
	return r.peel(ctx, ID(out))
}

// resolveSimple resolves a ref or a full hash followed by ~N and ^N steps, and
// declines any other form. It returns "" if there is no such commit.
func (r *Repo) resolveSimple(ctx context.Context, rev string) (ID, error) {
	name, steps, ok := cutSimple(rev)
	if !ok {
		return "", errDeclined
	}
	const fasterInGit = 200
	if len(steps) > fasterInGit && r.program.works() {
		return "", errDeclined
	}

	id, err := r.resolveName(ctx, name)
	if id == "" {
		return "", err
	}
	for _, parent := range steps {
		c, err := r.Commit(ctx, id)
		if err != nil || parent >= len(c.Parents) {
			return "", err
		}
		id = c.Parents[parent]
	}
	return id, nil
}

// resolveName resolves a ref or a full hash. For a branch it reads no object, which might start git.
func (r *Repo) resolveName(ctx context.Context, name string) (ID, error) {
	if id := ID(name); id.valid() && r.isSHA256() == (len(id) > 2*sha1.Size) {
		return r.peel(ctx, id)
	}
	ref, err := r.ref(ctx, name)
	if err != nil {
		return "", err
	}
	if ref.isBranch() {
		return ref.id, nil
	}
	// An abbreviated hash, alone or at the end of what git describe prints.
	last := name[strings.LastIndex(name, "g")+1:]
	if ref.id == "" && len(last) >= 4 && isHex(strings.ToLower(last)) {
		return "", errDeclined
	}
	return r.peel(ctx, ref.id)
}

// cutSimple is CutSteps for a revision that starts with a ref or a hash.
func cutSimple(rev string) (name string, steps []int, ok bool) {
	name, steps, ok = CutSteps(rev)
	if name == "@" {
		name = "HEAD"
	}
	return name, steps, ok && isRefName(name)
}

// CutSteps cuts a revision at its first ~ or ^, and reports whether all the rest is ~N and ^N.
// steps holds the index of the parent that is taken at each step: for main~2^2 that is 0, 0, 1.
func CutSteps(rev string) (name string, steps []int, ok bool) {
	const most = 1 << 20
	name, text := rev, ""
	if i := strings.IndexAny(rev, "~^"); i >= 0 {
		name, text = rev[:i], rev[i:]
	}
	for text != "" {
		operator := text[0]
		rest := strings.TrimLeft(text[1:], "0123456789")
		n := 1
		var err error
		if digits := text[1 : len(text)-len(rest)]; digits != "" {
			n, err = strconv.Atoi(digits)
		}
		switch {
		case err != nil || n > most-len(steps) || operator != '~' && operator != '^':
			return name, nil, false
		case operator == '~':
			steps = append(steps, make([]int, n)...)
		case n > 0:
			steps = append(steps, n-1)
		}
		text = rest
	}
	return name, steps, true
}

// peel follows annotated tags to a commit. It returns "" if id leads to none.
func (db *Objects) peel(ctx context.Context, id ID) (ID, error) {
	for id.valid() {
		o, err := db.open(ctx, id)
		if IsMissing(err) {
			break // any 40 digits parse as a revision
		}
		if err != nil {
			return "", err
		}
		var tag []byte
		if o.kind == plumbing.TagObject {
			tag, err = io.ReadAll(o)
		}
		if err = errors.Join(err, o.Close()); err != nil {
			return "", err
		}
		if o.kind == plumbing.CommitObject {
			return id, nil
		}
		target, _, _ := strings.Cut(strings.TrimPrefix(string(tag), "object "), "\n")
		id = ID(target)
	}
	return "", nil
}
