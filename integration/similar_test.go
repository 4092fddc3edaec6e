package integration

import (
	"slices"
	"strings"
	"testing"
)

func TestSimilar(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "d-1", Title: "Login page times out behind the proxy", Description: "After thirty seconds the login form gives a gateway timeout."},
		issue{ID: "d-2", Title: "Gateway timeout on login", Description: "The login page times out behind our proxy.", Status: "closed"},
		issue{ID: "d-3", Title: "Add a dark theme", Description: "The settings page needs a switch."},
		issue{ID: "d-4", Title: "Export invoices as CSV"},
		issue{ID: "d-5", Title: "Export invoices as CSV"},
		issue{ID: "d-6", Title: "Login page times out behind the proxy", Status: "tombstone"},
	))
	for subject, want := range map[string][]string{
		"d-1": {"d-2"}, "2": {"d-1"}, "d-4": {"d-5"}, "d-3": nil, "d-1 status:open": nil,
		"login timeout at the gateway proxy": {"d-1", "d-2"},
		"Dark theme\nA switch in settings":   {"d-3"},
		`a "dark theme" (please): why not*`:  {"d-3"},
		"theme":                              {"d-3"},
		"Rewrite the billing cron in Rust":   nil,
	} {
		text := s.text("similar", subject)
		wantEqual(t, subject, slices.Sorted(slices.Values(hitIDs(text))), want...)
		if want == nil && !strings.HasPrefix(text, "no matches") {
			t.Errorf("%q: want no matches, got:\n%s", subject, text)
		}
	}
	wantEqual(t, "twins in JSON", decode[hitsReport](s, "similar", "export the invoices as CSV").ids(), "d-4", "d-5")
	wantText(t, s.text("similar", "d-1", "--explain"), "── score", `"login"`)
	wantText(t, s.wantStatus(1, "similar", "d-99").stderr, `"d-99"`)
	s.wantStatus(2, "similar", "status:open")
}
