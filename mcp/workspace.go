package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/indexer/store"
	"bd-explore/internal/order"
)

// chosen returns the store or workspace that someone named for a call, or "".
func (c *call) chosen(named string) string {
	var set string
	if workspace := c.workspace.Load(); workspace != nil {
		set = *workspace
	}
	path := cmp.Or(named, set, c.Store)
	if path != "" || !c.Beads {
		return path
	}
	if dir := c.Env.Get("BEADS_WORKING_DIR"); dir != "" {
		return dir
	}
	// bd will write there, so that is where to read.
	if database := c.Env.Get("BEADS_DB"); database != "" {
		return filepath.Dir(database)
	}
	return ""
}

// inStore calls use with the path of the call's store: the one chosen, else ""
// for the one that the command line would find, else one in the client's roots.
// It lets use fail before it looks further, so that a store is found only once.
func inStore[T any](ctx context.Context, c *call, named string, use func(path string) (T, error)) (T, error) {
	path := c.chosen(named)
	value, err := use(path)
	if path != "" || !errors.Is(err, store.ErrNotFound) {
		return value, err
	}
	// A variable that names a missing store is a mistake to report, not to work around.
	if c.Env.Get("BD_EXPLORE_STORE") != "" || c.Env.Get("BEADS_DIR") != "" {
		return value, err
	}
	path, err = c.storeInRoots(ctx)
	if err != nil {
		return value, err
	}
	return use(path)
}

// storeInRoots returns the store of the first of the client's roots to have one.
func (c *call) storeInRoots(ctx context.Context) (string, error) {
	roots, err := c.roots(ctx)
	if err != nil {
		return "", err
	}
	argument := "store"
	if c.req.Params.Name != "bd_explore" {
		argument = "workspace_root"
	}
	var stores []string
	for _, root := range roots {
		if st, err := store.Find(store.Options{Dir: root, Env: c.Env}); err == nil {
			stores = order.AppendNew(stores, st.Dir)
			_ = st.Close() // only read
		}
	}
	if len(stores) == 0 {
		return "", fmt.Errorf("%w in %s; give the project's absolute path as %s",
			store.ErrNotFound, strings.Join(append([]string{c.Dir}, roots...), " or "), argument)
	}
	if len(stores) > 1 {
		c.notes = append(c.notes, fmt.Sprintf("this is %s; for %s, give it as %s", stores[0], strings.Join(stores[1:], " or "), argument))
	}
	return stores[0], nil
}

// errNeedRoots ends a call so that the client repeats it with its roots.
var errNeedRoots = errors.New("the client's roots are needed")

const (
	rootsKey = "roots"
	// statelessRevision is the first in which a server sends no requests.
	statelessRevision = "2026-07-28"
	// rootsTimeout is for a client that offers roots and then does not answer.
	rootsTimeout = 3 * time.Second
)

// roots returns the directories that the client works in. It asks each time,
// since they change as the user opens folders.
//
//nolint:staticcheck // roots are deprecated, but some clients tell their project in no other way
func (c *call) roots(ctx context.Context) ([]string, error) {
	if can := c.req.ClientCapabilities(); can == nil || can.RootsV2 == nil {
		return nil, nil
	}
	var list *sdk.ListRootsResult
	switch {
	case c.req.Session.InitializeParams().ProtocolVersion < statelessRevision:
		// In such a session, whatever the call's own revision, the SDK would ask for
		// us. But it fails the call if the client refuses, and waits for ever.
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		list, _ = c.req.Session.ListRoots(ctx, nil)
	case c.req.Params.InputResponses == nil:
		return nil, errNeedRoots
	default:
		list, _ = c.req.Params.InputResponses[rootsKey].(*sdk.ListRootsResult)
	}
	if list == nil {
		return nil, nil
	}
	var dirs []string
	for _, root := range list.Roots {
		if root == nil {
			continue
		}
		if dir := localPath(root.URI, runtime.GOOS); dir != "" {
			dirs = append(dirs, filepath.FromSlash(dir))
		}
	}
	return dirs, nil
}

// localPath returns the path in a file URI, or "" if it names nothing on this machine.
func localPath(uri, goos string) string {
	u, err := url.Parse(uri)
	switch {
	case err != nil, u.Scheme != "file", u.Host != "" && u.Host != "localhost":
		return ""
	case goos == "windows":
		return strings.TrimPrefix(u.Path, "/") // /C:/work
	}
	return u.Path
}

// place is where a store is.
type place struct{ root, dir, file string }

// locate finds the store of a call without reading it.
func (c *call) locate(ctx context.Context, named string) (place, error) {
	return inStore(ctx, c, named, func(path string) (place, error) {
		st, err := store.Find(store.Options{Dir: c.Dir, Path: path, Env: c.Env})
		if err != nil {
			return place{}, err
		}
		return place{st.Root(), st.Dir, st.File}, st.Close()
	})
}
