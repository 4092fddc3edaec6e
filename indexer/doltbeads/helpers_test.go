package doltbeads_test

import (
	"context"
	"fmt"
	"maps"
	"testing"

	"bd-explore/indexer/doltbeads"
	"bd-explore/internal/bdtest"
	"bd-explore/internal/dolt"
)

const mainBranch = "main"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read applies the changes between two roots to the lines of the first.
func read(reader *doltbeads.Reader, before bdtest.Lines, from, to dolt.Hash) (bdtest.Lines, error) {
	lines := bdtest.Lines{}
	maps.Copy(lines, before)
	visited := map[string]bool{}
	err := reader.Changes(from, to, func(id string, line []byte) error {
		if visited[id] || line == nil && lines[id] == "" {
			return fmt.Errorf("needless visit of %s", id)
		}
		visited[id] = true
		lines[id] = string(line)
		if line == nil {
			delete(lines, id)
		}
		return nil
	})
	return lines, err
}

func mustRead(t testing.TB, reader *doltbeads.Reader, before bdtest.Lines, from, to dolt.Hash) bdtest.Lines {
	t.Helper()
	lines, err := read(reader, before, from, to)
	check(t, err)
	return lines
}

func readPresent(databaseDir, cacheDir string) (bdtest.Lines, error) {
	db, err := dolt.Folder(databaseDir).Open(context.Background(), cacheDir)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	root, err := db.WorkingRoot(mainBranch)
	if err != nil {
		return nil, err
	}
	return read(doltbeads.New(db), nil, dolt.Hash{}, root)
}

func equalLines(t testing.TB, what string, got, want bdtest.Lines) {
	t.Helper()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for id := range both {
		if got[id] == want[id] {
			continue
		}
		same := 0
		for same < min(len(got[id]), len(want[id])) && got[id][same] == want[id][same] {
			same++
		}
		from := max(same-60, 0)
		t.Fatalf("%s: %s differs at byte %d\n got %.200s\nwant %.200s", what, id, same, got[id][from:], want[id][from:])
	}
}

func commitOf(t testing.TB, db *dolt.DB, branch string) dolt.Commit {
	t.Helper()
	hash, err := db.Branch(branch)
	check(t, err)
	commit, err := db.Commit(hash)
	check(t, err)
	return commit
}

// log gives all the commits of a branch, its head first.
func log(t testing.TB, db *dolt.DB, branch string) []dolt.Commit {
	t.Helper()
	commits := []dolt.Commit{commitOf(t, db, branch)}
	seen := map[dolt.Hash]bool{}
	for i := 0; i < len(commits); i++ {
		for _, hash := range commits[i].Parents {
			if seen[hash] {
				continue
			}
			seen[hash] = true
			parent, err := db.Commit(hash)
			check(t, err)
			commits = append(commits, parent)
		}
	}
	return commits
}
