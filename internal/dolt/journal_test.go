package dolt

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"bd-explore/internal/bdtest"
)

// history is a journal that a test writes.
type history struct {
	random *rand.ChaCha8
	data   []byte
	chunks [][]byte
}

func newHistory(seed byte) *history { return &history{random: rand.NewChaCha8([32]byte{seed})} }

// commit appends chunks, and makes the last the root.
func (h *history) commit(count, size int) {
	for range count {
		chunk := make([]byte, size)
		_, _ = h.random.Read(chunk)
		h.chunks = append(h.chunks, chunk)
		h.data = append(h.data, chunkRecord(chunk)...)
	}
	h.data = append(h.data, rootRecord(h.root())...)
}

func (h *history) root() Hash { return hashOf(h.chunks[len(h.chunks)-1]) }

// check reads every chunk, and gives the number of bytes that opening had to scan.
func (h *history) check(t *testing.T, cacheDir string) (scanned int64) {
	t.Helper()
	j := must(openJournal(fileOf(h.data), cacheDir))
	defer j.close()
	scanned = j.tail.End - j.tail.Start
	if j.root() != h.root() {
		t.Errorf("the root is %s, not %s", j.root(), h.root())
	}
	for i, chunk := range h.chunks {
		if got, err := j.chunk(hashOf(chunk)); !bytes.Equal(got, chunk) {
			t.Errorf("chunk %d: %v", i, err)
			break
		}
	}
	if _, err := j.chunk(Hash{1}); !errors.Is(err, ErrNotFound) {
		t.Error(err)
	}
	return scanned
}

func TestACutJournalIsAtItsLastWholeRoot(t *testing.T) {
	h := newHistory(1)
	rootAt := map[int]Hash{}
	for range 3 {
		h.commit(2, 30)
		rootAt[len(h.data)] = h.root()
	}
	var want Hash
	for size := range len(h.data) + 1 {
		if root, ok := rootAt[size]; ok {
			want = root
		}
		// After a crash, a file may end in zeros.
		for _, padding := range []int{0, 100} {
			j, err := openJournal(fileOf(slices.Concat(h.data[:size], make([]byte, padding))), "")
			if err != nil || j.root() != want {
				t.Fatalf("cut at %d, with %d zeros: %v", size, padding, err)
			}
		}
	}
}

func TestEveryFlippedBitInAJournalIsDamage(t *testing.T) {
	h := newHistory(1)
	h.commit(2, 30)
	h.commit(2, 30)
	for bit := range 8 * len(h.data) {
		flipped := slices.Clone(h.data)
		flipped[bit/8] ^= 1 << (bit % 8)
		if _, err := openJournal(fileOf(flipped), ""); !errors.Is(err, ErrDamaged) {
			t.Fatalf("byte %d: %v", bit/8, err)
		}
	}
}

func TestUnknownJournalRecordsAreRefused(t *testing.T) {
	for _, record := range [][]byte{journalRecord([]byte{tagKind, 3}), journalRecord([]byte{tagKind, kindChunk, 5, 0})} {
		if _, err := openJournal(fileOf(record), ""); !errors.Is(err, ErrUnsupported) {
			t.Error(err)
		}
	}
}

func TestTheJournalAndTheManifest(t *testing.T) {
	fixture := bdtest.NewFixture(t)
	dir := fixture.NomsDir
	path := filepath.Join(dir, journalName)
	whole := must(os.ReadFile(path))
	present := func() (Hash, error) {
		db, err := openDir(dir, "")
		if err != nil {
			return Hash{}, err
		}
		defer db.Close()
		return db.WorkingRoot("main")
	}
	want := must(present())
	before := must(fingerprint(dir))

	write(t, path, append(slices.Clone(whole), "a torn write"...))
	if got, err := present(); got != want {
		t.Errorf("with a torn tail: %v", err)
	}

	if err := Folder(fixture.DatabaseDir).CheckJournal(); !errors.Is(err, ErrDamaged) {
		t.Errorf("Dolt would cut off a torn tail: %v", err)
	}

	write(t, path, whole[:len(whole)/2])
	db := must(openDir(dir, ""))
	if got, err := db.WorkingRoot("main"); got == want || err != nil || !db.CutShort || db.Close() != nil {
		t.Errorf("torn before the manifest's root: %v", err)
	}

	write(t, path, slices.Concat(whole, journalRecord([]byte{tagKind, 3})))
	if err := Folder(fixture.DatabaseDir).CheckJournal(); err != nil {
		t.Errorf("with a whole record of a later kind: %v", err)
	}

	// A server moves the root, here to one without branches, and leaves the manifest behind.
	empty := buildMessage("STRT", fields{})
	write(t, path, slices.Concat(whole, chunkRecord(empty), rootRecord(hashOf(empty))))
	if _, err := present(); !errors.Is(err, ErrNotFound) || must(fingerprint(dir)) == before {
		t.Errorf("with a later root in the journal: %v", err)
	}
}

func TestCachedOffsetsFollowAGrowingJournal(t *testing.T) {
	cacheDir := filepath.Join(t.TempDir(), "new")
	h := newHistory(1)
	for _, size := range []int{10, 400, 10, 400, 400, maxSmallRun / 1000, 400} {
		h.commit(1000, size)
		h.check(t, cacheDir)
		if scanned := h.check(t, cacheDir); scanned > maxUnsavedTail {
			t.Errorf("scanned %d of %d bytes again", scanned, len(h.data))
		}
	}
	files := must(os.ReadDir(cacheDir))
	if len(files) != len(runNames) || must(files[0].Info()).Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the cache holds %v", files)
	}
}

func TestBadCachedOffsetsAreIgnored(t *testing.T) {
	cacheDir := t.TempDir()
	fill := func(h *history) {
		for range runNames {
			h.commit(100, 3000)
			h.check(t, cacheDir)
		}
	}
	fill(newHistory(1))
	h := newHistory(2) // A journal of the same size and name, as after a garbage collection.
	h.commit(100, 3000)
	h.commit(100, 3000)
	h.check(t, cacheDir)

	h = newHistory(3)
	fill(h)
	sound := map[string][]byte{}
	for _, name := range runNames {
		sound[name] = must(os.ReadFile(filepath.Join(cacheDir, name)))
	}
	growth := 1.25
	if runtime.GOOS == "windows" {
		growth = 16 // under Wine each read is a call to another process
	}
	for _, victim := range runNames {
		for at := 0; at < len(sound[victim]); at = 1 + int(float64(at)*growth) {
			flipped := slices.Clone(sound[victim])
			flipped[at] ^= 0x80
			for _, broken := range [][]byte{flipped, sound[victim][:at]} {
				for name, data := range sound {
					write(t, filepath.Join(cacheDir, name), data)
				}
				write(t, filepath.Join(cacheDir, victim), broken)
				h.check(t, cacheDir)
				if scanned := h.check(t, cacheDir); scanned > 0 {
					t.Fatalf("%s, byte %d: the cache was not mended", victim, at)
				}
			}
		}
	}

	h.check(t, filepath.Join(cacheDir, runNames[0], "cannot be made"))
}

func TestReadersOfDifferentMomentsShareACache(t *testing.T) {
	cacheDir := t.TempDir()
	h := newHistory(1)
	var readers sync.WaitGroup
	for range 6 {
		h.commit(100, 3000)
		moment := *h
		readers.Go(func() {
			for range 5 {
				moment.check(t, cacheDir)
			}
		})
	}
	readers.Wait()
}
