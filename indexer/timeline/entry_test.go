package timeline

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bd-explore/indexer/snapshot"
)

// Here a key lists the versions of a state: one of a log, and then one of another bead.
func listed(key string) snapshot.Docs {
	var docs []snapshot.Doc
	for word := range strings.FieldsSeq(key) {
		n, _ := strconv.Atoi(word)
		docs = append(docs, snapshot.Doc(n))
	}
	return snapshot.DocsOf(docs...)
}

// randomLog returns a history in which most commits are entries, among edits, forks and merges.
func randomLog(random *rand.Rand, n int) []Commit {
	commits := []Commit{{Point: Point{ID: "c0", Key: "0 1"}}}
	endsInEntry := []bool{false}
	for i := 1; i < n; i++ {
		first := i - 1
		if random.IntN(12) == 0 {
			first = random.IntN(i)
		}
		c := Commit{Point: Point{ID: fmt.Sprint("c", i), Time: time.Unix(int64(i), 0).UTC()}, Parents: []string{commits[first].ID}}
		log, other, _ := strings.Cut(commits[first].Key, " ")
		next := strconv.Itoa(2 * i)
		inEntry := false
		switch kind, second := random.IntN(10), random.IntN(i); {
		case kind < 6:
			c.Entry = &Entry{ID: "log", From: log, To: next, Continues: endsInEntry[first]}
			log, inEntry = next, true
		case kind < 8:
			other, inEntry = next, endsInEntry[first]
		case kind < 9 && second != first:
			c.Parents = append(c.Parents, commits[second].ID)
			log, _, _ = strings.Cut(commits[second].Key, " ")
		default:
			log = next
		}
		c.Key = log + " " + other
		commits = append(commits, c)
		endsInEntry = append(endsInEntry, inEntry)
	}
	return commits
}

func TestALogKeepsFewVersionsHoweverItWasRead(t *testing.T) {
	differ := func(from, to string) (added, removed snapshot.Docs, err error) {
		return listed(to).Without(listed(from)), listed(from).Without(listed(to)), nil
	}
	// advance adds to a stored timeline the commits that it lacks, up to a tip.
	advance := func(stored *Timeline, commits []Commit) *Timeline {
		has := stored.IDs()
		fresh := slices.DeleteFunc(slices.Clone(commits), func(c Commit) bool { return has[c.ID] })
		for i, c := range fresh {
			if c.Entry != nil {
				fresh[i].Entry = new(*c.Entry)
			}
		}
		next, err := stored.Advance(commits[len(commits)-1].ID, fresh, differ)
		if err != nil {
			t.Fatal(err)
		}
		return Decode(next.Encode())
	}
	spared := 0
	for seed := range uint64(100) {
		commits := randomLog(rand.New(rand.NewPCG(seed, 0)), 40)
		stepwise := &Timeline{}
		for n := range commits {
			stepwise = advance(stepwise, commits[:n+1])
		}
		whole := advance(&Timeline{}, commits)
		if !bytes.Equal(stepwise.Encode(), whole.Encode()) {
			t.Fatalf("seed %d: read commit by commit, the timeline is another", seed)
		}
		for i, c := range whole.Commits {
			got := list(whole.DocsAt(i))
			isTrue := slices.Equal(got, list(listed(c.Key)))
			mustBeTrue := !whole.Lags(i) || c.Entry != nil && c.Changes() || len(c.From) > 1 || i == len(whole.Commits)-1
			if len(got) != 2 || mustBeTrue && !isTrue {
				t.Fatalf("seed %d: %s holds %v, want %s", seed, c.ID, got, c.Key)
			}
			if !isTrue {
				spared++
			}
		}
	}
	if spared == 0 {
		t.Error("every version was kept")
	}
}
