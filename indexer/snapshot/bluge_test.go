package snapshot

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/blugelabs/bluge"
)

// searchWithBluge returns the ids that stock Bluge finds for a word in the index
// in dir, and how many documents it sees.
func searchWithBluge(t *testing.T, dir, word string) (ids []string, documents int) {
	t.Helper()
	generation := filepath.Dir(files(t, dir, segmentSuffix)[0])
	reader, err := bluge.OpenReader(bluge.DefaultConfig(generation))
	check(t, err)
	defer reader.Close()
	matches, err := reader.Search(t.Context(), bluge.NewTopNSearch(10, bluge.NewMatchQuery(word)))
	check(t, err)
	for match := must(matches.Next()); match != nil; match = must(matches.Next()) {
		check(t, match.VisitStoredFields(func(field string, value []byte) bool {
			ids = append(ids, field+"="+string(value))
			return true
		}))
	}
	slices.Sort(ids)
	return ids, int(must(reader.Count()))
}

func TestStockBlugeFindsABeadByAWord(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ix := open(t, dir)
	export := lines("socket") + `{"id":"p-1","title":"Daemon","description":"It holds a socket."}`
	check(t, ix.Use(func() error {
		ensure(t, ix, "first", export)
		return nil
	}))
	keys := append(fragment(t, ix), "first")
	for _, state := range []string{"fragmented", "merged"} {
		for word, want := range map[string][]string{
			"Daemon": {"_id=p-1"},
			"socket": {"_id=p-1", "_id=x-socket"},
			"absent": nil,
		} {
			got, documents := searchWithBluge(t, dir, word)
			if !slices.Equal(got, want) || documents != int(ix.segments.count()) {
				t.Errorf("%s: %q finds %q among %d documents, want %q among %d", state, word, got, documents, want, ix.segments.count())
			}
		}
		tidy(t, ix, keys, nil)
	}
}
