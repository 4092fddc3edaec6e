package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// placed is a bead in an answer about several stores.
type placed struct{ ID, Store string }

// placesOf returns "ID@STORE" for each of beads.
func placesOf(beads []placed) (places []string) {
	for _, b := range beads {
		places = append(places, b.ID+"@"+b.Store)
	}
	return places
}

// places returns those of the hits in an answer.
func (s *sandbox) places(args ...string) []string {
	s.t.Helper()
	return placesOf(decode[struct{ Hits []placed }](s, args...).Hits)
}

// repoAt makes a repository with a committed export, and returns the sandbox seen from there.
func (s *sandbox) repoAt(dir string, issues ...issue) *sandbox {
	s.git("init", "-q", dir)
	repo := s.in(dir)
	repo.commit(jsonl(issues...), "File the beads")
	return repo
}

func edgeTo(from, to, kind string) []dependency {
	return []dependency{{From: from, To: to, Type: kind}}
}

// town returns a store that routes glz- to ../glaze and kln- to ../kiln, and the first of those.
func town(t *testing.T) (s, glaze *sandbox) {
	s = newSandbox(t)
	s.write(".beads/routes.jsonl", []byte(`{"prefix":"hq-","path":"."}
{"prefix":"glz-","path":"../glaze"}
{"prefix":"kln-","path":"../kiln"}
`))
	s.commit(jsonl(
		issue{ID: "hq-1", Title: "Town plan", Priority: 1, Dependencies: edgeTo("hq-1", "glz-9", "blocks")},
		issue{ID: "hq-2", Title: "Order cobalt for the town sign", Priority: 3, Dependencies: edgeTo("hq-2", "glz-1", "parent-child")},
		issue{ID: "both-1", Title: "Sweep the square", Priority: 4},
	), "File the beads")
	glaze = s.repoAt("../glaze",
		issue{ID: "glz-1", Title: "Blue season", Type: "epic", Priority: 2},
		issue{ID: "glz-9", Title: "Cobalt supplier", Type: "recipe", Description: strings.Repeat("Ask the miners about cobalt. ", 200),
			Dependencies: edgeTo("glz-9", "glz-1", "parent-child")},
		issue{ID: "both-1", Title: "Wash the brushes", Priority: 4},
	)
	s.repoAt("../kiln", issue{ID: "kln-1", Title: "Reline the kiln", Priority: 2, Labels: []string{"provides:firing"}, Status: "closed"})
	return s, glaze
}

func TestPartsAnswerAsTheWholeDoes(t *testing.T) {
	t.Parallel()
	type ranked struct {
		Total int
		Weak  bool
		Hits  []struct {
			ID    string
			Score float64
		}
		Also       []struct{ ID string }
		Unknown    []string                    `json:"unknown_words"`
		Repairs    []struct{ From, To string } `json:"repairs"`
		Filtered   int                         `json:"filtered_out"`
		Tombstones int                         `json:"tombstones_hidden"`
	}
	for seed := range uint64(sized(3, 30)) {
		m := newTeam(seed)
		s := newSandbox(t)
		issues := m.work(m.file(40+m.IntN(200), 40), 60)
		s.write("whole.jsonl", jsonl(issues...))
		parts := make([][]issue, 2+m.IntN(5))
		for _, i := range issues {
			n := min(m.IntN(len(parts)), m.IntN(len(parts))) // of uneven sizes
			parts[n] = append(parts[n], i)
		}
		var stores []string
		for n, part := range parts {
			name := fmt.Sprint(n, ".jsonl")
			// The index also has versions that the snapshot lacks.
			s.write(name, jsonl(m.work(slices.Clone(part), min(len(part), 10))...))
			s.text("index", "--store", name)
			s.write(name, jsonl(part...))
			stores = append(stores, "--store", name)
		}

		questions := [][]string{
			{m.prose(2)}, {m.prose(6)}, {m.prose(3), "status:open", "-type:bug"}, {m.anyID()}, {issues[0].Title},
			{"deamon timeuot"}, {"socketlock", "work tree"}, {"term1* cache|retry"}, {"zebra giraffe pull"},
			{`"pull lock"`, `-"flaky"`}, {`"no such phrase" merge`}, {m.prose(2), "sort:priority"}, {m.prose(2), "in:title"},
			{"status:all", "--list"}, {"priority:<=2", "sort:created-asc", "-n", "7"}, {"type:bug", "--count"}, {"schema", "--count"},
			{"similar", issues[1].ID}, {"similar", m.prose(8)},
		}
		for _, question := range questions {
			want := decode[ranked](s, slices.Concat(question, []string{"--store", "whole.jsonl"})...)
			got := decode[ranked](s, slices.Concat(question, stores)...)
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("seed %d, %q:\n%+v\nwant\n%+v", seed, question, got, want)
			}
		}
	}
}

func TestEachBeadNamesItsStore(t *testing.T) {
	t.Parallel()
	s, _ := town(t)
	wantEqual(t, "one store", s.places("cobalt"), "hq-2@")
	wantEqual(t, "everywhere", s.places("cobalt", "--everywhere"), "glz-9@../glaze", "hq-2@.")
	wantEqual(t, "one id in two stores", s.places("show", "both-1", "--everywhere"), "both-1@.", "both-1@../glaze")
	wantEqual(t, "a short form", s.places("show", "9", "--everywhere"), "glz-9@../glaze")
	wantEqual(t, "a type that one has", s.places("type:recipe,epic", "sort:id", "--everywhere"), "glz-1@../glaze", "glz-9@../glaze")
	wantEqual(t, "ready", s.places("is:ready", "-n", "2", "--everywhere"), "glz-9@../glaze", "hq-1@.")
	wantEqual(t, "all history", s.places("id:both", "--at", "all", "--everywhere"), "both-1@.", "both-1@../glaze")
	wantText(t, s.run("type:poem", "--everywhere").stderr, "type:poem is not known")
	wantText(t, s.run("show", "1", "--everywhere").stderr, "both-1, glz-1, hq-1, kln-1")
	wantText(t, s.text("status:closed", "--everywhere"), "kln-1 [closed · P2 · task · in ../kiln]", "3 stores · .: commit ", "; ../kiln: commit ")

	check(t, os.Symlink(s.path("../glaze"), s.path("../link")))
	wantText(t, s.text("id:glz", "--count", "--store", "../glaze", "--store", "../link/.beads", "--store", "../glaze"), "2\n")

	cut := s.text("miners", "--everywhere", "--budget", "900")
	wantText(t, cut, "glz-9 [OPEN · P0 · recipe · updated 2026-01-01 · in ../glaze]", "(show glz-9 --store ../glaze)")
	wantEqual(t, "the mark followed", s.ids("show", "glz-9", "--store", "../glaze"), "glz-9")

	c := s.mcp(mcpSetup{})
	wantText(t, c.call("bd_explore", toolArgs{"query": "miners", "everywhere": true, "budget": 900}), "(show glz-9 store: ../glaze)")
	wantEqual(t, "a list of stores", c.hits("bd_explore", toolArgs{"query": "id:-1", "store": []string{"../kiln", "../glaze"}}), "both-1", "glz-1", "kln-1")
	wantEqual(t, "one store as a string", c.hits("bd_explore", toolArgs{"query": "id:-1", "store": "../kiln"}), "kln-1")
}

func TestUncommittedBeadsOfSeveralStores(t *testing.T) {
	t.Parallel()
	s, glaze := town(t)
	export := glaze.read(".beads/issues.jsonl") + string(jsonl(issue{ID: "glz-10", Title: "Sweep the studio"}))
	glaze.write(".beads/issues.jsonl", []byte(export))
	found := decode[struct{ Hits, Uncommitted []placed }](s, "sweep", "--everywhere")
	wantEqual(t, "hits", placesOf(found.Hits), "both-1@.")
	wantEqual(t, "uncommitted", placesOf(found.Uncommitted), "glz-10@../glaze")
	wantText(t, s.text("status:open", "--everywhere"), "6 of 6 matches · 7 now")
	wantText(t, s.text("blast", "glz-10"), "ready: glz-10", "../glaze: now")
}

func TestAStoreThatCannotBeReadCostsAWarning(t *testing.T) {
	t.Parallel()
	s, _ := town(t)
	check(t, os.RemoveAll(s.path("../kiln")))
	s.write("junk.jsonl", []byte("not an export\n"))

	r := s.run("cobalt", "--everywhere", "--store", ".", "--store", "junk.jsonl", "--store", "nowhere")
	wantEqual(t, "hits", hitIDs(r.stdout), "glz-9", "hq-2")
	wantText(t, r.stderr, "left out: junk.jsonl: ", "left out: nowhere: ", "routes.jsonl sends kln- there")

	r = s.run("cobalt", "--store", "junk.jsonl", "--store", "nowhere")
	wantEqual(t, "status", []int{r.status}, 1)
	wantText(t, r.stderr, "none of the stores can be read", "junk.jsonl", "nowhere")

	for _, command := range []string{"show", "history", "blast"} {
		wantText(t, s.run(command, "kln-1").stderr, `no bead has the id "kln-1"`, "routes.jsonl sends kln- there")
	}
	wantText(t, s.run("status").stdout, "in reach:", "glaze/.beads (routes.jsonl sends glz- there)", "to fix:", "(routes.jsonl sends kln- there); correct")
}

func TestADamagedIndexAmongSeveralIsRepaired(t *testing.T) {
	t.Parallel()
	s, _ := town(t)
	want := s.text("cobalt", "--everywhere")
	for _, file := range s.cacheFiles("") {
		data, _ := os.ReadFile(file) // an earlier repair may have removed it
		if len(data) == 0 {
			continue
		}
		data[len(data)/2] ^= 1
		s.write(file, data)
		if got := s.text("cobalt", "--everywhere"); got != want {
			t.Errorf("after damage to %s:\n%s\nwant\n%s", file, got, want)
		}
	}
}

func TestCommandsOverSeveralStores(t *testing.T) {
	t.Parallel()
	s, glaze := town(t)
	glaze.commit([]byte(glaze.read(".beads/issues.jsonl")+string(jsonl(issue{ID: "glz-5", Title: "Sweep the square", Priority: 4, CreatedAt: "2026-02-01T00:00:00Z"}))), "File one more")

	plan := decode[struct {
		Triage struct {
			Counts struct {
				Ready int `json:"actionable_count"`
			} `json:"quick_ref"`
			Recommendations []placed
		}
	}](s, "triage", "--everywhere", "-n", "2").Triage
	wantEqual(t, "picks", placesOf(plan.Recommendations), "glz-9@../glaze", "hq-1@.")
	wantEqual(t, "ready", []int{plan.Counts.Ready}, 7)

	wantText(t, s.text("audit", "--everywhere"), "1 pair of duplicates", "$ bd-explore show glz-5 both-1 --store=/")
	wantEqual(t, "similar", s.places("similar", "glz-5", "--everywhere"), "both-1@.")

	diff := decode[struct{ Added, Ranges []placed }](s, "diff", "2000-01-01", "id:both", "--everywhere")
	wantEqual(t, "added", placesOf(diff.Added), "both-1@.", "both-1@../glaze")
	wantEqual(t, "ranges", placesOf(diff.Ranges), "@.", "@../glaze", "@../kiln")

	for _, args := range [][]string{{"blast", "hq-1"}, {"brief", "hq-1"}, {"history", "hq-1"}, {"blame", "."}, {"--robot-next"}} {
		r := s.run(append(args, "--store", ".", "--store", "../glaze")...)
		wantEqual(t, args[0], []int{r.status}, 2)
		wantText(t, r.stderr, "reads one store")
	}
	for _, args := range [][]string{{"status"}, {"index"}, {"hooks", "install"}} {
		r := s.run(append(args, "--store", ".", "--store", "../glaze")...)
		wantEqual(t, args[0], []int{r.status}, 2)
		wantText(t, r.stderr, "one store")
	}

	for _, args := range [][]string{{"cobalt"}, {"status:open"}, {"triage"}, {"audit"}, {"diff", "2000-01-01"}, {"show", "both-1"}} {
		for _, budget := range []int{100, 300, 1000} {
			args := slices.Concat(args, []string{"--everywhere", "--budget", strconv.Itoa(budget)})
			for _, text := range []string{s.text(args...), s.text(append(args, "--json")...)} {
				if utf8.RuneCountInString(text) > budget {
					t.Errorf("%q is over its budget:\n%s", args, text)
				}
			}
		}
	}
}

func TestARoutedIDResolvesInItsOwnStore(t *testing.T) {
	t.Parallel()
	s, glaze := town(t)
	wantEqual(t, "show", s.places("show", "hq-1", "glz-9", "kln-1"), "hq-1@", "glz-9@../glaze", "kln-1@../kiln")
	wantText(t, s.text("show", "glz-9", "--format", "jsonl"), `"id":"glz-9"`)
	wantText(t, s.text("show", "hq-1"), "blocked by: glz-9 — Cobalt supplier [open · in ../glaze]")
	wantText(t, s.text("blast", "hq-1"), "ready: hq-1", "hq-1 blocked by glz-9 — Cobalt supplier [open · in ../glaze]")
	wantText(t, s.text("blast", "glz-9"), "Blue season", "../glaze: commit ")
	wantText(t, s.text("brief", "glz-9"), "Blue season", "../glaze: commit ")
	wantText(t, s.text("history", "glz-9"), "Cobalt supplier", "../glaze: ")
	wantEqual(t, "epic:", s.places("epic:glz-1", "sort:id"), "glz-9@../glaze", "hq-2@")
	wantEqual(t, "-epic:", s.places("status:open", "-epic:glz-1", "sort:id"), "both-1@", "hq-1@")

	// How another store now is says nothing of an earlier time.
	wantText(t, s.text("show", "hq-1", "--at", "HEAD"), "glz-9 [not in the store]")

	// The routes of the store that an id leads to are not followed.
	glaze.write(".beads/routes.jsonl", []byte(`{"prefix":"glz-","path":"../`+filepath.Base(s.dir)+`"}`+"\n"+`{"prefix":"far-","path":"../far"}`))
	s.repoAt("../far", issue{ID: "far-1", Title: "Cobalt mine"})
	for _, command := range []string{"show", "history"} {
		wantText(t, s.run(command, "glz-404").stderr, `no bead has the id "glz-404"`)
	}
	wantEqual(t, "everywhere", s.places("cobalt", "--everywhere"), "glz-9@../glaze", "hq-2@.")
}

func TestWideQuestionsAtOnceAllEnd(t *testing.T) {
	t.Parallel()
	s, _ := town(t)
	c := s.mcp(mcpSetup{})
	// Each holds all the stores, and opens one of them again for an edge.
	var calls sync.WaitGroup
	for range 16 {
		calls.Go(func() {
			result, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: "bd_explore", Arguments: toolArgs{"query": "town plan", "everywhere": true}})
			if err != nil {
				t.Error(err)
				return
			}
			wantText(t, result.Content[0].(*sdk.TextContent).Text, "hq-1 [OPEN", "glz-9", "3 stores")
		})
	}
	calls.Wait()
}

func TestAnExternalCapabilityNamesItsProvider(t *testing.T) {
	t.Parallel()
	s, _ := town(t)
	s.write(".beads/config.yaml", []byte("external_projects:\n  ovens: ../kiln\n"))
	s.commit(jsonl(issue{ID: "hq-1", Title: "Town plan", Dependencies: slices.Concat(
		edgeTo("hq-1", "external:ovens:firing", "blocks"), edgeTo("hq-1", "external:ovens:baking", "blocks"))}), "Wait for the ovens")
	wantText(t, s.text("blast", "hq-1"), "ready: hq-1", "external:ovens:firing — kln-1 Reline the kiln [closed · in ../kiln]", "external:ovens:baking\n")
}

func TestAForkHasItsOwnBeadsAndItsCode(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd("BD_EXPLORE_TEST_BD")
	s.git("remote", "add", "upstream", "file://"+s.dir)
	s.bdInit("--skip-hooks")
	planned := strings.TrimSpace(s.bd("create", "Fix the socket timeout", "--silent"))
	own := strings.TrimSpace(s.bd("create", "Upstream's socket work", "--repo", ".", "--silent"))
	s.write("socket.go", []byte("package socket\n"))
	commit := s.commit(nil, "Lengthen the timeout ("+planned+")")

	wantEqual(t, "search", s.ids("socket"), planned)
	wantEqual(t, "show", s.places("show", planned, own), planned+"@", own+"@.")
	wantEqual(t, "everywhere", slices.Sorted(slices.Values(s.ids("socket", "--everywhere"))), slices.Sorted(slices.Values([]string{planned, own}))...)
	for _, command := range []string{"brief", "blast", "history"} {
		wantText(t, s.text(command, own), "Upstream's socket work")
	}
	for _, args := range [][]string{{"blame", "socket.go"}, {"file:socket.go"}, {"commit:HEAD"}} {
		wantEqual(t, args[0], s.ids(args...), planned)
	}
	wantText(t, s.text("brief", planned), commit[:7])
	wantText(t, s.text("history", planned), commit[:7], "socket.go")
	wantText(t, s.run("status").stdout, "project:", "sends a contributor's `bd list` to the store above")
}

func TestAServerHoldsFewOfManyStoresOpen(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/maps"); err != nil {
		t.Skip("this needs Linux's /proc")
	}
	const stores, keptOpen = 500, 32
	s := newSandbox(t)
	server := s.command(binary, "serve", "--mcp")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	check(t, err)
	defer session.Close()
	c := mcpClient{session, t}
	proc := fmt.Sprint("/proc/", server.Process.Pid)
	residentKB := func() (kb int) {
		_, rest, _ := strings.Cut(s.read(proc+"/status"), "RssAnon:")
		_, err := fmt.Sscan(rest, &kb)
		check(t, err)
		return kb
	}

	export := jsonl(newTeam(1).file(20, 20)...)
	var names []string
	var early int
	for n := range stores {
		name := fmt.Sprint(n, ".jsonl")
		names = append(names, name)
		s.write(name, export)
		// A store is asked alone, or with the one before it.
		c.call("bd_explore", toolArgs{"query": "daemon socket", "store": names[n-n%2:]})
		if n == 3*keptOpen {
			early = residentKB()
		}
	}
	grown := residentKB() - early
	wantText(t, c.call("bd_explore", toolArgs{"query": "status:all", "count": true, "store": names}), fmt.Sprint(20*stores))

	mapped := map[string]bool{}
	for line := range strings.Lines(s.read(proc + "/maps")) {
		if _, path, isOurs := strings.Cut(line, s.cache); isOurs {
			mapped[filepath.Dir(path)] = true
		}
	}
	files, err := os.ReadDir(proc + "/fd")
	check(t, err)
	t.Logf("%d indexes mapped, %d files open, grown by %d KB", len(mapped), len(files), grown)
	if len(mapped) == 0 || len(mapped) > keptOpen || len(files) > 2*keptOpen {
		t.Errorf("%d indexes are mapped, and %d files open", len(mapped), len(files))
	}
	// To keep every store would take several times this.
	if mostKB := 40 << 10; grown > mostKB {
		t.Errorf("the server grew by %d KB", grown)
	}
}
