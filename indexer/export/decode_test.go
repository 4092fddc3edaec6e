package export

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"bd-explore/internal/bead"
)

// with decodes the bead x-1 with the given members.
func with(t *testing.T, members string) *bead.Bead {
	t.Helper()
	b, err := new(Decoder).Decode([]byte(`{"id":"x-1",` + members + `}`))
	if err != nil {
		t.Fatalf("%s: %v", members, err)
	}
	return b
}

const wholeLine = `{"_type":"issue","id":"x-1.2","title":"T","description":"D","design":"G","acceptance_criteria":"A","notes":"N",` +
	`"status":"closed","priority":3,"issue_type":"bug","assignee":"me","created_at":"2026-01-01T00:00:00Z",` +
	`"updated_at":"2026-01-02T00:00:00Z","closed_at":"2026-01-03T00:00:00Z","defer_until":"2026-01-04T00:00:00Z",` +
	`"close_reason":"R","pinned":true,"ephemeral":true,"compaction_level":1,"labels":["a","b"],"metadata":{"k":[1,"\u001b"]},` +
	`"dependencies":[{"issue_id":"x-1.2","depends_on_id":"x-1","type":"parent-child","created_at":"0001-01-01T00:00:00Z","metadata":"{}"}],` +
	`"comments":[{"id":7,"issue_id":"x-1.2","author":"you","text":"C","created_at":"2026-01-05T00:00:00Z"}]}`

func TestDataIsReadAsItsLeaves(t *testing.T) {
	for value, want := range map[string]string{
		`null`: "", `{}`: "", `"{}"`: "", `7`: "7", `"plain text"`: "plain text", `"{broken"`: "{broken", `["a",["b"]]`: "a\nb",
		`{"a":{"b":true,"c":[]},"d":null}`: "a.b: true\na.c:\nd:", `"{\"a\":\"x\\ny\"}"`: "a: x\ny",
	} {
		b, err := new(Decoder).Decode([]byte(`{"id":"x-1","payload":` + value + `}`))
		if err != nil || b.Payload.String() != want || b.Member("payload").JSON != value {
			t.Errorf("%s: got %+v, %v; want %q", value, b, err, want)
		}
	}
}

func TestDecodeReadsEveryField(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	want := &bead.Bead{
		Card: bead.Card{
			ID: "x-1.2", Title: "T", Status: "closed", Type: "bug", Priority: 3, Pinned: true, Ephemeral: true,
			Created: day(1), Updated: day(2), DeferUntil: day(4), Edges: []bead.Edge{{To: "x-1", Type: "parent-child"}},
		},
		Description: "D", Design: "G", Acceptance: "A", Notes: "N", CloseReason: "R", Assignee: "me", ClosedAt: day(3), Compacted: true,
		Labels: []string{"a", "b"}, Comments: []bead.Comment{{Author: "you", Text: "C", Created: day(5)}},
		Metadata: bead.Data{{Key: "k", Value: "1"}, {Key: "k", Value: "\x1b"}},
		Extra:    []bead.Member{{Key: "_type", JSON: `"issue"`}, {Key: "compaction_level", JSON: "1"}, {Key: "metadata", JSON: `{"k":[1,"\u001b"]}`}},
	}
	var d Decoder
	line := []byte(wholeLine)
	got, err := d.Decode(line)
	// The bead must outlive both the line and the decoder's buffers.
	clear(line)
	_, _ = d.Decode([]byte(strings.ToUpper(wholeLine)))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestOddSpellingsMeanTheUsual(t *testing.T) {
	edge := func(to, kind string) string {
		return `"dependencies":[{"depends_on_id":"` + to + `","type":"` + kind + `"}]`
	}
	for _, c := range [][2]string{
		{`"title":"old","title":"new"`, `"title":"new"`},
		{`"title":7`, `"title":"7"`},
		{`"title":"\u003ca\u003e \u0026 \ud83e\uddad"`, `"title":"<a> & 🦭"`},
		{"\"title\":\"caf\xe9\"", `"title":"caf\ufffd"`},
		{`"status":null,"description":null,"labels":null,"comments":null,"dependencies":null,"metadata":null`, `"status":"open"`},
		{`"acceptance_criteria":["one","two"]`, `"acceptance_criteria":"one\ntwo"`},
		{`"body":"b","closeReason":"r","tags":["t"],"type":"bug"`, `"description":"b","close_reason":"r","labels":["t"],"issue_type":"bug"`},
		{`"closed_reason":"r","createdAt":"2026-01-01T00:00:00Z"`, `"close_reason":"r","created_at":"2026-01-01T00:00:00Z"`},
		{`"body":"theirs","description":"bd's"`, `"description":"bd's"`},
		{`"description":"bd's","body":"theirs"`, `"description":"bd's"`},
		{`"labels":"one"`, `"labels":["one"]`},
		{`"labels":[""," one "]`, `"labels":[" one "]`},
		{`"pinned":1,"wisp":true`, `"pinned":true,"ephemeral":true`},
		{`"comments":[{"id":"019b-7c","issue_id":"x-9","text":"c"},"d",{}]`, `"comments":[{"id":1,"text":"c"},{"text":"d"}]`},
		{`"parent":"x-2"`, edge("x-2", "parent_child")},
		{`"parent":"x-2",` + edge("x-2", "parent-child"), edge("x-2", "parent-child")},
		{`"blockedBy":["x-2"]`, edge("x-2", "blocked-by")},
		{`"depends_on":["x-2"]`, edge("x-2", "blocked-by")},
		{`"dependencies":["x-2"]`, edge("x-2", "blocked-by")},
		{`"dependencies":[{"depends_on_id":"x-2"},{"type":"blocks"},7]`, edge("x-2", "blocks")},
	} {
		got, want := with(t, c[0]), with(t, c[1])
		got.Extra = nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", c[0], got, want)
		}
	}
}

func TestTextIsKeptAsWritten(t *testing.T) {
	for _, text := range []string{
		"\x1b[31mred", "nul\x00 bell\a \ufffd", "carriage\rreturn", "zero\u200bwidth \u202eright", "new\nline",
		"<<<<<<< HEAD", `backslash\n`, "AI Search-hkk", "not_a_real_type", "external:x:y", "Поиск 検索 검색",
	} {
		q, _ := json.Marshal(text)
		b := with(t, strings.ReplaceAll(`"id":Q,"title":Q,"notes":Q,"status":Q,"issue_type":Q,"dependencies":[{"depends_on_id":Q,"type":Q}]`, "Q", string(q)))
		for _, got := range []string{b.ID, b.Title, b.Notes, b.Status, b.Type, b.Edges[0].To, b.Edges[0].Type} {
			if got != text {
				t.Errorf("got %q, want %q", got, text)
			}
		}
	}
}

func TestPriority(t *testing.T) {
	for members, want := range map[string]int{
		`"title":"none"`: 0, `"priority":null`: 0, `"priority":4`: 4, `"priority":1.0`: 1, `"priority":"3"`: 3, `"priority":"P1"`: 1,
		`"priority":" p4 "`: 4, `"priority":160`: 160, `"priority":"high"`: 2, `"priority":1e99`: 2, `"priority":{}`: 2,
	} {
		if got := with(t, members).Priority; got != want {
			t.Errorf("%s: got %d, want %d", members, got, want)
		}
	}
}

func TestTimes(t *testing.T) {
	noon := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	for written, want := range map[string]time.Time{
		"2026-01-02T12:00:00Z":                     noon,
		"2026-01-02T12:00:00.25Z":                  noon.Add(time.Second / 4),
		"2026-01-02T04:00:00-08:00":                noon,
		"2026-01-02T17:45:00.000000001+05:45":      noon.Add(1),
		"2026-01-02T13:00:00+0100":                 noon,
		"2026-01-02T12:00:00":                      noon,
		"2026-01-02 12:00:00":                      noon,
		"2026-01-02 04:00:00.5-08:00":              noon.Add(time.Second / 2),
		"2026-01-02 04:00:00 -0800 PST m=+0.01234": noon,
		"2026-01-02":                               noon.Add(-12 * time.Hour),
		"0001-01-01T00:00:00Z":                     {},
		"2026-02-30T00:00:00Z":                     {},
		"yesterday":                                {},
	} {
		if got := with(t, `"updated_at":"`+written+`"`).Updated; !got.Equal(want) {
			t.Errorf("%s: got %v, want %v", written, got, want)
		}
	}
}

func TestEdgesKeepTheirOptionsAndTheirNumber(t *testing.T) {
	got := with(t, `"dependencies":[
		{"depends_on_id":"x-2","type":"waits-for","metadata":"{\"gate\":\"any-children\"}"},
		{"depends_on_id":"x-2","type":"waits-for","metadata":{"also_blocks":true}},
		{"depends_on_id":"x-3","type":"waits-for","metadata":"{"}]`).Edges
	want := []bead.Edge{{To: "x-2", Type: "waits-for", AnyChildren: true}, {To: "x-2", Type: "waits-for", AlsoBlocks: true}, {To: "x-3", Type: "waits-for"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAMemory(t *testing.T) {
	b, err := new(Decoder).Decode([]byte(`{"_type":"memory","key":"tides","value":"Twice a day"}`))
	if err != nil || !b.IsMemory() || b.ID != "mem:tides" || b.Title != "tides" || b.Description != "Twice a day" {
		t.Errorf("got %+v, %v", b, err)
	}
}

func TestWhyALineIsNoBead(t *testing.T) {
	for want, lines := range map[error][]string{
		ErrConflictMarker: {"<<<<<<< HEAD", "||||||| base", "=======", ">>>>>>> 1a2b3c (subject)"},
		ErrLFSPointer:     {"version https://git-lfs.github.com/spec/v1"},
		ErrNotJSON:        {`{"id":"x-1","title":"cut of`, `tail","priority":1}`, `[{"id":"x-1"}]`, `"x-1"`, "null", `{"id":"x-1"}{"id":"x-2"}`, "\x00", strings.Repeat(`{"a":`, 1<<20)},
		ErrNoID:           {`{}`, `{"id":" "}`, `{"id":null}`, `{"_type":"memory","value":"v"}`},
	} {
		for _, line := range lines {
			if b, err := new(Decoder).Decode([]byte(line)); b != nil || !errors.Is(err, want) {
				t.Errorf("%.40q: got %v, %v; want %v", line, b, err, want)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(wholeLine))
	f.Add([]byte(`{"id":"a","title":"\u00e9\n\ud83e\uddad","parent":["b"],"priority":"P1","created_at":"2026-01-02 04:00:00-08:00"}`))
	f.Add([]byte(`{"_type":"memory","key":"k","value":[1,{}]}`))
	var reused Decoder
	f.Fuzz(func(t *testing.T, line []byte) {
		b, err := new(Decoder).Decode(line)
		if again, againErr := reused.Decode(line); !errors.Is(againErr, err) || !reflect.DeepEqual(again, b) {
			t.Fatalf("a new decoder gives %+v, %v, and a used one %+v, %v", b, err, again, againErr)
		}
		// Whatever encoding/json reads as a bead must be read alike. They differ on lone surrogates.
		var members map[string]json.RawMessage
		var id, title string
		if json.Unmarshal(line, &members) == nil && members["_type"] == nil && strings.Count(string(line), "[")+strings.Count(string(line), "{") < 100 &&
			json.Unmarshal(members["id"], &id) == nil && json.Unmarshal(members["title"], &title) == nil &&
			strings.TrimSpace(id) != "" && !strings.ContainsRune(id+title, utf8.RuneError) && (err != nil || b.ID != id || b.Title != title) {
			t.Fatalf("got %+v, %v; want id %q and title %q", b, err, id, title)
		}
		if err != nil {
			return
		}
		for _, text := range b.Record().Texts {
			if !utf8.ValidString(text.Body) {
				t.Fatalf("%v is not UTF-8: %q", text.Field, text.Body)
			}
		}
		if _, err := json.Marshal(b); err != nil {
			t.Fatalf("the bead cannot be written: %v", err)
		}
	})
}
