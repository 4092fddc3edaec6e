package gitrepo

import (
	"bytes"
	"context"
	"encoding/hex"
	"io"
	"iter"
	"path"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is one name in a directory.
type Entry struct {
	Name string
	Mode filemode.FileMode
	ID   ID
}

// Root returns the entry of a commit's top directory.
func Root(c Commit) Entry { return Entry{Mode: filemode.Dir, ID: c.Tree} }

// IsDir reports whether the entry is a directory. A submodule is not.
func (e Entry) IsDir() bool { return e.Mode == filemode.Dir }

// IsFile reports whether the entry is a plain file, executable or not.
func (e Entry) IsFile() bool { return e.Mode.IsRegular() || e.Mode == filemode.Executable }

// IsSymlink reports whether the entry is a symbolic link.
func (e Entry) IsSymlink() bool { return e.Mode == filemode.Symlink }

// Dir is the listing of one directory. Entries are decoded on demand, since
// most callers want one name out of hundreds.
type Dir struct {
	data   []byte // records of "MODE NAME\0" and a binary id
	idSize int
}

// records yields each entry's "MODE NAME" and id, and stops at a damaged one.
func (d Dir) records() iter.Seq2[[]byte, []byte] {
	return func(yield func(head, id []byte) bool) {
		for data := d.data; len(data) > 0; {
			head, rest, _ := bytes.Cut(data, []byte{0})
			if len(rest) < d.idSize || !yield(head, rest[:d.idSize]) {
				return
			}
			data = rest[d.idSize:]
		}
	}
}

func decodeEntry(head, id []byte) Entry {
	octal, name, _ := strings.Cut(string(head), " ")
	mode, _ := strconv.ParseUint(octal, 8, 32)
	return Entry{Name: name, Mode: filemode.FileMode(mode), ID: ID(hex.EncodeToString(id))}
}

// Entries returns the whole listing, in git's order.
func (d Dir) Entries() []Entry {
	var entries []Entry
	for head, id := range d.records() {
		entries = append(entries, decodeEntry(head, id))
	}
	return entries
}

// Entry returns the entry with the given name.
func (d Dir) Entry(name string) (Entry, bool) {
	for head, id := range d.records() {
		if string(head[bytes.IndexByte(head, ' ')+1:]) == name {
			return decodeEntry(head, id), true
		}
	}
	return Entry{}, false
}

// Dir reads the directory that a tree object holds.
func (db *Objects) Dir(ctx context.Context, tree ID) (Dir, error) {
	data, err := db.read(ctx, tree, plumbing.TreeObject)
	return Dir{data, len(tree) / 2}, err
}

// Dirs is Dir for many trees, which it visits in order.
func (db *Objects) Dirs(ctx context.Context, trees []ID, visit func(tree ID, dir Dir) error) error {
	return db.readEach(ctx, trees, plumbing.TreeObject, func(id ID, data []byte) error { return visit(id, Dir{data, len(id) / 2}) })
}

// EntryAt returns what a commit has at a slash-separated path, or the zero Entry. It follows no symlink.
func (db *Objects) EntryAt(ctx context.Context, commit ID, name string) (Entry, error) {
	c, err := db.Commit(ctx, commit)
	if err != nil {
		return Entry{}, err
	}
	return db.lookup(ctx, c.Tree, name)
}

// lookup is EntryAt for a tree.
func (db *Objects) lookup(ctx context.Context, root ID, name string) (Entry, error) {
	entry := Entry{Mode: filemode.Dir, ID: root}
	for part := range strings.SplitSeq(name, "/") {
		if part == "." {
			continue
		}
		if !entry.IsDir() {
			return Entry{}, nil
		}
		dir, err := db.Dir(ctx, entry.ID)
		if err != nil {
			return Entry{}, err
		}
		entry, _ = dir.Entry(part)
	}
	return entry, nil
}

// Follow returns the entry at a path below a tree, with symlinks followed inside it. It also
// returns the path it arrived at. A link that leaves the tree, or loops, leads to no entry.
func (db *Objects) Follow(ctx context.Context, root ID, name string) (Entry, string, error) {
	const mostLinks, longestLink = 40, 4096
	var entry Entry
	at := "."
	rest := name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, part)
		found, err := db.lookup(ctx, root, next)
		if found.ID == "" {
			return Entry{}, "", err
		}
		entry = found
		if !entry.IsSymlink() {
			at = next
			continue
		}
		blob, _, err := db.Blob(ctx, entry.ID)
		if err != nil {
			return Entry{}, "", err
		}
		target, err := io.ReadAll(io.LimitReader(blob, longestLink))
		_ = blob.Close() // only read
		links++
		if err != nil || links > mostLinks || path.IsAbs(string(target)) {
			return Entry{}, "", err
		}
		rest = strings.TrimSuffix(string(target)+"/"+rest, "/")
	}
	return entry, at, nil
}
