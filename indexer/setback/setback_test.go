package setback

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
)

// versions are the lines that a story's commits may hold.
var versions = map[string]string{
	"open":      line("a-1", "open", 1, 1, ""),
	"closed":    line("a-1", "closed", 1, 3, ""),
	"reopened":  line("a-1", "open", 1, 4, `,"notes":"not done after all"`),
	"reclosed":  line("a-1", "closed", 1, 5, ""),
	"commented": line("a-1", "open", 1, 1, `,"comments":[{"author":"ann","text":"seen on two machines"}]`),
	"local":     line("a-1", "open", 1, 2, ""),
	"older":     line("a-2", "open", 0, 1, ""),
	"newer":     line("a-3", "open", 2, 2, ""),
}

func line(id, status string, created, updated int, more string) string {
	day := func(n int) string { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC).Format(time.RFC3339) }
	return fmt.Sprintf(`{"id":%q,"title":"About %[1]s","status":%q,"created_at":%q,"updated_at":%q%s}`, id, status, day(created), day(updated), more)
}

// timelineOf returns that of a story, whose commits are "NAME PARENTS: VERSIONS".
// A commit's name is its subject too.
func timelineOf(t *testing.T, ix *snapshot.Index, story []string) *timeline.Timeline {
	t.Helper()
	held := map[string]snapshot.Docs{}
	var commits []timeline.Commit
	err := ix.Write(snapshot.Hurry, func(w *snapshot.Writer) error {
		for i, commit := range story {
			head, beads, _ := strings.Cut(commit, ":")
			names := strings.Fields(head)
			var docs []snapshot.Doc
			for name := range strings.FieldsSeq(beads) {
				docs = append(docs, w.Add([]byte(versions[name])))
			}
			held[names[0]] = snapshot.DocsOf(docs...)
			point := timeline.Point{ID: names[0], Key: names[0], Time: time.Unix(int64(i), 0)}
			commits = append(commits, timeline.Commit{Point: point, Parents: names[1:], Subject: strings.Replace(names[0], "revert", `Revert "`, 1)})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	advanced, err := new(timeline.Timeline).Advance(commits[len(commits)-1].ID, commits, func(from, to string) (added, removed snapshot.Docs, err error) {
		return held[to].Without(held[from]), held[from].Without(held[to]), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return advanced
}

func tell(report *Report, all *snapshot.Snapshot) (told []string) {
	for _, s := range report.Setbacks {
		what := "text"
		if loss := s.Loss(all, s.Left); loss.Whole {
			what = "bead"
		} else if loss.Close {
			what = "close"
		}
		told = append(told, fmt.Sprintf("%s lost the %s of %s", s.Commit.ID, what, s.ID))
	}
	return told
}

func TestFind(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ story, want []string }{
		"a stale export": {
			story: []string{"a: open", "b a: closed", "c b: open"},
			want:  []string{"c lost the close of a-1"},
		},
		"a bead is reopened":      {story: []string{"a: open", "b a: closed", "c b: reopened"}},
		"a commit is reverted":    {story: []string{"a: open", "b a: closed", "revert b: open"}},
		"a later one makes good":  {story: []string{"a: open", "b a: closed", "c b: open", "d c: reclosed"}},
		"a bead is simply gone":   {story: []string{"a: open newer", "b a: open"}},
		"a merge keeps both":      {story: []string{"a: open", "b a: closed", "c a: open newer", "m c b: closed newer"}},
		"a merge takes the later": {story: []string{"a: closed", "b a: reopened", "c a: closed newer", "m c b: reopened newer"}},
		"a comment is removed":    {story: []string{"a: open", "b a: commented", "c b: open"}},
		"local time for UTC":      {story: []string{"a: open", "b a: reopened newer", "c b: local"}},
		"deleted beside an edit":  {story: []string{"a: open older", "b a: commented older", "c a: older", "m b c: older"}},
		"an edited version comes back": {
			story: []string{"a: local", "b a: reopened newer", "c b: local"},
			want:  []string{"c lost the text of a-1", "c lost the bead of a-3"},
		},
		"a stale export lacks what was filed since": {
			story: []string{"a: open older", "b a: closed older newer", "c b: open"},
			want:  []string{"c lost the close of a-1", "c lost the bead of a-3"},
		},
		"a merge drops one side": {
			story: []string{"a: open", "b a: closed", "c a: open newer", "m c b: open newer"},
			want:  []string{"m lost the close of a-1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ix := snapshot.New("")
			defer ix.Close()
			_ = ix.Use(func() error {
				whole := timelineOf(t, ix, c.story)
				all := ix.Compose(whole.Docs(), nil)
				if got := tell(Find(whole, all, nil), all); !slices.Equal(got, c.want) {
					t.Errorf("got %q, want %q", got, c.want)
				}
				// Going on from the stored report of any earlier commit finds the same.
				for end := 1; end <= len(c.story); end++ {
					known := Decode(Find(timelineOf(t, ix, c.story[:end]), all, nil).Encode())
					if got := tell(Find(whole, all, known), all); !slices.Equal(got, c.want) {
						t.Errorf("after %d commits: got %q, want %q", end, got, c.want)
					}
				}
				return nil
			})
		})
	}
}
