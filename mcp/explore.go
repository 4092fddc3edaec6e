package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/internal/bead"
	"bd-explore/query"
	"bd-explore/query/answer"
)

// Every word of a tool's description is paid for in each of the model's turns.
const exploreHelp = "Ask this project's beads (bd) issue tracker: why something was done, whether it is already filed, " +
	"what blocks it, what to do next. Returns the best issues verbatim, closed ones too, with their dependencies. " +
	"Give one of query, show, blast, similar, history, diff, triage."

type exploreArgs struct {
	Query   string `json:"query,omitempty" jsonschema:"Plain words, \"exact phrase\", filters: status:open type:bug priority:<=1 label:x assignee:x epic:ID is:ready|blocked|stale updated:7d in:comments -status:closed"`
	Show    string `json:"show,omitempty" jsonschema:"Ids, comma-separated: the whole issues"`
	Blast   string `json:"blast,omitempty" jsonschema:"Id: all that blocks it and all it blocks"`
	Similar string `json:"similar,omitempty" jsonschema:"Id, or text of an issue to be filed: likely duplicates"`
	History string `json:"history,omitempty" jsonschema:"Id: its changes, commit by commit"`
	Diff    string `json:"diff,omitempty" jsonschema:"FROM or FROM..TO (revision, date, 7d, now): what changed"`
	Triage  bool   `json:"triage,omitempty" jsonschema:"What to work on next; label: and epic: in query narrow it"`
	At      string `json:"at,omitempty" jsonschema:"Git revision, date, now (with uncommitted changes) or all (all history, with deleted issues)"`
	Limit   int    `json:"limit,omitempty" jsonschema:"Number of hits (default 5)"`
	Budget  int    `json:"budget,omitempty" jsonschema:"Most characters to return"`
	Offset  int    `json:"offset,omitempty" jsonschema:"With show: characters to skip, to continue a cut issue"`
	Store   string `json:"store,omitempty" jsonschema:"Path of another repository, .beads directory or .jsonl file"`
}

func (s *server) addExplore() {
	// Without alwaysLoad, Claude Code hides the tool behind a search for it.
	add(s, tool{name: "bd_explore", help: exploreHelp, meta: sdk.Meta{"anthropic/alwaysLoad": true}}, (*call).explore)
}

func (c *call) explore(ctx context.Context, a exploreArgs) (string, error) {
	if err := a.check(); err != nil {
		return "", err
	}
	// A client that writes through this server expects to read what it wrote.
	if c.Beads && a.At == "" && c.Env.Get("BD_EXPLORE_AT") == "" {
		a.At = now
	}
	return c.ask(ctx, a.Store, a.At, a.Budget, func(scope query.Scope, budget int) (answer.Answer, error) {
		switch {
		case a.Show != "":
			return c.Service.Show(ctx, query.ShowRequest{Scope: scope, IDs: splitIDs(a.Show), Offset: a.Offset})
		case a.Blast != "":
			return c.Service.Blast(ctx, query.BeadRequest{Scope: scope, ID: a.Blast})
		case a.Similar != "":
			return c.Service.Similar(ctx, query.SearchRequest{Scope: scope, Question: a.Similar, Limit: a.Limit, Budget: budget})
		case a.History != "":
			return c.Service.History(ctx, query.BeadRequest{Scope: scope, ID: a.History})
		case a.Diff != "":
			return c.Service.Diff(ctx, query.DiffRequest{Scope: scope, From: a.Diff})
		case a.Triage:
			return c.Service.Triage(ctx, query.TriageRequest{Scope: scope, Filters: a.Query, Limit: a.Limit})
		}
		return c.Service.Search(ctx, query.SearchRequest{Scope: scope, Question: a.Query, Limit: a.Limit, Budget: budget})
	})
}

// check makes sure that the arguments ask for exactly one thing.
func (a exploreArgs) check() error {
	var asked []string
	for _, mode := range []struct {
		name  string
		given bool
	}{
		{"query", a.Query != "" && !a.Triage}, {"show", a.Show != ""}, {"blast", a.Blast != ""}, {"similar", a.Similar != ""},
		{"history", a.History != ""}, {"diff", a.Diff != ""}, {"triage", a.Triage},
	} {
		if mode.given {
			asked = append(asked, mode.name)
		}
	}
	switch {
	case len(asked) == 0:
		return errors.New("nothing was asked; give one of query, show, blast, similar, history, diff, triage")
	case len(asked) > 1:
		return fmt.Errorf("%s ask different things; make one call for each", strings.Join(asked, " and "))
	case a.At != "" && strings.Contains(strings.TrimSuffix(a.Diff, ".."), ".."):
		return errors.New("diff and at both say where the comparison ends; leave at out")
	case a.Offset != 0 && a.Show == "":
		return errors.New("offset goes with show; for more hits raise limit")
	}
	return nil
}

// splitIDs cuts a list of ids at commas and spaces. A memory's key may hold spaces.
func splitIDs(list string) []string {
	var ids []string
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); strings.HasPrefix(entry, bead.MemoryPrefix) {
			ids = append(ids, entry)
		} else {
			ids = append(ids, strings.Fields(entry)...)
		}
	}
	return ids
}
