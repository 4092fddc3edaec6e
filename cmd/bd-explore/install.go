package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/installer"
	"bd-explore/internal/plain"
	"bd-explore/internal/terminal"
	"bd-explore/query/usage"
)

type locationFlag struct {
	Location string `short:"l" enum:"global,project,local" default:"global" help:"Whose settings: global (yours) or project (this repository's). local means project."`
}

// entryFlags shape the server's entry in a client's settings.
type entryFlags struct {
	AutoAllow bool   `help:"Let agents call the tools without asking, where a client's settings can say so."`
	Tools     string `enum:"explore,beads" default:"explore" help:"The tools to serve: explore, or beads to add those that change beads."`
}

type setupFlags struct {
	Targets []string `short:"t" placeholder:"NAME" help:"Any of claude, gemini, antigravity, codex, cursor, agents_md, claude-desktop, vscode, opencode, hooks, memory, bd; or all, which leaves out bd."`
	locationFlag
	Yes    bool `short:"y" help:"Do not ask."`
	DryRun bool `help:"Show what would change, and change nothing."`
}

type installCmd struct {
	setupFlags
	entryFlags
	NoRecall bool `help:"Leave out the hook that tells an agent of a fix, a duplicate or earlier work, or take it out."`
	exportFlag
}

func (c *installCmd) Run(ctx context.Context, a *app) error {
	if err := c.refuse(); err != nil {
		return err
	}
	s, err := c.begin(a, c.entryFlags)
	if err != nil {
		return err
	}
	defer s.close()
	s.options.NoRecall = c.NoRecall
	if s.prompt != nil {
		if s.options, err = s.prompt.Interview(s.host, s.options); err != nil {
			return err
		}
	}
	plan, err := s.host.PlanInstall(ctx, s.options)
	if err != nil {
		return err
	}
	err = s.carryOut(ctx, plan)
	hooked := slices.ContainsFunc(plan.Steps, func(step installer.Step) bool { return step.Target == installer.Hooks })
	if hooked && !c.DryRun && !errors.Is(err, installer.ErrDeclined) {
		a.warnFromHook(a.pool().CatchUp(ctx, s.host.Store))
	}
	return err
}

type uninstallCmd struct {
	setupFlags
}

func (c *uninstallCmd) Run(ctx context.Context, a *app) error {
	s, err := c.begin(a, entryFlags{})
	if err != nil {
		return err
	}
	defer s.close()
	plan, err := s.host.PlanUninstall(ctx, s.options)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, plan)
}

type printConfigCmd struct {
	Target string `arg:"" help:"A target of the install command, such as claude."`
	locationFlag
	entryFlags
}

func (c *printConfigCmd) Run(_ context.Context, a *app) error {
	s, err := newSetup(a, []string{c.Target}, c.locationFlag, c.entryFlags)
	if err != nil {
		return err
	}
	snippet, err := s.host.Snippet(s.options.Targets[0], s.options)
	if err != nil {
		return usage.Errorf("%v", err)
	}
	_, err = io.WriteString(a.stdout, snippet)
	return err
}

// setup is one run of the installer.
type setup struct {
	*app
	host    installer.Host
	options installer.Options
	dryRun  bool
	prompt  *installer.Prompt // nil if nothing is to be asked
}

func newSetup(a *app, names []string, l locationFlag, e entryFlags) (*setup, error) {
	targets, err := installer.ParseTargets(names)
	if err != nil {
		return nil, usage.Errorf("%v", err)
	}
	s := &setup{app: a, host: a.installerHost()}
	s.options = installer.Options{Targets: targets, Project: l.Location != "global", AutoAllow: e.AutoAllow, BeadsTools: e.Tools == "beads"}
	s.host.Executable, err = os.Executable()
	return s, err
}

// begin starts a run that changes things. The caller closes it.
func (f setupFlags) begin(a *app, e entryFlags) (*setup, error) {
	s, err := newSetup(a, f.Targets, f.locationFlag, e)
	if err != nil {
		return nil, err
	}
	s.dryRun = f.DryRun
	if !f.Yes && !f.DryRun {
		if !terminal.Is(a.stdin) {
			return nil, usage.Errorf("there is no terminal to ask on; give --yes to go ahead or --dry-run to look")
		}
		s.prompt = installer.NewPrompt(a.stdin, a.stderr)
	}
	// Clients can be set up from anywhere; the targets that need a store say so.
	if st, err := store.Find(store.Options{Dir: a.dir, Env: a.env}); err == nil {
		s.host.Store = st
	}
	return s, nil
}

func (s *setup) close() {
	if s.host.Store != nil {
		_ = s.host.Store.Close() // only read
	}
}

// carryOut shows the plan and, unless this is a dry run, applies it.
func (s *setup) carryOut(ctx context.Context, plan *installer.Plan) error {
	switch {
	case len(plan.Steps) == 0 && len(plan.Failures) == 0:
		fmt.Fprintln(s.stdout, "Nothing to change.")
	case s.dryRun:
		fmt.Fprintln(s.stdout, "Dry run: nothing is changed.")
	}
	for _, step := range plan.Steps {
		subject := plain.Line(step.Subject)
		if step.Label != "" {
			subject += " (" + step.Label + ")"
		}
		fmt.Fprintf(s.stdout, "%-14s  %-8s  %s\n", step.Target, step.Action, subject)
	}
	if s.prompt != nil && len(plan.Steps) > 0 {
		if yes, _ := s.prompt.Confirm("Make these changes?", true); !yes {
			return installer.ErrDeclined
		}
	}
	var errs []error
	if !s.dryRun {
		errs = append(errs, plan.Apply(ctx))
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(s.stderr, plain.Text(note))
	}
	var failed []string
	for _, f := range plan.Failures {
		fmt.Fprintf(s.stderr, "\n%s: %s\n", f.Target, plain.Text(f.Err.Error()))
		if f.Snippet != "" {
			fmt.Fprintf(s.stderr, "The file is left as it is. Mend it and try again, or add this yourself:\n\n%s\n", plain.Text(f.Snippet))
		}
		failed = append(failed, f.Target)
	}
	if len(failed) > 0 {
		errs = append(errs, fmt.Errorf("could not finish %s; see above", strings.Join(slices.Compact(failed), ", ")))
	}
	return errors.Join(errs...)
}
