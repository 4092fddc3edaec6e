package mcp

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/shell"
)

type createArgs struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Design      string   `json:"design,omitempty"`
	Acceptance  string   `json:"acceptance,omitempty"`
	Priority    string   `json:"priority,omitempty" jsonschema:"0 (highest) to 4"`
	Type        string   `json:"issue_type,omitempty" jsonschema:"bug, feature, task, epic, chore"`
	Assignee    string   `json:"assignee,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Deps        []string `json:"deps,omitempty" jsonschema:"ID of a blocker, or TYPE:ID. blocks:X makes the new issue block X"`
	workspaceArgs
}

type updateArgs struct {
	ID          string `json:"issue_id"`
	Status      string `json:"status,omitempty" jsonschema:"open, in_progress, blocked, closed"`
	Priority    string `json:"priority,omitempty" jsonschema:"0 (highest) to 4"`
	Assignee    string `json:"assignee,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Design      string `json:"design,omitempty"`
	Acceptance  string `json:"acceptance_criteria,omitempty"`
	Notes       string `json:"notes,omitempty"`
	// A blank value cannot say this, since it counts as not given.
	Clear []string `json:"clear,omitempty" jsonschema:"Fields to empty"`
	workspaceArgs
}

type reasonArgs struct {
	ID     string `json:"issue_id"`
	Reason string `json:"reason,omitempty"`
	workspaceArgs
}

type depArgs struct {
	ID        string `json:"issue_id"`
	DependsOn string `json:"depends_on_id"`
	Type      string `json:"dep_type,omitempty" jsonschema:"blocks (default), parent-child, related, discovered-from"`
	workspaceArgs
}

type initArgs struct {
	Prefix string `json:"prefix,omitempty" jsonschema:"Start of every id"`
	workspaceArgs
}

func (s *server) addBeadsWriters() {
	add(s, tool{name: "beads_init", effect: adds, help: "Start a store with bd init, which may also add git hooks, agent instructions and a commit."}, (*call).initStore)
	add(s, tool{name: "beads_create", effect: adds, help: "File an issue."}, (*call).create)
	add(s, tool{name: "beads_update", effect: overwrites, help: "Replace the given fields of an issue."}, (*call).update)
	add(s, tool{name: "beads_close", effect: overwrites, help: "Close an issue."}, withReason("close"))
	add(s, tool{name: "beads_reopen", effect: overwrites, help: "Reopen a closed issue."}, withReason("reopen"))
	add(s, tool{name: "beads_dep", effect: adds, help: "Make issue_id wait for, or be the child of, depends_on_id."}, (*call).depend)
	add(s, tool{name: "beads_sync", effect: syncs, help: "Pull and push the store, as the installed bd does it."}, (*call).sync)
}

// csvList writes the value of an option that takes several, which bd reads as CSV.
func csvList(values []string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{filled(values...)}) // a Builder takes anything
	return strings.TrimSuffix(line.String(), "\n")
}

func (c *call) create(ctx context.Context, a createArgs) (string, error) {
	return c.change(ctx, a.Workspace, shell.New("create").With("title", a.Title).
		With("description", a.Description).With("design", a.Design).With("acceptance", a.Acceptance).
		With("priority", a.Priority).With("type", a.Type).With("assignee", a.Assignee).
		With("labels", csvList(a.Labels)).With("deps", csvList(a.Deps)))
}

func (c *call) update(ctx context.Context, a updateArgs) (string, error) {
	cmd := shell.New("update", a.ID).With("status", a.Status).With("priority", a.Priority).With("assignee", a.Assignee).
		With("title", a.Title).With("description", a.Description).With("design", a.Design).
		With("acceptance", a.Acceptance).With("notes", a.Notes)
	clearable := map[string]string{
		"assignee": a.Assignee, "description": a.Description, "design": a.Design, "acceptance_criteria": a.Acceptance, "notes": a.Notes,
	}
	for _, field := range filled(a.Clear...) {
		switch value, known := clearable[field]; {
		case !known:
			return "", fmt.Errorf("clear cannot empty %.40q; it takes %s", field, strings.Join(slices.Sorted(maps.Keys(clearable)), ", "))
		case value != "":
			return "", fmt.Errorf("%s is both given and in clear; choose one", field)
		}
		cmd = cmd.Switch(strings.TrimSuffix(field, "_criteria") + "=")
	}
	if !cmd.HasOptions() {
		return "", errors.New("nothing to update; give a field and its new value, or name it in clear")
	}
	return c.change(ctx, a.Workspace, cmd)
}

func withReason(name string) func(*call, context.Context, reasonArgs) (string, error) {
	return func(c *call, ctx context.Context, a reasonArgs) (string, error) {
		return c.change(ctx, a.Workspace, shell.New(name, a.ID).With("reason", a.Reason))
	}
}

func (c *call) depend(ctx context.Context, a depArgs) (string, error) {
	return c.change(ctx, a.Workspace, shell.New("dep add", a.ID, a.DependsOn).With("type", a.Type))
}

func (c *call) sync(ctx context.Context, a workspaceArgs) (string, error) {
	client, err := bdcli.Find(c.Env)
	if err != nil {
		return "", err
	}
	return c.change(ctx, a.Workspace, client.SyncCommands(ctx)...)
}

func (c *call) initStore(ctx context.Context, a initArgs) (string, error) {
	path := c.chosen(a.Workspace)
	if path == "" {
		// A desktop client starts its servers in such places, whatever the project.
		path = c.Dir
		if path == c.Env.Home() || path == filepath.Dir(path) {
			return "", fmt.Errorf("%s is no place for a store; give the project's absolute path as workspace_root", path)
		}
	}
	root, err := c.directory(path)
	if err != nil {
		return "", err
	}
	command := shell.New("init --quiet").With("prefix", a.Prefix)
	if _, err := c.runBd(ctx, filepath.Join(root, ".beads"), command); err != nil {
		return "", err
	}
	return c.whereAmI(ctx, workspaceArgs{root})
}

// change runs commands on the store of the call.
func (c *call) change(ctx context.Context, workspace string, commands ...shell.Command) (string, error) {
	at, err := c.locate(ctx, workspace)
	if err != nil {
		return "", err
	}
	if at.file != "" {
		return "", fmt.Errorf("%s is only an export, which bd cannot change; give a project as workspace_root", at.file)
	}
	return c.runBd(ctx, at.dir, commands...)
}

// runBd runs commands up to the first that fails, and returns what they print.
func (c *call) runBd(ctx context.Context, beadsDir string, commands ...shell.Command) (string, error) {
	client, err := bdcli.Find(c.Env)
	if err != nil {
		return "", err
	}
	client = client.At(beadsDir)
	var said []byte
	for _, cmd := range commands {
		out, err := client.Run(ctx, cmd.With("actor", c.Env.Get("BEADS_ACTOR")).Args()...)
		if err != nil {
			return "", err
		}
		said = append(said, out...)
	}
	return c.report(cmp.Or(strings.TrimSpace(string(said)), "done")), nil
}
