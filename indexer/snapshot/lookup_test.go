package snapshot

import (
	"slices"
	"testing"
)

func TestTitlesAreFoundAlikeHoweverManyAreSought(t *testing.T) {
	t.Parallel()
	ix := New("")
	defer ix.Close()
	write(t, ix, func(w *Writer) {
		w.Add([]byte(`{"id":"t-0","title":"Feed the walrus"}`)) // in another snapshot
		first := w.Add([]byte(`{"id":"t-1","title":"Feed the walrus"}`))
		other := w.Add([]byte(`{"id":"t-2","title":"Wash the otter"}`))
		second := w.Add([]byte(`{"id":"t-3","title":"feed  the Walrus"}`))
		w.KeepDocs("a", DocsOf(first, other, second))
		w.Flush()
		snap := ix.MustSnapshot("a")
		for search := range 2 * maxSearches {
			if got := snap.Titled("FEED the walrus"); !slices.Equal(got, []Doc{first, second}) {
				t.Fatalf("search %d found %v", search, got)
			}
			if got := snap.Titled("Feed the otter"); len(got) > 0 {
				t.Fatalf("search %d found %v for a title that none has", search, got)
			}
		}
	})
}
