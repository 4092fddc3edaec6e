package hooks

import (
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
		linked = `{"id":"a","labels":["x"],"dependencies":[{"depends_on_id":"b"}]}`
		memory = `{"_type":"memory","key":"k","value":"v"}`
	)
	for _, c := range []struct {
		name, database, staged, working, want string
		earlier, history                      string // an earlier export of the database; the ids that bd remembers
		ahead                                 int
	}{
		{name: "the database's bytes and order", database: `{"id":"b" ,"x":1}|{"id":"a"}`, staged: `{"id":"a"}|{"id":"b"}`, want: `{"id":"b" ,"x":1}|{"id":"a"}`},
		{name: "beads of either file stay", database: `{"id":"a"}`, staged: `{"id":"b"}`, working: "\uFEFF" + `{"id":"c"}` + "\r",
			want: `{"id":"a"}|{"id":"b"}|{"id":"c"}`, ahead: 2},
		{name: "an empty database loses nothing", staged: `{"id":"a"}`, want: `{"id":"a"}`, ahead: 1},
		{name: "a newer edit stays, with our comment", database: `{"id":"a",` + mon + `,"comments":[` + hi + `]}`, staged: `{"id":"a",` + tue + `,"comment_count":0}`,
			want: `{"id":"a",` + tue + `,"comment_count":1,"comments":[` + hi + `]}`, ahead: 1},
		{name: "an older version gives its comments", database: `{"id":"a",` + tue + `,"comments":[` + hi + `]}`, staged: `{"id":"a",` + mon + `,"comments":[` + hiOld + `,` + bye + `]}`,
			want: `{"id":"a",` + tue + `,"comments":[` + hi + `,` + bye + `]}`, ahead: 1},
		{name: "others' labels and edges stay", database: `{"id":"a","labels":["x"]}`, staged: `{"id":"a","labels":["y"],"dependencies":[{"depends_on_id":"b","type":"blocks"}]}`,
			want: `{"id":"a","labels":["x","y"],"dependencies":[{"depends_on_id":"b","type":"blocks"}]}`, ahead: 1},
		{name: "our labels join a newer edit", database: `{"id":"a",` + mon + `,"labels":["x"]}`, staged: `{"id":"a",` + tue + `,"labels":null}`,
			want: `{"id":"a",` + tue + `,"labels":["x"]}`, ahead: 1},
		{name: "what was removed here goes", earlier: linked + `|{"id":"b"}|{"id":"c"}`, history: "b", database: `{"id":"a"}`, staged: linked + `|{"id":"b"}|{"id":"c"}`, want: `{"id":"a"}`},
		{name: "a new database has deleted nothing", earlier: `{"id":"a"}`, staged: `{"id":"a"}`, want: `{"id":"a"}`, ahead: 1},
		{name: "a bead imported and deleted goes", history: "a", staged: `{"id":"a"}|{"id":"b"}`, want: `{"id":"b"}`, ahead: 1},
		{name: "rounding is no edit", database: `{"id":"a",` + mon + `}`, staged: `{"id":"a","updated_at":"2026-01-05T00:00:00.4Z"}`, want: `{"id":"a",` + mon + `}`},
		{name: "a conflict is resolved", staged: `<<<<<<< HEAD|{"id":"a",` + mon + `}|=======|{"id":"a",` + tue + `}|>>>>>>> x`, want: `{"id":"a",` + tue + `}`, ahead: 1},
		{name: "no memory is published", database: `{"id":"a"}|` + memory, working: memory, want: `{"id":"a"}`},
		{name: "a staged memory stays", database: `{"id":"a"}`, staged: memory, want: `{"id":"a"}|` + memory},
		{name: "tombstones and wisps go", database: `{"id":"a"}`, staged: `{"id":"b","status":"tombstone"}|{"id":"c","ephemeral":true}`, want: `{"id":"a"}`},
	} {
		lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n") + "\n") }
		held := facts{}
		if _, err := unite(lines(c.earlier), nil, nil, held); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		u, err := unite(lines(c.database), lines(c.staged), lines(c.working), parseFacts(held.text()))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		u.dropDeleted(func(id string) bool { return id == c.history })
		if got, want := string(u.text()), string(lines(c.want)); got != want || u.ahead() != c.ahead {
			t.Errorf("%s: got, %d ahead,\n%swant\n%s", c.name, u.ahead(), got, want)
		}
	}
}

func TestUniteRefusesToDropWhatItCannotRead(t *testing.T) {
	t.Parallel()
	if _, err := unite(nil, nil, []byte("{}\n{\"id\":\"a\",\n"), facts{}); err == nil || !strings.Contains(err.Error(), "line 2 of the file") {
		t.Errorf("got %v", err)
	}
}
