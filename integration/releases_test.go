package integration

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/bdtest"
)

const (
	fixtureDatabase = ".beads/embeddeddolt/t"
	fixtureJournal  = fixtureDatabase + "/.dolt/noms/vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv"
)

// newFixtureStore returns a sandbox with bdtest's database, which needs no bd.
func newFixtureStore(t *testing.T) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.write(".gitignore", []byte("embeddeddolt/\ndolt/\n"))
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_mode":"embedded","dolt_database":"t"}`))
	check(t, os.CopyFS(s.path(fixtureDatabase), os.DirFS(bdtest.NewFixture(t).DatabaseDir)))
	s.commit(nil, "Start")
	return s
}

// checkOut does to the fixture what dolt checkout does.
func (s *sandbox) checkOut(branch string) {
	s.write(fixtureDatabase+"/.dolt/repo_state.json", fmt.Appendf(nil, `{"head":"refs/heads/%s"}`, branch))
}

// databaseFiles returns the content of all files of the database.
func (s *sandbox) databaseFiles() (content string) {
	check(s.t, filepath.WalkDir(s.path(fixtureDatabase), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content += path + s.read(path)
		}
		return err
	}))
	return content
}

// sql runs statements on a store as a later bd might, and commits what they did.
func sql(store bdtest.Store, statements string) {
	store.Dolt("sql", "-q", statements+"; CALL DOLT_COMMIT('-Am', 'schema: apply migrations')")
}

func TestTheDoltBranchThatIsCheckedOutIsRead(t *testing.T) {
	t.Parallel()
	s := newFixtureStore(t)
	s.wantFound(`"second wording"`, "t-3")
	s.checkOut("later-harmless")
	s.wantFound(`"second wording"`)
	wantEqual(t, "history", s.story("t-3"), "first seen dolt")
	s.checkOut("main")
	s.wantFound(`"second wording"`, "t-3")
}

func TestWhatALaterBdAddsCostsOneWarning(t *testing.T) {
	t.Parallel()
	s := newFixtureStore(t)
	runs := s.withSlowBd(nil)
	for branch, unread := range map[string]string{"later-table": "attachments", "unknown-column": "issues.summary"} {
		s.checkOut(branch)
		for _, question := range []string{"show t-7", "history t-7", "diff dolt:HEAD~1", "seed --at all", "triage"} {
			stderr := s.wantStatus(0, strings.Fields(question)...).stderr
			wantEqual(t, branch+": "+question, []int{strings.Count(stderr, "a newer bd-explore would read: "+unread+"\n")}, 1)
		}
		wantText(t, s.text("status"), unread)
	}
	wantEqual(t, "runs of bd", []int{runs()}, 0)
}

func TestHistoryOutlivesSomethingThatWeNeed(t *testing.T) {
	t.Parallel()
	s := newFixtureStore(t)
	s.checkOut("later-without-labels")
	const why = "labels.issue_id is gone"
	wantText(t, s.text("status"), "bd's database\n", why)

	withoutBd := s.wantStatus(0, "show", "t-7")
	wantText(t, withoutBd.stdout, "Text of seed 7", "dolt:")
	wantText(t, withoutBd.stderr, "an earlier state", why, "a newer bd-explore", "bd not found")
	wantEqual(t, "history without bd", s.story("t-7"), "first seen dolt")

	s.withSlowBd(jsonl(issue{ID: "t-7", Title: "Walrus"}))
	fromBd := s.wantStatus(0, "walrus")
	wantEqual(t, "the present", hitIDs(fromBd.stdout), "t-7")
	wantText(t, fromBd.stderr, "bd export", why, "a newer bd-explore")
	wantEqual(t, "history", s.story("t-7"), "first seen dolt", "changed uncommitted")
	wantEqual(t, "before the change", s.ids("show", "t-8", "--at", "dolt:HEAD~1"), "t-8")
	wantEqual(t, "all", s.ids(`"seed 80"`, "--at", "all"), "t-80")
	wantText(t, s.text("diff", "dolt:HEAD~1", "id:t-7"), "Walrus")
	wantText(t, s.wantStatus(1, "walrus", "--at", "dolt:HEAD").stderr, why)
}

func TestReadingNeverHasBdRepairAJournal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		harm func(s *sandbox, journal string)
		// found is where a seed is then found.
		found, warning string
	}{
		"cut inside a record": {
			func(s *sandbox, journal string) { s.write(fixtureJournal, []byte(journal[:len(journal)/2])) },
			"t-80", "lost its last writes",
		},
		"damaged inside": {
			func(s *sandbox, journal string) { s.write(fixtureJournal, []byte(journal[:99]+"rot"+journal[102:])) },
			"t-exported", "the journal is unreadable",
		},
		"removed": {
			func(s *sandbox, _ string) { check(s.t, os.Remove(s.path(fixtureJournal))) },
			"t-exported", "the journal is missing",
		},
		"torn, and of a later Dolt": {
			func(s *sandbox, journal string) {
				s.write(fixtureJournal, []byte(journal+"a torn write"))
				manifest := fixtureDatabase + "/.dolt/noms/manifest"
				s.write(manifest, []byte("6"+s.read(manifest)[1:]))
			},
			"t-exported", "manifest version",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFixtureStore(t)
			s.on("2026-01-01").commit(jsonl(issue{ID: "t-exported", Title: "Seed 80"}), "An export")
			runs := s.withSlowBd(nil)
			c.harm(s, s.read(fixtureJournal))
			before := s.databaseFiles()

			r := s.wantStatus(0, `"seed 80"`)
			wantEqual(t, "hits", hitIDs(r.stdout), c.found)
			wantText(t, r.stderr, c.warning)
			wantText(t, s.text("status"), "bd's database", c.warning)
			s.git("config", "beads.role", "contributor") // whose routing is looked for in the database
			s.run("seed")
			if runs() > 0 || s.databaseFiles() != before {
				t.Errorf("bd ran %d times, or the files changed", runs())
			}
		})
	}
}

func TestAStoreOfTheFirstBdWithDoltIsRead(t *testing.T) {
	t.Parallel()
	s := newFixtureStore(t)
	check(t, os.Rename(s.path(".beads/embeddeddolt"), s.path(".beads/dolt")))
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_database":"t"}`))
	s.wantFound(`"second wording"`, "t-3")
	wantEqual(t, "history", s.story("t-3"), "first seen dolt", "changed dolt bob")
}

// One store goes through all that later releases might do to it, since bd is slow to make one.
func TestAStoreThroughLaterMigrations(t *testing.T) {
	t.Parallel()
	store := bdtest.New(t)
	s := newSandbox(t).in(store.Dir)
	store.Bd("create", "Otter", "--id", "t-a", "-l", "b,A,c")
	store.Bd("remember", "Never on a solstice", "--key", "deploys")
	store.Dolt("checkout", "-b", "feat")
	store.Bd("update", "t-a", "--notes", "walrus")
	s.wantFound("walrus", "t-a")
	warnings := func() string { return s.wantStatus(0, "otter").stderr }

	sql(store, `INSERT INTO schema_migrations (version) VALUES (900);
		ALTER TABLE issues DROP COLUMN sender;
		ALTER TABLE labels MODIFY label VARCHAR(255) COLLATE utf8mb4_general_ci NOT NULL`)
	sql(store, `INSERT INTO labels VALUES ('t-a', 'B2'), ('t-a', 'a1')`)
	s.wantFound("label:b2", "t-a")
	s.wantFound("solstice", "mem:deploys")
	wantEqual(t, "warnings", strings.Fields(warnings()))

	sql(store, `INSERT INTO schema_migrations (version) VALUES (901); RENAME TABLE config TO settings`)
	s.wantFound("solstice")
	wantText(t, warnings(), "a newer bd-explore would read: its memories, settings")
	sql(store, `UPDATE issues SET notes = 'narwhal'`)
	s.wantFound("narwhal", "t-a")
	wantEqual(t, "a fresh index", []string{s.uncached().run("otter").stderr}, warnings())
	wantEqual(t, "the memory's past", s.ids("solstice", "--at", "all"), "mem:deploys")

	sql(store, `INSERT INTO schema_migrations (version) VALUES (902); ALTER TABLE issues RENAME COLUMN notes TO remarks`)
	wantText(t, warnings(), "issues.notes is gone")
	wantEqual(t, "events", []int{len(s.story("t-a"))}, 4)
}

func TestAShallowDoltCloneHasTheHistoryThatItFetched(t *testing.T) {
	t.Parallel()
	store := bdtest.New(t)
	store.Bd("create", "Otter", "--id", "t-a")
	for _, word := range []string{"pelican", "heron", "egret"} {
		sql(store, "UPDATE issues SET notes = '"+word+"'")
	}
	remote := "file://" + t.TempDir()
	store.Dolt("remote", "add", "origin", remote)
	store.Dolt("push", "origin", "main")
	s := newSandbox(t)
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_mode":"embedded","dolt_database":"t"}`))
	store.Dolt("clone", "--depth", "2", remote, s.path(fixtureDatabase))

	wantEqual(t, "history", s.story("t-a"), "first seen dolt", "changed dolt")
	past := s.wantStatus(0, "heron", "--at", "all")
	wantEqual(t, "fetched", hitIDs(past.stdout), "t-a")
	wantText(t, past.stderr, "shallow clone")
	wantText(t, s.wantStatus(1, "otter", "--at", "2001-01-01").stderr, "shallow clone")

	check(t, os.RemoveAll(s.path(fixtureDatabase)))
	store.Dolt("clone", remote, s.path(fixtureDatabase))
	wantEqual(t, "cloned again, whole", s.ids("pelican", "--at", "all"), "t-a")
}

func TestADeferredBeadWakesOnlyIfTheStoresBdWakesIt(t *testing.T) {
	t.Parallel()
	store := bdtest.NewEarlier(t)
	s := newSandbox(t).in(store.Dir)
	store.Write("../seed.jsonl", string(jsonl(
		issue{ID: "t-open", Title: "Open"}, issue{ID: "t-due", Title: "Due", Status: "deferred", DeferUntil: "2026-01-02T00:00:00Z"})))
	store.Bd("import", store.Path("../seed.jsonl"))
	agree := func(bd bdtest.Store, want ...string) {
		t.Helper()
		wantEqual(t, "ready for us", slices.Sorted(slices.Values(s.ids("is:ready"))), want...)
		wantEqual(t, "ready for bd", []bool{strings.Contains(bd.Bd("ready", "--json"), "t-due")}, len(want) > 1)
	}
	agree(store, "t-open")
	store.Upgraded().Bd("comment", "t-open", "the first write migrates")
	agree(store.Upgraded(), "t-due", "t-open")
	wantEqual(t, "warnings about the migrations", strings.Fields(s.run("history", "t-due").stderr))
}
