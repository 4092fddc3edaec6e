package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bd-explore/indexer/store"
	"bd-explore/internal/safefile"
)

// Options chooses what to install beside the index hooks.
type Options struct {
	// Export adds the pre-commit step that stages bd's export. Without it, a step
	// that is already there stays.
	Export bool
}

// Plan is what an install or an uninstall would do.
type Plan struct {
	Edits []safefile.Edit // only those that change something
	Notes []string        // what the user should know, or has to do by hand
}

// Apply makes the edits. One that fails does not stop the others.
func (p Plan) Apply() error {
	var errs []error
	for _, edit := range p.Edits {
		errs = append(errs, edit.Apply())
	}
	return errors.Join(errs...)
}

func (p *Plan) add(edit safefile.Edit, err error) error {
	if err == nil && edit.Changed() {
		p.Edits = append(p.Edits, edit)
	}
	return err
}

// PlanInstall works out how to give the store's repository our hooks. It writes nothing.
func PlanInstall(ctx context.Context, st *store.Store, opts Options) (Plan, error) {
	s, err := locate(ctx, st)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	events := indexEvents()
	if opts.Export {
		if err := plan.add(s.planConsent(ctx)); err != nil {
			return Plan{}, err
		}
	}
	if opts.Export || s.consented() {
		events = allEvents()
	}
	shared := s.shared(ctx)
	for _, event := range events {
		h := s.hook(event)
		if obstacle := s.obstacle(h, shared); obstacle != "" {
			if !s.calls(h) {
				plan.Notes = append(plan.Notes, obstacle)
			}
			continue
		}
		if s.calls(h) && !slices.Contains(s.copies(event), h.path) {
			continue // added by hand
		}
		err := plan.add(safefile.Plan(h.path, 0o755, func(script []byte) ([]byte, error) { return s.put(script, event) }))
		if err != nil {
			return Plan{}, err
		}
		if fix := s.enable(h); fix != "" && (h.script != nil || h.manager == husky) && !slices.Contains(plan.Notes, fix) {
			plan.Notes = append(plan.Notes, fix)
		}
	}
	s.noteWorkTreeEdits(&plan)
	return plan, nil
}

// PlanUninstall works out how to remove our hooks, with the copies that other
// tools made of them. It writes nothing.
func PlanUninstall(ctx context.Context, st *store.Store) (Plan, error) {
	s, err := locate(ctx, st)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	shared := s.shared(ctx)
	for _, event := range allEvents() {
		h := s.hook(event)
		byHand := s.calls(h)
		for _, path := range s.copies(event) {
			if shared && path == h.path || !s.owns(path) {
				continue
			}
			if err := plan.add(safefile.Plan(path, 0, s.remove)); err != nil {
				return Plan{}, err
			}
			byHand = byHand && path != h.path
		}
		if byHand {
			file := s.show(h.path)
			if h.manager == lefthook {
				file = "lefthook's configuration"
			}
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s still runs `%s %s`; remove that line by hand", file, program, s.arguments(event)))
		}
	}
	if s.consented() {
		forget := func([]byte) ([]byte, error) { return nil, nil }
		if err := errors.Join(plan.add(s.planWithdrawal()), plan.add(safefile.Plan(s.factsFile(), 0, forget))); err != nil {
			return Plan{}, err
		}
	}
	s.noteWorkTreeEdits(&plan)
	return plan, nil
}

// noteWorkTreeEdits explains the changes that git status is about to show.
func (s site) noteWorkTreeEdits(plan *Plan) {
	if slices.ContainsFunc(plan.Edits, func(e safefile.Edit) bool { return !within(s.Repo.CommonDir, e.Path) }) {
		plan.Notes = append(plan.Notes, "these hooks are in the work tree; commit the change, or a checkout may undo it")
	}
}
