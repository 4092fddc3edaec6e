package hooks

import (
	"slices"
	"strings"
	"testing"
)

func TestUnite(t *testing.T) {
	t.Parallel()
	const (
		mon    = `"updated_at":"2026-01-05T00:00:00Z"`
		tue    = `"updated_at":"2026-01-06T00:00:00Z"`
		hi     = `{"id":"x","author":"a","text":"hi \u003c","created_at":"2026-01-05T00:00:00Z"}`
		hiOld  = `{"id":1,"author":"a","text":"hi <","created_at":"2026-01-05T01:00:00.3+01:00"}`
		bye    = `{"id":"y","author":"b","text":"bye\u0001"}`
		memory = `{"_type":"memory","key":"k","value":"v"}`
	)
	for _, c := range []struct {
		name, database, staged, working, want string
		strangers                             []string
	}{
		{name: "the database's bytes and order", database: `{"id":"b" ,"x":1}|{"id":"a"}`, staged: `{"id":"a"}|{"id":"b"}`, want: `{"id":"b" ,"x":1}|{"id":"a"}`},
		{name: "beads of either file stay", database: `{"id":"a"}`, staged: `{"id":"b"}`, working: "\uFEFF" + `{"id":"c"}` + "\r",
			want: `{"id":"a"}|{"id":"b"}|{"id":"c"}`, strangers: []string{"b", "c"}},
		{name: "an empty database loses nothing", staged: `{"id":"a"}`, want: `{"id":"a"}`, strangers: []string{"a"}},
		{name: "a newer edit stays, with our comment", database: `{"id":"a",` + mon + `,"comments":[` + hi + `]}`, staged: `{"id":"a",` + tue + `,"comment_count":0}`,
			want: `{"id":"a",` + tue + `,"comment_count":1,"comments":[` + hi + `]}`},
		{name: "an older version gives its comments", database: `{"id":"a",` + tue + `,"comments":[` + hi + `]}`, staged: `{"id":"a",` + mon + `,"comments":[` + hiOld + `,` + bye + `]}`,
			want: `{"id":"a",` + tue + `,"comments":[` + hi + `,` + bye + `]}`},
		{name: "rounding is no edit", database: `{"id":"a",` + mon + `}`, staged: `{"id":"a","updated_at":"2026-01-05T00:00:00.4Z"}`, want: `{"id":"a",` + mon + `}`},
		{name: "a conflict is resolved", staged: `<<<<<<< HEAD|{"id":"a",` + mon + `}|=======|{"id":"a",` + tue + `}|>>>>>>> x`, want: `{"id":"a",` + tue + `}`, strangers: []string{"a"}},
		{name: "no memory is published", database: `{"id":"a"}|` + memory, working: memory, want: `{"id":"a"}`},
		{name: "a staged memory stays", database: `{"id":"a"}`, staged: memory, want: `{"id":"a"}|` + memory},
		{name: "tombstones and wisps go", database: `{"id":"a"}`, staged: `{"id":"b","status":"tombstone"}|{"id":"c","ephemeral":true}`, want: `{"id":"a"}`},
	} {
		lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n") + "\n") }
		u, err := unite(lines(c.database), lines(c.staged), lines(c.working))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got, want := string(u.text()), string(lines(c.want)); got != want || !slices.Equal(u.strangers(), c.strangers) {
			t.Errorf("%s: got\n%swith strangers %v, want\n%s", c.name, got, u.strangers(), want)
		}
	}
}

func TestUniteRefusesToDropWhatItCannotRead(t *testing.T) {
	t.Parallel()
	if _, err := unite(nil, nil, []byte("{}\n{\"id\":\"a\",\n")); err == nil || !strings.Contains(err.Error(), "line 2 of the file") {
		t.Errorf("got %v", err)
	}
}
