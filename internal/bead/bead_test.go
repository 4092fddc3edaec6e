package bead

import (
	"errors"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	t.Parallel()
	ids := []string{"bd-12", "bd-12", "bd-112", "bd-12.1", "bd-ab", "bd-AB", "bd-xyz", "a-7", "b-7"}
	for text, want := range map[string]string{
		"bd-12": "bd-12", "12": "bd-12", "112": "bd-112", "2": "bd-112 bd-12", ".1": "bd-12.1", "xy": "bd-xyz", "BD-XYZ": "bd-xyz",
		"AB": "bd-AB", "Ab": "bd-AB bd-ab", "7": "a-7 b-7", "q": "",
	} {
		got, err := Resolve(text, ids)
		if unresolved, ok := errors.AsType[*IDError](err); ok {
			got = strings.Join(unresolved.Candidates, " ")
		}
		if got != want || (err == nil) != (len(strings.Fields(want)) == 1) {
			t.Errorf("Resolve(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestIDErrorCountsWhatItDoesNotList(t *testing.T) {
	t.Parallel()
	err := &IDError{Text: "x", Candidates: strings.Fields("a b c d e f g h i j k l")}
	if !strings.Contains(err.Error(), "i, j and 2 more") {
		t.Errorf("got %q", err)
	}
}

func TestEdges(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind, out, in   string
		blocker, parent bool
	}{
		{"blocks", "blocked by", "blocks", true, false},
		{"blocked-by", "blocked by", "blocks", true, false},
		{"conditional-blocks", "conditionally blocked by", "conditionally blocks", true, false},
		{"waits-for", "waits for", "awaited by", true, false},
		{"parent-child", "child of", "children", false, true},
		{"parent_child", "child of", "children", false, true},
		{"supersedes", "superseded by", "supersedes", false, false},
		{"signed_off", "signed_off", "signed_off (incoming)", false, false},
	} {
		e := Edge{Type: c.kind}
		if out, in := e.Relations(); out != c.out || in != c.in || e.IsBlocker() != c.blocker || e.IsParent() != c.parent {
			t.Errorf("%s: got %q, %q, %v, %v", c.kind, out, in, e.IsBlocker(), e.IsParent())
		}
	}
}
