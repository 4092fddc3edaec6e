package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

const (
	metadataPath = ".beads/metadata.json"
	configPath   = ".beads/config.yaml"
	embeddedT    = `{"backend":"dolt","dolt_mode":"embedded","dolt_database":"t"}`
)

// doltAt returns the files of a database at dir, as gittest writes them.
func doltAt(dir string) []string { return []string{dir + "/.dolt/noms/manifest", "1"} }

// whereIs describes the database of the store: its path from g, or why it has none.
func whereIs(g gittest.Repo, s *Store) string {
	db, err := s.Database()
	switch {
	case err != nil:
		return "error: " + err.Error()
	case db == nil:
		return "none"
	case db.Path == "":
		return "elsewhere: " + db.Elsewhere
	}
	rel, err := filepath.Rel(g.Dir, db.Path)
	g.Check(err)
	if db.Proxied {
		return "proxied " + filepath.ToSlash(rel)
	}
	return filepath.ToSlash(rel)
}

// matches compares with a whole description, or with "kind: a part of the reason".
func matches(got, want string) bool {
	kind, part, hasReason := strings.Cut(want, ": ")
	return got == want || hasReason && strings.HasPrefix(got, kind) && strings.Contains(got, part)
}

func TestDatabase(t *testing.T) {
	t.Parallel()
	const (
		embedded = ".beads/embeddeddolt/t"
		served   = ".beads/dolt/t"
		shared   = "../.beads/shared-server/dolt/t"
		info     = ".beads/dolt/.dolt/sql-server.info"
		port     = ".beads/dolt-server.port"
		pid      = ".beads/dolt-server.pid"
		proxy    = ".beads/" + proxyFile
		server   = `{"dolt_mode":"server","dolt_database":"t"}`
		proxied  = `{"dolt_mode":"proxied-server","dolt_database":"t"}`
		noMode   = `{"dolt_database":"t"}`
		dead     = "2147483644"
	)
	live := fmt.Sprint(os.Getpid())
	serverWith := func(field string) string { return `{"dolt_mode":"server","dolt_database":"t",` + field + "}" }

	// Each store has a database in every place, so that a wrong rule finds a wrong one.
	everywhere := slices.Concat(doltAt(embedded), doltAt(".beads/embeddeddolt/other_db"), doltAt(served), doltAt(shared), doltAt("../data/t"),
		[]string{".beads/" + versionFile, "1.3.0", configPath, "# nothing\n"})
	for _, c := range []struct {
		name, metadata, env string
		files               []string
		want                string
	}{
		{name: "embedded", metadata: embeddedT, want: embedded},
		{name: "embedded by default", metadata: noMode, want: embedded},
		{name: "embedded has no data directory", metadata: embeddedT, env: "BEADS_DOLT_DATA_DIR=../../data", want: embedded},
		{name: "a name with a hyphen", metadata: `{"dolt_database":"other-db"}`, want: ".beads/embeddeddolt/other_db"},
		{name: "a name in the environment", metadata: embeddedT, env: databaseVariable + "=other_db", want: ".beads/embeddeddolt/other_db"},
		{name: "a name that is not there", metadata: `{"dolt_database":"gone"}`, want: `error: holds only ["other_db" "t"]`},
		{name: "a path for a name", metadata: `{"dolt_mode":"server","dolt_database":"../../../data/t"}`, want: "error: cannot be the name"},
		{name: "conflict markers", metadata: "<<<<<<< HEAD\n" + embeddedT, want: "error: not valid JSON"},
		{name: "another backend", metadata: `{"backend":"postgres","dolt_database":"t"}`, want: "none"},

		{name: "a stopped server", metadata: server, want: served},
		{name: "a running server", metadata: server, files: []string{port, "4000", pid, live, info, live + ":4000:x"}, want: served},
		{name: "a server that died", metadata: server, files: []string{port, "4000", pid, dead, info, dead + ":4000:x"}, want: served},
		{name: "a server by YAML", metadata: noMode, files: []string{configPath, "dolt:\n  mode: server\n"}, want: served},
		{name: "metadata before YAML", metadata: embeddedT, files: []string{configPath, "dolt: {mode: server, host: db1}"}, want: embedded},
		{name: "a server by the environment", metadata: embeddedT, env: "BEADS_DOLT_SERVER_MODE=1", want: served},
		{name: "dolt_data_dir", metadata: serverWith(`"dolt_data_dir":"../../data"`), want: "../data/t"},
		{name: "BEADS_DOLT_DATA_DIR", metadata: serverWith(`"dolt_data_dir":"dolt"`), env: "BEADS_DOLT_DATA_DIR=../../data", want: "../data/t"},

		{name: "a host", metadata: serverWith(`"dolt_server_host":"db1"`), want: "elsewhere: host db1"},
		{name: "a host in the environment", metadata: embeddedT, env: hostVariable + "=db1", want: "elsewhere: host db1"},
		{name: "a host in .env", metadata: embeddedT, files: []string{".beads/.env", hostVariable + "=db1"}, want: "elsewhere: host db1"},
		{name: "a host in YAML", metadata: noMode, files: []string{configPath, "dolt.host: db1"}, want: "elsewhere: host db1"},
		{name: "loopback over a host", metadata: serverWith(`"dolt_server_host":"db1"`), env: hostVariable + "=localhost", want: served},
		{name: "a socket", metadata: serverWith(`"dolt_server_socket":"db.sock"`), want: "elsewhere: db.sock"},
		{name: "a stranger's port", metadata: serverWith(`"dolt_server_port":4000`), want: "elsewhere: port 4000"},
		{name: "a stranger's port file", metadata: server, files: []string{port, "4000"}, want: "elsewhere: port 4000"},
		{name: "a server on other files", metadata: server, files: []string{port, "4000", pid, live}, want: "elsewhere: port 4000"},
		{
			name: "a port past the running server", metadata: server, env: "BEADS_DOLT_SERVER_PORT=5000",
			files: []string{port, "4000", pid, live, info, live + ":4000:x"}, want: "elsewhere: port 5000",
		},
		{name: "a stranger on these files", metadata: serverWith(`"dolt_server_port":4000`), files: []string{info, live + ":4000:x"}, want: served},

		{name: "shared", metadata: embeddedT, files: []string{configPath, "dolt.shared-server: true"}, want: shared},
		{name: "shared by the environment", metadata: server, env: "BEADS_DOLT_SHARED_SERVER=true", want: shared},
		{name: "shared by the user", metadata: embeddedT, files: []string{"../.config/bd/config.yaml", "dolt: {shared-server: true}"}, want: shared},
		{name: "shared, and moved", metadata: embeddedT, env: "BD_DOLT_SHARED_SERVER=1 BEADS_SHARED_SERVER_DIR=.beads", want: served},
		{name: "shared, and never moved there", metadata: `{"dolt_database":"other_db"}`, env: "BEADS_DOLT_SHARED_SERVER=1", want: "error: not the embedded one"},
		{name: "central settings", metadata: noMode, files: []string{"../.config/beads/server.json", `{"dolt_mode":"server"}`}, want: embedded},

		{name: "proxied", metadata: proxied, env: hostVariable + "=db1", want: "proxied " + served},
		{name: "proxied to another root", metadata: proxied, files: []string{proxy, `{"root_path":"../../data"}`}, want: "proxied ../data/t"},
		{name: "proxied to a host", metadata: proxied, files: []string{proxy, `{"external":{"host":"db1"}}`}, want: "elsewhere: db1"},
		{name: "proxied, and damaged", metadata: proxied, files: []string{proxy, "{"}, want: "error: not valid JSON"},
	} {
		g := gittest.Scratch(t).With(strings.Fields(c.env)...)
		g.Write(slices.Concat(everywhere, []string{metadataPath, c.metadata}, c.files)...)
		if got := whereIs(g, find(t, g, "")); !matches(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTheFirstReleasesWithDoltKeptItWhereAServerDoes(t *testing.T) {
	t.Parallel()
	for metadata, want := range map[string]string{
		`{"backend":"dolt","dolt_database":"beads_my-app"}`: ".beads/dolt/beads_my-app",
		`{"backend":"dolt"}`: `error: holds only ["beads_my-app"]`,
	} {
		g := gittest.Scratch(t)
		g.Write(append(doltAt(".beads/dolt/beads_my-app"), metadataPath, metadata)...)
		if got := whereIs(g, find(t, g, "")); !matches(got, want) {
			t.Errorf("%s: got %s, want %s", metadata, got, want)
		}
	}
}

func TestAStoreWithoutADatabase(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files            []string
		usesDolt, sqlite bool
	}{
		"a fresh clone":       {files: []string{metadataPath, embeddedT, ".beads/embeddeddolt/.lock", ""}, usesDolt: true},
		"a clone of a server": {files: []string{metadataPath, `{"backend":"dolt","dolt_mode":"server"}`}, usesDolt: true},
		"a clone of a host":   {files: []string{metadataPath, `{"dolt_mode":"server","dolt_server_host":"db1"}`}, usesDolt: true},
		"conflict markers":    {files: []string{metadataPath, "<<<<<<<"}},
		"an export alone":     {files: []string{issues, "x", "../.beads/config.yaml", "dolt.shared-server: true"}},
		"SQLite": {sqlite: true, files: []string{
			".beads/old.db", "", ".beads/" + versionFile, "0.49.6", "../.beads/config.yaml", "dolt.host: db1",
		}},
	} {
		g := gittest.Scratch(t)
		g.Write(c.files...)
		s := find(t, g, "")
		if got := whereIs(g, s); got != "none" || s.UsesDolt() != c.usesDolt || s.HasSQLite() != c.sqlite {
			t.Errorf("%s: the database is %s, UsesDolt %v, HasSQLite %v", name, got, s.UsesDolt(), s.HasSQLite())
		}
	}
}

func TestACommitCannotLeadToADatabaseElsewhere(t *testing.T) {
	t.Parallel()
	const server = `{"dolt_mode":"server","dolt_database":"t"}`
	for name, files := range map[string][]string{
		"a data directory": {metadataPath, `{"dolt_mode":"server","dolt_database":"t","dolt_data_dir":"../../data"}`},
		"a .env":           {metadataPath, server, ".beads/.env", "BEADS_DOLT_DATA_DIR=../../data"},
		"a proxy's root":   {metadataPath, `{"dolt_mode":"proxied-server","dolt_database":"t"}`, ".beads/" + proxyFile, `{"root_path":"../../data"}`},
		"a symlink":        {metadataPath, embeddedT, ".beads/embeddeddolt", "-> ../../data"},
	} {
		g := gittest.New(t)
		g.Write(doltAt("../data/t")...)
		g.Commit("trap", append(files, ".beads/"+versionFile, "1.3.0")...)
		got := whereIs(g, find(t, g, ""))
		if got != "none" && !matches(got, "elsewhere: lead outside") && !matches(got, "error: symlink") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestARedirectKeepsTheSourcesDatabase(t *testing.T) {
	t.Parallel()
	g := gittest.Scratch(t)
	g.Write(slices.Concat(doltAt(".beads/embeddeddolt/t"), doltAt(".beads/embeddeddolt/rig"))...)
	g.Write(metadataPath, embeddedT, configPath, "export.auto: true", issues, "the town's",
		"rig/"+metadataPath, `{"dolt_database":"rig"}`, "rig/.beads/redirect", "../.beads",
		"same/"+metadataPath, embeddedT, "same/.beads/redirect", "../.beads")
	town := find(t, g, "")

	for name, s := range map[string]*Store{"redirect": find(t, g, "rig"), "variable": find(t, g.With(databaseVariable+"=rig"), "")} {
		if got := whereIs(g, s); got != ".beads/embeddeddolt/rig" || s.CacheKey() == town.CacheKey() || s.AutoExport() {
			t.Errorf("%s: the database is %s, the key %s, AutoExport %v", name, got, s.CacheKey(), s.AutoExport())
		}
	}
	rig := find(t, g, "rig")
	if export, err := working(rig); err == nil {
		t.Errorf("the rig has the export %q", export)
	}
	db, _ := rig.Database()
	if want := []string{"BEADS_DIR=" + town.Dir, databaseVariable + "=rig"}; !slices.Equal(db.Env, want) {
		t.Errorf("bd gets %q, want %q", db.Env, want)
	}
	if same := find(t, g, "same"); same.CacheKey() != town.CacheKey() || !same.AutoExport() {
		t.Errorf("a redirect to the same database leads to %s", same.CacheKey())
	}
}

func TestCheckoutsThatShareADatabase(t *testing.T) {
	t.Parallel()
	const database = ".beads/embeddeddolt/t"
	for name, arrange := range map[string]func(g gittest.Repo) (want string){
		"a linked worktree": func(g gittest.Repo) string {
			g.Git("worktree", "add", "-q", "../second")
			return database
		},
		"a worktree with its own": func(g gittest.Repo) string {
			g.Git("worktree", "add", "-q", "../second")
			g.Write(doltAt("../second/" + database)...)
			return "../second/" + database
		},
		"a worktree of a bare clone": func(g gittest.Repo) string {
			bare := g.Clone("--bare")
			bare.Git("worktree", "add", "-q", "../second")
			bare.Write(append(doltAt(database), metadataPath, embeddedT)...)
			return "../a clone/" + database
		},
		"a jj workspace": func(g gittest.Repo) string {
			g.Write(".jj/repo/x", "", "../second/.jj/repo", "../../my repo/.jj/repo", "../second/"+metadataPath, embeddedT)
			return database
		},
		"a jj workspace without .beads": func(g gittest.Repo) string {
			g.Write(".jj/repo/x", "", "../second/.jj/repo", g.Path(".jj/repo"))
			return database
		},
		"BEADS_DIR in .env": func(g gittest.Repo) string {
			g.Write("../second/"+configPath, "", "../second/.beads/.env", `BEADS_DIR="$HOME/my repo/.beads"`)
			return database
		},
		"an old db in YAML": func(g gittest.Repo) string {
			g.Write("../second", "-> my repo/src", "src/x", "", configPath, "db: .beads/beads.db")
			return database
		},
		"db in YAML": func(g gittest.Repo) string {
			g.Write("../second/"+metadataPath, embeddedT, "../second/"+configPath, "db: ../my repo/.beads/embeddeddolt")
			return database
		},
	} {
		g := gittest.New(t)
		g.Commit("store", metadataPath, embeddedT)
		g.Write(doltAt(database)...)
		want := arrange(g)
		if got := whereIs(g, find(t, g.In("../second"), "")); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
