package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/plain"
)

// workspaceArgs are the arguments that all the beads tools have.
type workspaceArgs struct {
	Workspace string `json:"workspace_root,omitempty"`
}

type setContextArgs struct {
	Workspace string `json:"workspace_root"`
}

func (s *server) addContextTools() {
	add(s, tool{name: "set_context", effect: selects, help: "Choose the project, by absolute path, for calls that give no workspace_root."}, (*call).setContext)
	add(s, tool{name: "where_am_i", help: "Show the project, store and bd in use."}, (*call).whereAmI)
}

func (c *call) setContext(ctx context.Context, a setContextArgs) (string, error) {
	dir, err := c.directory(a.Workspace)
	if err != nil {
		return "", err
	}
	c.workspace.Store(&dir)
	return c.whereAmI(ctx, workspaceArgs{})
}

func (c *call) whereAmI(ctx context.Context, a workspaceArgs) (string, error) {
	at, err := c.locate(ctx, a.Workspace)
	if errors.Is(err, store.ErrNotFound) {
		at = place{root: cmp.Or(c.chosen(a.Workspace), c.Dir), dir: "none; call beads_init, or set_context with another project"}
	} else if err != nil {
		return "", err
	}
	lines := []string{"workspace: " + at.root, "store: " + cmp.Or(at.file, at.dir)}
	if bd, err := bdcli.Find(c.Env); err != nil {
		lines = append(lines, err.Error())
	} else {
		lines = append(lines, "bd: "+bd.Path)
	}
	if actor := c.Env.Get("BEADS_ACTOR"); actor != "" {
		lines = append(lines, "actor: "+actor)
	}
	return c.report(lines...), nil
}

// report joins lines and the call's notes into a reply.
func (c *call) report(lines ...string) string {
	return plain.Text(strings.Join(append(lines, c.notes...), "\n"))
}

// directory makes path absolute, and checks that it is a directory.
func (c *call) directory(path string) (string, error) {
	path = c.Env.Abs(c.Dir, path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory; give the project's absolute path as workspace_root", path)
	}
	return path, nil
}
