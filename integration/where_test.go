package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"bd-explore/indexer/store"
)

// A site is a sandbox in which to set bd up. There are two databases to copy:
// the live one, which bd is to read, and a stale one for wherever it must not.
type site struct {
	*sandbox
	live, stale string // each a .beads with the embedded database t
}

const embeddedT = ".beads/embeddeddolt/t"

// newSites runs the one `bd init` that the sites share.
func newSites(t *testing.T) func(*testing.T) site {
	model := newSandbox(t).withBd(doltBd)
	model.bdInit("--skip-hooks")
	model.bdCreate("old")
	stale := model.path("../stale")
	check(t, os.CopyFS(stale, os.DirFS(model.path(".beads"))))
	model.bdCreate("new")

	return func(t *testing.T) site {
		s := site{newSandbox(t).withBd(doltBd), model.path(".beads"), stale}
		s.git("config", "beads.role", "maintainer")
		s.copy(stale, ".beads")
		s.commit(jsonl(issue{ID: "t-exported", Title: "only in the export"}), "store")
		return s
	}
}

func (s site) copy(from, to string) {
	s.t.Helper()
	check(s.t, os.RemoveAll(s.path(to)))
	check(s.t, os.CopyFS(s.path(to), os.DirFS(from)))
	check(s.t, os.Chmod(s.path(to), 0o700))
}

// liveStore puts a whole .beads with the live database in a directory.
func (s site) liveStore(dir string) { s.copy(s.live, filepath.Join(dir, ".beads")) }

// liveDatabase makes dir the live database.
func (s site) liveDatabase(dir string) { s.copy(filepath.Join(s.live, "embeddeddolt", "t"), dir) }

func (s site) put(name, text string) { s.write(name, []byte(text)) }

// metadata writes a metadata.json for the database t, with more fields.
func (s site) metadata(fields string) {
	s.put(".beads/metadata.json", `{"database":"dolt","backend":"dolt","dolt_database":"t",`+fields+"}")
}

// withDolt puts the dolt program on PATH, and puts a stale database where a local server would look.
func (s site) withDolt() site {
	s.t.Helper()
	s.env = s.withDoltProgram().env
	s.copy(filepath.Join(s.stale, "embeddeddolt", "t"), ".beads/dolt/t")
	return s
}

// stopsServer ends, with the test, the server that bd starts for this sandbox.
func stopsServer(s *sandbox) *sandbox {
	s.t.Cleanup(func() {
		stop := exec.Command(os.Getenv(doltBd), "dolt", "stop") // the test's context has ended
		stop.Dir = s.dir
		stop.Env = s.env
		_ = stop.Run() // it fails if none is running
	})
	return s
}

// otherHost is an address of this machine that bd takes for another's.
const otherHost = "127.0.0.2"

// externalServer serves the live database without bd until the test ends, and returns its port.
func (s site) externalServer(host string) string {
	s.t.Helper()
	if host == otherHost && runtime.GOOS != "linux" {
		s.t.Skip("needs a second loopback address")
	}
	return s.serve(filepath.Join(s.live, "embeddeddolt", "t"), host)
}

// A setUp arranges for bd to list the live database, and returns where it does.
type setUp struct {
	name    string
	arrange func(s site) *sandbox
	bySQL   bool // the database's files cannot be identified
	stopped bool // its server is stopped before we ask
}

func embeddedSetUps() []setUp {
	return []setUp{
		{name: "embedded", arrange: func(s site) *sandbox {
			s.liveDatabase(embeddedT)
			s.put(filepath.Join(s.home, ".beads", "config.yaml"), "actor: tester\n")
			s.put(filepath.Join(s.home, ".config", "beads", "server.json"), `{"dolt_mode":"server"}`)
			s.metadata(`"dolt_data_dir":"unused"`)
			return s.sandbox
		}},
		{name: "a database named in .env", arrange: func(s site) *sandbox {
			s.liveDatabase(".beads/embeddeddolt/other")
			s.put(".beads/.env", "export BEADS_DOLT_SERVER_DATABASE='other' # ours\n")
			return s.sandbox
		}},
		{name: "BEADS_DIR in .env", arrange: func(s site) *sandbox {
			s.liveStore("../other")
			s.put(".beads/.env", "BEADS_DIR=../other/.beads\n")
			return s.sandbox
		}},
		{name: "db in config.local.yaml", arrange: func(s site) *sandbox {
			s.liveStore("../other")
			s.put(".beads/config.local.yaml", "db: ../other/.beads/embeddeddolt\n")
			return s.sandbox
		}},
		{name: "BEADS_DB outside a store", arrange: func(s site) *sandbox {
			s.liveDatabase(embeddedT)
			return s.in(s.home).with("BEADS_DB=" + s.path(".beads/embeddeddolt"))
		}},
		{name: "BEADS_DB inside another", arrange: func(s site) *sandbox {
			s.liveStore("../other")
			return s.in("../other").with("BEADS_DB=" + s.path(".beads/embeddeddolt"))
		}},
		{name: "a redirect", arrange: func(s site) *sandbox {
			s.liveStore("../other")
			s.put(".beads/redirect", "../other/.beads\n")
			return s.sandbox
		}},
		{name: "a redirect to several databases", arrange: func(s site) *sandbox {
			s.liveDatabase(".beads/embeddeddolt/rig")
			s.put("../rig/.beads/metadata.json", `{"dolt_database":"rig"}`)
			s.put("../rig/.beads/redirect", s.path(".beads"))
			wantEqual(s.t, "in the redirect's target", s.presentIDs(), "t-old")
			return s.in("../rig")
		}},
		{name: "a linked worktree", arrange: func(s site) *sandbox {
			s.liveDatabase(embeddedT)
			s.git("worktree", "add", "-q", "../linked")
			return s.in("../linked")
		}},
		{name: "a worktree with its own database", arrange: func(s site) *sandbox {
			s.git("worktree", "add", "-q", "../linked")
			s.liveStore("../linked")
			return s.in("../linked")
		}},
		{name: "a worktree of a bare clone", arrange: func(s site) *sandbox {
			s.git("clone", "-q", "--bare", "file://"+s.dir, "../bare.git")
			s.in("../bare.git").git("worktree", "add", "-q", "../linked")
			s.liveStore("../bare.git")
			return s.in("../linked")
		}},
		{name: "a jj workspace", arrange: func(s site) *sandbox {
			s.liveDatabase(embeddedT)
			s.put(".jj/repo/store/type", "git")
			s.put("../second/.jj/repo", "../../my repo/.jj/repo")
			for _, name := range []string{".beads/metadata.json", ".beads/config.yaml", exportPath} {
				s.put("../second/"+name, s.read(name))
			}
			return s.in("../second")
		}},
	}
}

func routingSetUps() []setUp {
	const byRole = "routing:\n  mode: auto\n  contributor: ~/plans\n"
	return []setUp{
		{name: "a fork", arrange: func(s site) *sandbox {
			s.liveStore(filepath.Join(s.home, ".beads-planning"))
			s.git("init", "-q", "../fork")
			fork := s.in("../fork")
			fork.git("remote", "add", "upstream", "file://"+s.dir)
			fork.bdInit("--skip-hooks")
			return fork
		}},
		{name: "a contributor by the remotes", arrange: func(s site) *sandbox {
			s.liveStore(filepath.Join(s.home, "plans"))
			s.git("config", "--unset", "beads.role")
			s.git("remote", "add", "origin", "file://"+s.dir)
			s.bd("config", "set", "contributor.auto_route", "true")
			s.bd("config", "set", "contributor.planning_repo", "~/plans")
			return s.sandbox
		}},
		{name: "a contributor whose user shares a server", arrange: func(s site) *sandbox {
			s.liveStore(filepath.Join(s.home, "plans"))
			s.git("config", "beads.role", "contributor")
			s.put(filepath.Join(s.home, ".config", "bd", "config.yaml"), byRole+"dolt.shared-server: true\n")
			s.put(".beads/config.yaml", "dolt.shared-server: false\n")
			return s.sandbox
		}},
		{name: "a maintainer", arrange: func(s site) *sandbox {
			s.liveDatabase(embeddedT)
			s.copy(s.stale, filepath.Join(s.home, "plans", ".beads"))
			s.put(".beads/config.yaml", byRole)
			return s.sandbox
		}},
		{name: "a maintainer routed by the database alone", arrange: func(s site) *sandbox {
			s.liveStore("../plans")
			s.presentIDs()
			s.presentIDs() // what these leave in the cache must not outlast the write
			s.withDoltProgram().in(embeddedT).must("dolt", "sql", "-q", "REPLACE INTO config VALUES ('routing.mode', 'auto'), ('routing.maintainer', '../plans')")
			return s.sandbox
		}},
		{name: "routing.default", arrange: func(s site) *sandbox {
			s.liveStore("../plans")
			s.bd("config", "set", "routing.default", "../plans")
			return s.sandbox
		}},
		{name: "repos.additional and routes", arrange: func(s site) *sandbox {
			s.liveDatabase(embeddedT)
			s.copy(s.stale, "../other/.beads")
			s.in("../other").bdCreate("other")
			s.bd("repo", "add", "../other")
			s.put(".beads/routes.jsonl", `{"prefix":"t-","path":"../other"}`)
			return s.sandbox
		}},
	}
}

func serverSetUps() []setUp {
	local := func(s site) *sandbox {
		s.withDolt().liveDatabase(".beads/dolt/t")
		s.metadata(`"dolt_mode":"server"`)
		return stopsServer(s.sandbox)
	}
	return []setUp{
		{name: "a running server", arrange: local},
		{name: "a stopped server", arrange: local, stopped: true},
		{name: "BEADS_DOLT_DATA_DIR in .env", arrange: func(s site) *sandbox {
			s.withDolt().liveDatabase("../data/t")
			s.metadata(`"dolt_mode":"server"`)
			s.put(".beads/.env", "BEADS_DOLT_DATA_DIR="+s.path("../data"))
			return stopsServer(s.sandbox)
		}},
		{name: "a shared server", arrange: func(s site) *sandbox {
			s.withDolt().liveDatabase(filepath.Join(s.home, ".beads", "shared-server", "dolt", "t"))
			s.put(filepath.Join(s.home, ".config", "bd", "config.yaml"), "dolt:\n  shared-server: true\n")
			shared := stopsServer(s.with("BEADS_DOLT_SERVER_PORT=" + freePort(s.t, "127.0.0.1")))
			shared.bd("dolt", "start")
			return shared
		}},
		{name: "a proxied server", arrange: func(s site) *sandbox {
			s.withDolt().liveDatabase(".beads/dolt/t")
			s.metadata(`"dolt_mode":"proxied-server"`)
			return stopsServer(s.sandbox)
		}},
		{name: "an external server on loopback", bySQL: true, arrange: func(s site) *sandbox {
			port := s.withDolt().externalServer("127.0.0.1")
			s.metadata(`"dolt_mode":"server","dolt_server_port":` + port)
			return s.sandbox
		}},
		{name: "a server on another host", bySQL: true, arrange: func(s site) *sandbox {
			port := s.withDolt().externalServer(otherHost)
			s.put(".beads/.env", fmt.Sprintf("BEADS_DOLT_SERVER_HOST=%s\nBEADS_DOLT_SERVER_PORT=%s\n", otherHost, port))
			return s.sandbox
		}},
		{name: "a route to the central server", bySQL: true, arrange: func(s site) *sandbox {
			port := s.withDolt().externalServer(otherHost)
			s.put(filepath.Join(s.home, ".config", "beads", "server.json"), fmt.Sprintf(`{"dolt_server_host":%q}`, otherHost))
			s.put(".beads/config.yaml", "routing.default: ../plans\n")
			s.put("../plans/.beads/metadata.json", `{"dolt_mode":"server","dolt_database":"t","dolt_server_port":`+port+"}")
			return s.sandbox
		}},
	}
}

// presentIDs returns, sorted, the ids of all the beads that we find.
func (s *sandbox) presentIDs() []string {
	s.t.Helper()
	type hits struct{ Hits []struct{ ID string } }
	return sortedIDs(decode[hits](s, "status:all", "-n", "999", "--at", "now").Hits)
}

func sortedIDs(beads []struct{ ID string }) []string {
	var ids []string
	for _, bead := range beads {
		ids = append(ids, bead.ID)
	}
	slices.Sort(ids)
	return ids
}

// listedDatabase returns the database behind our answer.
func listedDatabase(s *sandbox) *store.Database {
	s.t.Helper()
	own, err := store.Find(store.Options{Dir: s.dir, Env: s.env})
	check(s.t, err)
	defer own.Close()
	listed, err := own.Listed(s.t.Context(), "")
	check(s.t, err)
	db, err := listed.Database()
	check(s.t, err)
	return db
}

func TestWeReadWhatBdLists(t *testing.T) {
	t.Parallel()
	newSite := newSites(t)
	for _, c := range slices.Concat(embeddedSetUps(), routingSetUps(), serverSetUps()) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := c.arrange(newSite(t))
			var listed []struct{ ID string }
			check(t, json.Unmarshal([]byte(s.bd("list", "--all", "--json")), &listed))
			wantEqual(t, "bd list", sortedIDs(listed), "t-new", "t-old")
			if c.stopped {
				s.bd("dolt", "stop")
			}

			if db := listedDatabase(s); db == nil || (db.Path == "") != c.bySQL {
				t.Errorf("the database is %+v", db)
			}
			wantEqual(t, "bd-explore", s.with(noBd).presentIDs(), sortedIDs(listed)...)
		})
	}
}
