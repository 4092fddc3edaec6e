package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// ExportStepInstalled reports whether a commit made in env would refresh the
// export. Queries ask, so it starts no process. Where only git could tell it
// says no, which costs nothing but speed: the query then reads the database.
func ExportStepInstalled(st *store.Store, env environ.Env) bool {
	if !inWorkTree(st) || !newSite(st, "").consented() {
		return false
	}
	dir, sure := hooksDir(st, env)
	if !sure {
		return false
	}
	s := newSite(st, dir)
	if _, err := s.publishable(); err != nil {
		return false
	}
	return s.runs(s.hook(preCommit)) && hookFindsProgram(env)
}

// hooksDir reads core.hooksPath from git's configuration files, the strongest first.
func hooksDir(st *store.Store, env environ.Env) (dir string, sure bool) {
	home := env.Home()
	files := []string{filepath.Join(st.Repo.GitDir, "config.worktree"), filepath.Join(st.Repo.CommonDir, "config")}
	if global := env.Get("GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	} else {
		xdg := cmp.Or(env.Get("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		files = append(files, filepath.Join(home, ".gitconfig"), filepath.Join(xdg, "git", "config"))
	}
	if env.Get("GIT_CONFIG_NOSYSTEM") == "" {
		files = append(files, cmp.Or(env.Get("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	for _, file := range files {
		if dir, sure := readHooksPath(file, home, 0); dir != "" || !sure {
			return dir, sure
		}
	}
	return filepath.Join(st.Repo.CommonDir, "hooks"), true
}

// readHooksPath returns the core.hooksPath that one file sets, if any. It is
// unsure of unusual syntax, and of a value in an included file, since it does
// not evaluate the conditions of an include.
func readHooksPath(file, home string, depth int) (dir string, sure bool) {
	const deepestInclude = 10 // git's limit
	text, _ := os.ReadFile(file)
	section := ""
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			section, line, _ = strings.Cut(strings.TrimPrefix(line, "["), "]")
			section = strings.ToLower(section)
		}
		key, value, _ := strings.Cut(line, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		include := key == "path" && strings.HasPrefix(section, "include")
		if !include && (section != "core" || key != "hookspath") {
			continue
		}
		value, err := strconv.Unquote(`"` + strings.Trim(strings.TrimSpace(value), `"`) + `"`)
		if err != nil || value == "" || strings.ContainsAny(value, "#;") || depth > deepestInclude {
			return "", false
		}
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			value = filepath.Join(home, rest)
		}
		if !include {
			dir = value
			continue
		}
		if !filepath.IsAbs(value) {
			value = filepath.Join(filepath.Dir(file), value)
		}
		if included, sure := readHooksPath(value, home, depth+1); included != "" || !sure {
			return "", false
		}
	}
	return dir, true
}
