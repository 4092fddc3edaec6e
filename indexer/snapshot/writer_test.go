package snapshot

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t testing.TB, ix *Index, f func(w *Writer)) {
	t.Helper()
	check(t, ix.Use(func() error {
		return ix.Write(Hurry, func(w *Writer) error {
			f(w)
			return nil
		})
	}))
}

func TestDocsAreValues(t *testing.T) {
	t.Parallel()
	a, b := DocsOf(3, 1, 70000), DocsOf(3, 4)
	for _, c := range []struct {
		name string
		got  Docs
		want []Doc
	}{
		{"union", Union(a, Docs{}, b), []Doc{1, 3, 4, 70000}},
		{"union of none", Union(), nil},
		{"without", a.Without(b), []Doc{1, 70000}},
		{"without itself", a.Without(a), nil},
		{"empty without", Docs{}.Without(a), nil},
		{"operand", a, []Doc{1, 3, 70000}},
	} {
		for _, docs := range []Docs{c.got, DecodeDocs(c.got.Encode())} {
			got := slices.Collect(docs.All())
			if !slices.Equal(got, c.want) || docs.Len() != len(c.want) || docs.Contains(1) != slices.Contains(c.want, 1) {
				t.Errorf("%s: got %v, want %v", c.name, got, c.want)
			}
			empty := c.want == nil
			if docs.IsEmpty() != empty || (docs.Encode() == nil) != empty {
				t.Errorf("%s: IsEmpty is %v and the encoding %v", c.name, docs.IsEmpty(), docs.Encode())
			}
		}
	}
}

func TestAddNumbersALineOnce(t *testing.T) {
	t.Parallel()
	for _, n := range []int{3, 100} {
		dir := t.TempDir()
		words := series("w", n)
		ask(t, open(t, dir), "base", words[:n/2]...)
		ix := open(t, dir)
		write(t, ix, func(w *Writer) {
			var docs []Doc
			for _, word := range slices.Concat(words[n/2:], words) {
				docs = append(docs, w.Add([]byte(strings.TrimSpace(lines(word)))))
			}
			w.KeepDocs("added", DocsOf(docs...))
			if w.Analysed != n-n/2 {
				t.Errorf("analysed %d of %d lines", w.Analysed, n)
			}
		})
		if analysed := ask(t, open(t, dir), "added", words...); analysed != 0 {
			t.Errorf("the snapshot was not kept")
		}
	}
}

func TestASnapshotCountsWhatItHolds(t *testing.T) {
	t.Parallel()
	kinds := []string{
		`{"id":"x-%d","description":"some more words"}`,
		`{"id":"x-%d","description":"gone","status":"tombstone"}`,
		`{"id":"x-%d","is_template":true}`,
		`{"id":"x-%d","issue_type":"message","description":"hello"}`,
		`{"_type":"memory","key":"k%d","value":"a fact"}`,
	}
	const n = 50
	ix := open(t, "")
	write(t, ix, func(w *Writer) {
		var all []Doc
		for i := range n {
			all = append(all, w.Add(fmt.Appendf(nil, kinds[i%len(kinds)], i)))
		}
		w.Flush()
		docs := DocsOf(all...)
		whole := ix.Compose(docs, nil)
		if got := []int{whole.Size(), whole.Memories().Len(), whole.Unexported().Len(), whole.Words()}; !slices.Equal(got, []int{40, 10, 20, 60}) {
			t.Errorf("beads, memories, unexported and words are %v", got)
		}
		if got, want := string(whole.Line(all[2])), fmt.Sprintf(kinds[2], 2); got != want {
			t.Errorf("got line %s, want %s", got, want)
		}
	})
}

func TestOnlyAPurgeRemovesTheCallersFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ix := open(t, dir)
	own := filepath.Join(ix.Path("dolt"), "offsets")
	check(t, os.MkdirAll(filepath.Dir(own), 0o700))
	check(t, os.WriteFile(own, nil, 0o600))
	check(t, os.WriteFile(ix.Path("note"), nil, 0o600))
	ask(t, ix, "key", "a")
	tidy(t, ix, []string{"key"}, nil)

	unlock, err := open(t, dir).lock(true)
	check(t, err)
	if ix.Purge() {
		t.Error("purged under another writer")
	}
	unlock()
	_, err = os.Stat(own)
	check(t, err)

	if !ix.Purge() {
		t.Error("refused to purge")
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(left, []string{filepath.Join(dir, lockName)}) {
		t.Errorf("the purge left %q", left)
	}
	if analysed := ask(t, ix, "key", "a"); analysed != 1 {
		t.Errorf("analysed %d lines after the purge", analysed)
	}
}

func TestAnUnannouncedRunIsBuiltInGrowingBatches(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	filler := strings.Repeat(" ", minBatch/4)
	var words []string
	write(t, open(t, dir), func(w *Writer) {
		var docs []Doc
		for _, word := range series("w", 200) {
			words = append(words, word)
			docs = append(docs, w.Add(fmt.Appendf(nil, `{"id":"x-%s",%s"title":"%[1]s"}`, word, filler)))
		}
		w.KeepDocs("key", DocsOf(docs...))
	})
	if n := len(files(t, dir, segmentSuffix)); n < 3 || n > 8 {
		t.Errorf("%d segments", n)
	}
	if ask(t, open(t, dir), "key", words...) != 0 {
		t.Error("the snapshot was not kept")
	}
}

func TestALineIsNewOnlyOnceInWhateverOrderItComes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	old := series("w", 3*maxSearches)
	ask(t, open(t, dir), "old", old...)
	// The first is met while lines are still searched for, and again once they are in a map.
	mixed := slices.Concat([]string{"fresh"}, old, []string{"fresh"})
	slices.Reverse(mixed)
	write(t, open(t, dir), func(w *Writer) {
		for line := range strings.Lines(lines(mixed...)) {
			w.Add([]byte(strings.TrimSpace(line)))
		}
		if w.Analysed != 1 {
			t.Errorf("analysed %d lines", w.Analysed)
		}
	})
}

// BenchmarkAChangeOfThreeLines opens an index of 100,000 beads, and keeps a
// snapshot that differs from a stored one by three versions.
func BenchmarkAChangeOfThreeLines(b *testing.B) {
	dir := b.TempDir()
	ask(b, open(b, dir), "base", series("w", 100_000)...)
	step := 0
	for b.Loop() {
		step++
		ix := New(dir)
		write(b, ix, func(w *Writer) {
			docs := ix.MustSnapshot("base").Docs().Without(DocsOf(1, 2, 3))
			for i := range 3 {
				docs = Union(docs, DocsOf(w.Add(fmt.Appendf(nil, `{"id":"y-%d-%d"}`, step, i))))
			}
			w.KeepDocs("next", docs)
		})
		if ix.Untidy() {
			b.StopTimer()
			tidy(b, ix, []string{"base"}, nil)
			b.StartTimer()
		}
		ix.Close()
	}
}
