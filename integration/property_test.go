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
