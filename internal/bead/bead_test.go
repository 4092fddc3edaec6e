package bead

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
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

func sample() *Bead {
	return &Bead{
		Card:        Card{ID: "b-1", Title: "T", Status: Open, DeferUntil: time.Unix(86400, 0), Edges: []Edge{{To: "b-2", Type: Blocks}, {To: "b-3", Type: WaitsFor}}},
		Description: "D", Labels: []string{"x", "y"}, Comments: []Comment{{Author: "al", Text: "hi"}},
	}
}

func TestChangesAndDigestsAgree(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit func(*Bead)
		want string
		twin bool
	}{
		"times":    {func(b *Bead) { b.Updated, b.ClosedAt, b.Comments[0].Created = time.Now(), time.Now(), time.Now() }, "[]", true},
		"rounding": {func(b *Bead) { b.DeferUntil = b.DeferUntil.Add(-time.Millisecond).In(time.FixedZone("", 3600)) }, "[]", true},
		"order":    {func(b *Bead) { slices.Reverse(b.Labels); slices.Reverse(b.Edges) }, "[]", true},
		"hashes":   {func(b *Bead) { b.Extra = []Member{{"content_hash", `"ab"`}, {"external_ref", "null"}} }, "[]", true},
		"ref":      {func(b *Bead) { b.Extra = []Member{{"external_ref", `"gh-1"`}} }, "[{external_ref  gh-1}]", true},
		"label":    {func(b *Bead) { b.Labels[1] = "z" }, "[{labels  z} {labels y }]", true},
		"edge":     {func(b *Bead) { b.Edges = b.Edges[1:] }, "[{dependencies blocks b-2 }]", true},
		"closed":   {func(b *Bead) { b.Status, b.CloseReason = Closed, "done" }, "[{status open closed} {close_reason  done}]", false},
		"moved":    {func(b *Bead) { b.Description, b.Notes = "", "D" }, "[{description D } {notes  D}]", false},
		"repeated": {func(b *Bead) { b.Comments = append(b.Comments, b.Comments[0]) }, "[{comments  al: hi}]", false},
	} {
		before, after := sample(), sample()
		c.edit(after)
		if got := fmt.Sprint(Changes(before, after)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if same := before.Digest() == after.Digest(); same != (c.want == "[]") {
			t.Errorf("%s: the digests are equal: %v", name, same)
		}
		if twin := before.TextDigest() == after.TextDigest(); twin != c.twin {
			t.Errorf("%s: twins: %v", name, twin)
		}
	}
}
