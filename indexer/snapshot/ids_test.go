package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestVersionsAreTheSameOnceThereIsATable(t *testing.T) {
	t.Parallel()
	words := []string{"Case", "case"}
	for n := range 200 {
		words = append(words, fmt.Sprint("w", n))
	}
	export := lines(words...)
	ix := open(t, t.TempDir())
	check(t, ix.Use(func() error {
		before, _ := ensure(t, ix, "before", export)
		after, _ := ensure(t, ix, "after", strings.ReplaceAll(export, `"title":"w1`, `"title":"new`))
		for _, docs := range []Docs{after.Docs(), Union(before.Docs(), after.Docs())} {
			busy := ix.Compose(docs, nil)
			for _, word := range slices.Concat(words, words, []string{"absent"}) {
				got := busy.Versions("x-" + word)
				want := ix.Compose(docs, nil).Versions("x-" + word)
				if !slices.Equal(got, want) {
					t.Errorf("x-%s: got %v, want %v", word, got, want)
				}
			}
			if busy.ids == nil {
				t.Error("no table was made")
			}
		}
		return nil
	}))
}
