// Package snapshottest makes snapshots for the tests of packages that read them.
package snapshottest

import (
	"strconv"
	"strings"
	"testing"

	"bd-explore/indexer/snapshot"
)

// With calls f with a snapshot of each export. They share an index that is held in memory.
func With(t testing.TB, exports []string, f func(snaps []*snapshot.Snapshot)) {
	t.Helper()
	ix := snapshot.New("")
	defer ix.Close()
	keep := func(w *snapshot.Writer) error {
		for i, export := range exports {
			size := int64(len(export))
			draft, err := w.Read(strings.NewReader(export), size, size)
			if err != nil {
				return err
			}
			w.Keep(strconv.Itoa(i), draft)
		}
		return nil
	}
	err := ix.Use(func() error {
		if err := ix.Write(snapshot.Hurry, keep); err != nil {
			return err
		}
		var snaps []*snapshot.Snapshot
		for i := range exports {
			snaps = append(snaps, ix.Snapshot(strconv.Itoa(i)))
		}
		f(snaps)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
