package audit

import (
	"context"
	"errors"
	"testing"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/snapshot/snapshottest"
)

func TestDuplicatesStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	const export = `{"id":"k-1","title":"Kiln"}
{"id":"k-2","title":"Kiln"}
{"id":"k-3","title":"Kiln"}
`
	snapshottest.With(t, []string{export}, func(snaps []*snapshot.Snapshot) {
		homes := 0
		_, err := Duplicates(ctx, snaps[0], snaps[0].All(), func(snapshot.Doc) Home {
			homes++
			cancel()
			return Home{}
		})
		if !errors.Is(err, context.Canceled) || homes != 2 {
			t.Errorf("got %v after %d beads, want it to stop after the first pair", err, homes)
		}
	})
}
