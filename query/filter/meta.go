package filter

import (
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/corpus"
	"bd-explore/query/usage"
)

var metaFilter = Filter{Name: "meta", Example: "KEY=VALUE", Help: "Has that key, or key and value, in its metadata", apply: anyOf(withMetadata)}

// withMetadata finds the versions with KEY or KEY=VALUE. Both compare as labels do.
func withMetadata(c *corpus.Corpus, wanted string) (*snapshot.Set, error) {
	key, value, hasValue := strings.Cut(bead.Key(wanted), "=")
	if key == "" {
		return nil, usage.Errorf("meta: needs a key, as in meta:team or meta:team=core")
	}
	matches := func(d bead.Datum) bool {
		path := bead.Key(d.Key)
		if hasValue {
			return path == key && bead.Key(d.Value) == value
		}
		return path == key || strings.HasPrefix(path, key+".")
	}
	snap := c.Snapshot
	var candidates []snapshot.Doc
	for doc := range snap.Docs().All() {
		if snap.Shape(doc).Fields().Has(record.FieldMetadata) {
			candidates = append(candidates, doc)
		}
	}
	passed := make([]bool, len(candidates))
	snap.Beads(candidates, func() func(int, *bead.Bead) {
		return func(i int, b *bead.Bead) { passed[i] = slices.ContainsFunc(b.Metadata, matches) }
	})
	docs := snap.NewSet()
	for i, doc := range candidates {
		docs.SetTo(uint(doc), passed[i])
	}
	return docs, nil
}
