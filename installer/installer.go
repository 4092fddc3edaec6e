// Package installer sets bd-explore up in agent clients, git and bd, and takes
// it out again.
//
// Work is planned first and applied afterwards, so a dry run shows exactly what
// would happen. A client is a row of data (clients.go) and one routine installs
// any row. We own only our server's entry, our hook and our marked block: all
// else in a file stays as it was, and a file we cannot read with certainty is left
// alone. A second install changes nothing, and an uninstall restores what the
// install found.
package installer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// The targets that are not clients, and the name that stands for many.
const (
	Hooks   = "hooks"
	Memory  = "memory"
	Wrapper = "bd"
	All     = "all"
)

// Host is the machine and the place in it where the installer runs.
type Host struct {
	OS         string // as runtime.GOOS
	Env        environ.Env
	Dir        string       // the working directory
	Executable string       // this program
	Store      *store.Store // nil outside one
}

// Options say what to install or uninstall.
type Options struct {
	// Targets are names as ParseTargets returns them. With none, an install
	// takes the detected targets and an uninstall takes every one.
	Targets    []string
	Project    bool // the project's settings, not the user's
	AutoAllow  bool // let agents call the tools without asking
	BeadsTools bool // serve the beads tools too
	NoRecall   bool // leave the recall hook out, or take it out
}

func (o Options) includes(target string) bool {
	return slices.Contains(o.Targets, target) || slices.Contains(o.Targets, All) && target != Wrapper
}

// Target is something that can be installed.
type Target struct {
	Name, Title string
	Detected    bool

	// add and remove plan its install and its uninstall.
	add, remove func(*planner, context.Context)
}

// Targets lists every target, and marks those that an install takes by default.
func (h Host) Targets(project bool) []Target {
	var all []Target
	for _, c := range h.places(project).clients() {
		all = append(all, Target{c.name, c.title, slices.ContainsFunc(c.signs, exists), c.add, c.remove})
	}
	return append(all,
		Target{Hooks, "git hooks that keep the index current", h.Store != nil, (*planner).addHooks, (*planner).removeHooks},
		Target{Memory, "a memory, so that `bd prime` mentions bd-explore", h.Store != nil, (*planner).addMemory, (*planner).removeMemory},
		Target{Wrapper, "a wrapper that makes `bd explore` work", h.hasStaleWrapper(), (*planner).addWrapper, (*planner).removeWrapper})
}

func (c client) add(p *planner, _ context.Context) {
	p.addServer(c)
	p.addRecall(c)
	p.addGuide(c.guide)
	p.note(c.note)
}

func (c client) remove(p *planner, _ context.Context) {
	p.removeRecall(c)
	p.removeServer(c)
	p.removeGuide(c.guide)
}

// Names lists what ParseTargets accepts, aliases apart.
func Names() []string {
	var names []string
	for _, c := range (places{}).clients() {
		names = append(names, c.name)
	}
	return append(names, Hooks, Memory, Wrapper, All)
}

// ParseTargets checks the names a user gave and resolves their aliases.
func ParseTargets(given []string) ([]string, error) {
	names := make([]string, len(given))
	for i, name := range given {
		names[i] = strings.ToLower(strings.TrimSpace(name))
		switch names[i] {
		case "agents", "agents.md":
			names[i] = "agents_md"
		case "agy":
			names[i] = "antigravity"
		}
		if !slices.Contains(Names(), names[i]) {
			return nil, fmt.Errorf("unknown target %q; the targets are %s", name, strings.Join(Names(), ", "))
		}
	}
	return names, nil
}

// PlanInstall works out what installing would change.
func (h Host) PlanInstall(ctx context.Context, o Options) (*Plan, error) {
	p, err := h.planner(o, func(t Target) bool { return t.Detected })
	if err != nil {
		return nil, err
	}
	for _, t := range p.chosen {
		p.target = t.Name
		t.add(p, ctx)
	}
	if len(p.chosen) == 0 {
		p.note("No agent client and no beads store were found here. Name what you want with --targets.")
	}
	return p.finish(), nil
}

// PlanUninstall works out what uninstalling would change.
func (h Host) PlanUninstall(ctx context.Context, o Options) (*Plan, error) {
	p, err := h.planner(o, func(Target) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, t := range p.chosen {
		p.target = t.Name
		t.remove(p, ctx)
	}
	return p.finish(), nil
}

// Snippet returns the text that installing a target adds, for a user who would
// rather add it by hand: the server's entry if there is one, else instructions.
func (h Host) Snippet(target string, o Options) (string, error) {
	// The global row serves a client that has no project settings.
	for _, project := range []bool{o.Project, false} {
		o.Project = project
		p := &planner{places: h.places(project), Options: o}
		for _, c := range p.clients() {
			switch {
			case c.name != target:
			case len(c.configs) > 0:
				return p.register(c)("", map[string]string{})
			case len(c.guide.files) > 0:
				return c.guide.put("", nil)
			}
		}
	}
	if target == Memory {
		return memoryText + "\n", nil
	}
	return "", fmt.Errorf("%s has no configuration to print; see what it does with: bd-explore install --dry-run --targets %[1]s", target)
}

func (h Host) places(project bool) places {
	if project {
		return places{h, h.projectRoot()}
	}
	return places{Host: h}
}

// planner starts a plan for the targets in o, or else those that pass byDefault.
func (h Host) planner(o Options, byDefault func(Target) bool) (*planner, error) {
	if h.Env.Home() == "" {
		return nil, errors.New("the home directory is unknown; set HOME (USERPROFILE on Windows)")
	}
	p := &planner{places: h.places(o.Project), Options: o}
	for _, t := range h.Targets(o.Project) {
		if o.includes(t.Name) || len(o.Targets) == 0 && byDefault(t) {
			p.chosen = append(p.chosen, t)
		}
	}
	var err error
	p.receipt, err = loadReceipt(p.places)
	return p, err
}

func (p *planner) isChosen(target string) bool {
	return slices.ContainsFunc(p.chosen, func(t Target) bool { return t.Name == target })
}
