package config

import (
	"strings"
	"testing"
)

func TestTOMLRemovalIsTheExactInverse(t *testing.T) {
	t.Parallel()
	const table = "[s.us]\na = \"x\"\nb = true"
	for before, after := range map[string]string{
		"":                       table + "\n",
		"\n":                     "\n\n" + table + "\n",
		bom:                      bom + table + "\n",
		bom + "k = 1\n":          bom + "k = 1\n\n" + table + "\n",
		"k = 1":                  "k = 1\n\n" + table,
		"[s]\n# mine\n\n":        "[s]\n# mine\n\n\n" + table + "\n",
		"[s.x]\r\nk = 1\r\n":     "[s.x]\r\nk = 1\r\n\r\n[s.us]\r\na = \"x\"\r\nb = true\r\n",
		"k = '''\n[s.us]\n'''\n": "k = '''\n[s.us]\n'''\n\n" + table + "\n",
	} {
		d := &TOML{before}
		for range 2 {
			must(t, d.Set(path("s.us.a"), String("x")))
			must(t, d.Set(path("s.us.b"), True))
			if d.Text != after {
				t.Errorf("%q became %q, want %q", before, d.Text, after)
			}
		}
		must(t, d.Delete(path("s.us")))
		if d.Text != before {
			t.Errorf("%q came back as %q", before, d.Text)
		}
	}
}

func TestTOMLEditsATableThatIsThere(t *testing.T) {
	t.Parallel()
	d := &TOML{`[s."us"] # mine
a = [
  "old",
] # why
own = 1

# about x
[s.x]
k = 1

[ s.us.env ]
A = "1"
`}
	must(t, d.Set(path("s.us.a"), List("new")))
	must(t, d.Set(path("s.us.b"), True))
	want := "[s.\"us\"] # mine\na = [\"new\"] # why\nown = 1\nb = true\n\n# about x\n[s.x]\nk = 1\n\n[ s.us.env ]\nA = \"1\"\n"
	if d.Text != want {
		t.Errorf("Set gave %q, want %q", d.Text, want)
	}
	must(t, d.Delete(path("s.us")))
	if want := "\n# about x\n[s.x]\nk = 1\n"; d.Text != want || d.Has(path("s.us")) {
		t.Errorf("Delete gave %q, want %q", d.Text, want)
	}
}

func TestTOMLRefusesWhatItCannotEdit(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"k = 1\n[s\n":              "not valid TOML: line 2",
		"s = { x = { k = 1 } }\n":  "cannot be edited safely",
		"[s]\nus = { a = 'y' }\n":  "cannot be edited safely",
		"[s]\nus.other = 1\n":      "cannot be edited safely",
		"[[s.us]]\nother = 1\n":    "cannot be edited safely",
		"[s.us]\nk = 1\n[s.us]\n#": "not valid TOML",
	} {
		d := &TOML{text}
		if err := d.Set(path("s.us.a"), String("x")); err == nil || !strings.Contains(err.Error(), want) || d.Text != text {
			t.Errorf("%q: got %v and %q, want %q and no change", text, err, d.Text, want)
		}
	}
	d := &TOML{"s = { us = { a = 1 } }\n"}
	if err := d.Delete(path("s.us")); err == nil {
		t.Errorf("Delete inside an inline table gave %q and no error", d.Text)
	}
}
