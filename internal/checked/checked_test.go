package checked

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// damagedCopies returns a file cut short, and with a bit flipped, at every step'th byte from its end.
func damagedCopies(sound []byte, step int) (copies [][]byte) {
	for at := len(sound) - 1; at >= 0; at -= step {
		flipped := slices.Clone(sound)
		flipped[at] ^= 0x80
		copies = append(copies, flipped, sound[:at])
	}
	return copies
}

func TestAFileIsPrivateAndReadOnlyIfWhole(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "file")
	if got := Read(path); got != nil {
		t.Errorf("a missing file reads as %q", got)
	}
	for _, text := range []string{strings.Repeat("long", 50_000), "short"} {
		check(t, Write(path, []byte(text)))
		if got := Read(path); string(got) != text {
			t.Errorf("read %d bytes of %d", len(got), len(text))
		}
	}
	for _, name := range []string{dir, path} {
		info, err := os.Stat(name)
		check(t, err)
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
	for _, damaged := range damagedCopies(Seal([]byte("short")), 1) {
		check(t, os.WriteFile(path, damaged, 0o600))
		if got := Read(path); got != nil {
			t.Errorf("%q reads as %q", damaged, got)
		}
	}
}

func TestEveryFlipAndCutOfAFileIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	check(t, Write(path, []byte("\x00some content")))
	if got := Read(path); string(got) != "\x00some content" {
		t.Fatalf("got %q", got)
	}
	whole, err := os.ReadFile(path)
	check(t, err)
	for bit := range 8 * len(whole) {
		flipped := bytes.Clone(whole)
		flipped[bit/8] ^= 1 << (bit % 8)
		// Zeros are what a file system leaves of a file that it had not yet written.
		for _, damaged := range [][]byte{flipped, whole[:bit/8], make([]byte, bit/8)} {
			check(t, os.WriteFile(path, damaged, 0o600))
			if got := Read(path); got != nil {
				t.Errorf("%q passed for %q", damaged, got)
			}
		}
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(dir, "taken", "inside"), 0o700))
	if err := Write(filepath.Join(dir, "taken"), []byte("x")); err == nil {
		t.Error("a file replaced a directory")
	}
	if left, _ := filepath.Glob(filepath.Join(dir, TempPattern)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func randomKey(random *rand.Rand) string {
	key := make([]byte, random.IntN(5))
	for i := range key {
		key[i] = "\x00a\xff"[random.IntN(3)]
	}
	return string(key)
}

// randomTable has so few keys that each repeats, some across blocks.
func randomTable(random *rand.Rand, n int) (entries []Entry, t *Table, content []byte) {
	for i := range n {
		entries = append(entries, Entry{randomKey(random), fmt.Append(nil, i, strings.Repeat(".", random.IntN(60)))})
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
	var w TableWriter
	for _, e := range entries {
		w.Add(e.Key, e.Value)
	}
	t, content = w.Finish([]byte("header"))
	return entries, t, content
}

func TestATableFindsWhatASearchOfItsEntriesDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(t.TempDir(), "table")
	for _, n := range []int{0, 1, 1000} {
		entries, inMemory, content := randomTable(random, n)
		check(t, Replace(path, content, true))
		onDisk, err := OpenTable(path)
		check(t, err)
		want := func(got []Entry, err error, keep func(key string) bool) {
			t.Helper()
			kept := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !keep(e.Key) })
			same := func(a, b Entry) bool { return a.Key == b.Key && slices.Equal(a.Value, b.Value) }
			if err != nil || !slices.EqualFunc(got, kept, same) {
				t.Fatalf("of %d entries, found %d and not %d: %v", n, len(got), len(kept), err)
			}
		}
		for _, table := range []*Table{inMemory, onDisk} {
			if string(table.Header) != "header" || table.Size() != int64(len(content)) || !table.Intact() {
				t.Errorf("the header is %q and the size %d", table.Header, table.Size())
			}
			for range 100 {
				first := randomKey(random)
				last := randomKey(random)
				got, err := table.Between(first, last)
				want(got, err, func(key string) bool { return first <= key && key <= last })
				got, err = table.Under(first)
				want(got, err, func(key string) bool { return strings.HasPrefix(key, first) })
			}
			check(t, table.Close())
		}
	}
}

func TestDamageToATableIsAlwaysSeen(t *testing.T) {
	_, _, content := randomTable(rand.New(rand.NewPCG(3, 4)), 250)
	path := filepath.Join(t.TempDir(), "table")
	for _, damaged := range slices.Concat(damagedCopies(content, 1)[:80], damagedCopies(content, 101)) {
		check(t, os.WriteFile(path, damaged, 0o600))
		table, err := OpenTable(path)
		if err == nil {
			_, err = table.Under("")
			if table.Intact() {
				t.Error("a damaged table is intact")
			}
			check(t, table.Close())
		}
		if !errors.Is(err, ErrDamaged) {
			t.Fatalf("%d bytes of %d: %v", len(damaged), len(content), err)
		}
	}
}
