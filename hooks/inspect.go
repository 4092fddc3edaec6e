package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
	"bd-explore/internal/order"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// Report returns the status of the store at path, its index and its hooks.
func Report(ctx context.Context, pool *indexer.Pool, path string) (a *answer.Status, err error) {
	err = pool.ServeOne(ctx, path, indexer.Options{}, func(s *indexer.Store) error {
		a = s.Status(ctx)
		a.Hooks = Inspect(ctx, s.Settings(), pool.Env)
		problems := a.Hooks.Problems
		if a.Reads == answer.FromFile { // which no commit changes
			problems = a.Hooks.Leftovers
		}
		a.Problems = slices.Insert(a.Problems, 0, problems...)
		return nil
	})
	return a, err
}

// Inspect reports which of our hooks git would run in env, and why not the others.
func Inspect(ctx context.Context, st *store.Store, env environ.Env) answer.Hooks {
	status := answer.Hooks{State: answer.HooksUnavailable, Problems: []string{}}
	if !inWorkTree(st) {
		return status
	}
	s, err := locate(ctx, st)
	if err != nil {
		status.Problems = []string{err.Error()}
		return status
	}
	state, problems := s.inspect(env)
	status.State = state
	status.Dir = s.dir
	status.Leftovers = s.describeLeftovers()
	status.Problems = append(status.Problems, slices.Concat(problems, status.Leftovers)...)
	return status
}

func (s site) inspect(env environ.Env) (state answer.HooksState, problems []string) {
	wasInstalled := func(event string) bool { return s.calls(s.hook(event)) || len(s.copies(event)) > 0 }
	if !slices.ContainsFunc(indexEvents(), wasInstalled) {
		return answer.HooksMissing, []string{"no hooks keep the index current; run `bd-explore hooks install`"}
	}
	found := hookFindsProgram(env)
	if !found {
		problems = append(problems, "the hooks cannot find bd-explore; put it on PATH or in ~/.local/bin")
	}
	running := 0
	for _, event := range indexEvents() {
		problem := s.diagnose(s.hook(event))
		problems = order.AppendNew(problems, problem)
		if found && problem == "" {
			running++
		}
	}
	switch running {
	case len(indexEvents()):
		return answer.HooksInstalled, problems
	case 0:
		return answer.HooksStopped, problems
	}
	return answer.HooksPartial, problems
}

// diagnose says why a hook does not run us, and what to do. It returns "" for one that does.
func (s site) diagnose(h hook) string {
	const reinstall = "; run `bd-explore hooks install`"
	if s.calls(h) {
		return s.howToEnable(h)
	}
	if obstacle := s.obstacle(h); obstacle != "" {
		return obstacle
	}
	for _, path := range s.copies(h.event) {
		dir := filepath.Dir(path)
		if dir != filepath.Dir(h.path) {
			return fmt.Sprintf("the hooks are in %s, but git now runs those in %s%s", s.show(dir), s.show(s.dir), reinstall)
		}
		if path != h.path {
			return fmt.Sprintf("%s was moved aside to %s%s", h.event, s.show(path), reinstall)
		}
	}
	return s.show(h.path) + " does not run bd-explore" + reinstall
}

// howToEnable says how to make git run a hook that it skips, and is "" for any other.
func (s site) howToEnable(h hook) string {
	switch file := h.disabled(); {
	case file == "":
		return ""
	case h.manager == husky:
		return "husky is not set up in this checkout; run `npx husky`"
	default:
		return fmt.Sprintf("%s is not executable; run `chmod +x %s`", h.event, plain.ShellWord(s.show(file)))
	}
}

// hookFindsProgram reports whether a hook that git ran in env would find bd-explore.
func hookFindsProgram(env environ.Env) bool {
	dirs := []string{env.Get("PATH")}
	for dir := range strings.SplitSeq(fallbackPath, ":") {
		dirs = append(dirs, strings.Replace(dir, "${HOME-}", env.Home(), 1))
	}
	path := strings.Join(dirs, string(filepath.ListSeparator))
	return env.With("PATH="+path).LookPath(program) != ""
}
