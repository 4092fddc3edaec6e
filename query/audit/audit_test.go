package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/graph"
	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/snapshot/snapshottest"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

// line returns a bead as an export has it, with the days on which it was created and updated.
func line(id, title string, created, updated int, more ...string) string {
	head := fmt.Sprintf(`"id":%q,"title":%q,"created_at":%q,"updated_at":%q`, id, title, day(created).Format(time.RFC3339), day(updated).Format(time.RFC3339))
	return "{" + strings.Join(append([]string{head}, more...), ",") + "}\n"
}

const isClosed = `"status":"closed"`

func edge(from, kind, to string) string {
	return fmt.Sprintf(`"dependencies":[{"issue_id":%q,"depends_on_id":%q,"type":%q}]`, from, to, kind)
}

func TestDuplicates(t *testing.T) {
	const title = "Daemon loses changes after a pull"
	first := line("k-1", title, 1, 1)
	for name, c := range map[string]struct {
		export string
		want   []string
	}{
		"the older is kept":        {first + line("k-2", title, 2, 2), []string{"k-2 of k-1"}},
		"or the one in hand":       {first + line("k-2", title, 2, 2, `"status":"in_progress"`), []string{"k-1 of k-2"}},
		"or the closed one":        {first + line("k-2", title, 2, 2, isClosed), []string{"k-1 of k-2"}},
		"three of a kind":          {first + line("k-2", title, 2, 2) + line("k-3", title, 3, 3), []string{"k-2 of k-1", "k-3 of k-1"}},
		"another order of words":   {first + line("k-2", "After a pull, daemon loses changes", 2, 2), []string{"k-2 of k-1"}},
		"both closed":              {line("k-1", title, 1, 1, isClosed) + line("k-2", title, 2, 2, isClosed), nil},
		"another subject":          {first + line("k-2", "Daemon needs a socket", 2, 2), nil},
		"linked already":           {first + line("k-2", title, 2, 2, edge("k-2", "related", "k-1")), nil},
		"one names the other":      {first + line("k-2", title, 2, 2, `"notes":"Unlike k-1"`), nil},
		"filled from a template":   {first + line("k-2", "Daemon loses changes after a rebase", 2, 2), nil},
		"bd's own machinery":       {first + line("k-2", title, 2, 2, `"issue_type":"event"`), nil},
		"the same step, two plans": {line("k-1", title, 1, 1, edge("k-1", "parent-child", "k-8")) + line("k-2", title, 2, 2, edge("k-2", "parent-child", "k-9")), nil},
	} {
		snapshottest.With(t, []string{c.export}, func(snaps []*snapshot.Snapshot) {
			snap := snaps[0]
			here := func(snapshot.Doc) Home { return Home{} }
			var got []string
			found, err := Duplicates(t.Context(), snap, snap.All(), here)
			if err != nil {
				t.Error(err)
			}
			for _, d := range found {
				got = append(got, d.IDs[0]+" of "+d.IDs[1])
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
			if found, _ := Duplicates(t.Context(), snap, snap.NewSet(), here); len(found) > 0 {
				t.Errorf("%s: with no bead allowed, got %v", name, found)
			}
		})
	}
}

// undone returns what a stale export has taken from a later one, as "ID FIELD...".
func undone(t *testing.T, later, stale, now string) (found []string) {
	t.Helper()
	snapshottest.With(t, []string{later, stale, now}, func(snaps []*snapshot.Snapshot) {
		for _, u := range NewLosses(snaps[2], setback.InWorkingFile(snaps[0], snaps[1])).Undone() {
			text := u.ID
			for _, change := range u.Changes {
				text += " " + change.Field
			}
			found = append(found, text)
		}
	})
	slices.Sort(found)
	return found
}

func TestUndoneWorkIsWhatIsStillMissing(t *testing.T) {
	old := line("k-1", "Kiln", 1, 1)
	edited := line("k-1", "Kiln", 1, 9, `"priority":1`)
	closed := line("k-1", "Kiln", 1, 5, isClosed, `"close_reason":"It works"`)
	noted := line("k-1", "Kiln", 1, 5, `"notes":"Cone 6"`, `"comments":[{"author":"ann","text":"Too hot"}]`)
	blocked := line("k-1", "Kiln", 1, 5, edge("k-1", "blocks", "k-2"))
	clay := line("k-2", "Clay", 1, 1)
	for name, c := range map[string]struct {
		later, stale, now string
		want              []string
	}{
		"a close":                {closed, old, old, []string{"k-1 status"}},
		"a close, edited since":  {closed, old, edited, []string{"k-1 status"}},
		"a close, made again":    {closed, old, line("k-1", "Kiln", 1, 9, isClosed), nil},
		"reopened on purpose":    {closed, edited, edited, nil},
		"notes and a comment":    {noted, old, edited, []string{"k-1 notes comments"}},
		"those, finished since":  {noted, old, line("k-1", "Kiln", 1, 9, isClosed), nil},
		"an edge":                {blocked + clay, old + clay, edited + clay, []string{"k-1 dependencies"}},
		"an edge to nothing":     {blocked + clay, old + clay, edited, nil},
		"an edge to what's done": {blocked + clay, old + clay, edited + line("k-2", "Clay", 1, 9, isClosed), nil},
		"an edge turned about":   {blocked + clay, old + clay, edited + line("k-2", "Clay", 1, 9, edge("k-2", "blocks", "k-1")), nil},
		"a bead":                 {closed + line("k-3", "Glaze", 4, 4), old, closed, []string{"k-3 status"}},
		"a bead, filed again":    {closed + line("k-3", "Glaze", 4, 4), old, closed + line("k-4", "Glaze", 8, 8), nil},
		"a step of a workflow":   {closed + line("k-mol-3", "Glaze", 4, 4), old, closed, nil},
	} {
		if got := undone(t, c.later, c.stale, c.now); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

func TestAFixCountsUnlessTheBeadWentOn(t *testing.T) {
	fix := answer.Link{Commit: new("0123456789abcdef"), Subject: "Fixes k-1", Date: day(5), How: answer.Cited}
	for name, c := range map[string]struct {
		updated, commented int
		want               bool
	}{
		"nothing since": {1, 1, true},
		"an edit":       {9, 1, false},
		"a comment":     {1, 9, false},
	} {
		b := &bead.Bead{Card: bead.Card{ID: "k-1", Updated: day(c.updated)}, Comments: []bead.Comment{{Created: day(c.commented)}}}
		if done, found := Fixed(b, fix); found != c.want {
			t.Errorf("%s: got %t, %+v", name, found, done)
		}
	}
}

// cards is a graph.Source.
type cards []*bead.Card

func (all cards) Card(id string) (*bead.Card, bool) {
	i := slices.IndexFunc(all, func(c *bead.Card) bool { return c.ID == id })
	if i < 0 || all[i].Status == bead.Tombstone {
		return nil, false
	}
	return all[i], true
}

func (all cards) Dependents(string) []*bead.Card { return all }

func (all cards) Unclosed() []*bead.Card {
	return slices.DeleteFunc(slices.Clone(all), func(c *bead.Card) bool { return c.Status == bead.Closed })
}

func TestAnEpicIsFinishedWhenAllItsChildrenAre(t *testing.T) {
	for _, c := range []struct {
		epic     string
		children []string
		want     bool
	}{
		{bead.Open, []string{bead.Closed, bead.Closed}, true},
		{bead.Open, []string{bead.Closed, bead.Open}, false},
		{bead.Open, nil, false},
		{bead.Closed, []string{bead.Closed}, false},
		{bead.Tombstone, []string{bead.Closed}, false},
	} {
		all := cards{{ID: "k-0", Type: "epic", Status: c.epic}}
		for i, status := range c.children {
			all = append(all, &bead.Card{ID: fmt.Sprint("k-", i+1), Status: status, Edges: []bead.Edge{{To: "k-0", Type: "parent-child"}}})
		}
		if _, found := Finished(graph.New(all, day(9)), all[0]); found != c.want {
			t.Errorf("%v: got %t", c, found)
		}
	}
}
