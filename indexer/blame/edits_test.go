package blame

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

func TestAnEditTakesLinesBackToWhereTheyWere(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	var old []string
	for i := range 30 {
		old = append(old, fmt.Sprintln("-- a/old", i))
	}
	g.Commit("first", "f", strings.Join(old, ""))
	r := newReader(t, g)
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 23))
		now := slices.Clone(old)
		for i := range 6 {
			at := random.IntN(len(now) - 1)
			now = slices.Replace(now, at, at+random.IntN(3), slices.Repeat([]string{fmt.Sprintln("@@ new", i)}, random.IntN(3))...)
		}
		g.Write("f", strings.Join(now, ""))
		edits, err := r.Edits(t.Context(), r.index.Tip())
		g.Check(err)
		for i, line := range now {
			before, written := edits[0].Before(Lines{i + 1, i + 1})
			was := slices.Index(old, line) + 1
			if was == 0 && written != 1 || was > 0 && (written != 0 || !slices.Equal(before, []Lines{{was, was}})) {
				t.Errorf("seed %d: %q was at %d, not at %v with %d written", seed, line, was, before, written)
			}
		}
	}
}

func TestManyRangesAreJoinedIntoFew(t *testing.T) {
	if got := joined([]Lines{{7, 9}, {1, 2}, {3, 4}, {8, 8}}); !slices.Equal(got, []Lines{{1, 4}, {7, 9}}) {
		t.Errorf("got %v", got)
	}
	var many []Lines
	for i := range 5000 {
		many = append(many, Lines{1 + 3*i, 1 + 3*i})
	}
	if got := joined(many); len(got) > 200 || got[0].First != 1 || got[len(got)-1].Last != many[len(many)-1].Last {
		t.Errorf("got %d ranges, from %v", len(got), got[0])
	}
}
