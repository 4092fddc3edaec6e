package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"bd-explore/internal/dolt"
)

// Files that bd keeps beside the settings, and out of git.
const (
	versionFile = ".local_version"
	proxyFile   = "proxied_server_client_info.json"
	portFile    = "dolt-server.port"
	pidFile     = "dolt-server.pid"
)

const hostVariable = "BEADS_DOLT_SERVER_HOST"

// usesServer reports whether bd connects to a server rather than run its embedded engine.
func (c *config) usesServer() bool { return c.namesServer() || c.sharesServer() }

// namesServer is usesServer without the YAML setting for the shared server.
func (c *config) namesServer() bool {
	if c.env.Get("BEADS_DOLT_SERVER_MODE") == "1" || isOn(c.env.Get("BEADS_DOLT_SHARED_SERVER")) {
		return true
	}
	// Another host implies a server, unless a mode is set at the same level or a higher one.
	switch {
	case !isLoopback(c.env.Get(hostVariable)):
		return true
	case c.metadata.mode != "":
		return c.metadata.mode == "server"
	case c.get("dolt.mode") != "" && c.metadata.host == "":
		return strings.EqualFold(c.get("dolt.mode"), "server")
	}
	return !isLoopback(c.host()) || strings.EqualFold(c.get("dolt.mode"), "server")
}

func (c *config) sharesServer() bool {
	return isOn(c.env.Get("BEADS_DOLT_SHARED_SERVER")) || isTrue(c.get("dolt.shared-server"))
}

func (c *config) host() string {
	return cmp.Or(c.env.Get(hostVariable), c.metadata.host, c.get("dolt.host"))
}

func (c *config) socket() string {
	return cmp.Or(c.env.Get("BEADS_DOLT_SERVER_SOCKET"), c.metadata.socket)
}

func isOn(value string) bool { return value == "1" || strings.EqualFold(value, "true") }

func isLoopback(host string) bool {
	return slices.Contains([]string{"", "localhost", "127.0.0.1", "::1", "[::1]", "0.0.0.0"}, strings.ToLower(strings.TrimSpace(host)))
}

// A server is the one that bd would start for a store.
type server struct {
	root  string // holds a directory for each database
	state string // holds portFile and pidFile
}

func (l locator) server() server {
	c := l.config()
	if c.sharesServer() {
		dir := cmp.Or(c.env.Get("BEADS_SHARED_SERVER_DIR"), filepath.Join(l.env.Home(), dirName, "shared-server"))
		dir = absolute(l.Root(), dir)
		return server{root: filepath.Join(dir, serverDir), state: dir}
	}
	root := cmp.Or(c.env.Get("BEADS_DOLT_DATA_DIR"), c.metadata.dataDir, serverDir)
	return server{root: absolute(l.Dir, root), state: l.Dir}
}

func (l locator) servedDatabase() (*Database, error) {
	c := l.config()
	if host := l.centralHost(); !isLoopback(host) {
		db := l.databaseBehind("its Dolt server is on host "+host, l.login)
		db.Env = []string{hostVariable + "=" + host}
		return db, nil
	}
	if host := c.host(); !isLoopback(host) {
		return l.remoteDatabase("its Dolt server is on host "+host, l.login), nil
	}
	if socket := c.socket(); socket != "" {
		return l.remoteDatabase("its Dolt server is at "+socket, l.login), nil
	}
	srv := l.server()
	if port := srv.strangersPort(c); port != 0 {
		return l.remoteDatabase(fmt.Sprint("its Dolt server is on port ", port), l.login), nil
	}
	return l.databaseOfServer(srv.root)
}

// central returns the user's server.json, which bd uses only for a store that it routes to.
func (l locator) central() metadata {
	if l.Via == "" {
		return metadata{}
	}
	return parseMetadata(l.userFile("BEADS_CENTRAL_CONFIG", "server.json"))
}

// centralHost returns the host in server.json, unless the store has its own.
func (l locator) centralHost() string {
	if c := l.config(); c.env.Get(hostVariable) != "" || c.metadata.host != "" {
		return ""
	}
	return l.central().host
}

// ports returns those that the environment, bd's last run and the settings give. The first that is not 0 counts.
func (srv server) ports(c *config) (asked, recorded, configured int) {
	asked = cmp.Or(number(c.env.Get("BEADS_DOLT_SERVER_PORT")), number(c.env.Get("BEADS_DOLT_PORT")))
	recorded = number(readState(srv.state, portFile))
	configured = number(c.get("dolt.port"))
	if !c.sharesServer() {
		configured = cmp.Or(configured, c.metadata.port)
	}
	return asked, recorded, configured
}

// strangersPort returns the port that bd would connect to, unless whatever
// answers there, or is then started, must be serving root.
func (srv server) strangersPort(c *config) int {
	asked, recorded, configured := srv.ports(c)
	port := cmp.Or(asked, recorded, configured)
	if port == 0 || port == portServing(srv.root) {
		return 0
	}
	// bd records the port of any server that it reaches, and the process of its own only.
	pid := number(readState(srv.state, pidFile))
	ownHasDied := pid != 0 && !isRunning(pid)
	if ownHasDied && asked == 0 && configured == 0 {
		return 0
	}
	return port
}

// portServing returns the port of the server that is running on root, or 0.
func portServing(root string) int {
	pid, rest, _ := strings.Cut(readState(root, ".dolt", "sql-server.info"), ":")
	port, _, _ := strings.Cut(rest, ":")
	if number(pid) == 0 || !isRunning(number(pid)) {
		return 0
	}
	return number(port)
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid) // which decides it on Windows
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// number returns the positive number in text, or 0.
func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return max(n, 0)
}

func (l locator) proxiedDatabase() (*Database, error) {
	var proxy struct {
		Root     string          `json:"root_path"`
		Config   string          `json:"config_path"`
		External *externalServer `json:"external"`
	}
	if data := l.readFile(proxyFile); data != nil {
		if json.Unmarshal(data, &proxy) != nil {
			return nil, fmt.Errorf("cannot tell which database bd uses, since %s is not valid JSON; repair the file",
				filepath.Join(l.Dir, proxyFile))
		}
	}
	root := cmp.Or(l.config().env.Get("BEADS_PROXIED_SERVER_ROOT_PATH"), proxy.Root, l.server().root)
	root = absolute(l.Dir, root)

	var db *Database
	var err error
	switch {
	case proxy.External != nil:
		login := func(context.Context) (dolt.Login, error) { return proxy.External.login(l.config()) }
		db = l.databaseBehind("bd's proxy leads to a Dolt server at "+cmp.Or(proxy.External.Host, proxy.External.Socket), login)
	case proxy.Config != "" && portServing(root) == 0:
		db = &Database{Server: true, Elsewhere: "its Dolt server is stopped, and has settings of its own, which may put the files anywhere"}
	default:
		db, err = l.databaseOfServer(root)
	}
	// To read through the proxy, bd starts a server, and must not on the word of a commit.
	if db == nil || db.Path == "" && !l.userHasRunBd() {
		return nil, err
	}
	db.Proxied = true
	return db, nil
}

// remoteDatabase is databaseBehind for a server that the store's settings name. Those
// come with a clone, so they alone are no reason to connect, or to have bd connect.
func (l locator) remoteDatabase(where string, login func(context.Context) (dolt.Login, error)) *Database {
	inEnvironment := l.env.Get(hostVariable) != "" || l.env.Get("BEADS_DOLT_SERVER_PORT") != ""
	if !inEnvironment && !l.userHasRunBd() {
		return nil
	}
	return l.databaseBehind(where, login)
}

// databaseBehind returns a database that is read through its server.
func (l locator) databaseBehind(where string, login func(context.Context) (dolt.Login, error)) *Database {
	connect := func(ctx context.Context) (*dolt.Server, error) { return l.connect(ctx, login) }
	return &Database{Server: true, Elsewhere: where, connect: connect}
}

// databaseOfServer returns the store's database among those in a server's root.
func (l locator) databaseOfServer(root string) (*Database, error) {
	name := l.config().databaseName()
	path, err := l.databaseIn(root, name)
	if err != nil {
		return nil, err
	}
	inStore := strings.HasPrefix(root, l.Dir+string(filepath.Separator))
	switch {
	case path != "" && (inStore || l.userHasRunBd()):
		return &Database{Server: true, Path: path}, nil
	case path != "":
		return &Database{Server: true, Elsewhere: "its settings lead outside .beads, and nothing shows that you have run bd with them"}, nil
	case exists(manifestOf(filepath.Join(l.Dir, embeddedDir, name))):
		return nil, fmt.Errorf("bd is set to use a Dolt server, which has no database %q in %s, and not the embedded one in %s; "+
			"move the beads to the server, or turn off the setting that selects it, such as dolt.shared-server", name, root, l.Dir)
	case inStore:
		return nil, l.errIfOthersIn(root, name)
	}
	return nil, nil
}

// traces lists the files that bd has left in the store, in this checkout or the main one.
func (s *Store) traces() []string {
	return slices.DeleteFunc([]string{versionFile, proxyFile, portFile}, func(name string) bool {
		main := s.inMainCheckout()
		return !exists(s.Dir, name) && (main == "" || !exists(main, name))
	})
}

func (s *Store) bdHasRun() bool { return len(s.traces()) > 0 }

// userHasRunBd is bdHasRun, not counting traces that were committed.
func (l locator) userHasRunBd() bool {
	return slices.ContainsFunc(l.traces(), func(name string) bool {
		return l.Repo == nil || l.entryAt(context.Background(), "HEAD", path.Join(l.Rel, name)).ID == ""
	})
}
