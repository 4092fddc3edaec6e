package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blugelabs/bluge/index"

	"bd-explore/internal/record"
)

const segmentSuffix = index.ItemKindSegment

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns the index in dir as one more process would see it.
func open(t testing.TB, dir string) *Index {
	ix := New(dir)
	t.Cleanup(ix.Close)
	return ix
}

// lines returns an export with a bead for each word: its id is x-WORD, and its title the word.
func lines(words ...string) string {
	var out strings.Builder
	for _, word := range words {
		fmt.Fprintf(&out, `{"id":"x-%s","title":"%[1]s"}`+"\n", word)
	}
	return out.String()
}

// ensure returns the snapshot of key, which it builds from export if need be,
// and how many lines that analysed. It is called inside Use.
func ensure(t testing.TB, ix *Index, key, export string) (snap *Snapshot, analysed int) {
	if ix.Snapshot(key) == nil {
		check(t, ix.Write(Hurry, func(w *Writer) error {
			draft, err := w.Read(strings.NewReader(export), int64(len(export)), int64(len(export)))
			w.Keep(key, draft)
			analysed = w.Analysed
			return err
		}))
	}
	return ix.Snapshot(key), analysed
}

// titles reads each bead of a snapshot, and finds it again by its id.
func titles(snap *Snapshot) (list []string) {
	Each(snap.All(), func(doc Doc) {
		if b := snap.Bead(doc); slices.Equal(snap.Versions(b.ID), []Doc{doc}) {
			list = append(list, b.Title)
		}
	})
	slices.Sort(list)
	return list
}

// ask checks that the snapshot of key holds words, and returns how many lines that analysed.
func ask(t testing.TB, ix *Index, key string, words ...string) (analysed int) {
	t.Helper()
	var got []string
	check(t, ix.Use(func() error {
		snap, n := ensure(t, ix, key, lines(words...))
		analysed += n
		got = titles(snap)
		return nil
	}))
	if want := slices.Sorted(slices.Values(words)); !slices.Equal(got, want) {
		t.Errorf("snapshot %s holds %q, want %q", key, got, want)
	}
	return analysed
}

func tidy(t testing.TB, ix *Index, hot, cold []string) {
	t.Helper()
	check(t, ix.Use(func() error { return ix.Write(Wait, func(w *Writer) error { return w.Tidy(hot, cold) }) }))
}

func files(t testing.TB, dir, suffix string) []string {
	t.Helper()
	if suffix == manifestSuffix {
		dir = filepath.Join(dir, "*")
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*"+suffix))
	check(t, err)
	return paths
}

func series(prefix string, n int) (words []string) {
	for i := range n {
		words = append(words, fmt.Sprint(prefix, i))
	}
	return words
}

// fragment adds so many snapshots and small segments that Tidy will merge them.
func fragment(t testing.TB, ix *Index) (keys []string) {
	keys = series("part", maxSmallSegments+1)
	for i, key := range keys {
		ask(t, ix, key, keys[:i+1]...)
	}
	return keys
}

func TestEachLineIsAnalysedOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	got := []int{
		ask(t, open(t, dir), "one", "a", "b", "c"), ask(t, open(t, dir), "two", "a", "d", "c"),
		ask(t, open(t, dir), "three", "d", "b"), ask(t, open(t, dir), "one", "a", "b", "c"), ask(t, open(t, dir), "empty"),
	}
	if want := []int{3, 1, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("analysed %v, want %v", got, want)
	}
}

func TestWarningsAreFewAndCounted(t *testing.T) {
	t.Parallel()
	ix := open(t, "")
	check(t, ix.Use(func() error {
		snap, _ := ensure(t, ix, "key", strings.Repeat("=======\n", 3)+strings.Repeat(lines("a"), 6)+strings.Repeat("{\n", 12))
		got := strings.Join(snap.Warnings(), "\n")
		for _, want := range []string{"line 1: a merge conflict marker; both sides were read (and 2 more", "line 5: x-a is also on line 4", "line 19: skipped"} {
			if !strings.Contains(got, want) || len(snap.Warnings()) != 14 || snap.Size() != 1 || snap.Unreadable() != "" {
				t.Errorf("want one bead and 14 warnings with %q, got %d and:\n%s", want, snap.Size(), got)
			}
		}
		return nil
	}))
}

func TestCompareSeesThroughNoise(t *testing.T) {
	t.Parallel()
	ix := open(t, "")
	check(t, ix.Use(func() error {
		from, _ := ensure(t, ix, "from", lines("same", "noisy", "changed", "gone", "buried"))
		to, _ := ensure(t, ix, "to", lines("new", "same")+`{"title":"noisy","id":"x-noisy","updated_at":"2026-01-01T00:00:00Z","labels":[]}
			{"id":"x-changed","title":"changed","labels":["l"]}
			{"id":"x-buried","title":"buried","status":"tombstone"}`)
		var got []string
		for _, d := range Compare(from, to) {
			got = append(got, fmt.Sprintf("%s %v %v", d.ID, d.Old != None, d.New != None))
		}
		if want := []string{"x-buried true false", "x-changed true true", "x-gone true false", "x-new false true"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		// What only another snapshot holds must not show.
		if from.Knows("new") || len(from.Terms("new")) > 0 || len(from.Postings("new", record.AllFields)) > 0 || !to.Knows("new") {
			t.Error("a word leaked from one snapshot into the other")
		}
		return nil
	}))
}

func TestTidyMergesAndCompacts(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ix := open(t, dir)
	keys := fragment(t, ix)
	if !ix.Untidy() {
		t.Error("a fragmented index is not untidy")
	}
	tidy(t, ix, keys[len(keys)-1:], keys)
	if ix.Untidy() {
		t.Error("a merged index is untidy")
	}
	ix.Close()
	if len(files(t, dir, segmentSuffix)) != 1 {
		t.Errorf("merging left %q", files(t, dir, segmentSuffix))
	}

	const each = 4 * slack
	for _, key := range series("old", 3*recentSnapshots) {
		ask(t, ix, key, series(key+"n", each)...)
	}
	tidy(t, ix, keys[len(keys)-1:], keys)
	got := int(ix.segments.count())
	ix.Close()
	if want := len(keys) + recentSnapshots*each; got != want || len(files(t, dir, manifestSuffix)) != len(keys)+recentSnapshots {
		t.Errorf("compaction left %d versions, want %d, and %q", got, want, files(t, dir, manifestSuffix))
	}
	for i, key := range keys {
		if n := ask(t, open(t, dir), key, keys[:i+1]...); n != 0 {
			t.Errorf("%s was to be kept, but %d lines were analysed again", key, n)
		}
	}
}

func TestAWriterWithoutTheLockWorksInMemory(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	holder := open(t, dir)
	hurried := open(t, dir)
	ask(t, holder, "base", "a")
	unlock, err := holder.lock(true)
	check(t, err)
	check(t, hurried.Use(func() error {
		if snap, _ := ensure(t, hurried, "mine", lines("a", "b")); snap.Size() != 2 || !errors.Is(hurried.Unsaved(), ErrBusy) {
			t.Errorf("%d beads, unsaved because of %v", snap.Size(), hurried.Unsaved())
		}
		unlock()
		ask(t, holder, "theirs", "a", "c") // c gets the number that b has here
		if snap, _ := ensure(t, hurried, "theirs", lines("a", "c")); !slices.Equal(titles(snap), []string{"a", "c"}) {
			t.Errorf("got %q", titles(snap))
		}
		return nil
	}))
}

func TestALongLivedIndexSavesAgainOnceTheLockIsFree(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	holder := open(t, dir)
	server := open(t, dir)
	ask(t, holder, "base", "a")
	unlock, err := holder.lock(true)
	check(t, err)
	ask(t, server, "one", "a", "b")
	unlock()
	ask(t, server, "two", "a", "c")
	if server.Unsaved() != nil {
		t.Errorf("still unsaved: %v", server.Unsaved())
	}
}

func TestAReaderThatLosesAFileToAMergeKeepsTheIndex(t *testing.T) {
	t.Parallel()
	for name, seesNewer := range map[string]bool{"on the old list": false, "after reading the new one": true} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writer := open(t, dir)
			reader := open(t, dir)
			keys := fragment(t, writer)
			last := keys[len(keys)-1]
			merged := false
			check(t, reader.Use(func() error {
				snap, analysed := ensure(t, reader, last, lines(keys...))
				if !merged {
					tidy(t, writer, []string{last}, keys)
					ask(t, writer, "newer", "z")
					merged = true
				}
				if seesNewer {
					reader.Snapshot("newer")
				}
				if got := titles(snap); !slices.Equal(got, keys) || analysed > 0 {
					t.Errorf("got %q after analysing %d lines again", got, analysed)
				}
				return nil
			}))
		})
	}
}

// A crash of the machine, or a restored backup, can leave a list of segments that is older than a snapshot.
func TestASnapshotIsNotReadUnderAnotherNumbering(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ask(t, open(t, dir), "base", "a")
	list := files(t, dir, index.ItemKindSnapshot)[0]
	older, err := os.ReadFile(list)
	check(t, err)
	ask(t, open(t, dir), "one", "a", "b", "z")
	check(t, os.WriteFile(list, older, 0o600))
	ask(t, open(t, dir), "two", "a", "c", "z")
	ask(t, open(t, dir), "one", "a", "b", "z")
}

func TestAFailedWriteLeavesNoSegmentsBehind(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// No file can be renamed over a directory, so the segments are saved but never published.
	check(t, os.MkdirAll(filepath.Join(dir, currentName, "in the way"), 0o700))
	for range 3 {
		ix := open(t, dir)
		ask(t, ix, "key", "a", "b")
		ix.Close()
	}
	if left := files(t, dir, segmentSuffix); len(left) > 0 {
		t.Errorf("each attempt took more of the disk: %q", left)
	}
}
