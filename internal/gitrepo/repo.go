// Package gitrepo reads the refs and objects of a git repository.
//
// Two backends do the reading. Refs and loose objects, which are all that a warm
// question needs, are read in this process, because starting another costs as much
// as the whole question. The git program reads packed objects, and whatever the
// first could get wrong: SHA-256, reftable, replace refs, revision expressions.
// Where there is no working git, go-git reads the packs. Everything else is
// written once, above the two.
//
// Reading writes nothing, prompts for nothing and fetches nothing. An object
// that a shallow or partial clone lacks is a [MissingError], never an absence.
// Variables such as GIT_DIR are ignored: inside a hook they describe the
// caller's repository, which need not be the one asked about.
package gitrepo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bd-explore/internal/disk"
	"bd-explore/internal/environ"
)

var (
	// ErrNoRepository means that no repository holds the directory.
	ErrNoRepository = errors.New("not in a git repository")
	// ErrUnborn means that the current branch has no commit yet.
	ErrUnborn = errors.New("the current branch has no commit yet")
	// ErrUnknownRevision means that a text names no commit.
	ErrUnknownRevision = errors.New("unknown revision")
	// ErrNoGit means that the work needs the git program and PATH has none.
	ErrNoGit = errors.New("this needs the git program; install it or add it to PATH")
)

// Repo is an open repository: its directories and refs, and the way to its objects. It is safe for concurrent use.
type Repo struct {
	Objects
	WorkTree  string // root of the checkout, with symlinks resolved; "" if bare
	GitDir    string // holds this checkout's HEAD
	CommonDir string // holds the objects and refs that all checkouts share

	isSHA256 func() bool
}

// Find opens the repository that holds dir, an absolute path. It starts no process.
func Find(dir string, env environ.Env) (*Repo, error) {
	start, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	ceilings := filepath.SplitList(env.Get("GIT_CEILING_DIRECTORIES"))
	for dir := start; ; {
		if gitDir, ok := gitDirOf(dir); ok {
			return open(dir, gitDir, env), nil
		}
		if filepath.Base(dir) != ".git" && isBare(dir) {
			return open("", dir, env), nil
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return nil, fmt.Errorf("%s is %w", start, ErrNoRepository)
		}
		dir = parent
	}
}

func open(workTree, gitDir string, env environ.Env) *Repo {
	r := &Repo{WorkTree: workTree, GitDir: gitDir, CommonDir: gitDir}
	if common, ok := readPointer(filepath.Join(gitDir, "commondir"), ""); ok {
		r.CommonDir = common
	}
	r.program = newProgram(workTree, gitDir, env)
	r.native = &native{gitDir: gitDir, commonDir: r.CommonDir}
	r.isSHA256 = sync.OnceValue(func() bool { return strings.Contains(r.setting("objectformat"), "sha256") })
	return r
}

// gitDirOf returns the git directory of a checkout whose root is dir. In a
// linked worktree or a submodule, .git is a file that points to it.
func gitDirOf(dir string) (string, bool) {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return "", false
	}
	if !info.IsDir() {
		var ok bool
		if dotGit, ok = readPointer(dotGit, "gitdir: "); !ok {
			return "", false
		}
	}
	return dotGit, exists(dotGit, "HEAD")
}

func isBare(dir string) bool {
	return exists(dir, "HEAD") && exists(dir, "objects") && exists(dir, "refs")
}

// readPointer reads a file that names a directory, perhaps relative to itself.
func readPointer(file, prefix string) (string, bool) {
	data, err := disk.ReadFile(file)
	if err != nil {
		return "", false
	}
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if !ok {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	target, err = filepath.EvalSymlinks(target)
	return target, err == nil
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// setting returns the first value of a key in the repository's own configuration, in
// whatever section. It serves the few keys whose name only one section has.
func (r *Repo) setting(name string) string {
	config, _ := disk.ReadFile(filepath.Join(r.CommonDir, "config"))
	for line := range strings.Lines(string(config)) {
		key, value, _ := strings.Cut(line, "=")
		if strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Partial reports whether the clone was made with a filter, and so may lack objects.
func (r *Repo) Partial() bool {
	return r.setting("promisor") == "true" || r.setting("partialclone") != ""
}

// MainWorkTree returns the root of the checkout that owns the repository. It
// is WorkTree except in a linked worktree, and "" if the repository is bare.
func (r *Repo) MainWorkTree() string {
	switch {
	case r.GitDir == r.CommonDir:
		return r.WorkTree
	case filepath.Base(r.CommonDir) == ".git":
		return filepath.Dir(r.CommonDir)
	}
	return ""
}

// Rebasing reports whether a rebase, or git am, is under way in this checkout.
func (r *Repo) Rebasing() bool {
	return exists(r.GitDir, "rebase-merge") || exists(r.GitDir, "rebase-apply")
}

// Close releases the repository's files and ends its idle processes.
func (r *Repo) Close() error {
	r.program.close()
	return r.native.packs.close()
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
