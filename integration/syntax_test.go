package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFilters(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "f-e1", Title: "Pump overhaul", Type: "epic", CreatedAt: "2025-12-31T23:30:00Z"},
		issue{
			ID: "f-a", Title: "Pump seal leaks", Type: "bug", Priority: 1, Status: "in_progress", Assignee: "Mary Ann", Labels: []string{"Needs_Review", "area:wet"},
			Description: "The shaft seal, again. See #123.", CreatedAt: "2026-01-15T00:00:00Z", UpdatedAt: "2026-02-27T00:00:00Z",
			Dependencies: []dependency{{To: "f-e1", Type: "parent-child"}},
		},
		issue{
			ID: "f-b", Title: "Pump shaft", Priority: 2, Status: "closed", CreatedAt: "2026-01-31T23:59:59Z", ClosedAt: "2026-02-01T00:00:00Z",
			Notes: "Seal the shaft as f-a says, https://github.com/o/r/issues/123", Dependencies: []dependency{{To: "f-a", Type: "parent_child"}},
		},
		issue{ID: "f-c", Title: "Pump manual", Type: "merge-request", Priority: 4, Status: "in_review", CreatedAt: "2026-02-10T00:00:00Z", Notes: "See #1234."},
		issue{ID: "f-d", Title: "Pump scrapped", Status: "tombstone", Priority: 3},
	))
	for filters, want := range map[string]string{
		"status:all": "a b c e1", "status:open,in_progress": "a e1", "Status:In-Progress": "a", "status:in_review": "c",
		"status:deferred": "", "status:tombstone": "d", "status:closed,tombstone": "b d", "status:open status:closed": "",
		"-status:closed": "a c e1", "-status:open,closed": "a c", "status:closed?": "b",
		"type:BUG": "a", "type:merge_request": "c", "-type:epic -type:task": "a c",
		"label:needs-review": "a", "label:area:wet": "a", "label:nobody": "", "label:needs": "", "-label:area:wet": "b c e1",
		`assignee:"mary ann"`: "a", "assignee:mary": "",
		"priority:1": "a", "priority:P0": "e1", "priority:<=1": "a e1", "priority:>p1": "b c", "priority:1,4": "a c", "priority:>0 priority:<4": "a b",
		"epic:f-e1": "a b", "epic:e1": "a b", "epic:f-a": "b", "-epic:e1": "c e1",
		"id:e": "e1", "id:F-A": "a", "id:f-d": "d", "id:f-": "a b c e1",
		"created:>2026-01-15": "b c", "created:>=2026-01-15": "a b c", "created:2026-01": "a b", "created:<2026-02": "a b e1", "created:2026-01-31": "b",
		"updated:>2026-02-20": "a", "closed:2026-02-01": "b", "closed:<2026-02": "", "-closed:2026-02": "a c e1",
		"mentions:f-a": "b", "mentions:#123": "a b", "mentions:#12": "",
		`"shaft seal"`: "a", `"SEAL THE SHAFT"`: "b", `“shaft seal”`: "a", `"shaft|gasket seal"`: "a",
		`-"shaft seal"`: "b c e1", `-"seal" -"manual"`: "e1",
	} {
		var ids []string
		for id := range strings.FieldsSeq(want) {
			ids = append(ids, "f-"+id)
		}
		s.wantFound(filters, ids...)
		s.wantFound("pump "+filters, ids...)
	}
	s.wantFound("(pump status:closed)", "f-b")
	s.with("TZ=Asia/Tokyo").wantFound("created:2026-01-01", "f-e1")
	wantEqual(t, "today at a commit", s.ids("updated:7d", "--at", "HEAD"), "f-a")
}

func TestAgesCountBackFromToday(t *testing.T) {
	t.Parallel()
	aged := func(id string, days int) issue {
		return issue{ID: id, Title: id, CreatedAt: time.Now().AddDate(0, 0, -days).Format(time.RFC3339)}
	}
	s := stocked(t, jsonl(aged("a-1", 1), aged("a-10", 10), aged("a-40", 40)))
	s.wantFound("created:7d", "a-1")
	s.wantFound("updated:2w", "a-1", "a-10")
	s.wantFound("-created:7d", "a-10", "a-40")
	s.wantFound("is:stale", "a-40")
}

func TestBadFilterValuesListTheGoodOnes(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "b-11", Title: "One", Status: "triaged", Type: "recipe"}, issue{ID: "b-21", Title: "Two"}))
	for filter, advice := range map[string]string{
		"status:opne": "triaged", "status:open,opne": "in_progress", "-status:opne": "closed", "type:bgu": "recipe",
		"priority:high": "P0", "priority:9": "P0", "priority:=>1": "<=1", "is:done": "ready", "in:body": "description", "created:soon": "7d",
	} {
		r := s.wantStatus(2, "one "+filter)
		name, _, _ := strings.Cut(strings.TrimPrefix(filter, "-"), ":")
		wantText(t, r.stderr, name+":", advice)
		wantEqual(t, "stdout", []string{r.stdout}, "")
	}
	s.wantFound("one status: opne", "b-11")
	wantText(t, s.wantStatus(1, "epic:1").stderr, "b-11", "b-21")
	wantText(t, s.wantStatus(1, "epic:b-3").stderr, `"b-3"`)
}

func TestProseIsNeverAnError(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "p-1", Title: "Flaky race detector"}))
	for _, prose := range []string{
		"why: (again", "go test -race", "foo:bar", `"unclosed`, `""`, `-"`, "a AND b OR NOT c", "*", "**bold**", "a*b", "-", "--", "status:", "status: open",
		"http://example.com/?q=1", `C:\temp\`, "NEAR(a b)", "'; --", "{}[]^~", "%s %d", "\xff\xfe", "🙂", "\u0301", "\t\n", strings.Repeat("x", 5000),
	} {
		for _, question := range []string{"flaky " + prose, prose + " flaky"} {
			wantEqual(t, fmt.Sprintf("%.40q", question), s.ids("--", question), "p-1")
		}
	}
	s.wantFound("detector -flaky", "p-1")
}

func TestPastedTextIsNoSyntax(t *testing.T) {
	t.Parallel()
	const trace = "--- FAIL\n  File \"/home/ann/feed.py\", line 12, in parse_date\nValueError: status:500 -\"remains\""
	pasted := strings.Replace(trace, "ann", "bob", 1)
	s := stocked(t, jsonl(
		issue{ID: "p-1", Title: "Dates fail", Description: trace},
		issue{ID: "p-2", Title: "Dates failed", Description: trace + " once", Status: "closed"},
		issue{ID: "p-3", Title: "Walrus"},
	))
	c := s.mcp(mcpSetup{})
	for command, argument := range map[string]string{"search": "query", "similar": "similar"} {
		want := s.text(command, pasted)
		wantEqual(t, command, slices.Sorted(slices.Values(hitIDs(want))), "p-1", "p-2")
		wantEqual(t, command+" -", []string{s.fed([]byte(pasted)).text(command, "-")}, want)
		wantEqual(t, command+" through MCP", []string{c.call("bd_explore", toolArgs{argument: pasted})}, want)
		wantEqual(t, "a filter beside text", s.ids(command, pasted, "status:closed"), "p-2")
		wantEqual(t, "a filter beside -", s.fed([]byte(pasted)).ids(command, "-status:closed", "-"), "p-1")
		wantText(t, s.fed([]byte(strings.Repeat("word ", 20000))).wantStatus(2, command, "-").stderr, "pasted text", "64 KiB")
		wantText(t, s.fed([]byte("\n")).wantStatus(2, command, "-", "status:open").stderr, "stdin")
	}
	wantEqual(t, "one line", s.fed([]byte(`walrus "no such" status:500`)).ids("-", "id:p-3"), "p-3")
	wantEqual(t, "a dash in a sentence", s.fed([]byte(pasted)).ids("walrus", "-", "zeppelin"), "p-3")
	wantEqual(t, "a line with its end", s.ids("status:closed\n"), "p-2")
}
