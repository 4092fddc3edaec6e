package doltbeads_test

import (
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/doltbeads"
	"bd-explore/internal/bdtest"
	"bd-explore/internal/dolt"
)

// fixture is the database that bdtest keeps, opened.
type fixture struct {
	bdtest.Fixture
	db      *dolt.DB
	reader  *doltbeads.Reader
	present dolt.Hash
}

func openFixture(t testing.TB) fixture {
	t.Helper()
	f := fixture{Fixture: bdtest.NewFixture(t)}
	var err error
	f.db, err = dolt.Folder(f.DatabaseDir).Open(t.Context(), "")
	check(t, err)
	t.Cleanup(func() { f.db.Close() })
	f.reader = doltbeads.New(f.db)
	f.present, err = f.db.WorkingRoot(mainBranch)
	check(t, err)
	return f
}

func TestLinesEqualTheExports(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	tagged := commitOf(t, f.db, "start").Root
	equalLines(t, "present", mustRead(t, f.reader, nil, dolt.Hash{}, f.present), f.Present)
	equalLines(t, "tag", mustRead(t, f.reader, nil, dolt.Hash{}, tagged), f.Tagged)
	equalLines(t, "forward", mustRead(t, f.reader, f.Tagged, tagged, f.present), f.Present)
	equalLines(t, "backward", mustRead(t, f.reader, f.Present, f.present, tagged), f.Tagged)
}

func TestChangesBetweenAnyTwoCommits(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	commits := log(t, f.db, mainBranch)
	if first := mustRead(t, f.reader, nil, dolt.Hash{}, commits[len(commits)-1].Root); len(first) != 0 {
		t.Errorf("the first commit has %d lines", len(first))
	}
	for _, from := range commits {
		before := mustRead(t, f.reader, nil, dolt.Hash{}, from.Root)
		for _, to := range commits {
			want := mustRead(t, f.reader, nil, dolt.Hash{}, to.Root)
			equalLines(t, from.Message+" to "+to.Message, mustRead(t, f.reader, before, from.Root, to.Root), want)
		}
	}
}

func TestOneWriteVisitsOneBead(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	commits := log(t, f.db, mainBranch)
	changed := mustRead(t, f.reader, nil, commits[1].Root, commits[0].Root)
	equalLines(t, commits[0].Message, changed, bdtest.Lines{"t-8": f.Present["t-8"]})
}

func TestAMigrationChangesNoLine(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	tagged := commitOf(t, f.db, "start").Root
	for _, branch := range []string{"earlier-schema", "later-harmless"} {
		migrated := commitOf(t, f.db, branch).Root
		equalLines(t, branch, mustRead(t, f.reader, nil, dolt.Hash{}, migrated), f.Tagged)
		equalLines(t, "to "+branch, mustRead(t, f.reader, f.Tagged, tagged, migrated), f.Tagged)
		equalLines(t, "from "+branch, mustRead(t, f.reader, f.Tagged, migrated, f.present), f.Present)
	}
}

func TestWhatALaterBdAddsIsNamedAndTheRestIsRead(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	for branch, want := range map[string]string{
		"start": "", "later-harmless": "", "later-table": "attachments", "unknown-column": "issues.summary",
	} {
		head := commitOf(t, f.db, branch)
		lines := mustRead(t, f.reader, f.Present, f.present, head.Root)
		lines["t-7"] = f.Tagged["t-7"] // which has a new updated_at on one branch
		equalLines(t, branch, lines, f.Tagged)
		survey, err := f.reader.Survey(head.Root, head.Hash, doltbeads.Survey{})
		if got := strings.Join(survey.Unread, " "); got != want || survey.LostMemories() || err != nil {
			t.Errorf("%s: %+v, %v", branch, survey, err)
		}
	}
}

func TestACollationHidesNoBead(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	collated := commitOf(t, f.db, "unknown-collation").Root
	whole := mustRead(t, f.reader, nil, dolt.Hash{}, collated)
	equalLines(t, "changes", mustRead(t, f.reader, f.Present, f.present, collated), whole)
	if len(whole) != len(f.Tagged) {
		t.Errorf("read %d of %d lines", len(whole), len(f.Tagged))
	}
}

func TestWhatLacksSomethingNeededIsRefused(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	for branch, reason := range map[string]string{
		"later-without-labels": "labels.issue_id is gone",
		"unknown-type":         "labels.label is gone, or has another type",
		"unknown-encoding":     "labels.label is gone, or has another type",
	} {
		for _, from := range []dolt.Hash{{}, f.present} {
			_, err := read(f.reader, f.Present, from, commitOf(t, f.db, branch).Root)
			if !errors.Is(err, dolt.ErrUnsupported) || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: %v", branch, err)
			}
		}
	}
}

func TestARootThatIsGoneIsNotFound(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	if _, err := read(f.reader, nil, dolt.Hash{1}, f.present); !errors.Is(err, dolt.ErrNotFound) {
		t.Error(err)
	}
}

func TestEventsAndConfig(t *testing.T) {
	t.Parallel()
	f := openFixture(t)
	events, err := f.reader.Events(f.present, "t-3")
	check(t, err)
	last := events[len(events)-1]
	if last.Kind != "updated" || last.Actor != "bob" || !strings.Contains(last.New, "second wording") || last.Time.Year() < 2026 {
		t.Errorf("the last event is %+v", last)
	}
	events, err = f.reader.Events(f.present, "t-wisp-1")
	check(t, err)
	if !slices.ContainsFunc(events, func(e doltbeads.Event) bool { return e.Kind == "created" }) {
		t.Errorf("a wisp has the events %+v", events)
	}

	settings, err := f.reader.Config(f.present, []string{"issue_prefix", "issue"})
	if len(settings) != 1 || settings["issue_prefix"] != "t" || err != nil {
		t.Errorf("the settings are %q: %v", settings, err)
	}
}

func TestActor(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"bd: remember (auto-commit) by Ada Git":                 "Ada Git",
		"bd: dep add (auto-commit) by crew/max [t-aaa, t-bbb]":  "crew/max",
		"bd: dep add (auto-commit) by dependabot[bot] [t-aaa]":  "dependabot[bot]",
		"bd: claim t-1 by bob":                                  "bob",
		"bd: batch 3 ops by bob":                                "bob",
		"bd: batch commit by bob — 2 created (+ labels)":        "bob",
		"bd: batch commit by bob (+ labels)":                    "bob",
		"bd: commit pending changes by bob\n\nchecked by alice": "bob",
		"bd: set (auto-commit) by unknown":                      "",
		"bd: update t-aaa":                                      "",
		"bd: close t-1 superseded by t-2":                       "",
		"sort by date":                                          "",
	} {
		if got := doltbeads.Actor(message); got != want {
			t.Errorf("%q names %q, not %q", message, got, want)
		}
	}
}

func TestDamageGivesTheRightAnswerOrAnError(t *testing.T) {
	t.Parallel()
	f := bdtest.NewFixture(t)
	random := rand.New(rand.NewPCG(1, 0))
	check(t, filepath.WalkDir(f.NomsDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		sound, err := os.ReadFile(path)
		if err != nil || len(sound) == 0 {
			return err
		}
		isJournal := strings.HasPrefix(entry.Name(), "vvvv")
		for round := range bdtest.Sized(60, 2000) {
			// Indexes, footers and the last records are at the end.
			window := min(len(sound), []int{len(sound), 4000, 250}[round%3])
			at := len(sound) - 1 - random.IntN(window)
			broken := slices.Clone(sound)
			broken[at] ^= 1 << random.IntN(8)
			// A journal that is cut short is an earlier state. The dolt package tests that.
			if round%10 == 0 && !isJournal {
				broken = sound[:at]
			}
			check(t, os.WriteFile(path, broken, 0o600))
			got, err := readPresent(f.DatabaseDir, "")
			if err == nil && !maps.Equal(got, f.Present) {
				t.Errorf("%s, byte %d: a wrong answer", entry.Name(), at)
			}
			if err != nil && !errors.Is(err, dolt.ErrDamaged) && !errors.Is(err, dolt.ErrUnsupported) {
				t.Errorf("%s, byte %d: %v", entry.Name(), at, err)
			}
		}
		return os.WriteFile(path, sound, 0o600)
	}))
}
