package integration

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAnExportIsReadHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	issues := []issue{{ID: "w-1", Title: "Feed the walrus 🦭", Description: "<<<<<<< is quoted\r\nhere"}, {ID: "AI Search-2", Title: "海象に餌をやる", Priority: 3}}
	plain := jsonl(issues...)
	crlf := bytes.ReplaceAll(plain, []byte("\n"), []byte("\r\n"))
	utf16 := func(order unicode.Endianness) []byte {
		data, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(crlf)
		check(t, err)
		return data
	}
	s := newSandbox(t)
	want := contentsOf(readIssues(plain))
	for name, export := range map[string][]byte{
		"byte order mark":      slices.Concat([]byte("\ufeff"), plain),
		"CRLF":                 crlf,
		"UTF-16":               utf16(unicode.LittleEndian),
		"UTF-16, big-endian":   utf16(unicode.BigEndian),
		"blank lines":          bytes.ReplaceAll(plain, []byte("\n"), []byte("\n\n \t\n")),
		"no final newline":     bytes.TrimSpace(plain),
		"two files, with BOMs": slices.Concat([]byte("\ufeff"), jsonl(issues[0]), []byte("\ufeff"), jsonl(issues[1])),
	} {
		commit := s.commit(export, name)
		fromFile := s.inventory()
		s.write(exportPath, nil)
		for _, got := range []inventory{fromFile, s.uncached().inventory("--at", commit)} {
			wantBeads(t, name, got, want)
			wantEqual(t, name+": warnings", got.Warnings)
		}
	}
}

func TestOfTwoVersionsTheLaterInstantWins(t *testing.T) {
	t.Parallel()
	// As text, the older one sorts last.
	newer := string(jsonl(issue{ID: "w-1", Title: "newer", UpdatedAt: "2026-01-01T20:00:00.5-08:00"}))
	older := string(jsonl(issue{ID: "w-1", Title: "older", UpdatedAt: "2026-01-02T04:00:00Z"}))
	buried := string(jsonl(issue{ID: "w-1", Title: "(deleted)", Status: "tombstone"}))
	s := newSandbox(t)
	for export, warning := range map[string]string{
		newer + older:  "using line 1",
		older + newer:  "using line 2",
		newer + buried: "using line 1",
		"<<<<<<< HEAD\n" + newer + "||||||| base\n" + buried + "=======\n" + older + ">>>>>>> side\n": "line 1: a merge conflict marker",
	} {
		s.write(exportPath, []byte(export))
		got := s.inventory()
		wantBeads(t, export, got, contentsOf(readIssues([]byte(newer))))
		wantText(t, strings.Join(got.Warnings, "\n"), warning, "w-1 is also on line")
	}
}

func TestABrokenLineCostsOnlyThatLine(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(slices.Concat(jsonl(walrus), []byte("\nof a line\"}\n[1]\n{\"title\":\"no id\"}\n{\"id\":\"w-2\",\"title\":\"walrus caf\xe9\"}\n{\"id\":\"w-3\",\"title\":\"walrus cut of")), "Start")
	for range 2 { // the second answer comes from the cache
		r := s.run("walrus")
		wantEqual(t, "hits", slices.Sorted(slices.Values(hitIDs(r.stdout))), "w-1", "w-2")
		wantText(t, r.stderr, "line 3: skipped", "line 4: skipped", "line 5: skipped", "line 6: not UTF-8", "line 7: skipped")
	}
}

func TestAnOddValueCostsOnlyThatValue(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, member := range []string{
		`"created_at":"2026-01-01T00:00:00+24:00"`, `"updated_at":"9999-12-31T23:59:59-08:00"`, `"defer_until":"soon"`, `"closed_at":{}`,
		`"priority":160`, `"priority":-1`, `"priority":1e999`, `"priority":NaN`, `"status":null`, `"labels":[null,7,{}]`, `"comments":[[],null]`,
		`"dependencies":[{"depends_on_id":"w-2"},{"depends_on_id":"w-2","type":"parent-child"}]`, `"parent":"\u001b[2J"`, `"score":"high"`,
		`"description":"\ud800 \u0000"`, `"size":-inf`,
	} {
		s.commit([]byte(`{"id":"w-2","title":"Feed the walrus",`+member+"}\n"), "Odd")
		for _, q := range [][]string{{"walrus"}, {"walrus", "--json"}, {"triage", "--json"}, {"history", "w-2", "--json"}} {
			if r := s.run(q...); r.status != 0 || r.stderr != "" || q[0] != "triage" && !strings.Contains(r.stdout, "w-2") {
				t.Errorf("%s: %q gave %+v", member, q, r)
			}
		}
	}
}

func TestAFileThatIsNoExportIsAnError(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for export, cause := range map[string]string{
		"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n": "Git LFS pointer",
		"[\n  {\n    \"id\": \"w-1\",\n    \"title\": \"walrus\"\n  }\n]\n":         "not one complete JSON object",
		"SQLite format 3\x00\x10\x00\x01":                                           "no line is a bead",
		`{"kind":"interaction","text":"walrus"}`:                                    "no id",
	} {
		s.commit([]byte(export), "Not an export")
		for _, at := range []string{"HEAD", "HEAD", "now"} {
			if r := s.run("walrus", "--at", at); r.status != 1 || r.stdout != "" || !strings.Contains(r.stderr, cause) {
				t.Errorf("want %q at %s, got %+v", cause, at, r)
			}
		}
	}
}

func TestAnEmptyExportIsAnEmptyStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, neighbour := range []string{"interactions", "deletions", "beads.left", "beads.base", "sync_base", "routes", "issues.backup"} {
		s.write(".beads/"+neighbour+".jsonl", jsonl(walrus))
	}
	for _, export := range []string{"", "\n"} {
		s.commit([]byte(export), "Empty")
		wantText(t, s.text("walrus"), "no matches")
		wantText(t, s.text("walrus", "--at", "now"), "no matches")
	}
}
