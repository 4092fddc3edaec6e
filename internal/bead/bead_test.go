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
		"bd-1": "", "BD-11": "", "bd-12.": "", "bd-": "", "d-xy": "bd-xyz", "b-": "",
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

func TestAnIDWithAPrefixIsWhole(t *testing.T) {
	t.Parallel()
	_, err := Resolve("mill-3", []string{"mill-31", "mill-3.1", "saw-mill-3", "mill-7"})
	want := `no bead has the id "mill-3" (similar ids: mill-3.1, mill-31, saw-mill-3)`
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestReplaceIDs(t *testing.T) {
	t.Parallel()
	replacements := map[string]string{"t-1": "u-a", "t-1.2": "u-b", "my-app-x": "t-1"}
	for text, want := range map[string]string{
		"t-1, (t-1.2) and t-1.3.": "u-a, (u-b) and u-a.3.", "t-12 at-1 t-1_ T-1": "t-12 at-1 t-1_ T-1", "é my-app-x": "é t-1", "-": "-",
	} {
		if got := ReplaceIDs(text, replacements); got != want {
			t.Errorf("ReplaceIDs(%q) = %q, want %q", text, got, want)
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
