package bdtest

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

//go:generate go test -run TestRemakeFixture -remake

//go:embed testdata/store.zip
var fixtureZip []byte

// Fixture is a copy of a small database that bd made, for tests that run
// without bd. It has a journal, table files and an archive.
// TestRemakeFixture shows what it holds.
type Fixture struct {
	DatabaseDir string
	NomsDir     string
	// Present is the export of its working set.
	Present Lines
	// Tagged is the export at the tag "start", before there were wisps or leases.
	Tagged Lines
}

// NewFixture unpacks the fixture into a temporary directory.
func NewFixture(t testing.TB) Fixture {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	files, err := zip.NewReader(bytes.NewReader(fixtureZip), int64(len(fixtureZip)))
	check(err)
	dir := t.TempDir()
	check(os.CopyFS(dir, files))
	export := func(name string) Lines {
		text, err := fs.ReadFile(files, name)
		check(err)
		return parseLines(t, string(text))
	}
	return Fixture{
		DatabaseDir: dir,
		NomsDir:     filepath.Join(dir, ".dolt", "noms"),
		Present:     export("present.jsonl"),
		Tagged:      export("tagged.jsonl"),
	}
}
