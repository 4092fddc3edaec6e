package timeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"bd-explore/indexer/snapshot"
)

// docsOf reads a made-up key, which is a bit for each version that a state holds.
func docsOf(key string) snapshot.Docs {
	bits, _ := strconv.ParseUint(key, 2, 64)
	var docs []snapshot.Doc
	for doc := range snapshot.Doc(64) {
		if bits>>doc&1 == 1 {
			docs = append(docs, doc)
		}
	}
	return snapshot.DocsOf(docs...)
}

func differ(from, to string) (added, removed snapshot.Docs, err error) {
	return docsOf(to).Without(docsOf(from)), docsOf(from).Without(docsOf(to)), nil
}

// randomCommits returns a history with branches and merges, in which one commit
// in four changes beads. Those from straightFrom on form a line.
func randomCommits(random *rand.Rand, n, straightFrom int) []Commit {
	commits := make([]Commit, n)
	for i := range commits {
		c := &commits[i]
		c.ID = fmt.Sprint("c", i)
		c.Time = time.Unix(int64(i), 0).UTC()
		c.Key = strconv.FormatUint(random.Uint64N(1<<12), 2)
		if i == 0 {
			continue
		}
		first := i - 1
		if i < straightFrom {
			first = max(0, first-random.IntN(3))
		}
		c.Parents = []string{commits[first].ID}
		if other := random.IntN(i); i < straightFrom && other != first && random.IntN(3) == 0 {
			c.Parents = append(c.Parents, commits[other].ID)
		}
		if random.IntN(4) > 0 {
			c.Key = commits[first].Key
		}
	}
	return commits
}

func advanced(t *testing.T, from *Timeline, fresh []Commit) *Timeline {
	t.Helper()
	next, err := from.Advance(fresh[len(fresh)-1].ID, slices.Clone(fresh), differ)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func changing(t *Timeline) (ids []string) {
	for i := range t.Commits {
		if t.Commits[i].Changes() {
			ids = append(ids, t.Commits[i].ID)
		}
	}
	return ids
}

func list(docs snapshot.Docs) []snapshot.Doc { return slices.Collect(docs.All()) }

func TestACondensedTimelineTellsWhatTheWholeOneDoes(t *testing.T) {
	const length, split = 60, 45
	left := 0
	for seed := range uint64(200) {
		commits := randomCommits(rand.New(rand.NewPCG(seed, 0)), length, split)
		whole := advanced(t, &Timeline{}, commits)
		stored := Decode(advanced(t, &Timeline{}, commits[:split]).Encode())
		extended := advanced(t, stored, commits[split:]).Condense()

		for name, got := range map[string]*Timeline{"condensed": whole.Condense(), "extended": extended} {
			left += got.Length - len(got.Commits)
			if got.Length != whole.Length || !slices.Equal(changing(got), changing(whole)) {
				t.Fatalf("seed %d, %s: %d commits change beads in %v, want %d in %v", seed, name, got.Length, changing(got), whole.Length, changing(whole))
			}
			if !slices.Equal(list(got.Docs()), list(whole.Docs())) || !slices.Equal(list(got.TipDocs()[0]), list(docsOf(commits[length-1].Key))) {
				t.Fatalf("seed %d, %s: the versions differ", seed, name)
			}
			if !slices.Equal(got.LastChanges(), whole.LastChanges()) {
				t.Fatalf("seed %d, %s: last changes %v, want %v", seed, name, got.LastChanges(), whole.LastChanges())
			}
			for i := range got.Commits {
				if c := &got.Commits[i]; !slices.Equal(list(got.DocsAt(i)), list(docsOf(c.Key))) {
					t.Fatalf("seed %d, %s: %s holds %v, want %v", seed, name, c.ID, list(got.DocsAt(i)), list(docsOf(c.Key)))
				}
			}
		}
	}
	if left == 0 {
		t.Error("no commit was left out")
	}
}

func TestADeltaHoldsItsVersions(t *testing.T) {
	for _, docs := range [][]snapshot.Doc{nil, {0}, {0, 1, 2}, {3, 4, 9, 200, 201, 70_000}} {
		d := deltaOf(snapshot.DocsOf(docs...))
		if got := slices.Collect(d.All()); !slices.Equal(got, docs) {
			t.Errorf("%v came back as %v", docs, got)
		}
		asked := []snapshot.Doc{0, 2, 4, 5, 201, 70_001}
		want := slices.DeleteFunc(slices.Clone(asked), func(doc snapshot.Doc) bool { return !slices.Contains(docs, doc) })
		if got := d.Among(asked); !slices.Equal(got, want) {
			t.Errorf("%v has %v of %v, want %v", docs, got, asked, want)
		}
	}
}
