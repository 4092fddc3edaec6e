package installer

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/installer/config"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/disk"
	"bd-explore/internal/order"
)

// serverName is what every client calls our server.
const serverName = "bd-explore"

// document is a settings file in either format.
type document interface {
	Has(path []string) bool
	Set(path []string, value config.Value) error
	Delete(path []string) error
}

// editing returns a rewrite that applies edit to a file in the format its name implies.
func editing(file string, edit func(document) error) rewrite {
	if filepath.Ext(file) != ".toml" {
		return editingJSON(func(d *config.JSON) error { return edit(d) })
	}
	return func(text string, _ map[string]string) (string, error) {
		d := &config.TOML{Text: text}
		err := edit(d)
		return d.Text, err
	}
}

func editingJSON(edit func(*config.JSON) error) rewrite {
	return func(text string, containers map[string]string) (string, error) {
		d := &config.JSON{Text: text, Empty: containers}
		err := edit(d)
		return d.Text, err
	}
}

func (c client) config() string {
	return firstOr(c.configs, exists, c.configs[0])
}

// entry returns the path of our server's entry, or of something within it.
func (c client) entry(within ...string) []string {
	return slices.Concat([]string{c.section, serverName}, within)
}

// registered reports whether the client's settings list our server.
func (c client) registered() bool {
	found := false
	look := func(d document) error {
		found = found || d.Has(c.entry())
		return nil
	}
	for _, file := range c.configs {
		text, _ := disk.ReadFile(file) // a missing file lists nothing
		_, _ = editing(file, look)(string(text), nil)
	}
	return found
}

// register returns the rewrite that lists our server. It sets one key at a
// time, so that the user's own keys in the entry stay.
func (p *planner) register(c client) rewrite {
	required, defaults := p.settings(c)
	return editing(c.config(), func(d document) error {
		missing := slices.DeleteFunc(slices.Clone(defaults), func(s setting) bool { return d.Has(c.entry(s.path...)) })
		for _, s := range slices.Concat(required, missing) {
			if err := d.Set(c.entry(s.path...), s.value); err != nil {
				return err
			}
		}
		return nil
	})
}

// settings returns the keys of our entry: those that must hold these values,
// and those that the user may have chosen otherwise.
func (p *planner) settings(c client) (required, defaults []setting) {
	if c.kind != "" {
		required = append(required, set(config.String(c.kind), "type"))
	}
	argv := []string{p.command(c), "serve", "--mcp"}
	if p.BeadsTools || c.noShell {
		argv = append(argv, "--tools", "beads")
	}
	if c.oneList {
		required = append(required, set(config.List(argv...), "command"))
	} else {
		required = append(required, set(config.String(argv[0]), "command"), set(config.List(argv[1:]...), "args"))
	}
	if p.AutoAllow {
		required = append(required, c.trust...)
	}
	defaults = c.extra
	if c.desktop && !p.Project {
		defaults = append(defaults, p.bdSettings()...)
	}
	return required, defaults
}

// bdSettings returns the variables that let a server run bd without a shell's PATH.
func (h Host) bdSettings() []setting {
	bd, err := bdcli.Find(h.Env)
	if err != nil {
		return nil
	}
	settings := []setting{set(config.String(bd.Path), "env", "BEADS_PATH")}
	if h.OS == "windows" || !needsNode(bd.Path) {
		return settings
	}
	var dirs []string
	for _, name := range []string{"node", "bd", "git"} { // bd starts itself and git by name
		if path := h.Env.LookPath(name); path != "" {
			dirs = order.AppendNew(dirs, filepath.Dir(path))
		}
	}
	dirs = order.AppendNew(dirs, "/usr/bin", "/bin")
	return append(settings, set(config.String(strings.Join(dirs, ":")), "env", "PATH"))
}

// needsNode reports whether a program is a script that starts node, as npm's bd is.
func needsNode(program string) bool {
	f, err := disk.Open(program)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	start, _ := io.ReadAll(io.LimitReader(f, 4096))
	return bytes.HasPrefix(start, []byte("#!")) && bytes.Contains(start, []byte("node"))
}

// command returns how the client is to start us. A project's files go to other
// machines, so they get the bare name whatever this one needs.
func (p *planner) command(c client) string {
	path, onPath := p.self()
	switch {
	case !p.Project && (c.desktop || !onPath):
		return path
	case !onPath:
		p.note("A project's settings name bd-explore without a path: put " + filepath.Dir(path) + " on PATH.")
	}
	return "bd-explore"
}

func (p *planner) addServer(c client) {
	if len(c.configs) == 0 {
		return
	}
	perm := fs.FileMode(0o644)
	if c.private {
		perm = 0o600
	}
	p.add(c.config(), perm, p.register(c))
	if !p.AutoAllow {
		return
	}
	p.note(c.allowNote)
	for _, g := range c.grants {
		if !g.onlyRemoved {
			p.add(g.file, 0o644, editingJSON(func(d *config.JSON) error { return d.Add(g.path, g.element) }))
		}
	}
}

func (p *planner) removeServer(c client) {
	for _, file := range c.configs {
		p.remove(file, editing(file, func(d document) error { return d.Delete(c.entry()) }))
	}
	for _, g := range c.grants {
		p.remove(g.file, editingJSON(func(d *config.JSON) error { return d.Drop(g.path, g.element) }))
	}
}
