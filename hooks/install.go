package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bd-explore/indexer/store"
	"bd-explore/internal/order"
	"bd-explore/internal/safefile"
)

// Plan is what an install or an uninstall would do.
type Plan struct {
	Edits []safefile.Edit // only those that change something
	Notes []string        // what the user should know, or has to do by hand
}

// Apply makes the edits. One that fails does not stop the others.
func (p *Plan) Apply() error {
	var errs []error
	for _, edit := range p.Edits {
		errs = append(errs, edit.Apply())
	}
	return errors.Join(errs...)
}

// edit plans a change to one file. A file that it creates is a hook, and so executable.
func (p *Plan) edit(path string, change func([]byte) ([]byte, error)) error {
	edit, err := safefile.Plan(path, 0o755, change)
	if err == nil && edit.Changed() {
		p.Edits = append(p.Edits, edit)
	}
	return err
}

func (p *Plan) note(text string) { p.Notes = order.AppendNew(p.Notes, text) }

// PlanInstall works out how to give the store's repository our hooks. It writes nothing.
func PlanInstall(ctx context.Context, st *store.Store) (Plan, error) {
	return planEachHook(ctx, st, site.addBlock)
}

// PlanUninstall works out how to remove our hooks, with the copies that other
// tools made of them. It writes nothing.
func PlanUninstall(ctx context.Context, st *store.Store) (Plan, error) {
	return planEachHook(ctx, st, site.removeBlocks)
}

func planEachHook(ctx context.Context, st *store.Store, planHook func(s site, plan *Plan, event string) error) (Plan, error) {
	s, err := locate(ctx, st)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, event := range indexEvents() {
		if err := planHook(s, &plan, event); err != nil {
			return Plan{}, err
		}
	}
	if err := s.removeLeftovers(&plan); err != nil {
		return Plan{}, err
	}
	for _, edit := range plan.Edits {
		if !within(s.Repo.CommonDir, edit.Path) {
			plan.note("these hooks are in the work tree; commit the change, or a checkout may undo it")
		}
	}
	return plan, nil
}

func (s site) addBlock(plan *Plan, event string) error {
	h := s.hook(event)
	obstacle := s.obstacle(h)
	if s.calls(h) && (obstacle != "" || !slices.Contains(s.copies(event), h.path)) {
		return nil // added by hand
	}
	if obstacle != "" {
		plan.note(obstacle)
		return nil
	}
	if h.script != nil || h.manager == husky {
		plan.note(s.howToEnable(h))
	}
	return plan.edit(h.path, func(script []byte) ([]byte, error) { return s.put(script, event) })
}

func (s site) removeBlocks(plan *Plan, event string) error {
	h := s.hook(event)
	stillCalls := s.calls(h)
	for _, path := range s.copies(event) {
		if s.shared && path == h.path || !s.owns(path) {
			continue
		}
		if err := plan.edit(path, s.remove); err != nil {
			return err
		}
		if path == h.path {
			stillCalls = false
		}
	}
	if stillCalls {
		file := s.show(h.path)
		if h.manager == lefthook {
			file = "lefthook's configuration"
		}
		plan.note(fmt.Sprintf("%s still runs `%s %s`; remove that line by hand", file, program, s.arguments(event)))
	}
	return nil
}
