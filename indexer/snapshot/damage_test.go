package snapshot

import (
	"bytes"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"bd-explore/internal/record"
)

func aBugOfOurs() { _ = strings.Fields("")[0] }

// panicOf returns the text of f's panic.
func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestABugSurfacesWithItsStackAndCostsNoRebuild(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]func(*Snapshot){
		"in the request": func(*Snapshot) { aBugOfOurs() },
		"in a worker": func(*Snapshot) {
			share(2, 1, func(int) func(int) { return func(int) { aBugOfOurs() } })
		},
		"in a visitor": func(s *Snapshot) {
			s.Where(s.All(), func(*record.Record) bool {
				aBugOfOurs()
				return true
			})
		},
	} {
		ix := open(t, t.TempDir())
		ask(t, ix, "key", "a")
		calls := 0
		text := panicOf(func() {
			_ = ix.Use(func() error {
				calls++
				run(ix.MustSnapshot("key"))
				return nil
			})
		})
		if calls != 1 || !strings.Contains(text, "index out of range") || !strings.Contains(text, "aBugOfOurs") {
			t.Errorf("%s: %d calls, and the panic is %s", name, calls, text)
		}
		if ask(t, ix, "key", "a") != 0 {
			t.Errorf("%s: the index was rebuilt", name)
		}
	}
}

func TestAnyPanicOverADamagedSegmentIsRebuilt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ix := open(t, dir)
	ask(t, ix, "key", "a")
	// The open index has checked the segment, and will not do so again unless it must.
	path := files(t, dir, segmentSuffix)[0]
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, err)
	_, err = f.WriteAt(bytes.Repeat([]byte{0xff}, int(must(f.Stat()).Size())), 0)
	check(t, err)
	check(t, f.Close())
	if analysed := ask(t, ix, "key", "a"); analysed != 1 {
		t.Errorf("analysed %d lines", analysed)
	}
}

// A segment's header and footer are read before its checksum is.
func TestAFlipAnywhereInASegmentIsNoticed(t *testing.T) {
	t.Parallel()
	sound := t.TempDir()
	ask(t, open(t, sound), "first", "a")
	ask(t, open(t, sound), "both", "a", "b")
	for _, path := range files(t, sound, segmentSuffix) {
		data := must(os.ReadFile(path))
		for at := 0; at < len(data); at += 3 {
			dir := t.TempDir()
			check(t, os.CopyFS(dir, os.DirFS(sound)))
			flipped := bytes.Clone(data)
			flipped[at] ^= 1 << (at % 8)
			check(t, os.WriteFile(dir+strings.TrimPrefix(path, sound), flipped, 0o600))
			ix := New(dir)
			if analysed := ask(t, ix, "both", "a", "b"); analysed != 2 {
				t.Errorf("with byte %d of %s flipped, %d lines were analysed", at, path, analysed)
			}
			ix.Close()
		}
	}
}

func TestASnapshotThatHasGoneCostsNoRebuild(t *testing.T) {
	t.Parallel()
	ix := open(t, t.TempDir())
	ask(t, ix, "key", "a")
	calls := 0
	check(t, ix.Use(func() error {
		calls++
		if calls == 1 {
			ix.MustSnapshot("gone")
		}
		return nil
	}))
	if analysed := ask(t, ix, "key", "a"); calls != 2 || analysed != 0 {
		t.Errorf("%d calls, and %d lines analysed again", calls, analysed)
	}
}

func TestDamageThatPersistsIsAnError(t *testing.T) {
	t.Parallel()
	ix := open(t, t.TempDir())
	err := ix.Use(func() error {
		DecodeDocs([]byte("no set"))
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "DecodeDocs") {
		t.Errorf("got %v", err)
	}
}

// This test is not parallel, for the collector is the whole process's.
func TestOverlappingBuildsRestoreTheCollector(t *testing.T) {
	const usual = 123
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	line := bytes.Repeat([]byte{' '}, maxBuilding/4)
	first := newPipeline(nil, 0, 0)
	second := newPipeline(nil, 0, 0)
	first.add(line)
	second.add(line)
	first.close()
	during := debug.SetGCPercent(1)
	second.close()
	if after := debug.SetGCPercent(usual); during >= usual || after != usual {
		t.Errorf("the collector is at %d%% during the second build and %d%% after it", during, after)
	}
}
