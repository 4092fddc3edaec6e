package query

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/indexer"
	"bd-explore/internal/environ"
	"bd-explore/query/filter"
	"bd-explore/query/usage"
)

const filtered = `{"id":"z-1","title":"Stripes","issue_type":"epic","status":"open","priority":0,"notes":"zebra","created_at":"2026-01-10T00:00:00Z","updated_at":"2026-02-28T00:00:00Z"}
{"id":"z-2","title":"Hooves","metadata":"{\"team\":\"equids\"}","issue_type":"bug","status":"open","priority":1,"description":"zebra","notes":"horse","labels":["wild"],"created_at":"2026-01-20T00:00:00Z","updated_at":"2026-01-20T00:00:00Z","dependencies":[{"issue_id":"z-2","depends_on_id":"z-1","type":"parent-child"}]}
{"id":"z-3","title":"Zebra crossing","issue_type":"task","status":"open","priority":2,"assignee":"ann","design":"After z-2.","created_at":"2026-02-01T00:00:00Z","updated_at":"2026-02-27T00:00:00Z","dependencies":[{"issue_id":"z-3","depends_on_id":"z-2","type":"blocks"}]}
{"id":"z-4","title":"Mane","metadata":{"team":"Big-Cats","size":{"cm":40},"tags":["a=b","c"],"none":null},"issue_type":"task","status":"closed","priority":3,"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-02-03T00:00:00Z","closed_at":"2026-02-03T00:00:00Z"}
{"id":"z-5","title":"Quagga","issue_type":"task","status":"tombstone","priority":4}
{"_type":"memory","key":"diet","value":"A zebra eats grass."}
{"_type":"memory","key":"sleep","value":"A horse stands."}
`

// askFiltered returns a function that gives the sorted ids that answer a question about filtered.
func askFiltered(t *testing.T) func(question string) (string, error) {
	dir := t.TempDir()
	export := filepath.Join(dir, "issues.jsonl")
	if err := os.WriteFile(export, []byte(filtered), 0o600); err != nil {
		t.Fatal(err)
	}
	today := func() time.Time { return time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC) }
	s := New(indexer.NewPool(indexer.Config{Dir: dir, Env: environ.Env{"HOME=" + dir}, Now: today}))
	return func(question string) (string, error) {
		found, err := s.Search(t.Context(), SearchRequest{Scope: Scope{Stores: []string{export}}, Question: question, Limit: 20})
		if err != nil {
			return "", err
		}
		var ids []string
		for _, hit := range found.Hits {
			ids = append(ids, hit.Bead.ID)
		}
		slices.Sort(ids)
		return strings.Join(ids, " "), nil
	}
}

func TestFiltersSelect(t *testing.T) {
	t.Parallel()
	ask := askFiltered(t)
	cases := map[string]string{
		"status:closed":                           "z-4",
		"status:closed,tombstone":                 "z-4 z-5",
		"type:bug,epic":                           "z-1 z-2",
		"type:task -status:closed":                "z-3",
		"priority:>1":                             "z-3 z-4",
		"priority:>=1 priority:<2":                "z-2",
		"priority:=P3":                            "z-4",
		"label:WILD":                              "z-2",
		"assignee:ann,bob":                        "z-3",
		"meta:team":                               "z-2 z-4",
		"meta:team=big_cats":                      "z-4",
		"meta:team=big":                           "",
		"meta:tea":                                "",
		"meta:size meta:size.cm=40 meta:none":     "z-4",
		"meta:tags=a=b,team=equids":               "z-2 z-4",
		"equids in:metadata":                      "z-2",
		"epic:z-1":                                "z-2",
		"id:z-5":                                  "z-5",
		"id:z- -id:1,2":                           "z-3 z-4",
		"mentions:z-2":                            "z-3",
		"is:blocked":                              "z-3",
		"is:ready":                                "z-1 z-2",
		"is:stale,blocked":                        "z-2 z-3",
		"created:2026-01":                         "z-1 z-2 z-4",
		"created:>2026-01-10":                     "z-2 z-3",
		"updated:7d":                              "z-1 z-3",
		"updated:<7d":                             "z-2 z-4",
		"closed:<=2026-02":                        "z-4",
		"type:task sort:id":                       "z-3 z-4",
		"label:w*d":                               "z-2",
		"label:*":                                 "z-2",
		"label:w.*":                               "",
		`zebra in:notes,memories -"stripes"`:      "mem:diet z-1",
		`in:notes,memories -"zebra"`:              "mem:sleep z-2",
		"zebra in:note":                           "z-1",
		"zebra in:notes,title":                    "z-1 z-3",
		"zebra in:memories":                       "mem:diet",
		"zebra in:notes,memories":                 "mem:diet z-1",
		"zebra in:memories,title":                 "mem:diet z-3",
		"zeb* in:notes,memories":                  "mem:diet z-1",
		`"horse" in:title,memories`:               "mem:sleep",
		"in:design,memories":                      "mem:diet mem:sleep z-3",
		"zebra in:memories in:notes":              "",
		"zebra -in:memories":                      "z-1 z-2 z-3",
		"zebra -in:notes,memories":                "z-2 z-3",
		"zebra in:notes,memories -in:memories":    "z-1",
		"zebra in:notes,memories -in:notes":       "mem:diet",
		"zebra in:notes,memories -in:description": "z-1",
		"zebra in:notes,memories type:epic":       "z-1",
	}
	tested := map[string]bool{}
	for question, want := range cases {
		if got, err := ask(question); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", question, got, err, want)
		}
		for _, f := range filter.Parse(question).Filters {
			tested[f.Name] = true
		}
	}
	for _, declared := range filter.All() {
		if !tested[declared.Name] && !needsRepository(declared) {
			t.Errorf("%s: has no case", declared.Name)
		}
	}
}

func TestFiltersRefuseUnknownValues(t *testing.T) {
	t.Parallel()
	ask := askFiltered(t)
	for _, filter := range []string{"status:opne", "type:bgu", "priority:9", "priority:<>1", "is:done", "in:body", "closed:soon", "created:=>7d", "sort:size", "sort:id-up"} {
		_, err := ask(filter)
		if _, ok := errors.AsType[*usage.Error](err); !ok || !strings.HasPrefix(err.Error(), filter+" is not known") {
			t.Errorf("%s: got %v", filter, err)
		}
	}
}

func TestFilterExamplesWork(t *testing.T) {
	t.Parallel()
	ask := askFiltered(t)
	for _, declared := range filter.All() {
		if needsRepository(declared) {
			continue
		}
		for value := range strings.SplitSeq(strings.ReplaceAll(declared.Example, "ID", "z-1"), "|") {
			if _, err := ask("word " + declared.Name + ":" + value); err != nil {
				t.Errorf("%s:%s: %v", declared.Name, value, err)
			}
		}
	}
}

// needsRepository is true of the filters that are tested in integration.
func needsRepository(f filter.Filter) bool { return f.Name == "file" || f.Name == "commit" }
