package gitrepo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"sort"
	"strings"
	"syscall"

	"bd-explore/internal/disk"
)

// isRefName reports whether name could be a ref. It excludes the syntax of
// revision expressions and of options, and any path out of the git directory.
func isRefName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return name[0] != '-' && !strings.Contains(name, "..") && !strings.Contains(name, "@{") &&
		!strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || strings.ContainsRune("\x7f~^:?*[\\", c) })
}

// ref looks a name up in the places, and the order, that gitrevisions(7) gives.
func (n *native) ref(name string) (namedRef, error) {
	if n.usesReftable() || strings.HasPrefix(name, "worktrees/") || strings.HasPrefix(name, "main-worktree/") {
		return namedRef{}, errDeclined
	}
	candidates := []string{
		name, "refs/" + name, "refs/tags/" + name, "refs/heads/" + name,
		"refs/remotes/" + name, "refs/remotes/" + name + "/HEAD",
	}
	switch {
	case name == "HEAD":
		candidates = candidates[:1]
	case !strings.HasPrefix(name, "refs/") && !strings.HasSuffix(name, "_HEAD"):
		candidates = candidates[1:] // "config" and "index" are files, not refs
	}
	for _, full := range candidates {
		if id, err := n.fullRef(full); id != "" || err != nil {
			return namedRef{full, id}, err
		}
	}
	return namedRef{}, nil
}

func (n *native) usesReftable() bool { return exists(n.commonDir, "reftable") }

// fullRef reads the ref with exactly this name, following symbolic refs.
func (n *native) fullRef(name string) (ID, error) {
	const deepest = 5 // git's own bound
	for range deepest {
		data, err := disk.ReadFile(filepath.Join(n.refHome(name), name))
		switch {
		case err != nil && name == "HEAD":
			return "", errDeclined // core.preferSymlinkRefs makes it a link, which dangles once the branch is packed
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.EISDIR),
			errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
			return n.packedRef(name)
		case err != nil:
			return "", err
		}
		// FETCH_HEAD has more after the id.
		switch words := strings.Fields(string(data)); {
		case len(words) > 0 && ID(words[0]).valid():
			return ID(words[0]), nil
		case len(words) == 2 && words[0] == "ref:" && isRefName(words[1]):
			name = words[1]
		default:
			return "", fmt.Errorf("the ref %s is damaged; see `git fsck`", name)
		}
	}
	return "", fmt.Errorf("the symbolic ref %s leads to itself; see `git fsck`", name)
}

// refHome returns the directory that holds a ref: some belong to one checkout.
func (n *native) refHome(name string) string {
	rest, shared := strings.CutPrefix(name, "refs/")
	group, _, _ := strings.Cut(rest, "/")
	if !shared || group == "bisect" || group == "worktree" || group == "rewritten" {
		return n.gitDir
	}
	return n.commonDir
}

func (n *native) packedRef(name string) (ID, error) {
	refs, err := n.packedRefs(name + "\n")
	if len(refs) == 0 {
		return "", err
	}
	return refs[0].id, nil
}

type namedRef struct {
	name string // in full, or "" if that is not known
	id   ID
}

// isBranch reports whether the ref is of a kind that points straight at a commit.
func (r namedRef) isBranch() bool {
	return r.name == "HEAD" || r.name == "refs/dolt/data" || strings.HasPrefix(r.name, "refs/heads/") || strings.HasPrefix(r.name, "refs/remotes/")
}

// packedRefs returns the entries of packed-refs whose name, followed by a
// newline, starts with prefix. Git keeps the file sorted, so a large one is bisected.
func (n *native) packedRefs(prefix string) (_ []namedRef, err error) {
	f, err := disk.Open(filepath.Join(n.commonDir, "packed-refs"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}

	const block = 1024
	lines := bufio.NewReaderSize(nil, block)
	// seek skips the rest of the line that a block starts in. No entry is lost at
	// block 0 of a sorted file, whose first line is the header.
	seek := func(i int) string {
		lines.Reset(io.NewSectionReader(f, int64(i)*block, info.Size()))
		skipped, _ := lines.ReadString('\n')
		return skipped
	}
	header := seek(0)
	sorted := strings.HasPrefix(header, "#") && strings.Contains(header, " sorted ")
	if !sorted {
		lines.Reset(io.NewSectionReader(f, 0, info.Size()))
	} else if blocks := int(info.Size() / block); blocks > 0 {
		seek(sort.Search(blocks, func(i int) bool {
			seek(i + 1)
			_, name, err := nextPackedRef(lines)
			return err != nil || name >= prefix
		}))
	}

	var refs []namedRef
	for {
		id, name, err := nextPackedRef(lines)
		switch {
		case errors.Is(err, io.EOF):
			return refs, nil
		case err != nil:
			return nil, err
		case strings.HasPrefix(name, prefix):
			refs = append(refs, namedRef{strings.TrimSuffix(name, "\n"), id})
		case sorted && name > prefix:
			return refs, nil
		}
	}
}

// nextPackedRef reads up to the next entry. The name keeps its newline.
func nextPackedRef(lines *bufio.Reader) (ID, string, error) {
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return "", "", err
		}
		id, name, _ := strings.Cut(line, " ")
		if ID(id).valid() {
			return ID(id), name, nil
		}
	}
}
