package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/commands"
	"bd-explore/query/syntax"
)

type readyArgs struct {
	Limit    int      `json:"limit,omitempty"`
	Priority string   `json:"priority,omitempty" jsonschema:"0 (highest) to 4"`
	Assignee string   `json:"assignee,omitempty"`
	Type     string   `json:"issue_type,omitempty"`
	Labels   []string `json:"labels,omitempty" jsonschema:"All of these"`
	workspaceArgs
}

type listArgs struct {
	Status string `json:"status,omitempty" jsonschema:"open, in_progress, blocked, closed"`
	Query  string `json:"query,omitempty" jsonschema:"Words to find in any field"`
	readyArgs
}

type issueArgs struct {
	ID string `json:"issue_id"`
	workspaceArgs
}

func (s *server) addBeadsReaders() {
	add(s, tool{name: "beads_list", help: "List issues, newest first; with query, best match first."}, (*call).list)
	add(s, tool{name: "beads_ready", help: "List the open issues that nothing blocks, best pick first."}, (*call).ready)
	add(s, tool{name: "beads_blocked", help: "List the issues that wait for others."}, (*call).blocked)
	add(s, tool{name: "beads_show", help: "Show a whole issue."}, (*call).show)
	add(s, tool{name: "beads_dep_tree", help: "Show all that blocks an issue and all it blocks."}, (*call).depTree)
	add(s, tool{name: "beads_stats", help: "Count issues by status."}, (*call).stats)
}

func (c *call) list(ctx context.Context, a listArgs) (string, error) {
	status := "status:all"
	if a.Status != "" {
		status = syntax.FilterText("status", strings.FieldsFunc(a.Status, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return c.search(ctx, a.readyArgs, status, syntax.Literal(a.Query))
}

func (c *call) ready(ctx context.Context, a readyArgs) (string, error) {
	return c.search(ctx, a, "is:ready")
}

func (c *call) blocked(ctx context.Context, a workspaceArgs) (string, error) {
	return c.search(ctx, readyArgs{workspaceArgs: a}, "is:blocked")
}

// search asks the question made of terms and the filters in a.
func (c *call) search(ctx context.Context, a readyArgs, terms ...string) (string, error) {
	filter := func(name string, values ...string) {
		for _, value := range filled(values...) {
			terms = append(terms, syntax.FilterText(name, value))
		}
	}
	filter("priority", a.Priority)
	filter("assignee", a.Assignee)
	filter("type", a.Type)
	filter("label", a.Labels...)
	search := &commands.Search{Question: filled(terms...), Options: a.present()}
	search.Limit = &a.Limit
	return c.ask(ctx, search)
}

func (c *call) show(ctx context.Context, a issueArgs) (string, error) {
	show := &commands.Show{IDs: []string{a.ID}, Options: a.present()}
	if err := show.AfterArguments(); err != nil {
		return "", err
	}
	return c.ask(ctx, show)
}

func (c *call) depTree(ctx context.Context, a issueArgs) (string, error) {
	return c.ask(ctx, &commands.Blast{ID: a.ID, Options: a.present()})
}

// present returns the options that read the workspace as it now is.
func (a workspaceArgs) present() commands.Options {
	return commands.Options{Stores: []string{a.Workspace}, At: now}
}

func (c *call) stats(ctx context.Context, a workspaceArgs) (string, error) {
	found, err := inStore(ctx, c, a.Workspace, func(path string) (*answer.Triage, error) {
		return c.Service.Triage(ctx, query.TriageRequest{Scope: query.Scope{Stores: []string{path}, At: now, Progress: c.progress(ctx)}})
	})
	if err != nil {
		return "", err
	}
	plan := found.Triage
	var total int
	var statuses []string
	for _, status := range slices.Sorted(maps.Keys(plan.ByStatus)) {
		total += plan.ByStatus[status]
		statuses = append(statuses, fmt.Sprintf("status %s: %d", plain.Line(status), plan.ByStatus[status]))
	}
	return c.report(slices.Concat(
		[]string{fmt.Sprint("total: ", total)}, statuses,
		[]string{fmt.Sprint("ready: ", plan.Counts.Ready), fmt.Sprint("blocked by others: ", plan.Counts.Blocked)},
		found.Warnings,
	)...), nil
}
