package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bd-explore/indexer/snapshot"
)

func TestExclusivelyAdmitsOneAtATime(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var inside, runs atomic.Int32
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			New(snapshot.New(dir), nil).Exclusively("export", func() {
				if inside.Add(1) > 1 {
					t.Error("two ran at once")
				}
				time.Sleep(time.Millisecond)
				inside.Add(-1)
				runs.Add(1)
			})
		})
	}
	callers.Wait()
	New(snapshot.New(""), nil).Exclusively("export", func() { runs.Add(1) })
	if runs.Load() != 9 {
		t.Errorf("%d of 9 ran", runs.Load())
	}
}

func TestAnIndexGoesOnceALaterFormatHasItsStore(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	name := func(ahead int, store string) string {
		return filepath.Join(root, fmt.Sprintf("index%d-%s", snapshot.Format+ahead, store))
	}
	want := []string{name(-1, "b"), name(0, "a"), name(1, "a")}
	for _, dir := range append(want, name(-1, "a"), name(-2, "a")) {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	RemoveAbandoned(root)
	slices.Sort(want)
	if left, _ := filepath.Glob(filepath.Join(root, "*")); !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}
