package integration

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// sized returns short, or long if BD_EXPLORE_TEST_LONG asks for the full sizes.
func sized[T any](short, long T) T {
	if os.Getenv("BD_EXPLORE_TEST_LONG") == "1" {
		return long
	}
	return short
}

// under returns the sandbox for use in a subtest.
func (s *sandbox) under(t testing.TB) *sandbox {
	c := *s
	c.t = t
	return &c
}

// uncached returns the sandbox with an empty cache of its own.
func (s *sandbox) uncached() *sandbox {
	s.t.Helper()
	cache, err := os.MkdirTemp(s.root, "cache")
	check(s.t, err)
	c := s.with("XDG_CACHE_HOME=" + cache)
	c.cache = cache
	return c
}

// contents maps the id of each bead to all that it says, noise aside.
type contents map[string]string

func (i issue) content() string {
	return fmt.Sprintf("%q", []any{i.Title, i.Description, i.Notes, i.Status, fmt.Sprint(i.Priority), i.Type, i.Labels, i.Dependencies, i.Comments})
}

// readIssues reads an export with none of the program's code: of the lines
// with one id, the last of the most recently updated counts.
func readIssues(export []byte) []issue {
	updated := func(i issue) time.Time {
		at, _ := time.Parse(time.RFC3339, i.UpdatedAt)
		return at
	}
	byID := map[string]issue{}
	for line := range bytes.Lines(export) {
		var i issue
		if json.Unmarshal(line, &i) == nil && !updated(i).Before(updated(byID[i.ID])) {
			byID[i.ID] = i
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b issue) int { return strings.Compare(a.ID, b.ID) })
}

func contentsOf(issues []issue) contents {
	c := contents{}
	for _, i := range issues {
		if i.Status != "tombstone" {
			c[i.ID] = i.content()
		}
	}
	return c
}

// committed returns the beads of a revision, as git and readIssues give them.
func (s *sandbox) committed(rev string) contents {
	s.t.Helper()
	return contentsOf(readIssues([]byte(s.must("git", "show", rev+":"+exportPath))))
}

// inventory is the answer that lists every bead.
type inventory struct {
	Hits     []issue
	Warnings []string
	Snapshot struct {
		Commit      string
		Uncommitted int
	}
}

func (s *sandbox) inventory(args ...string) inventory {
	s.t.Helper()
	return decode[inventory](s, append([]string{"status:all", "-n", "1000000"}, args...)...)
}

// differences lists the ids that only to has, that only c has, and that differ.
func (c contents) differences(to contents) (added, removed, changed []string) {
	for _, id := range slices.Sorted(maps.Keys(to)) {
		if old, ok := c[id]; !ok {
			added = append(added, id)
		} else if old != to[id] {
			changed = append(changed, id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c)) {
		if _, ok := to[id]; !ok {
			removed = append(removed, id)
		}
	}
	return added, removed, changed
}

func wantBeads(t testing.TB, what string, got inventory, want contents) {
	t.Helper()
	extra, missing, wrong := want.differences(contentsOf(got.Hits))
	if len(extra)+len(missing)+len(wrong) > 0 || len(got.Hits) != len(want) {
		t.Errorf("%s: %d beads, want %d; extra %.20v, missing %.20v, wrong %.20v", what, len(got.Hits), len(want), extra, missing, wrong)
	}
}

// team makes up the work on a store. Its few words give many ties in rank.
type team struct {
	*rand.Rand
	filed int
	clock time.Time
}

func newTeam(seed uint64) *team {
	return &team{Rand: rand.New(rand.NewPCG(seed, 0)), clock: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (m *team) oneOf(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *team) anyID() string { return fmt.Sprint("p-", m.IntN(m.filed+2)) }

func (m *team) prose(words int) string {
	vocabulary := strings.Fields("daemon socket pull lock export cache retry merge parser timeout flaky worktree sync schema #12")
	list := make([]string, words)
	for i := range list {
		switch m.IntN(12) {
		case 0:
			list[i] = m.anyID()
		case 1, 2:
			list[i] = fmt.Sprint("term", m.IntN(5000))
		default:
			list[i] = m.oneOf(vocabulary...)
		}
	}
	return strings.Join(list, " ")
}

// now moves the clock on, and writes it in a zone that defeats comparing text.
func (m *team) now() string {
	m.clock = m.clock.Add(time.Duration(1+m.IntN(90)) * time.Minute)
	return m.clock.In(time.FixedZone("", (m.IntN(17)-8)*3600)).Format(time.RFC3339)
}

// file returns n new beads with descriptions of up to so many words.
func (m *team) file(n, words int) []issue {
	issues := make([]issue, n)
	for i := range issues {
		issues[i] = issue{
			ID: fmt.Sprint("p-", m.filed), Title: m.prose(3), Description: m.prose(1 + m.IntN(words)), CreatedAt: m.now(),
			Status: "open", Priority: m.IntN(5), Type: m.oneOf("task", "task", "bug", "epic"),
		}
		m.filed++
		m.link(&issues[i])
	}
	return issues
}

func (m *team) link(i *issue) {
	if to := m.anyID(); to != i.ID {
		i.Dependencies = append(slices.Clip(i.Dependencies), dependency{From: i.ID, To: to, Type: m.oneOf("blocks", "blocks", "parent-child", "related")})
	}
}

// work returns issues after n changes, some of which leave updated_at as it was.
func (m *team) work(issues []issue, n int) []issue {
	issues = slices.Clone(issues)
	for range n {
		at := m.IntN(len(issues))
		i := &issues[at]
		if m.IntN(5) > 0 {
			i.UpdatedAt = m.now()
		}
		switch m.IntN(8) {
		case 0:
			i.Title = m.prose(3)
		case 1:
			i.Notes = m.prose(8)
		case 2, 3:
			i.Status = m.oneOf("open", "in_progress", "closed", "closed", "tombstone")
		case 4:
			i.Comments = append(slices.Clip(i.Comments), comment{Author: "tester", Text: m.prose(6)})
		case 5:
			m.link(i)
		case 6:
			*i = m.file(1, 30)[0] // one vanishes and one arrives
		default:
			issues = append(issues, m.file(1, 30)...)
		}
	}
	return issues
}

// restamp returns issues with nothing changed but every updated_at.
func (m *team) restamp(issues []issue) []issue {
	issues = slices.Clone(issues)
	now := m.now()
	for i := range issues {
		issues[i].UpdatedAt = now
	}
	return issues
}

// step does one random thing to the repository, and says what.
func (m *team) step(s *sandbox) string {
	m.now()
	date := m.clock.Add(-time.Duration(m.IntN(4)) * time.Hour).Format(time.RFC3339) // at times before its parent's
	s = s.with("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	s.git("reset", "-q", "--hard")
	issues := readIssues([]byte(s.read(exportPath)))
	others := slices.DeleteFunc([]string{"main", "left", "right"}, func(b string) bool { return b == s.git("branch", "--show-current") })
	switch m.IntN(12) {
	case 0, 1:
		s.git("switch", "-q", m.oneOf(others...))
		return "switch"
	case 2:
		s.git("reset", "-q", m.oneOf("--hard", "--soft"), m.oneOf(strings.Fields(s.git("rev-list", "-4", "HEAD"))...))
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
		return "uncommitted edit"
	}
	s.commit(jsonl(m.work(issues, 1+m.IntN(6))...), "Work on "+m.anyID())
	return "commit"
}

func TestAnUpdatedIndexAnswersLikeAFreshOne(t *testing.T) {
	t.Parallel()
	for seed := range sized[uint64](2, 8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			m := newTeam(seed)
			first := m.file(40, 30)
			s.with("GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z").commit(jsonl(first...), "Start")
			for _, branch := range []string{"left", "right"} {
				s.git("switch", "-q", "-c", branch, "main")
				s.with("GIT_AUTHOR_DATE=2026-01-02T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-02T00:00:00Z").commit(jsonl(m.work(first, 12)...), branch)
			}
			if seed%2 == 0 {
				s.text("hooks", "install")
			}
			steps := map[string]int{}
			known := map[string]contents{}
			for n := 0; n < sized(14, 100) && !t.Failed(); n++ {
				step := m.step(s)
				steps[step]++
				if m.IntN(4) == 0 {
					s.text("index") // which also merges and compacts
				}
				what := fmt.Sprintf("step %d (%s)", n, step)
				m.compareWithFresh(s, what)
				m.compareWithGit(s, what, known)
			}
			t.Log(steps)
		})
	}
}

func (m *team) compareWithFresh(s *sandbox, what string) {
	id := m.anyID()
	words := m.prose(3)
	old := m.oneOf(strings.Fields(s.git("rev-list", "HEAD"))...)
	questions := [][]string{
		{words, "--explain"}, {words, "--json"}, {`"daemon socket" sch* tiemout`}, {"status:open"}, {"is:ready"},
		{"blast", id}, {"similar", id}, {"triage"}, {words, "--at", "now"}, {words, "--at", old},
		{words, "--at", "all", "--json"}, {"status:all", "--at", "all"}, {"history", id}, {"diff", old},
	}
	m.Shuffle(len(questions), func(a, b int) { questions[a], questions[b] = questions[b], questions[a] })
	fresh := s.uncached()
	for _, q := range questions {
		got, want := s.run(q...), fresh.run(q...)
		// Only a made-up id may fail. Hints on stderr may differ.
		if got.stdout != want.stdout || got.status != want.status || got.status != 0 && q[len(q)-1] != id {
			s.t.Errorf("%s: %q\nupdated: %+v\nfresh: %+v", what, q, got, want)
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
