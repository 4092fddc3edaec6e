package graph

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"bd-explore/internal/bdtest"
	"bd-explore/internal/bead"
)

// generate makes the beads n0, n1, ..., each as spec says in the notation of parse.
func generate(n int, spec func(i int) string) []*bead.Card {
	specs := make([]string, n)
	for i := range specs {
		specs[i] = fmt.Sprintf("n%d %s", i, spec(i))
	}
	return parse(strings.Join(specs, ";"))
}

// shape is a graph of n beads on which a careless algorithm is quadratic.
type shape struct {
	name string
	spec func(i int) string
	// The rest is what n0 holds back, and the length of the critical path.
	downstream, critical int
	partial              bool
}

func shapes(n int) []shape {
	when := func(ok bool, yes, no string) string {
		if ok {
			return yes
		}
		return no
	}
	to := func(edge string, i int) string { return fmt.Sprint(" ", edge, "n", i) }
	half := n / 2
	return []shape{
		{"chain", func(i int) string { return to(">", i-1) }, n - 1, n, false},
		{"ladder", func(i int) string { return to(">", i-1) + to(">", i-2) }, n - 1, n, false},
		{"nested parents", func(i int) string { return to(when(i == 1, ">", "^"), i-1) }, n - 1, 2, false},
		{"ring", func(i int) string { return to(">", i-1) + when(i == 1, to(">", n-1), "") }, n - 1, 2, false},
		{"gate", func(i int) string { return when(i == 1, "", to(when(i <= half, "^", "waits-for>"), 1)) }, half - 1, 2, true},
		{"many heads, one tail", func(i int) string { return when(i < half, "", to(">", i-1)+to(">", i-half)) }, half, half + 1, true},
	}
}

// At either size a recursion overflows the small stack. At the long one, time that
// is quadratic outlasts the test's deadline.
func TestHugeGraphs(t *testing.T) {
	n := bdtest.Sized(5_000, 100_000)
	defer debug.SetMaxStack(debug.SetMaxStack(128 << 10))
	for _, s := range shapes(n) {
		t.Run(s.name, func(t *testing.T) {
			src := newStore(generate(n, s.spec))
			g := New(src, today)
			got := g.Triage(TriageOptions{Limit: 1, Keep: func(id string) bool { return id == "n0" }})
			want(t, "critical path", len(got.CriticalPath), fmt.Sprint(s.critical))
			pick := got.Recommendations[0]
			want(t, "partial", pick.DownstreamPartial, fmt.Sprint(s.partial))
			if pick.Downstream == 0 || pick.Downstream > s.downstream || !s.partial && pick.Downstream < s.downstream {
				t.Errorf("n0 holds back %d beads, want %d", pick.Downstream, s.downstream)
			}
			first, _ := g.Blast("n0")
			want(t, "downstream", len(first.Downstream), fmt.Sprint(s.downstream))
			last, _ := g.Blast(fmt.Sprint("n", n-1))
			want(t, "the last is blocked", last.Blocked, "true")
			if src.reads > 2*n {
				t.Errorf("%d reads of %d beads", src.reads, n)
			}
		})
	}
}

func BenchmarkHugeGraphs(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for _, s := range shapes(n) {
			src := newStore(generate(n, s.spec))
			b.Run(fmt.Sprintf("triage/%s/%d", s.name, n), func(b *testing.B) {
				for b.Loop() {
					New(src, today).Triage(TriageOptions{Limit: 5})
				}
			})
			b.Run(fmt.Sprintf("blast/%s/%d", s.name, n), func(b *testing.B) {
				for b.Loop() {
					New(src, today).Blast("n0")
				}
			})
		}
	}
}
