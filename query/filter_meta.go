package query

import (
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

var metaFilter = Filter{Name: "meta", Example: "KEY=VALUE", Help: "Has that key, or key and value, in its metadata", apply: anyOf(withMetadata)}

// withMetadata finds the versions with KEY or KEY=VALUE. Both compare as labels do.
func withMetadata(v *view, wanted string) (*snapshot.Set, error) {
	key, value, hasValue := strings.Cut(bead.Key(wanted), "=")
	if key == "" {
		return nil, Usagef("meta: needs a key, as in meta:team or meta:team=core")
	}
	matches := func(d bead.Datum) bool {
		path := bead.Key(d.Key)
		if hasValue {
			return path == key && bead.Key(d.Value) == value
		}
		return path == key || strings.HasPrefix(path, key+".")
	}
	docs := v.snap.NewSet()
	for doc := range v.snap.Docs().All() {
		docs.SetTo(uint(doc), v.snap.Shape(doc).Fields().Has(record.FieldMetadata))
	}
	return v.snap.Where(docs, func(b *bead.Bead) bool { return slices.ContainsFunc(b.Metadata, matches) }), nil
}
