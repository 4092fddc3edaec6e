package indexer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer"
	"bd-explore/indexer/indexertest"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// held lists the versions of a state as "ID STATUS", sorted.
func held(state *indexer.State) string {
	var versions []string
	for doc := range state.Snapshot.Docs().All() {
		versions = append(versions, state.Snapshot.ID(doc)+" "+state.Snapshot.Card(doc).Status)
	}
	slices.Sort(versions)
	return strings.Join(versions, ", ")
}

func revision(text string) indexer.At { return indexer.ParseAt(text, indexer.Committed) }

func TestParseAt(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]indexer.At{"": indexer.Latest, "now": indexer.Now, "all": indexer.All} {
		if got := indexer.ParseAt(text, indexer.Latest); got != want || got.String() != text || got.Named() != (text != "") {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestEachAtOpensItsState(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(2, "a-1 open 1", "a-2 open 1")
	p.CommitOn(4, "a-1 closed 3")
	p.Write(indexertest.ExportPath, indexertest.Export("a-1 closed 3", "a-3 open 5"))
	for at, want := range map[indexer.At]string{
		indexer.Committed:      "a-1 closed; 1 uncommitted; day 14",
		revision("HEAD"):       "a-1 closed; 1 uncommitted; day 4",
		indexer.Latest:         "a-1 closed, a-3 open; 0 uncommitted; day 14",
		indexer.Now:            "a-1 closed, a-3 open; 0 uncommitted; day 14",
		revision("HEAD~1"):     "a-1 open, a-2 open; 0 uncommitted; day 2",
		revision("2026-01-03"): "a-1 open, a-2 open; 0 uncommitted; day 2",
		indexer.All:            "a-1 closed, a-1 open, a-2 open, a-3 open; 0 uncommitted; day 14",
	} {
		p.Ask(func(s *indexer.Store) {
			state, err := s.Open(t.Context(), at)
			p.Check(err)
			got := fmt.Sprintf("%s; %d uncommitted; day %d", held(state), len(state.Uncommitted), state.Today.Day())
			if got != want || state.At != at || state.Today.Location() != indexertest.Now.Location() {
				t.Errorf("%+v: got %q on %v, want %q", at, got, state.Today, want)
			}
			if (state.Past != nil) != (at == indexer.All) || (state.Present != nil) != (at == indexer.Committed) {
				t.Errorf("%+v: Past is %v and Present %v", at, state.Past, state.Present)
			}
		})
	}
}

func TestLatestIsNamedByHeadWhileTheFileIsClean(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(2, "a-1 open 1")
	for at, want := range map[indexer.At]answer.Source{indexer.Latest: answer.FromCommit, indexer.Now: answer.FromFile} {
		if state, err := p.Open(at); err != nil || state.About.Source != want {
			t.Errorf("%+v: got %+v, %v; want %s", at, state, err, want)
		}
	}
}

func TestOnlyATimeBeforeTheBeadsIsErrBeforeBeads(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.At("2026-01-02T12:00:00Z").Commit("Code")
	p.CommitOn(4, "a-1 open 1")
	for text, want := range map[string]bool{"2025-12-31": true, "HEAD~1": true, "nonsense": false} {
		if _, err := p.Open(revision(text)); err == nil || errors.Is(err, indexer.ErrBeforeBeads) != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAHistoryEndsWhereItIsAskedTo(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	first := p.CommitOn(2, "a-1 open 1")
	head := p.CommitOn(4, "a-1 closed 3")
	p.Write(indexertest.ExportPath, indexertest.Export("a-1 closed 3", "a-2 open 5"))
	for _, c := range []struct {
		at        indexer.At
		tip, held string
	}{
		{indexer.Committed, head, "a-1 closed, a-1 open"},
		{indexer.Now, head, "a-1 closed, a-1 open, a-2 open"},
		{revision("HEAD~1"), first, "a-1 open"},
	} {
		p.Ask(func(s *indexer.Store) {
			h, err := s.History(t.Context(), c.at)
			p.Check(err)
			if h.Tip().ID != c.tip || held(h.All) != c.held || (h.Pending != nil) != (c.at == indexer.Now) {
				t.Errorf("%+v: ends at %s with %q, and %v is pending", c.at, h.Tip().ID, held(h.All), h.Pending)
			}
			code, err := h.Commits(t.Context())
			p.Check(err)
			if hasHead := code.Index.Find(head) != nil; hasHead != (c.tip == head) {
				t.Errorf("%+v: the code has HEAD: %t", c.at, hasHead)
			}
			state, err := s.Open(t.Context(), indexer.PointAt(h.Timeline.Commits[0].Point))
			p.Check(err)
			if held(state) != "a-1 open" {
				t.Errorf("%+v: the first commit holds %q", c.at, held(state))
			}
		})
	}
}

func TestTheKnownPastIsNeverOneThatWasErased(t *testing.T) {
	t.Parallel()
	for name, index := range map[string]func(*indexer.Store) error{
		"a past":     func(s *indexer.Store) error { _, err := s.Open(t.Context(), indexer.All); return err },
		"a timeline": func(s *indexer.Store) error { _, err := s.History(t.Context(), indexer.Now); return err },
	} {
		p := indexertest.New(t)
		wantKnown := func(when, want string) {
			t.Helper()
			p.Ask(func(s *indexer.Store) {
				got := ""
				if state := s.KnownPast(t.Context()); state != nil {
					got = held(state)
				}
				if got != want {
					t.Errorf("with %s, %s: got %q, want %q", name, when, got, want)
				}
			})
		}
		first := p.CommitOn(2, "a-1 open 1")
		p.CommitOn(3, "a-1 open 1", "a-secret open 3")
		p.CommitOn(4, "a-1 open 1")
		wantKnown("before it is indexed", "")
		p.Ask(func(s *indexer.Store) { p.Check(index(s)) })
		p.Commit("Code")
		wantKnown("a commit later", "a-1 open, a-secret open")
		p.Git("reset", "-q", "--hard", first)
		wantKnown("after a reset", "")
	}
}

// setbacks lists those of the present as "ID in COMMIT".
func setbacks(t *testing.T, p *indexertest.Project, o indexer.Options) (list []string) {
	t.Helper()
	p.Check(p.Pool.ServeOne(t.Context(), "", o, func(s *indexer.Store) error {
		state, err := s.Open(t.Context(), indexer.Latest)
		p.Check(err)
		report, err := s.Setbacks(t.Context(), state)
		p.Check(err)
		for _, one := range report.Setbacks {
			list = append(list, fmt.Sprintf("%s in %s", one.ID, one.Commit.Short()))
		}
		return nil
	}))
	return list
}

func TestAServerSeesTheSetbacksOfAFileThatIsEditedBetweenCalls(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(4, "a-1 closed 3")
	if got := setbacks(t, p, indexer.Options{}); got != nil {
		t.Errorf("a clean file has %q", got)
	}
	p.Write(indexertest.ExportPath, indexertest.Export("a-1 open 1"))
	if got, want := setbacks(t, p, indexer.Options{}), []string{"a-1 in "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUncommittedSetbacksComeInOneOrder(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(4, "a-2 closed 3")
	setbacks(t, p, indexer.Options{}) // which gives a-2 the lower number
	p.CommitOn(5, "a-1 closed 3", "a-2 closed 3")
	p.Write(indexertest.ExportPath, indexertest.Export("a-1 open 1", "a-2 open 1"))
	want := []string{"a-1 in ", "a-2 in "}
	for _, o := range []indexer.Options{{}, {Rebuild: true}} {
		if got := setbacks(t, p, o); !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, want %q", o, got, want)
		}
	}
}

func TestCompareCountsWhatChanged(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(2, "a-1 open 1", "a-2 open 1")
	p.CommitOn(4, "a-2 open 1", "a-3 open 3")
	p.Ask(func(s *indexer.Store) {
		h, err := s.History(t.Context(), indexer.Committed)
		p.Check(err)
		open := func(point timeline.Point) *indexer.State {
			state, err := s.Open(t.Context(), indexer.PointAt(point))
			p.Check(err)
			return state
		}
		from, to := open(h.Timeline.Commits[0].Point), open(h.Tip())
		got := indexer.Compare(from, to)
		if len(got) != 2 || got[0].ID != "a-1" || got[0].New != snapshot.None || got[1].ID != "a-3" || got[1].Old != snapshot.None {
			t.Errorf("got %+v", got)
		}
		if got := indexer.Compare(s.Empty(), to); len(got) != 2 {
			t.Errorf("from nothing: got %+v", got)
		}
	})
}
