package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// export turns "t-1 closed +x >t-2; t-2" into an export: each bead is an id, then
// any of a status, +label, >blocker, ~description and @day of its creation.
func export(beads string) string {
	var out strings.Builder
	for b := range strings.SplitSeq(beads, ";") {
		words := strings.Fields(b)
		if len(words) == 0 {
			continue
		}
		values := map[byte][]string{}
		status := "open"
		for _, word := range words[1:] {
			if strings.ContainsAny(word[:1], "+>~@") {
				values[word[0]] = append(values[word[0]], word[1:])
			} else {
				status = word
			}
		}
		var edges []string
		for _, blocker := range values['>'] {
			edges = append(edges, fmt.Sprintf(`{"depends_on_id":%q,"type":"blocks"}`, blocker))
		}
		fmt.Fprintf(&out, `{"id":%q,"title":"T","status":%q,"labels":%q,"description":%q,"dependencies":[%s],"created_at":"2026-01-0%sT00:00:00Z"}`+"\n",
			words[0], status, strings.Join(values['+'], ""), strings.Join(values['~'], " "), strings.Join(edges, ","), append(values['@'], "1")[0])
	}
	return out.String()
}

// withIndex calls f with an empty index, and a function that adds an export to it.
func withIndex(t *testing.T, f func(ix *snapshot.Index, add func(key, export string) *snapshot.Snapshot)) {
	t.Helper()
	ix := snapshot.New(t.TempDir())
	defer ix.Close()
	add := func(key, export string) *snapshot.Snapshot {
		err := ix.Write(snapshot.Hurry, func(w *snapshot.Writer) error {
			draft, err := w.Read(strings.NewReader(export), int64(len(export)), int64(len(export)))
			w.Keep(key, draft)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return ix.Snapshot(key)
	}
	err := ix.Use(func() error {
		f(ix, add)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// story plays commits, each written "NAME PARENT...: BEADS", and returns the
// events of one bead. A name that starts with d is Dolt's, and "now" is the present.
func story(t *testing.T, id string, commits []string) (told []string) {
	t.Helper()
	withIndex(t, func(ix *snapshot.Index, add func(key, export string) *snapshot.Snapshot) {
		snapshots := map[string]*snapshot.Snapshot{"": ix.Compose(snapshot.Docs{}, nil)}
		var fresh [2][]timeline.Commit
		var pending *timeline.Pending
		var latest *snapshot.Snapshot
		for i, commit := range commits {
			head, beads, _ := strings.Cut(commit, ":")
			names := strings.Fields(head)
			latest = add(names[0], export(beads))
			snapshots[names[0]] = latest
			c := timeline.Commit{Point: timeline.Point{ID: names[0], Key: names[0], Time: time.Unix(int64(i), 0)}, Parents: names[1:], Subject: names[0]}
			if names[0][0] == 'd' {
				c.Origin = timeline.Dolt
			}
			if strings.TrimSpace(beads) == "" {
				c.Key = ""
			}
			if names[0] == "now" {
				pending = &timeline.Pending{Snapshot: latest}
			} else {
				fresh[c.Origin] = append(fresh[c.Origin], c)
			}
		}
		differ := func(from, to string) (added, removed snapshot.Docs, err error) {
			return snapshots[to].Docs().Without(snapshots[from].Docs()), snapshots[from].Docs().Without(snapshots[to].Docs()), nil
		}
		var strands []*timeline.Timeline
		for _, list := range fresh {
			if len(list) == 0 {
				continue
			}
			strand, err := new(timeline.Timeline).Advance(list[len(list)-1].ID, list, differ)
			if err != nil {
				t.Fatal(err)
			}
			strand.FindRenames(list, ix)
			strands = append(strands, timeline.Decode(strand.Encode()))
		}
		joined := timeline.Join(strands...)
		renames := joined.Renames()
		if pending != nil {
			renames = append(renames, timeline.PendingRenames(joined.TipDocs(), latest, ix)...)
		}
		all := ix.Compose(snapshot.Union(joined.Docs(), latest.Docs()), nil)
		events, _ := Events(joined, all, timeline.NewNames(renames, latest, all), id, pending)
		for _, e := range events {
			told = append(told, tell(e))
		}
	})
	return told
}

func tell(e answer.Event) string {
	words := []string{e.Subject, string(e.Kind)}
	if e.Kind == answer.KindChanged || e.Kind == answer.KindRenamed {
		for _, c := range e.Changes {
			words = append(words, c.Old+">"+c.New)
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestEvents(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, id, commits, want string }{
		{"a life", "t-1", "a: t-1 | b a: t-1 closed | c b: t-1 | e c: t-2 @2 | f e: t-1 | now: t-1 +x",
			"a created, b closed, c reopened, e deleted, f restored, changed >x"},
		{"a tombstone is a deletion", "t-1", "a: t-1 | b a: t-1 tombstone | c b: t-2 @2", "a created, b deleted"},

		{"a merge repeats nothing", "t-1", "a: t-1 | b a: t-1 closed | c a: t-1 +x | m b c: t-1 closed +x",
			"a created, b closed, c changed >x"},
		{"a merge with a change of its own", "t-1", "a: t-1 | b a: t-1 closed | c a: t-1 +x | m b c: t-1 closed +x ~new",
			"a created, b closed, c changed >x, m changed >new"},
		{"a merge throws a change away", "t-1", "a: t-1 | b a: t-1 closed | c a: t-1; t-2 | m c b: t-1; t-2",
			"a created, b closed, m reopened"},
		{"a cherry-pick", "t-1", "a: t-1 | b a: t-1 closed | c a: t-1 closed | m b c: t-1 closed", "a created, b closed"},
		{"the same step twice on one branch", "t-1", "a: t-1 | b a: t-1 closed | c b: t-1 | e c: t-1 closed",
			"a created, b closed, c reopened, e closed"},

		{"from an export to Dolt", "t-1", "a: t-1 | b a: t-1 +x | d1: t-1 +x | c b: | d2 d1: t-1 +x closed",
			"a created, b changed >x, d2 closed"},
		{"an export that lags", "t-1", "d1: t-1 | a: t-1 | d2 d1: t-1 hooked | d3 d2: t-1 hooked +x | d4 d3: t-1 closed +x | b a: t-1 closed +x",
			"d1 created, d2 changed open>hooked, d3 changed >x, d4 closed"},
		{"an export that starts out behind", "t-1", "d1: t-1 | d2 d1: t-1 closed | a: t-1 | b a: t-1 closed", "d1 created, d2 closed"},
		{"Dolt imports a pull", "t-1", "d1: t-1 | a: t-1 | b a: t-1 +x | d2 d1: t-1 +x | d3 d2: t-1", "d1 created, b changed >x, d3 changed x>"},

		{"a chain of renames", "u-b", "a: t-1 | b a: t-b | c b: t-b closed | now: u-b closed",
			"a created, b renamed t-1>t-b, c closed, renamed t-b>u-b"},
		{"a rename and back", "t-1", "a: t-1 | b a: t-b | c b: t-1", "a created, b renamed t-1>t-b, c renamed t-b>t-1"},
		{"a rename among edits", "t-b", "a: t-1 | b a: t-b +x", "a created, b renamed t-1>t-b >x"},
		{"a rename leaves a tombstone", "t-b", "a: t-1 | b a: t-1 tombstone; t-b", "a created, b renamed t-1>t-b"},
		{"edits that follow a rename", "t-2", "a: t-1; t-2 @2 >t-1 ~t-1 | b a: t-b; t-2 @2 >t-b ~t-1 | c b: t-b; t-2 @2 >t-b ~t-b +x",
			"a created, c changed >x"},
		{"a rename on a branch", "t-b", "a: t-1 | b a: t-b | c a: t-1 closed | m c b: t-b closed", "a created, b renamed t-1>t-b, c closed"},
		{"a rename that an export echoes", "t-b", "d1: t-1 | a: t-1 | d2 d1: t-b | b a: t-b", "d1 created, d2 renamed t-1>t-b"},
		{"an edge that is echoed under a new id", "t-2",
			"d1: t-1; t-2 @2 | a: t-1; t-2 @2 | d2 d1: t-1; t-2 @2 >t-1 | d3 d2: t-b; t-2 @2 >t-b | b a: t-b; t-2 @2 >t-b",
			"d1 created, d2 changed >blocks t-1"},
		{"the old id comes back for a while", "t-b", "a: t-1 | b a: t-b | c b: t-1; t-b | e c: t-b", "a created, b renamed t-1>t-b"},
		{"the old id comes back for good", "t-1", "a: t-1 | b a: t-b | c b: t-1; t-b", "a created, b deleted, c restored"},
		{"the old id is given to another", "t-1", "a: t-1 | b a: t-b | c b: t-1 @2; t-b", "c created"},
		{"the new id was another's", "t-b", "a: t-1; t-b @2 ~other | b a: t-1 closed; t-b @2 ~other | c b: t-1 closed | e c: t-b closed",
			"a created, b closed, e renamed t-1>t-b"},
		{"twins get a new prefix", "u-2", "a: t-1; t-2 | b a: u-1; u-2", "a created, b renamed t-2>u-2"},
		{"twins that cannot be told apart", "t-b", "a: t-1; t-2 | b a: t-a; t-b", "b created"},
		{"twins that their edges tell apart", "t-b", "a: t-1; t-2 >t-1 | b a: t-a; t-b >t-a", "a created, b renamed t-2>t-b"},
		{"a copy made on another day", "t-b", "a: t-1 | b a: t-b @2", "b created"},
		{"another bead of the same second", "t-b", "a: t-1 ~one | b a: t-b ~two", "b created"},
	} {
		got := story(t, c.id, strings.Split(c.commits, " | "))
		if want := strings.Split(c.want, ", "); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, want)
		}
	}
}

func TestPairRenames(t *testing.T) {
	t.Parallel()
	withIndex(t, func(_ *snapshot.Index, add func(key, export string) *snapshot.Snapshot) {
		from := add("from", export("t-1; t-2 @2 >t-1 ~t-1; t-3 @3"))
		to := add("to", export("t-b; t-2 @2 >t-b ~t-b; t-4 @4"))
		r := PairRenames(from, to, snapshot.Compare(from, to), nil)
		var got []string
		for _, d := range r.Differences {
			if d.Old == snapshot.None || d.New == snapshot.None {
				got = append(got, d.ID)
			} else {
				got = append(got, tell(answer.Event{Subject: d.ID, Kind: answer.KindChanged, Changes: r.Changes(from.Bead(d.Old), to.Bead(d.New))}))
			}
		}
		if want := []string{"t-2 changed", "t-3", "t-4", "t-b changed t-1>t-b"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
