package dolt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/bdtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func openFixture(t testing.TB) *DB {
	db := must(openDir(bdtest.NewFixture(t).NomsDir, ""))
	t.Cleanup(func() { db.Close() })
	return db
}

func TestHash(t *testing.T) {
	hash := hashOf([]byte("abc"))
	if got := hash.String(); got != "rmnjb8cjc5tblj21ed4qs821649eduie" {
		t.Error(got)
	}
	if must(ParseHash(hash.String())) != hash {
		t.Error("a hash does not parse as itself")
	}
	for _, text := range []string{"", "rmnj", strings.Repeat("w", 32), hash.String() + "\n"} {
		if _, err := ParseHash(text); err == nil {
			t.Errorf("%q parses", text)
		}
	}
}

func TestRefsAndCommits(t *testing.T) {
	db := openFixture(t)
	if branches := db.Branches(); !slices.Contains(branches, "main") || slices.Contains(branches, "start") {
		t.Errorf("branches: %q", branches)
	}
	head := must(db.Commit(must(db.Branch("main"))))
	parent := must(db.Commit(head.Parents[0]))
	if head.Message != "bd: comment t-8" || !head.AuthorTime.After(parent.AuthorTime) {
		t.Errorf("%+v follows %+v", head, parent)
	}
	tagged := must(db.Commit(must(db.Branch("start"))))
	if must(db.WorkingRoot("start")) != tagged.Root {
		t.Error("without a working set, the present is not the commit's root")
	}
	if must(db.WorkingRoot("main")) == head.Root {
		t.Error("the working set was not read")
	}
	if !db.Has(head.Root) || db.Has(Hash{1}) {
		t.Error("Has is wrong")
	}

	_, noBranch := db.WorkingRoot("absent")
	_, noChunk := db.Commit(Hash{1})
	_, noCommit := db.Commit(head.Root)
	for _, err := range []error{noBranch, noChunk, noCommit} {
		if !errors.Is(err, ErrNotFound) {
			t.Error(err)
		}
	}
}

func TestCheckedOut(t *testing.T) {
	dir := bdtest.NewFixture(t).DatabaseDir
	write(t, filepath.Join(dir, ".dolt", "repo_state.json"), []byte(`{"head":"refs/heads/a/b"}`))
	if branch := must(Folder(dir).checkedOut()); branch != "a/b" {
		t.Error(branch)
	}
}

func TestNoDatabase(t *testing.T) {
	_, openErr := openDir(t.TempDir(), "")
	_, fingerprintErr := fingerprint(t.TempDir())
	if !errors.Is(openErr, fs.ErrNotExist) || !errors.Is(fingerprintErr, fs.ErrNotExist) {
		t.Error(openErr, fingerprintErr)
	}
}

func TestReadingChangesNoFile(t *testing.T) {
	f := bdtest.NewFixture(t)
	listing := func() (list []string) {
		for _, path := range slices.Concat(must(filepath.Glob(f.NomsDir+"/*")), must(filepath.Glob(f.NomsDir+"/*/*"))) {
			list = append(list, path+must(os.Stat(path)).ModTime().String())
		}
		return append(list, must(fingerprint(f.NomsDir)))
	}
	before := listing()
	db := must(openDir(f.NomsDir, t.TempDir()))
	must(db.Root(must(db.WorkingRoot("main"))))
	if err := db.Close(); err != nil || !slices.Equal(listing(), before) {
		t.Errorf("%q became %q: %v", before, listing(), err)
	}
}

func TestManifest(t *testing.T) {
	hash := hashOf(nil).String()
	head := strings.Repeat(":"+hash, 3)
	for text, want := range map[string]error{
		"5:__DOLT__" + head + ":" + hash + ":3": nil,
		"6:__DOLT__" + head:                     ErrUnsupported,
		"5:__LD_1__" + head:                     ErrUnsupported,
		"":                                      ErrDamaged,
		"5:__DOLT__" + head + ":" + hash:        ErrDamaged,
		"5:__DOLT__" + head + ":../secret:3":    ErrDamaged,
	} {
		if _, err := parseManifest(text); !errors.Is(err, want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// rowsOf gives the rows that a query visits, sorted.
func rowsOf(t *testing.T, query func(visit func(Row) error) error, keep func(Row) bool) []string {
	t.Helper()
	var rows []string
	err := query(func(row Row) error {
		if keep == nil || keep(row) {
			rows = append(rows, string(row.key)+string(row.value))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(rows)
	return rows
}

func TestSelectEqualsAScan(t *testing.T) {
	db := openFixture(t)
	root := must(db.Root(must(db.WorkingRoot("main"))))
	for _, c := range []struct {
		table, column string
		values        []string
		rows          int
		edgeType      string
	}{
		{"issues", "id", []string{"", "t-1", "t-40", "zzz"}, 2, ""},
		{"labels", "issue_id", []string{"t-1", "t-9"}, 6, ""},
		{"labels", "label", []string{"seed"}, 79, ""}, // An index, over several leaves.
		{"dependencies", "depends_on_issue_id", []string{"t-10"}, 2, ""},
		{"dependencies", "depends_on_issue_id", []string{"t-10", "t-11"}, 2, "blocks"}, // An index of both.
		{"dependencies", "issue_id", []string{"t-12", "t-13"}, 1, "blocks"},
		{"comments", "text", []string{"On seed 9"}, 1, ""}, // No index.
		{"comments", "absent", []string{""}, 0, ""},
		{"absent", "id", []string{"t-1"}, 0, ""},
	} {
		table := must(root.Table(c.table))
		column := table.Schema.Column(c.column)
		query := Query{Column: column, Values: c.values}
		if c.edgeType != "" {
			query.Given = table.Schema.Column("type")
			query.GivenValue = c.edgeType
		}
		got := rowsOf(t, func(visit func(Row) error) error { return table.Select(query, visit) }, nil)
		want := rowsOf(t, table.Scan, func(row Row) bool {
			value := must(row.Value(column))
			given := must(row.Value(query.Given))
			return value.Kind == Text && string(given.Bytes) == c.edgeType && slices.Contains(c.values, string(value.Bytes))
		})
		if !slices.Equal(got, want) || len(got) != c.rows {
			t.Errorf("%v: selected %d rows and scanned %d", c, len(got), len(want))
		}
	}
}

func TestDiffEqualsTwoScans(t *testing.T) {
	db := openFixture(t)
	before := must(db.Root(must(db.WorkingRoot("start"))))
	after := must(db.Root(must(db.WorkingRoot("main"))))
	for _, name := range []string{"issues", "labels", "comments", "dependencies", "config", "events", "wisps"} {
		from := must(before.Table(name))
		to := must(after.Table(name))
		count := map[string]int{}
		both := slices.Concat(rowsOf(t, from.Scan, nil), rowsOf(t, to.Scan, nil))
		for _, row := range both {
			count[row]++
		}
		want := slices.DeleteFunc(both, func(row string) bool { return count[row] == 2 })
		slices.Sort(want)
		if got := rowsOf(t, func(visit func(Row) error) error { return Diff(from, to, visit) }, nil); !slices.Equal(got, want) {
			t.Errorf("%s: %d rows differ, not %d", name, len(got), len(want))
		}
	}
}
