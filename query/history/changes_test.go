package history

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"bd-explore/internal/bead"
)

func sample() *bead.Bead {
	return &bead.Bead{
		Card:        bead.Card{ID: "b-1", Title: "T", Status: bead.Open, DeferUntil: time.Unix(86400, 0), Edges: []bead.Edge{{To: "b-2", Type: bead.Blocks}, {To: "b-3", Type: bead.WaitsFor}}},
		Description: "D", Labels: []string{"x", "y"}, Comments: []bead.Comment{{Author: "al", Text: "hi"}},
	}
}

func TestChangesAndDigestsAgree(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit func(*bead.Bead)
		want string
		twin bool
	}{
		"times":    {func(b *bead.Bead) { b.Updated, b.ClosedAt, b.Comments[0].Created = time.Now(), time.Now(), time.Now() }, "[]", true},
		"rounding": {func(b *bead.Bead) { b.DeferUntil = b.DeferUntil.Add(-time.Millisecond).In(time.FixedZone("", 3600)) }, "[]", true},
		"order":    {func(b *bead.Bead) { slices.Reverse(b.Labels); slices.Reverse(b.Edges) }, "[]", true},
		"hashes": {func(b *bead.Bead) {
			b.Extra = []bead.Member{{Key: "content_hash", JSON: `"ab"`}, {Key: "external_ref", JSON: "null"}}
		}, "[]", true},
		"ref":      {func(b *bead.Bead) { b.ExternalRef = "gh-1" }, "[[external_ref  gh-1]]", true},
		"label":    {func(b *bead.Bead) { b.Labels[1] = "z" }, "[[labels  z] [labels y ]]", true},
		"edge":     {func(b *bead.Bead) { b.Edges = b.Edges[1:] }, "[[dependencies blocks b-2 ]]", true},
		"option":   {func(b *bead.Bead) { b.Edges[1].AnyChildren = true }, "[[dependencies  waits-for b-3 (any-children)] [dependencies waits-for b-3 ]]", true},
		"closed":   {func(b *bead.Bead) { b.Status, b.CloseReason = bead.Closed, "done" }, "[[status open closed] [close_reason  done]]", false},
		"moved":    {func(b *bead.Bead) { b.Description, b.Notes = "", "D" }, "[[description D ] [notes  D]]", false},
		"repeated": {func(b *bead.Bead) { b.Comments = append(b.Comments, b.Comments[0]) }, "[[comments  al: hi]]", false},
	} {
		before, after := sample(), sample()
		c.edit(after)
		var changes [][]string
		for _, change := range Changes(before, after) {
			changes = append(changes, []string{change.Field, change.Old, change.New})
		}
		if got := fmt.Sprint(changes); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if same := before.Digest() == after.Digest(); same != (c.want == "[]") {
			t.Errorf("%s: the digests are equal: %v", name, same)
		}
		if twin := before.Record().Digest() == after.Record().Digest(); twin != c.twin {
			t.Errorf("%s: twins: %v", name, twin)
		}
	}
}
