package config

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func path(dotted string) []string { return strings.Split(dotted, ".") }

func newJSON(text string) *JSON { return &JSON{Text: text, Empty: map[string]string{}} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestJSONSetFollowsTheDocumentsStyle(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after string }{
		"no text":          {"", "{\n  \"a\": {\n    \"b\": true\n  }\n}\n"},
		"empty object":     {"{}", "{\n  \"a\": {\n    \"b\": true\n  }\n}"},
		"one line":         {`{"x":"Zoë"}`, `{"x":"Zoë", "a": {"b": true}}`},
		"empty parent":     {`{"a":{ }}`, `{"a":{"b": true}}`},
		"tabs and CRLF":    {"{\r\n\t\"x\": 1\r\n}\r\n", "{\r\n\t\"x\": 1,\r\n\t\"a\": {\r\n\t\t\"b\": true\r\n\t}\r\n}\r\n"},
		"comment at end":   {"{\"a\": {\n    \"x\": 1 // mine\n}}", "{\"a\": {\n    \"x\": 1, // mine\n    \"b\": true\n}}"},
		"trailing comma":   {"{\"a\": {\n  \"x\": 1,\n}}", "{\"a\": {\n  \"x\": 1,\n  \"b\": true,\n}}"},
		"only a comment":   {"{\"a\": {\n  // mine\n}}", "{\"a\": {\n  // mine\n  \"b\": true\n}}"},
		"BOM":              {bom + `{"a":{"x":1}}`, bom + `{"a":{"x":1, "b": true}}`},
		"unended comment":  {`{"a":{"x":1}} // end`, `{"a":{"x":1, "b": true}} // end`},
		"duplicate parent": {`{"a":{"x":1},"a":{"y":1}}`, `{"a":{"x":1},"a":{"y":1, "b": true}}`},
	} {
		t.Run(name, func(t *testing.T) {
			d := newJSON(c.before)
			must(t, d.Set(path("a.b"), True))
			if d.Text != c.after {
				t.Errorf("Set gave %q, want %q", d.Text, c.after)
			}
			must(t, d.Delete(path("a.b")))
			if d.Text != c.before {
				t.Errorf("Delete gave %q, want %q", d.Text, c.before)
			}
		})
	}
}

func TestJSONSetReplacesOnlyADifferentValue(t *testing.T) {
	t.Parallel()
	d := newJSON(`{"same": [ "x", /* why */ "\u0079" ], "other": /* c */ "old" }`)
	must(t, d.Set(path("same"), List("x", "y")))
	must(t, d.Set(path("other"), String(`C:\new "one"`)))
	if want := `{"same": [ "x", /* why */ "\u0079" ], "other": /* c */ "C:\\new \"one\"" }`; d.Text != want {
		t.Errorf("got %s, want %s", d.Text, want)
	}
}

func TestJSONDeleteWhatOthersWrote(t *testing.T) {
	t.Parallel()
	for before, after := range map[string]string{
		"{\n  \"a\": 1,\n  \"x\": 2\n}":   "{\n  \"x\": 2\n}",
		`{"x": 1, "a": 2, "y": 3}`:        `{"x": 1, "y": 3}`,
		`{"a":1,"x":2,"a":3}`:             `{"x":2}`,
		"{\"x\": 1, // mine\n \"a\": 2}":  "{\"x\": 1 // mine\n}",
		"{\n\"a\": 1, // mine\n\"x\": 2}": "{\n// mine\n\"x\": 2}",
		"// mine\n{\"a\": 1}":             "// mine\n{}",
		"{\"a\": 1}\n":                    "",
		`["a"]`:                           `["a"]`,
	} {
		d := newJSON(before)
		must(t, d.Delete(path("a")))
		if d.Text != after {
			t.Errorf("%q became %q, want %q", before, d.Text, after)
		}
	}
}

func TestJSONRefusesWhatItCannotEdit(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"a": `:            "not valid JSON: line 2",
		`[]`:                "the document is not an object",
		`{"a": null}`:       `"a" is not an object`,
		`{"a": {"b": "x"}}`: `"a.b" is not a list`,
	} {
		d := newJSON(text)
		if err := d.Add(path("a.b"), "x"); err == nil || !strings.Contains(err.Error(), want) || d.Text != text {
			t.Errorf("%s: got %v and %s, want %q and no change", text, err, d.Text, want)
		}
	}
}

// randomJSON spells a document with the given gaps between its tokens.
func randomJSON(r *rand.Rand, gaps []string, trailingCommas bool) string {
	gap := func() string { return gaps[r.IntN(len(gaps))] }
	join := func(opening, closing string, parts ...string) string {
		var kept []string
		for _, part := range parts {
			if r.IntN(2) == 0 {
				kept = append(kept, gap()+part+gap())
			}
		}
		inside := strings.Join(kept, ",")
		if trailingCommas && len(kept) > 0 && r.IntN(2) == 0 {
			inside += ","
		}
		return opening + inside + gap() + closing
	}
	return gap() + join("{", "}",
		`"servers":`+gap()+join("{", "}", `"x":{}`, `"y":[1]`),
		`"permissions":`+gap()+join("{", "}", `"allow":`+join("[", "]", `"x"`, `2`), `"deny":[]`),
		`"z":"é"`) + gap()
}

func TestJSONRemovalIsTheExactInverse(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 4000 {
		strict := i%2 == 0
		gaps := []string{"", "", " ", "\n", "\n  ", "\r\n\t", " \n\n"}
		if !strict {
			gaps = append(gaps, " // c\n", "/* c */", "/*\n*/ ")
		}
		before := randomJSON(r, gaps, !strict)
		d := newJSON(before)
		install := func() string {
			must(t, d.Set(path("servers.us.command"), String("run")))
			must(t, d.Set(path("servers.us.args"), List("a", "b")))
			must(t, d.Add(path("permissions.allow"), "us"))
			return d.Text
		}
		once := install()
		if install() != once || !d.Has(path("servers.us.args")) || strict && !json.Valid([]byte(once)) {
			t.Fatalf("%q became %q, then %q", before, once, d.Text)
		}
		must(t, d.Delete(path("servers.us")))
		must(t, d.Drop(path("permissions.allow"), "us"))
		if d.Text != before || len(d.Empty) > 0 {
			t.Fatalf("%q became %q and came back as %q, leaving %v", before, once, d.Text, d.Empty)
		}
	}
}
