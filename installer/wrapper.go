package installer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bd-explore/installer/shim"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/disk"
	"bd-explore/internal/environ"
	"bd-explore/internal/plain"
	"bd-explore/internal/safefile"
)

// wrapperPaths returns where the wrapper may go: the usual directory, and one
// of our own for when the real bd lives there.
func (h Host) wrapperPaths() []string {
	data := cmp.Or(h.Env.Get("XDG_DATA_HOME"), h.home(".local/share"))
	return []string{h.home(".local/bin", shim.Name), filepath.Join(data, "bd-explore", "bin", shim.Name)}
}

// canWrap reports whether there is a bd, and it is not wrapped yet.
func (h Host) canWrap() bool {
	first := h.Env.LookPath("bd")
	return first != "" && !isWrapper(first)
}

// hasStaleWrapper reports whether a wrapper is installed that is not this program:
// a link to where that was, or the copy of an earlier version.
func (h Host) hasStaleWrapper() bool {
	path := firstOr(h.wrapperPaths(), isWrapper, "")
	return path != "" && !sameContent(path, h.Executable)
}

func (p *planner) addWrapper(context.Context) {
	if _, err := shim.Real(p.Env); err != nil {
		p.skip(errors.New("there is no bd on PATH to wrap; install beads first"))
		return
	}
	paths := p.wrapperPaths()
	path := firstOr(paths, isWrapper, firstOr(paths, isFree, ""))
	if path == "" {
		p.fail(fmt.Errorf("%s is not ours and will not be replaced; move it and try again", paths[len(paths)-1]), "")
		return
	}
	self, _ := p.self()
	if !sameContent(path, self) {
		p.step("link", path, func(context.Context) error {
			return p.receipt.create(path, path, func() error { return p.link(self, path) })
		})
	}
	dir := filepath.Dir(path)
	if p.shadows(dir) {
		p.note("A shell that has already run bd remembers where it was: run `hash -r` or open a new one.")
	} else {
		p.note(fmt.Sprintf("`bd explore` will not work until %s is on PATH ahead of the real bd. %s", dir, p.pathAdvice(dir)))
	}
}

func (p *planner) removeWrapper(context.Context) {
	for _, path := range p.wrapperPaths() {
		if isWrapper(path) {
			p.step("remove", path, func(context.Context) error {
				defer p.receipt.prune(path)
				return p.unlink(path)
			})
		}
		p.forgotten = append(p.forgotten, path)
	}
}

// link makes path run self. It replaces nothing but an earlier wrapper.
func (h Host) link(self, path string) error {
	if isWrapper(path) {
		if err := h.unlink(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if h.OS != "windows" {
		return os.Symlink(self, path)
	}
	// A symbolic link needs a privilege there.
	program, err := disk.ReadFile(self)
	if err != nil {
		return err
	}
	return safefile.Edit{Path: path, After: program, Perm: 0o755}.Apply()
}

// unlink removes a wrapper. Windows will not remove a program that is running, as
// the wrapper is during `bd explore uninstall`, but lets it be moved aside.
func (h Host) unlink(path string) error {
	if h.OS != "windows" {
		return os.Remove(path)
	}
	aside := path + ".bd-explore-old"
	_ = os.Remove(aside) // from last time
	if os.Remove(path) == nil {
		return nil
	}
	return disk.Rename(path, aside)
}

// shadows reports whether PATH reaches dir before any other bd.
func (h Host) shadows(dir string) bool {
	for _, entry := range filepath.SplitList(h.Env.Get("PATH")) {
		if realPath(entry) == realPath(dir) {
			return true
		}
		if path := environ.ProgramIn(entry, "bd"); path != "" {
			return isWrapper(path)
		}
	}
	return false
}

func (h Host) pathAdvice(dir string) string {
	if h.OS == "windows" {
		return "Move it to the top of Path in your account's environment variables."
	}
	return "End your shell's profile with:\n  export PATH=" + plain.ShellWord(dir) + `:"$PATH"`
}

// self returns the path that others should use for this program, and whether
// PATH leads to it. The name on PATH is preferred, since a package manager's
// link outlives the versioned file behind it.
func (h Host) self() (path string, onPath bool) {
	if found := h.Env.LookPath("bd-explore"); found != "" && sameContent(found, h.Executable) {
		return found, true
	}
	return h.Executable, false
}

// isWrapper also knows a link of ours whose program has been deleted.
func isWrapper(path string) bool {
	target, _ := os.Readlink(path)
	return filepath.Base(target) == "bd-explore" || bdcli.IsWrapper(path)
}

func isFree(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

// sameContent reports whether two paths lead to one program, or to copies of it.
func sameContent(a, b string) bool {
	if realPath(a) == realPath(b) {
		return true
	}
	first, errA := disk.ReadFile(a)
	second, errB := disk.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
