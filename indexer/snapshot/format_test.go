package snapshot

import (
	"bytes"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

func sampleManifest() *manifest {
	docs := []Doc{1, 5, 1 << 20}
	for doc := range Doc(9000) {
		docs = append(docs, 100+doc)
	}
	return &manifest{
		docs: DocsOf(docs...), tombstones: DocsOf(5), unexported: DocsOf(1),
		warnings: []string{"line 1: odd", ""}, unreadable: "why",
	}
}

func sameManifest(a, b *manifest) bool {
	return slices.Equal(slices.Collect(a.docs.All()), slices.Collect(b.docs.All())) &&
		bytes.Equal(a.encode(), b.encode()) && slices.Equal(a.warnings, b.warnings) && a.unreadable == b.unreadable
}

func TestOnlyAWholeManifestIsReadBack(t *testing.T) {
	t.Parallel()
	data := sampleManifest().encode()
	if got, err := decodeManifest(data); err != nil || !sameManifest(got, sampleManifest()) {
		t.Errorf("got %+v, %v", got, err)
	}
	for n := range data {
		if _, err := decodeManifest(data[:n]); err == nil {
			t.Errorf("%d of %d bytes passed for a manifest", n, len(data))
		}
	}
}

func TestOnlyAWholeCurrentNamesAGeneration(t *testing.T) {
	t.Parallel()
	want := current{generation: "gen", tidied: 3, seals: []string{"1 2 3 4"}}
	data := want.encode()
	if got := decodeCurrent(data); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for n := range len(data) {
		if got := decodeCurrent(data[:n]); got.generation != "" {
			t.Errorf("%d of %d bytes gave %+v", n, len(data), got)
		}
	}
}

func TestASegmentCutShortWhileMappedIsRebuilt(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to truncate a mapped file")
	}
	dir := t.TempDir()
	words := series("w", 500)
	ix := open(t, dir)
	ask(t, ix, "key", words...)
	check(t, os.Truncate(files(t, dir, segmentSuffix)[0], 0))
	if first, second := ask(t, ix, "key", words...), ask(t, open(t, dir), "key", words...); first != len(words) || second != 0 {
		t.Errorf("analysed %d lines and then %d", first, second)
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(sampleManifest().encode())
	f.Add((&manifest{}).encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeManifest(data)
		if err != nil {
			return
		}
		// The library does not validate a set, which is what the checksum and Use are for.
		var encoded []byte
		if catch(func() { encoded = r.encode() }) != nil {
			return
		}
		if again, err := decodeManifest(encoded); err == nil && (again.unreadable != r.unreadable || !slices.Equal(again.warnings, r.warnings)) {
			t.Fatalf("%+v came back as %+v", r, again)
		}
	})
}

// FuzzExport takes any export through a segment and a stored manifest.
func FuzzExport(f *testing.F) {
	f.Add(lines("a", "b", "a") + "=======\n")
	f.Add(`{"id":"X y-1","title":"fooBar #12 海象","status":"tombstone","labels":["a"],"dependencies":[{"depends_on_id":"b"}],"defer_until":"2026-01-01"}`)
	f.Add(`{"_type":"memory","key":"k","value":"v"}`)
	f.Fuzz(func(t *testing.T, export string) {
		ix := open(t, "")
		check(t, ix.Use(func() error {
			snap, _ := ensure(t, ix, "key", export)
			if stored, err := decodeManifest(snap.encode()); err != nil || !sameManifest(stored, snap.manifest) {
				t.Fatalf("the manifest came back as %+v, %v", stored, err)
			}
			Each(snap.All(), func(doc Doc) {
				b := snap.Bead(doc)
				card := snap.Card(doc)
				if !slices.Equal(snap.Versions(b.ID), []Doc{doc}) || card.ID != b.ID || card.Title != b.Title ||
					!slices.Equal(card.Edges, b.Edges) || !card.DeferUntil.Equal(b.DeferUntil) || !snap.Containing(b.ID).Test(uint(doc)) {
					t.Fatalf("%+v has card %+v and versions %v", b, card, snap.Versions(b.ID))
				}
			})
			return nil
		}))
	})
}
