package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
	"bd-explore/internal/plain"
)

// State sums up the index hooks.
type State string

// The states of the index hooks.
const (
	Installed   State = "installed"   // all of them run
	Partial     State = "partial"     // some run
	Stopped     State = "stopped"     // they were installed, and none runs
	Missing     State = "missing"     // there is no trace of them
	Unavailable State = "unavailable" // there is no checkout, or no git to ask
)

// Status is what `status` says of the hooks.
type Status struct {
	State    State    `json:"state"`
	Dir      string   `json:"dir,omitempty"` // where git looks for hooks
	Export   bool     `json:"export"`        // whether the export step runs
	Problems []string `json:"problems"`      // each with its fix
}

// Inspect reports which of our hooks git would run in env, and why not the others.
func Inspect(ctx context.Context, st *store.Store, env environ.Env) Status {
	status := Status{State: Unavailable, Problems: []string{}}
	problem := func(text string) {
		if !slices.Contains(status.Problems, text) {
			status.Problems = append(status.Problems, text)
		}
	}
	s, err := locate(ctx, st)
	if err != nil {
		if inWorkTree(st) {
			problem(err.Error())
		}
		return status
	}
	status.Dir = s.dir

	events := indexEvents()
	if s.consented() {
		events = allEvents()
	}
	if !slices.ContainsFunc(events, func(event string) bool { return s.calls(s.hook(event)) || len(s.copies(event)) > 0 }) {
		status.State = Missing
		problem("no hooks keep the index current; run `bd-explore hooks install`")
		return status
	}

	found, running := hookFindsProgram(env), 0
	if !found {
		problem("the hooks cannot find bd-explore; put it on PATH or in ~/.local/bin")
	}
	for _, event := range events {
		switch h := s.hook(event); {
		case !s.runs(h):
			problem(s.diagnose(ctx, h))
		case !found:
		case event != preCommit:
			running++
		default:
			_, err := s.exporter(env.With("PATH=" + hookPath(env)))
			if status.Export = err == nil; err != nil {
				problem("the export step does nothing: " + err.Error())
			}
		}
	}
	switch running {
	case len(indexEvents()):
		status.State = Installed
	case 0:
		status.State = Stopped
	default:
		status.State = Partial
	}
	return status
}

// diagnose says why a hook does not run us, and what to do.
func (s site) diagnose(ctx context.Context, h hook) string {
	const reinstall = "; run `bd-explore hooks install`"
	if s.calls(h) {
		return s.enable(h)
	}
	if obstacle := s.obstacle(h, s.shared(ctx)); obstacle != "" {
		return obstacle
	}
	for _, path := range s.copies(h.event) {
		if dir := filepath.Dir(path); dir != filepath.Dir(h.path) {
			return fmt.Sprintf("the hooks are in %s, but git now runs those in %s%s", s.show(dir), s.show(s.dir), reinstall)
		} else if path != h.path {
			return fmt.Sprintf("%s was moved aside to %s%s", h.event, s.show(path), reinstall)
		}
	}
	return s.show(h.path) + " does not run bd-explore" + reinstall
}

// enable says how to make git run a hook that it skips, and is "" for any other.
func (s site) enable(h hook) string {
	switch file := h.disabled(); {
	case file == "":
		return ""
	case h.manager == husky:
		return "husky is not set up in this checkout; run `npx husky`"
	default:
		return fmt.Sprintf("%s is not executable; run `chmod +x %s`", h.event, plain.ShellWord(s.show(file)))
	}
}

// hookPath returns PATH as our block sets it.
func hookPath(env environ.Env) string {
	dirs := []string{env.Get("PATH")}
	for dir := range strings.SplitSeq(fallbackPath, ":") {
		dirs = append(dirs, strings.Replace(dir, "${HOME-}", env.Home(), 1))
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// hookFindsProgram reports whether a hook that git ran in env would find bd-explore.
func hookFindsProgram(env environ.Env) bool {
	return env.With("PATH="+hookPath(env)).LookPath(program) != ""
}
