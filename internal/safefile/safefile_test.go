package safefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
	"bd-explore/internal/safefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, content string, perm fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	if runtime.GOOS == "windows" {
		perm = 0o666 // it has no other mode for a file that can be written
	}
	if string(data) != content || info.Mode() != perm {
		t.Errorf("%s holds %q with mode %v, want %q with mode %v", path, data, info.Mode(), content, perm)
	}
}

func plan(t *testing.T, path string, after []byte) safefile.Edit {
	t.Helper()
	edit, err := safefile.Plan(path, 0o644, func([]byte) ([]byte, error) { return after, nil })
	must(t, err)
	return edit
}

func TestWriteCreatesParentsAndKeepsMode(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	must(t, safefile.Write(path, []byte("one"), 0o750))
	wantFile(t, path, "one", 0o750)
	must(t, safefile.Write(path, []byte("two"), 0o644))
	wantFile(t, path, "two", 0o750)
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestEditsGoThroughLinks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "dotfiles", "file")
	gittest.Symlink(t, "middle", link)
	gittest.Symlink(t, "dotfiles/file", filepath.Join(dir, "middle"))
	for _, content := range []string{"created", "replaced"} {
		must(t, plan(t, link, []byte(content)).Apply())
		wantFile(t, target, content, 0o644)
	}
	must(t, plan(t, link, nil).Apply())
	if _, err := os.Stat(target); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the target was not removed: %v", err)
	}
	if to, err := os.Readlink(link); to != "middle" {
		t.Errorf("the link leads to %q: %v", to, err)
	}
}

func TestWriteRefusesWhatIsNoFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	loop := filepath.Join(dir, "loop")
	gittest.Symlink(t, "loop", loop)
	for _, path := range []string{dir, loop} {
		if safefile.Write(path, []byte("x"), 0o644) == nil {
			t.Errorf("wrote %s", path)
		}
	}
}

func TestEmptyIsNotMissing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "file")
	if plan(t, path, nil).Changed() {
		t.Error("leaving a missing file missing counts as a change")
	}
	must(t, plan(t, path, []byte{}).Apply())
	wantFile(t, path, "", 0o644)
	if plan(t, path, []byte{}).Changed() || !plan(t, path, nil).Changed() {
		t.Error("an empty file was taken for a missing one")
	}
}

func TestApplyRefusesAFileThatMovedOn(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "file")
	edit := plan(t, path, []byte("ours"))
	must(t, safefile.Write(path, []byte("theirs"), 0o600))
	if err := edit.Apply(); !errors.Is(err, safefile.ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
	wantFile(t, path, "theirs", 0o600)
}
