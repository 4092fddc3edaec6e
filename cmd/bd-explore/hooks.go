package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"bd-explore/hooks"
	"bd-explore/indexer/store"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/usage"
)

type hooksCmd struct {
	Install   hooksInstallCmd   `cmd:"" help:"Add the git hooks that keep the index current."`
	Uninstall hooksUninstallCmd `cmd:"" help:"Remove them, and restore the files they were added to."`
	Event     hooksRunCmd       `cmd:"" name:"run" hidden:"" help:"Handle a git event, as the hooks do."`
}

type hooksStore struct {
	Store string `placeholder:"PATH" help:"A repository or a .beads directory."`
}

func (f hooksStore) options(a *app) store.Options {
	return store.Options{Dir: a.dir, Path: f.Store, Env: a.env}
}

type hooksInstallCmd struct {
	hooksStore
	exportFlag
}

// exportFlag is accepted only to say what to do instead.
type exportFlag struct {
	Export bool `hidden:""`
}

func (f exportFlag) refuse() error {
	if !f.Export {
		return nil
	}
	return usage.Errorf("--export is not supported: history comes from bd's Dolt database and needs no export. " +
		"To keep one in git, run `bd config set export.auto true` and `bd config set export.git-add true`")
}

func (c *hooksInstallCmd) Run(ctx context.Context, a *app) error {
	if err := c.refuse(); err != nil {
		return err
	}
	st, err := store.Find(c.options(a))
	if err != nil {
		return err
	}
	defer st.Close()
	plan, err := hooks.PlanInstall(ctx, st)
	if err != nil {
		return err
	}
	if err := a.applyHooks(plan, "the hooks are already installed"); err != nil {
		return err
	}
	status := hooks.Inspect(ctx, st, a.env)
	if status.State != answer.HooksMissing {
		for _, problem := range status.Problems {
			if !slices.Contains(plan.Notes, problem) {
				fmt.Fprintln(a.stdout, "note:", plain.Text(problem))
			}
		}
	}
	// The hooks are in, whatever the state of the export.
	a.warnFromHook(a.pool().CatchUp(ctx, st))
	return nil
}

type hooksUninstallCmd struct{ hooksStore }

func (c *hooksUninstallCmd) Run(ctx context.Context, a *app) error {
	st, err := store.Find(c.options(a))
	if err != nil {
		return err
	}
	defer st.Close()
	plan, err := hooks.PlanUninstall(ctx, st)
	if err != nil {
		return err
	}
	return a.applyHooks(plan, "no hooks were installed")
}

// applyHooks carries out a plan and says what it did, or idle if there was nothing to do.
func (a *app) applyHooks(plan hooks.Plan, idle string) error {
	if err := plan.Apply(); err != nil {
		return err
	}
	for _, edit := range plan.Edits {
		verb := "updated"
		if edit.Before == nil {
			verb = "created"
		} else if edit.After == nil {
			verb = "removed"
		}
		fmt.Fprintln(a.stdout, verb, plain.Line(edit.Path))
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(a.stdout, "note:", plain.Text(note))
	}
	if len(plan.Edits)+len(plan.Notes) == 0 {
		fmt.Fprintln(a.stdout, idle)
	}
	return nil
}

type hooksRunCmd struct {
	hooksStore
	Event string   `arg:""`
	Args  []string `arg:"" optional:""`
}

func (c *hooksRunCmd) Run(ctx context.Context, a *app) error {
	event := hooks.Event{Name: c.Event, Args: c.Args}
	if event.BringsBeads() {
		a.importingHook = os.Getppid()
	}
	a.warnFromHook(event.Handle(ctx, c.options(a), a.pool().CatchUp))
	return nil
}

// warnFromHook gives a failure one line amid git's output, and no exit status.
func (a *app) warnFromHook(err error) {
	if err != nil {
		line, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintln(a.stderr, "bd-explore:", plain.Line(line))
	}
}
