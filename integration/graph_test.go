package integration

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// linked returns an issue of priority 2 with edges, each a type and an id.
func linked(id, title string, edges ...string) issue {
	i := issue{ID: id, Title: title, Priority: 2}
	for _, e := range edges {
		kind, to, _ := strings.Cut(e, " ")
		i.Dependencies = append(i.Dependencies, dependency{To: to, Type: kind})
	}
	return i
}

// checkout is a small project, in which the schema holds everything else back.
func checkout(schemaStatus string) []byte {
	schema, copyEdit := linked("g-schema", "Order schema"), linked("g-copy", "Proofread", "parent_child g-shop")
	schema.Status, copyEdit.Labels = schemaStatus, []string{"docs"}
	later := linked("g-later", "Loyalty points")
	later.Priority, later.DeferUntil = 0, "2026-02-01T00:00:00Z"
	return jsonl(schema, copyEdit, later,
		linked("g-shop", "Shop"),
		linked("g-api", "Orders API", "blocks g-schema", "parent-child g-shop"),
		linked("g-auth", "API tokens", "parent-child g-api"),
		linked("g-web", "Web client", "blocks g-api"))
}

type named struct{ ID string }

func idsOf(beads []named) []string {
	ids := make([]string, len(beads))
	for i, b := range beads {
		ids[i] = b.ID
	}
	return ids
}

type triageReport struct {
	Triage struct {
		Counts struct {
			Ready   int `json:"actionable_count"`
			Blocked int `json:"blocked_count"`
		} `json:"quick_ref"`
		Recommendations []named
		CriticalPath    []string `json:"critical_path"`
	}
}

func picks(s *sandbox, args ...string) []string {
	s.t.Helper()
	return idsOf(decode[triageReport](s, append([]string{"triage"}, args...)...).Triage.Recommendations)
}

func TestBlastFollowsInheritance(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(checkout("open"), "Plan")
	wantText(t, s.text("--blast", "auth"), "blocked: g-auth waits for g-schema (through parent g-api)\n", "Shop (0 of 3 closed)")

	got := decode[struct {
		Root                            named
		Blocked                         bool
		Upstream, Downstream, Ancestors []named
	}](s, "blast", "schema")
	wantEqual(t, "root", []any{got.Root.ID, got.Blocked}, "g-schema", false)
	wantEqual(t, "downstream", idsOf(got.Downstream), "g-api", "g-web", "g-auth")
	if got.Upstream == nil || got.Ancestors == nil {
		t.Error("an empty list is null")
	}

	wantText(t, s.text("blast", "web", "--format", "mermaid"), "flowchart LR\n", "Order schema")
	wantText(t, s.text("blast", "web", "--format", "dot"), "digraph {\n", "Order schema")
	r := s.run("blast", "g-a")
	wantEqual(t, "status of an ambiguous id", []bool{r.status != 0}, true)
	wantText(t, r.stderr, "g-api, g-auth")
}

func TestTriageAgreesWithTheFilters(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(checkout("open"), "Plan")
	wantEqual(t, "picks", picks(s), "g-later", "g-schema", "g-copy", "g-shop")
	wantEqual(t, "is:ready", s.ids("is:ready"), picks(s)...)
	wantEqual(t, "one pick", picks(s, "-n", "1"), "g-later")
	wantEqual(t, "picks of a label", picks(s, "--label", "docs"), "g-copy")
	wantEqual(t, "picks of an epic", picks(s, "--epic", "shop"), "g-copy")

	narrowed := decode[triageReport](s, "triage", "--label", "docs").Triage
	wantEqual(t, "counts", []int{narrowed.Counts.Ready, narrowed.Counts.Blocked}, 4, len(s.ids("is:blocked")))
	wantEqual(t, "critical path", narrowed.CriticalPath, "g-schema", "g-api", "g-web")
	wantText(t, s.text("triage", "--explain"), "closing it unblocks 2 beads", "= priority 0.1800 + unblocks 0.0600")
}

func TestGraphAtAnEarlierCommit(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	first := s.with("GIT_COMMITTER_DATE=2026-01-10T12:00:00Z").commit(checkout("open"), "Plan")
	s.commit(checkout("closed"), "Finish the schema")

	wantText(t, s.text("blast", "api"), "ready: g-api")
	wantText(t, s.text("blast", "api", "--at", first), "blocked: g-api", "commit "+first[:7])
	// On the day of that commit g-later was still deferred, and nothing was stale.
	wantEqual(t, "picks then", picks(s, "--at", first), "g-schema", "g-copy", "g-shop")
	wantEqual(t, "stale then", s.ids("is:stale", "--at", first))
	wantEqual(t, "stale now", []int{len(s.ids("is:stale", "-n", "10"))}, 6)
}

func TestLinkedAsBv(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	check(t, os.Symlink(binary, filepath.Join(s.bin, "bv")))
	s.commit(checkout("open"), "Plan")
	s.write(exportPath, checkout("closed")) // an agent loop closes beads without committing
	type report struct {
		triageReport
		ID, Message string
		Cycles      [][]string
	}
	bv := func(args ...string) (r report) {
		t.Helper()
		check(t, json.Unmarshal([]byte(s.must("bv", args...)), &r))
		return r
	}
	s.must("bv", "--version")
	wantEqual(t, "next", []string{bv("--robot-next").ID, bv("--robot-next", "--label", "docs").ID}, "g-later", "g-copy")
	wantEqual(t, "recommendations", idsOf(bv("--robot-triage").Triage.Recommendations), "g-later", "g-auth", "g-copy", "g-api", "g-shop")
	none := bv("--robot-next", "--label", "unheard-of")
	wantEqual(t, "no pick", []string{none.ID, none.Message}, "", "no ready bead matches")

	s.write(exportPath, jsonl(linked("g-x", "X", "blocks g-y"), linked("g-y", "Y", "blocks g-x")))
	wantEqual(t, "cycles", slices.Concat(bv("--robot-insights").Cycles...), "g-x", "g-y", "g-x")
}

func TestDeepChainStaysWithinTheBudget(t *testing.T) {
	t.Parallel()
	const depth, budget = 5000, 2000
	chain := make([]issue, depth)
	for i := range chain {
		chain[i] = linked(fmt.Sprint("c-", i), "Link", fmt.Sprint("blocks c-", i-1))
	}
	s := newSandbox(t)
	s.commit(jsonl(chain...), "Chain")
	for command, want := range map[string]string{
		"blast c-0":                  "downstream (4999)",
		"blast c-4999":               "upstream (4999)",
		"blast c-0 --format mermaid": "more downstream",
		"blast c-0 --json":           `"downstream"`,
		"triage":                     "holds back 4999 beads",
		"triage --json":              `"critical_path"`,
	} {
		text := s.text(append(strings.Fields(command), "--budget", fmt.Sprint(budget))...)
		wantText(t, text, want)
		if n := utf8.RuneCountInString(text); n > budget {
			t.Errorf("%s wrote %d characters", command, n)
		}
	}
}

func TestBlastListsAJoinOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(linked("j-0", "Start"), linked("j-a", "A", "blocks j-0", "related j-0"), linked("j-b", "B", "blocks j-0"),
		linked("j-end", "End", "related j-0", "related j-a", "blocks j-b")), "Plan")
	// j-end is first met through edges that blast does not follow.
	got := decode[struct{ Downstream []struct{ ID, Via string } }](s, "blast", "j-0")
	wantText(t, fmt.Sprint(got.Downstream), "[{j-a j-0} {j-b j-0} {j-end j-b}]")
}

// randomGraph returns a few issues that exercise every clause of the readiness
// rule. Edges lead only to earlier issues, since bd refuses cycles.
func randomGraph(seed uint64) []issue {
	r := rand.New(rand.NewPCG(seed, 0))
	pick := func(values ...string) string { return values[r.IntN(len(values))] }
	issues := make([]issue, 4+r.IntN(7))
	for n := range issues {
		i := &issues[n]
		*i = linked(fmt.Sprintf("t-g%dn%d", seed, n), "Random")
		i.Status = pick("open", "open", "open", "open", "open", "open", "closed", "closed", "in_progress", "blocked", "deferred", "pinned")
		i.Type = pick("task", "task", "task", "task", "bug", "epic", "epic", "gate", "molecule")
		i.DeferUntil = pick("", "", "", "", "", "", "2020-01-01T00:00:00Z", "2099-01-01T00:00:00Z")
		i.Pinned = r.IntN(15) == 0
		if i.Status == "closed" {
			i.ClosedAt = "2026-01-01T00:00:00Z"
		}
		for _, to := range r.Perm(n)[:min(n, r.IntN(3))] {
			d := dependency{To: issues[to].ID, Type: pick("blocks", "conditional-blocks", "parent-child", "parent-child", "parent-child",
				"waits-for", "waits-for", "related", "blocked-by", "parent_child")}
			if d.Type == "waits-for" {
				d.Metadata = pick(`{}`, `{"gate":"all-children"}`, `{"gate":"any-children"}`, `{"gate":"any-children","also_blocks":true}`)
			}
			i.Dependencies = append(i.Dependencies, d)
		}
	}
	return issues
}

func TestReadinessAgreesWithBd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd("BD_EXPLORE_TEST_BD")
	var issues []issue
	for seed := range uint64(50) {
		issues = append(issues, randomGraph(seed)...)
	}
	s.write("random.jsonl", jsonl(issues...))
	s.must("bd", "init", "-p", "t", "-q", "--skip-agents", "--skip-hooks")
	s.must("bd", "import", "random.jsonl")
	// bd drops some edges on import, so we read what it kept; and before
	// `bd ready`, which reopens deferred issues.
	s.must("bd", "export", "-o", "kept.jsonl")

	theirs := func(args ...string) []string {
		var beads []named
		check(t, json.Unmarshal([]byte(s.must("bd", append(args, "--json")...)), &beads))
		return slices.Sorted(slices.Values(idsOf(beads)))
	}
	ours := func(filter string) []string {
		hits := decode[struct{ Hits []named }](s, filter, "-n", "9999", "--store", "kept.jsonl").Hits
		return slices.Sorted(slices.Values(idsOf(hits)))
	}
	wantEqual(t, "stale", ours("is:stale"), theirs("stale", "--limit", "0")...)
	ready, blocked := theirs("ready", "--limit", "0"), theirs("blocked")
	if len(ready) < len(issues)/10 || len(blocked) < len(issues)/10 {
		t.Fatalf("%d ready and %d blocked of %d prove little", len(ready), len(blocked), len(issues))
	}
	wantEqual(t, "ready", ours("is:ready"), ready...)

	// `bd blocked` omits an issue for which it can name no blocker: one that waits
	// for the children of a finished issue. bd counts it as blocked all the same.
	var stats struct {
		Summary struct {
			Blocked int `json:"blocked_issues"`
		}
	}
	check(t, json.Unmarshal([]byte(s.must("bd", "stats", "--json")), &stats))
	got := ours("is:blocked")
	wantEqual(t, "blocked count", []int{len(got)}, stats.Summary.Blocked)
	byID := map[string]issue{}
	for _, i := range issues {
		byID[i.ID] = i
	}
	wantEqual(t, "blocked", slices.DeleteFunc(got, func(id string) bool {
		return !slices.Contains(blocked, id) && slices.ContainsFunc(byID[id].Dependencies, func(d dependency) bool {
			return d.Type == "waits-for" && (byID[d.To].Status == "closed" || byID[d.To].Status == "pinned")
		})
	}), blocked...)
}
