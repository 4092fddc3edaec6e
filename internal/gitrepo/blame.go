package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Lines is the lines of a file from First to Last, counted from 1.
type Lines struct{ First, Last int }

// Origin is a commit that wrote some lines of a file.
type Origin struct {
	// Commit is "" for lines that are not committed.
	Commit ID
	// Path is the one that the file had then.
	Path  string
	Lines int
}

// Blame returns the origins of some lines of a file or, given none, of all. It is
// git's blame, with white space ignored. The file is read at a commit or, if that
// is "", in the work tree.
func (r *Repo) Blame(ctx context.Context, at ID, path string, lines []Lines) ([]Origin, error) {
	options := []string{"-c", "core.fsmonitor=false", "blame", "--incremental", "-w"}
	for _, l := range lines {
		options = append(options, fmt.Sprintf("-L%d,%d", l.First, l.Last))
	}
	operands := []string{"--", path}
	if at != "" {
		operands = []string{string(at), "--", path}
	}
	out, err := r.program.run(ctx, slices.Concat(options, operands)...)
	// People set blame.ignoreRevsFile for all their repositories, of which few have the file.
	failed, ok := errors.AsType[*CommandError](err)
	if ok && strings.Contains(failed.Stderr, "could not open object name list") {
		out, err = r.program.run(ctx, slices.Concat(options, []string{"--no-ignore-revs-file"}, operands)...)
	}
	if err != nil {
		return nil, err
	}
	return parseBlame(out), nil
}

// parseBlame reads entries that open with "HASH OLD NEW COUNT" and end with "filename PATH".
func parseBlame(out string) (origins []Origin) {
	places := map[Origin]int{}
	var entry []string
	for line := range strings.SplitSeq(out, "\n") {
		if entry == nil {
			entry = strings.Fields(line)
			continue
		}
		path, ends := strings.CutPrefix(line, "filename ")
		if !ends {
			continue
		}
		key := Origin{Path: unquotePath(path)}
		if strings.Trim(entry[0], "0") != "" {
			key.Commit = ID(entry[0])
		}
		if _, seen := places[key]; !seen {
			places[key] = len(origins)
			origins = append(origins, key)
		}
		count, _ := strconv.Atoi(entry[len(entry)-1])
		origins[places[key]].Lines += count
		entry = nil
	}
	return origins
}

// unquotePath undoes the quoting that git gives an unusual path.
func unquotePath(path string) string {
	if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return unquoted
	}
	return path
}

// Edit is how a file of the work tree differs from a commit.
type Edit struct {
	// Old is its path in the commit and New in the work tree. One that it lacks is "".
	Old, New string
	// Lines are those of Old that were changed or removed, and those on either side of an insertion.
	Lines []Lines
}

// Edits returns the tracked files whose text or name differs from that in a
// commit, in more than white space.
func (r *Repo) Edits(ctx context.Context, since ID) ([]Edit, error) {
	// Unlike git diff, this neither follows the user's taste in diffs nor writes the index.
	out, err := r.program.run(ctx, "-c", "core.fsmonitor=false", "diff-index", "--patch", "--unified=0", "-w", "-M",
		"--no-prefix", "--ignore-submodules", string(since), "--")
	if err != nil {
		return nil, err
	}
	var edits []Edit
	for patch := range strings.SplitSeq("\n"+out, "\ndiff --git ") {
		if edit := parsePatch(patch); edit.Old != "" || edit.New != "" {
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

func parsePatch(patch string) (edit Edit) {
	parts := strings.Split(patch, "\n@@ -")
	for line := range strings.SplitSeq(parts[0], "\n") {
		for prefix, path := range map[string]*string{"--- ": &edit.Old, "rename from ": &edit.Old, "+++ ": &edit.New, "rename to ": &edit.New} {
			if name, ok := strings.CutPrefix(line, prefix); ok && name != "/dev/null" {
				*path = unquotePath(strings.TrimSuffix(name, "\t"))
			}
		}
	}
	for _, hunk := range parts[1:] {
		first := 0
		count := 1
		_, _ = fmt.Sscanf(hunk, "%d,%d", &first, &count) // a count of 1 is left out
		if count > 0 {
			edit.Lines = append(edit.Lines, Lines{first, first + count - 1})
		} else if first > 0 {
			edit.Lines = append(edit.Lines, Lines{first, first + 1})
		}
	}
	return edit
}

// LocalPath returns the path within the work tree, with slashes, of an absolute
// path that need not exist. It is "." for the root, and "" for what is outside.
func (r *Repo) LocalPath(path string) string {
	// The work tree may be reached through a link, but a link inside it is a file of its own.
	for dir := path; ; dir = filepath.Dir(dir) {
		if resolved, _ := filepath.EvalSymlinks(dir); resolved != "" && resolved == r.WorkTree {
			local, _ := filepath.Rel(dir, path)
			return filepath.ToSlash(local)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
