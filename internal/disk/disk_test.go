package disk_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"bd-explore/internal/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// twoFiles returns a file that holds "old" and its neighbor, which holds "new".
func twoFiles(t *testing.T) (path, next string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	next = path + ".next"
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.WriteFile(next, []byte("new"), 0o600))
	return path, next
}

func wantRest(t *testing.T, r io.Reader, want string) {
	t.Helper()
	got, err := io.ReadAll(r)
	if err != nil || string(got) != want {
		t.Errorf("read %q, %v; want %q", got, err, want)
	}
}

func TestOthersMayRenameAndRemoveAnOpenFile(t *testing.T) {
	t.Parallel()
	path, _ := twoFiles(t)
	file, err := disk.Open(path)
	must(t, err)
	defer file.Close()
	must(t, os.Rename(path, path+".moved"))
	must(t, os.Remove(path+".moved"))
	wantRest(t, file, "old")
}

func TestOthersMayReplaceAStreamedFile(t *testing.T) {
	t.Parallel()
	path, next := twoFiles(t)
	stream, err := disk.Stream(path)
	must(t, err)
	defer stream.Close()
	must(t, os.Rename(next, path))
	wantRest(t, stream, "old")
}

// readForAMoment has the file open as most programs would.
func readForAMoment(t *testing.T, path string) {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	time.AfterFunc(50*time.Millisecond, func() { _ = file.Close() })
}

func TestRenameOutlastsAReader(t *testing.T) {
	t.Parallel()
	path, next := twoFiles(t)
	readForAMoment(t, path)
	must(t, disk.Rename(next, path))
	if got, err := disk.ReadFile(path); string(got) != "new" {
		t.Errorf("read %q, %v; want the new content", got, err)
	}
}

func TestRemoveOutlastsAReader(t *testing.T) {
	t.Parallel()
	path, _ := twoFiles(t)
	readForAMoment(t, path)
	must(t, disk.Remove(path))
	if _, err := disk.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a removed file: %v", err)
	}
}

func TestAnEmptyFileIsNotNil(t *testing.T) {
	t.Parallel()
	path, _ := twoFiles(t)
	must(t, os.Truncate(path, 0))
	if got, err := disk.ReadFile(path); got == nil || len(got) > 0 {
		t.Errorf("read %#v, %v", got, err)
	}
}
