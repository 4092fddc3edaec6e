package integration

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// annex is the second store, as the first one sees it.
const annex = "../annex"

// sourceFiles are the paths that a team's code may have. Two share their last name.
var sourceFiles = []string{"src/kiln.c", "src/oven.c", "lib/oven.c", "docs/firing.md"}

// anySourceFile returns one of the source files that the working tree has. There always is one.
func (m *team) anySourceFile(s *sandbox) string {
	return m.oneOf(slices.DeleteFunc(slices.Clone(sourceFiles), func(file string) bool {
		_, err := os.Stat(s.path(file))
		return err != nil
	})...)
}

// program edits, adds, moves or removes a source file. The first is never taken away.
func (m *team) program(s *sandbox) {
	file := m.oneOf(sourceFiles...)
	other := m.anySourceFile(s)
	text, err := os.ReadFile(s.path(file))
	switch {
	case err != nil && other != sourceFiles[0]:
		s.write(file, []byte(s.read(other)))
		check(s.t, os.Remove(s.path(other)))
	case err == nil && file != sourceFiles[0] && m.IntN(3) == 0:
		check(s.t, os.Remove(s.path(file)))
	default:
		lines := slices.Collect(strings.Lines(string(text)))
		lines = slices.Insert(lines, m.IntN(len(lines)+1), m.prose(5)+"\n")
		s.write(file, []byte(strings.Join(lines, "")))
	}
}

// dated returns the sandbox with the team's clock as git's, at times a little behind it.
func (m *team) dated(s *sandbox) *sandbox {
	m.now()
	date := m.clock.Add(-time.Duration(m.IntN(4)) * time.Hour).Format(time.RFC3339)
	return s.with("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
}

// commitWork commits n changes to the beads and one to the code.
func (m *team) commitWork(s *sandbox, n int) {
	issues := m.work(readIssues([]byte(s.read(exportPath))), n)
	issues[m.IntN(len(issues))].Notes = "See " + m.oneOf(sourceFiles...)
	m.program(s)
	s.commit(jsonl(issues...), m.oneOf("Work on ", "Closes ")+m.anyID())
}

// start commits the first beads and code, and work on two branches.
func (m *team) start(s *sandbox) {
	for _, file := range sourceFiles[:3] {
		s.write(file, []byte(strings.Repeat(m.prose(5)+"\n", 6)))
	}
	first := jsonl(m.file(40, 30)...)
	m.dated(s).commit(first, "Start "+m.anyID())
	for _, branch := range []string{"left", "right"} {
		s.git("switch", "-q", "-c", branch, "main")
		m.commitWork(m.dated(s), 12)
	}
}

// step does one random thing to the repository, and says what.
func (m *team) step(s *sandbox) string {
	s = m.dated(s)
	s.git("reset", "-q", "--hard")
	s.git("clean", "-qfd")
	issues := readIssues([]byte(s.read(exportPath)))
	here := s.git("branch", "--show-current")
	others := slices.DeleteFunc([]string{"main", "left", "right"}, func(b string) bool { return b == here })
	recent := m.oneOf(strings.Fields(s.git("rev-list", "-4", "HEAD"))...)
	switch m.IntN(15) {
	case 0, 1:
		s.git("switch", "-q", m.oneOf(others...))
		return "switch"
	case 2:
		s.git("reset", "-q", m.oneOf("--hard", "--soft"), recent)
		return "reset"
	case 3, 4, 5:
		if s.exec("git", "merge", "-q", "--no-edit", m.oneOf(others...)).status == 0 {
			return "merge"
		} else if m.IntN(3) > 0 {
			s.commit(nil, "Merge with markers")
			return "merge with markers"
		}
		s.commit(jsonl(m.work(readIssues([]byte(s.read(exportPath))), 1)...), "Merge by hand")
		return "merge by hand"
	case 6:
		issues = m.restamp(issues)
		m.Shuffle(len(issues), func(a, b int) { issues[a], issues[b] = issues[b], issues[a] })
		s.commit(jsonl(issues...), "Noise")
		return "noise"
	case 7:
		s.write(exportPath, jsonl(m.work(issues, 2)...))
		m.program(s)
		return "uncommitted edit"
	case 8:
		s.commit([]byte(s.must("git", "show", recent+":"+exportPath)), "Sync")
		return "stale export"
	case 9:
		s.write(exportPath, []byte(s.must("git", "show", recent+":"+exportPath)))
		return "uncommitted stale export"
	case 10:
		m.program(s)
		s.commit(nil, m.oneOf("Tidy", "Fixes "+m.anyID()))
		return "code alone"
	}
	m.commitWork(s, 1+m.IntN(6))
	return "commit"
}

func TestAnUpdatedIndexAnswersLikeAFreshOne(t *testing.T) {
	t.Parallel()
	for seed := range sized[uint64](2, 8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			m := newTeam(seed)
			m.start(s)
			// The annex has some ids of its own and some that the first store has too.
			s.git("init", "-q", "-b", "main", annex)
			neighbours := newTeam(seed + 100)
			neighbours.filed = 30
			neighbours.start(s.in(annex))
			if seed%2 == 0 {
				s.text("hooks", "install")
			}
			server := s.mcp(mcpSetup{})
			steps := map[string]int{}
			known := map[string]contents{}
			for n := 0; n < sized(14, 100) && !t.Failed(); n++ {
				step := m.step(s)
				steps[step]++
				if m.IntN(3) == 0 {
					neighbours.step(s.in(annex))
				}
				if m.IntN(4) == 0 {
					s.text("index") // which also merges and compacts
				}
				what := fmt.Sprintf("step %d (%s)", n, step)
				m.compareWithFresh(s, server, what)
				m.compareWithGit(s, what, known)
			}
			t.Log(steps)
		})
	}
}

func TestCommitsOfCodeAloneMoveTheHistoryOn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	open := issue{ID: "k-1", Title: "Fire the kiln", UpdatedAt: "2026-01-01T00:00:00Z"}
	closed := issue{ID: "k-1", Title: "Fire the kiln", Status: "closed", UpdatedAt: "2026-01-02T00:00:00Z"}
	for _, version := range []issue{open, closed, open} {
		s.commit(jsonl(version), "Sync")
	}
	questions := []string{"kiln --at all --json", "audit --json"}
	s.wantAsFresh(questions...)
	for _, commits := range []int{1, 3} {
		var head string
		for range commits {
			head = s.commit(nil, "Code")
		}
		wantText(t, s.text("kiln", "--at", "all", "--json"), head)
		wantText(t, s.text("audit"), "1 undone")
		s.wantAsFresh(questions...)
	}
	// The export that is broken stays so, and each commit that has it is a gap.
	s.commit([]byte("<<<<<<< HEAD\n"), "Break the export")
	s.run("kiln", "--at", "all")
	s.commit(nil, "Code")
	wantText(t, s.run("kiln", "--at", "all").stderr, "in 2 of the commits")
}

// request is a command line, or else the arguments of a call to an MCP server.
type request struct {
	line []string
	call toolArgs
}

// put makes the request. A call that fails has the status 1.
func (r request) put(s *sandbox, server mcpClient) result {
	s.t.Helper()
	if r.call == nil {
		return s.run(r.line...)
	}
	reply, err := server.CallTool(s.t.Context(), &sdk.CallToolParams{Name: "bd_explore", Arguments: r.call})
	check(s.t, err)
	got := result{stdout: reply.Content[0].(*sdk.TextContent).Text}
	if reply.IsError {
		got.status = 1
	}
	return got
}

// requests returns a choice of requests, in any order, so that a part of the cache may
// go unread for several steps. Each of them has an answer.
func (m *team) requests(s *sandbox) []request {
	inFile := contentsOf(readIssues([]byte(s.read(exportPath))))
	live := slices.DeleteFunc(slices.Sorted(maps.Keys(s.committed("HEAD"))), func(id string) bool { return inFile[id] == "" })
	id := m.oneOf(live...)
	// A bead that a commit cites has more to its brief.
	for word := range strings.FieldsSeq(s.git("log", "--format=%s")) {
		if slices.Contains(live, word) && m.IntN(2) == 0 {
			id = word
			break
		}
	}
	words := m.prose(3)
	old := m.oneOf(strings.Fields(s.git("rev-list", "HEAD"))...)
	file := m.anySourceFile(s)
	lines := [][]string{
		{words, "--explain"}, {words, "--json"}, {`"daemon socket" sch* tiemout`}, {"status:open"}, {"is:ready"},
		{"blast", id}, {"similar", id}, {"triage"}, {words, "--at", "now"}, {words, "--at", old},
		{words, "--at", "all", "--json"}, {"status:all", "--at", "all"}, {"history", id}, {"diff", old},
		{"brief", id}, {"audit", "--json"}, {"audit", "--at", "now"},
		{"blame", file, "--json"}, {"blame", sourceFiles[0] + ":1-4"}, {"blame", "--diff", old},
		{"file:" + file}, {words, "file:src"}, {"commit:" + old + "..HEAD"},
	}
	for _, line := range [][]string{{words, "--explain"}, {"is:ready"}, {words, "--at", "all", "--json"}, {"show", id}, {"file:src"}} {
		lines = append(lines, append(line, "--store", ".", "--store", annex))
	}
	calls := []toolArgs{
		{"query": words, "limit": 8}, {"query": "status:all", "at": "now"}, {"query": "file:" + file},
		{"brief": id}, {"blame": file}, {"history": id}, {"diff": old}, {"triage": true}, {"audit": true},
		{"query": "status:open", "store": []string{".", annex}},
	}
	var all []request
	for _, call := range calls {
		all = append(all, request{call: call})
	}
	for _, line := range lines {
		if m.IntN(2) == 0 {
			all = append(all, request{line: line})
		}
	}
	m.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
	// Often the server is the first to see the change, and has to index it as it answers.
	if m.IntN(3) > 0 {
		all = slices.Insert(all, 0, request{call: toolArgs{m.oneOf("triage", "audit"): true}})
	}
	return all
}

// compareWithFresh checks that the cache, and a server that has lived through
// every step, answer as an empty cache and a new server do.
func (m *team) compareWithFresh(s *sandbox, server mcpClient, what string) {
	fresh := s.uncached()
	freshServer := fresh.mcp(mcpSetup{})
	defer freshServer.Close()
	for _, r := range m.requests(s) {
		got := r.put(s, server)
		want := r.put(fresh, freshServer)
		// Hints on stderr may differ.
		if got.stdout != want.stdout || got.status != 0 || want.status != 0 {
			s.t.Errorf("%s: %q %v\nupdated: %+v\nfresh: %+v", what, r.line, r.call, got, want)
		}
	}
}

// compareWithGit checks the beads of HEAD, of the file, of a diff and of the
// whole history. known holds those of the commits that were read before.
func (m *team) compareWithGit(s *sandbox, what string, known map[string]contents) {
	commits := strings.Fields(s.git("rev-list", "HEAD"))
	ever := map[string]bool{}
	for _, commit := range commits {
		if known[commit] == nil {
			known[commit] = s.committed(commit)
		}
		for id := range known[commit] {
			ever[id] = true
		}
	}
	head := known[commits[0]]
	file := contentsOf(readIssues([]byte(s.read(exportPath))))
	got := s.inventory()
	wantBeads(s.t, what, got, head)
	wantBeads(s.t, what+" at now", s.inventory("--at", "now"), file)
	if a, r, c := head.differences(file); got.Snapshot.Commit != commits[0] || got.Snapshot.Uncommitted != len(a)+len(r)+len(c) {
		s.t.Errorf("%s: snapshot %+v, want %s with %v %v %v uncommitted", what, got.Snapshot, commits[0], a, r, c)
	}

	old := m.oneOf(commits...)
	diff := decode[struct{ Added, Removed, Changed []named }](s, "diff", old)
	added, removed, changed := known[old].differences(head)
	wantEqual(s.t, what+": added", idsOf(diff.Added), added...)
	wantEqual(s.t, what+": removed", idsOf(diff.Removed), removed...)
	wantEqual(s.t, what+": changed", idsOf(diff.Changed), changed...)

	type version struct {
		issue
		Commit string
	}
	var found []string
	for _, hit := range decode[struct{ Hits []version }](s, "status:all", "-n", "1000000", "--at", "all").Hits {
		found = append(found, hit.ID)
		holder := known[hit.Commit]
		if hit.Commit == "" {
			holder = file
		}
		if holder[hit.ID] != hit.content() {
			s.t.Errorf("%s: commit %s does not hold %+v", what, hit.Commit, hit.issue)
		}
	}
	slices.Sort(found)
	want := slices.AppendSeq(slices.Collect(maps.Keys(ever)), maps.Keys(file))
	slices.Sort(want)
	wantEqual(s.t, what+": at all", found, slices.Compact(want)...)
}
