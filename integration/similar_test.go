package integration

import (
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
	for subject, c := range map[string]struct {
		want   []string
		isWeak bool
	}{
		"d-1":                                {want: []string{"d-2", "d-3"}},
		"2":                                  {want: []string{"d-1", "d-3"}},
		"d-4":                                {want: []string{"d-5"}},
		"login timeout at the gateway proxy": {want: []string{"d-2", "d-1"}},
		"Dark theme\nA switch in settings":   {want: []string{"d-3"}},
		`a "dark theme" (please): why not*`:  {want: []string{"d-3"}},
		"theme":                              {want: []string{"d-3"}},
		"d-3":                                {[]string{"d-2", "d-1"}, true},
		"d-1 status:open":                    {[]string{"d-3"}, true},
		"Rewrite the billing cron in Rust":   {[]string{"d-1", "d-2", "d-3", "d-4"}, true},
	} {
		text := s.text("similar", subject)
		wantEqual(t, subject, hitIDs(text), c.want...)
		if strings.HasPrefix(text, "weak matches") != c.isWeak {
			t.Errorf("%q: want weak to be %t, got:\n%s", subject, c.isWeak, text)
		}
	}
	wantEqual(t, "twins in JSON", decode[hitsReport](s, "similar", "export the invoices as CSV").ids(), "d-4", "d-5")
	wantEqual(t, "sorted", s.ids("similar", "login timeout at the gateway proxy sort:id"), "d-1", "d-2")
	wantText(t, s.text("similar", "d-1", "--explain"), "── score", `"login"`)
	wantText(t, s.text("similar", "d-1 type:epic"), "no matches")
	wantText(t, s.wantStatus(1, "similar", "d-99").stderr, `"d-99"`)
	s.wantStatus(2, "similar", "status:open")
}

func TestSimilarGivesOneVersionOfEachBead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	stall := issue{ID: "d-1", Title: "Large uploads stall", Description: "They stop after thirty seconds."}
	gone := issue{ID: "d-2", Title: "Uploads are slow"}
	s.commit(jsonl(stall, gone), "file")
	s.commit(jsonl(editedOn(5, stall, "It is the proxy.")), "note")
	text := s.text("similar", "large uploads stall", "--at", "all")
	wantEqual(t, "hits", hitIDs(text), "d-1", "d-2")
	wantText(t, text, "It is the proxy.", "deleted")
}
