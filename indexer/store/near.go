package store

import (
	"cmp"
	"path/filepath"

	"bd-explore/internal/environ"
)

// Near reports, in a few looks at the disk, whether dir is in a beads project. Where it is
// false, [Find] can find only a store that is not checked out, and may start git to look for one.
func Near(dir string, env environ.Env) bool {
	dir, err := realPath(dir)
	if err != nil {
		return false
	}
	if cmp.Or(env.Get("BD_EXPLORE_STORE"), env.Get("BEADS_DIR"), env.Get("BEADS_DB")) != "" {
		return true
	}
	f := finder{env: env}
	repo := f.repoOf(dir)
	if repo != nil {
		defer repo.Close()
	}
	for ; ; dir = filepath.Dir(dir) {
		place := filepath.Join(dir, dirName)
		for _, beads := range []string{place, newStore(place, repo, env).inMainCheckout(), inPrimaryWorkspace(dir)} {
			if beads != "" && isDir(beads) && (f.isStore(beads) || exists(beads, "redirect")) {
				return true
			}
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}
