package graph

import (
	"fmt"
	"testing"

	"bd-explore/query/answer"
)

// path writes a step as id:depth<via, then /through, and † if it is past.
func path(s answer.Step) string {
	text := fmt.Sprintf("%s:%d<%s", s.ID, s.Depth, s.Via)
	if s.Through != "" {
		text += "/" + s.Through
	}
	if s.Past {
		text += "†"
	}
	return text
}

func TestBlast(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, beads, blockedBy, upstream, downstream, cycles string }{
		{"a diamond", "a; b >a; c >a; r >c >b; x >r; y >x >r", "[b:1<r c:1<r]", "[b:1<r c:1<r a:2<b]", "[x:1<r y:1<r]", "[]"},
		{"other edges are not followed", "a; r related>a >gone; x discovered-from>r", "[]", "[]", "[]", "[]"},
		{"blocked-by is listed but does not block", "a; r blocked-by>a; x blocked-by>r", "[]", "[a:1<r]", "[x:1<r]", "[]"},
		{"live work comes first", "a closed >x; b; r >a >b; x", "[b:1<r]", "[b:1<r a:1<r† x:2<a†]", "[]", "[]"},
		{"a live path beats a shorter closed one", "a closed >x; b >c; c >x; r >a >b; x", "[b:1<r]", "[b:1<r c:2<b x:3<c a:1<r†]", "[]", "[]"},
		{"a closed root", "r closed >a; a; x >r", "[]", "[a:1<r]", "[x:1<r]", "[]"},
		{"inherited blockers", "x >y; y; top >x; e ^top; r ^e", "[x:1<r/top]", "[x:1<r/top y:2<x]", "[]", "[]"},
		{"a closed parent passes nothing on", "x; e closed >x; r ^e", "[]", "[]", "[]", "[]"},
		{"heirs", "r; own ^r; e >r; a ^e; b parent_child>e; z >a", "[]", "[]", "[e:1<r a:2<e b:2<e z:3<a]", "[]"},
		{"awaited children", "s closed; a ^s; b closed ^s; r waits-for>s", "[a:1<r/s]", "[a:1<r/s s:1<r† b:1<r/s†]", "[]", "[]"},
		{"an awaited child", "s; r ^s; w waits-for>s; x >s", "[]", "[]", "[w:1<r/s]", "[]"},
		{"a cycle", "r >a; a >b; b >r", "[a:1<r]", "[a:1<r b:2<a]", "[b:1<r a:2<b]", "[[a b r]]"},
		{"a cycle further off", "r >a; a >b; b blocked-by>a; y >z; z >y", "[a:1<r]", "[a:1<r b:2<a]", "[]", "[[a b]]"},
		{"an epic blocked by its child", "e >r; r ^e", "[r:1<r/e]", "[]", "[e:1<r]", "[[e r]]"},
		{"a child that waits for its siblings", "s; r ^s waits-for>s", "[r:1<r/s]", "[s:1<r]", "[]", "[[r]]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b, _ := graphOf(c.beads).Blast("r")
			want(t, "blocked", b.Blocked, fmt.Sprint(c.blockedBy != "[]"))
			want(t, "blocked by", each(b.BlockedBy, path), c.blockedBy)
			want(t, "upstream", each(b.Upstream, path), c.upstream)
			want(t, "downstream", each(b.Downstream, path), c.downstream)
			want(t, "cycles", b.Cycles.Cycles, c.cycles)
		})
	}
}

func TestBlastAncestors(t *testing.T) {
	t.Parallel()
	g := graphOf("top; e parent_child>top; r ^e; a closed ^e; b closed ^top; kid ^r")
	b, _ := g.Blast("r")
	progress := func(e answer.Epic) string { return fmt.Sprintf("%s:%d/%d", e.ID, e.Closed, e.Total) }
	want(t, "root", progress(b.Root), "r:0/1")
	want(t, "ancestors", each(b.Ancestors, progress), "[e:1/3 top:2/5]")
	if _, ok := g.Blast("gone"); ok {
		t.Error("a missing bead has a blast")
	}
}

func TestBlastSaysWhyNotReady(t *testing.T) {
	t.Parallel()
	for beads, why := range map[string]string{
		"r":               "",
		"r closed":        "its status is closed",
		"r until=2":       "it is deferred until 2026-06-03",
		"r ^e; e until=2": "its parent e is deferred until 2026-06-03",
		"r type=gate":     "its type is gate",
	} {
		b, _ := graphOf(beads).Blast("r")
		want(t, beads, b.NotReady, why)
		want(t, beads+": ready", b.Ready, fmt.Sprint(why == ""))
	}
}
