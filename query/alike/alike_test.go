package alike

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/snapshot/snapshottest"
	"bd-explore/internal/bead"
)

// filed is a line of an export.
type filed struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Description string    `json:"description,omitempty"`
	Notes       string    `json:"notes,omitempty"`
	Type        string    `json:"issue_type,omitempty"`
	Status      string    `json:"status,omitempty"`
	Created     time.Time `json:"created_at,omitzero"`
	Edges       []edge    `json:"dependencies,omitempty"`
}

type edge struct {
	To   string `json:"depends_on_id"`
	Type string `json:"type"`
}

// byID is the identity of a history without renames, in which versions with one id are of one bead.
func byID(snapshot.Doc) int { return 0 }

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

// withFirst calls f with the first of beads as the subject, and the others as a set.
func withFirst(t *testing.T, beads []filed, f func(s *Subject, others *snapshot.Set)) {
	t.Helper()
	var export strings.Builder
	for _, b := range beads {
		if err := json.NewEncoder(&export).Encode(b); err != nil {
			t.Fatal(err)
		}
	}
	snapshottest.With(t, []string{export.String()}, func(snaps []*snapshot.Snapshot) {
		snap := snaps[0]
		first := snap.Versions(beads[0].ID)[0]
		f(New(snap).Subject(snap.Bead(first)), snap.All().Clear(uint(first)))
	})
}

const fault = "The upload of a large file stops after thirty seconds, and the client gives up."

func TestEachSignalBreaksATie(t *testing.T) {
	t.Parallel()
	subject := filed{ID: "k-0", Title: "Large uploads stall", Description: fault, Type: "bug", Created: day(400)}
	plain := filed{ID: "k-5", Title: "Uploads time out", Description: "A large file never arrives.", Type: "bug", Created: day(390)}
	for name, c := range map[string]struct {
		change  func(*filed)
		isFirst bool
	}{
		"filed nearer":        {func(b *filed) { b.Created = day(399) }, true},
		"filed long before":   {func(b *filed) { b.Created = day(1) }, false},
		"another type":        {func(b *filed) { b.Type = "task" }, false},
		"its child":           {func(b *filed) { b.Edges = []edge{{"k-0", bead.ParentChild}} }, false},
		"blocked by it":       {func(b *filed) { b.Edges = []edge{{"k-0", bead.Blocks}} }, false},
		"marked as duplicate": {func(b *filed) { b.Edges = []edge{{"k-0", "duplicates"}} }, true},
		"the same fault":      {func(b *filed) { b.Description = fault }, true},
	} {
		other := plain
		other.ID = "k-1"
		if c.isFirst {
			other.ID = "k-9" // so that it would lose a tie
		}
		c.change(&other)
		withFirst(t, []filed{subject, plain, other}, func(s *Subject, others *snapshot.Set) {
			matches := s.Nearest(others, 2, byID)
			if (matches[0].Card.ID == other.ID) != c.isFirst {
				t.Errorf("%s: %s is first", name, matches[0].Card.ID)
			}
			for _, m := range matches {
				sum := 0.0
				for _, reason := range m.Why() {
					sum += reason.Score
				}
				if math.Abs(sum-m.Score) > 0.02 {
					t.Errorf("%s: the reasons for %.2f add up to %.2f", name, m.Score, sum)
				}
			}
		})
	}
}

func TestACopyScoresOneWhateverHappenedLater(t *testing.T) {
	t.Parallel()
	original := filed{ID: "k-1", Title: "Large uploads stall", Description: fault, Notes: "It was the proxy.", Created: day(1)}
	withFirst(t, []filed{{ID: "k-2", Title: original.Title, Description: fault, Created: day(900)}, original}, func(s *Subject, others *snapshot.Set) {
		if score := s.Nearest(others, 1, byID)[0].Score; score != 1 {
			t.Errorf("got %v", score)
		}
	})
}

func TestCopiesOfOneTextDoNotCrowdOthersOut(t *testing.T) {
	t.Parallel()
	beads := []filed{{ID: "k-new", Title: "Large uploads stall"}, {ID: "k-old", Title: "Uploads are slow", Description: fault}}
	for i := range 100 {
		beads = append(beads, filed{ID: fmt.Sprint("k-", i), Title: "Large uploads stall again"})
	}
	withFirst(t, beads, func(s *Subject, others *snapshot.Set) {
		if matches := s.Nearest(others, 1, byID); len(matches) != 101 || matches[100].Card.ID != "k-old" {
			t.Errorf("got %d matches", len(matches))
		}
	})
}

func TestTheVersionsOfABeadAreMeasuredTogether(t *testing.T) {
	t.Parallel()
	beads := []filed{{ID: "k-0", Title: "Large uploads stall", Description: fault}}
	for i := range 40 {
		beads = append(beads, filed{ID: fmt.Sprint("k-1.", i), Title: "Large uploads", Description: fmt.Sprint("Case ", i)})
	}
	beads = append(beads, filed{ID: "k-2", Title: "Large uploads stall"}, filed{ID: "k-2", Title: "Nothing arrives"})
	index := snapshot.New("")
	defer index.Close()
	err := index.Use(func() error {
		var docs []snapshot.Doc
		err := index.Write(snapshot.Hurry, func(w *snapshot.Writer) error {
			for _, b := range beads {
				line, _ := json.Marshal(b)
				docs = append(docs, w.Add(line))
			}
			return nil
		})
		all := index.Compose(snapshot.DocsOf(docs...), nil)
		matches := New(all).Subject(all.Bead(docs[0])).Nearest(all.All().Clear(uint(docs[0])), 1, byID)
		if n := len(slices.DeleteFunc(matches, func(m Match) bool { return m.Card.ID != "k-2" })); n != 2 {
			t.Errorf("measured %d versions of k-2, want both", n)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheWordThatMatters(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		a, b        string
		isDuplicate bool
	}{
		{"Retry failed uploads", "Failed uploads are not retried", true},
		{"Send a key with every upload", "Send a key with each upload", true},
		{"Remove the --resume flag", "Remove the unused --resume flag", true},
		{"Uploads stall at 100 MB", "[urgent] uploads stall at 100 MB", true},
		{"Don't retry uploads", "Don't retry uploads at all", true},

		{"Cache upload tokens", "Do not cache upload tokens", false},
		{"Cache upload tokens", "Don't cache upload tokens", false},
		{"Resume uploads with a token", "Resume uploads without a token", false},
		{"iOS: resume uploads", "Android: resume uploads", false},
		{"Resume large uploads (iOS)", "Android: resume large uploads", false},
		{"Turn upload logging on", "Turn upload logging off", false},
		{"Resume uploads, step 1", "Step 2: resume uploads", false},
		{"Resume uploads, plan A", "Resume uploads, plan B", false},
		{"Convert uploads from CSV to JSON", "Convert uploads from JSON to CSV", false},
		{"Add resumable uploads", "Add tests for resumable uploads", false},
		{"Add a way to add large uploads", "Add a way to edit large uploads", false},
		{"Safety: backups", "Speed: thumbnails", false},
	} {
		for _, titles := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			beads := []filed{{ID: "k-1", Title: titles[0], Description: fault}, {ID: "k-2", Title: titles[1], Description: fault}}
			withFirst(t, beads, func(s *Subject, others *snapshot.Set) {
				if _, found := s.measure.Duplicate(s.measure.snap.Versions(s.ID)[0], others); found != c.isDuplicate {
					t.Errorf("%q: got %t", titles, found)
				}
			})
		}
	}
}

func TestOneTitleIsNotAlwaysOnePieceOfWork(t *testing.T) {
	t.Parallel()
	titled := func(id, kind, status string) filed {
		return filed{ID: id, Title: "Resumable uploads", Type: kind, Status: status}
	}
	for name, c := range map[string]struct {
		beads []filed
		want  string
	}{
		"a bug and a task":        {[]filed{titled("k-2", "bug", ""), titled("k-1", "task", "")}, "k-1"},
		"a bug and its feature":   {[]filed{titled("k-2", "bug", ""), titled("k-1", "feature", "closed")}, ""},
		"a bug in what was built": {[]filed{titled("k-2", "bug", ""), titled("k-1", "task", "closed")}, ""},
		"a task and its epic":     {[]filed{titled("k-2", "task", ""), titled("k-1", "epic", "")}, ""},
		"done once":               {[]filed{titled("k-2", "task", ""), titled("k-1", "task", "closed")}, "k-1"},
		"done for each release":   {[]filed{titled("k-3", "task", ""), titled("k-2", "task", "closed"), titled("k-1", "task", "closed")}, ""},
		"a workflow's step":       {[]filed{titled("k-mol-2", "task", ""), titled("k-mol-1", "task", "")}, ""},
		"deleted":                 {[]filed{titled("k-2", "task", ""), titled("k-1", "task", "tombstone")}, ""},
	} {
		withFirst(t, c.beads, func(s *Subject, others *snapshot.Set) {
			got := ""
			if match, found := s.measure.Duplicate(s.measure.snap.Versions(s.ID)[0], others); found {
				got = match.Card.ID
			}
			if got != c.want {
				t.Errorf("%s: got %q", name, got)
			}
		})
	}
}

func TestABeadThatIsJustFiledNeedsOnlyATitle(t *testing.T) {
	t.Parallel()
	earlier := []filed{{ID: "k-1", Title: "Rotate the signing keys", Description: "They are two years old."}, {ID: "k-2", Title: "Sign the releases"}}
	var got []string
	for _, title := range []string{"Rotate the signing keys", "Rotate the backups", ""} {
		withFirst(t, append([]filed{{ID: "k-3", Title: title}}, earlier...), func(s *Subject, others *snapshot.Set) {
			if match, found := s.measure.Duplicate(s.measure.snap.Versions(s.ID)[0], others); found {
				got = append(got, title+": "+match.Card.ID)
			}
		})
	}
	if !slices.Equal(got, []string{"Rotate the signing keys: k-1"}) {
		t.Errorf("got %q", got)
	}
}

func TestTitlesWithOneWordInCommonDoNotHideADuplicate(t *testing.T) {
	t.Parallel()
	beads := []filed{{ID: "k-0", Title: "Kiln issue", Created: day(400)}, {ID: "k-1", Title: "Kiln issue", Created: day(1)}}
	for i := range 15 {
		beads = append(beads, filed{ID: fmt.Sprint("k-2.", i), Title: fmt.Sprintf("Kiln shelf%d prop%[1]d", i), Created: day(400)})
	}
	for i := range 300 {
		beads = append(beads, filed{ID: fmt.Sprint("k-3.", i), Title: fmt.Sprint("Glaze", i), Description: "An issue"})
	}
	withFirst(t, beads, func(s *Subject, others *snapshot.Set) {
		if match, found := s.measure.Duplicate(s.measure.snap.Versions(s.ID)[0], others); !found || match.Card.ID != "k-1" {
			t.Errorf("got %t, %+v", found, match.Card)
		}
	})
}
