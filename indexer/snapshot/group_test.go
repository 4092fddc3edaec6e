package snapshot

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// askAll reads a store of one word from each of dirs as a Joint, calling also
// with that. It returns the titles, and how many lines each index analysed.
func askAll(t *testing.T, dirs []string, also func(*Joint)) (got []string, analysed []int) {
	words := series("word", len(dirs))
	var indexes []*Index
	for _, dir := range dirs {
		indexes = append(indexes, open(t, dir))
	}
	parts := make([]*Snapshot, len(dirs))
	analysed = make([]int, len(dirs))
	check(t, Use(func(g *Group) error {
		Share(len(indexes), 2, func(i int) {
			g.Open(indexes[i])
			snap, n := ensure(t, indexes[i], "key", lines(words[i]))
			parts[i] = snap
			analysed[i] += n
		})
		joint := Join(parts...)
		also(joint)
		got = titles(joint.Snapshot)
		return nil
	}))
	return got, analysed
}

func TestOnlyTheDamagedOneOfSeveralIndexesIsRebuilt(t *testing.T) {
	t.Parallel()
	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir()}
	askAll(t, dirs, func(*Joint) {})

	// A segment is checked on first use, which here is when the parts are joined.
	path := files(t, dirs[1], segmentSuffix)[0]
	data := must(os.ReadFile(path))
	data[headerSize] ^= 1
	check(t, os.WriteFile(path, data, 0o600))

	got, analysed := askAll(t, dirs, func(*Joint) {})
	if !slices.Equal(got, series("word", 3)) || !slices.Equal(analysed, []int{0, 1, 0}) {
		t.Errorf("read %q, and analysed %v", got, analysed)
	}
}

func TestABugOverSeveralIndexesCostsNoRebuild(t *testing.T) {
	t.Parallel()
	dirs := []string{t.TempDir(), t.TempDir()}
	text := panicOf(func() { askAll(t, dirs, func(*Joint) { aBugOfOurs() }) })
	if !strings.Contains(text, "aBugOfOurs") {
		t.Errorf("the panic is %s", text)
	}
	if _, analysed := askAll(t, dirs, func(*Joint) {}); !slices.Equal(analysed, []int{0, 0}) {
		t.Errorf("analysed %v", analysed)
	}
}
