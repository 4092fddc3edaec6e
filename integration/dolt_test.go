package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bd-explore/internal/bdtest"
)

// newDoltStore returns a sandbox with a store as bd makes it by default, and the
// same sandbox as a user without bd has it.
func newDoltStore(t *testing.T) (s, withoutBd *sandbox) {
	t.Helper()
	withoutBd = newSandbox(t)
	s = withoutBd.withBd(doltBd)
	s.bdInit("--skip-hooks")
	return s, withoutBd
}

// doltHead returns the commit that bd says its database is at.
func (s *sandbox) doltHead() string {
	s.t.Helper()
	var status struct{ Commit string }
	check(s.t, json.Unmarshal([]byte(s.bd("vc", "status", "--json")), &status))
	return status.Commit
}

// story tells a bead's history as the kind, origin and author of each event.
func (s *sandbox) story(id string, flags ...string) (events []string) {
	s.t.Helper()
	for _, e := range decode[historyReport](s, append([]string{"history", id}, flags...)...).Events {
		origin := "uncommitted"
		if e.Commit != "" {
			origin = "git"
		} else if e.DoltCommit != "" {
			origin = "dolt"
		}
		events = append(events, strings.TrimSpace(e.Kind+" "+origin+" "+e.Author))
	}
	return events
}

func TestDoltGivesThePastWithoutBd(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.bd("--actor", "ada", "create", "Otter pipeline", "--id", "t-a", "-d", "The pelican wording")
	s.bd("--actor", "ada", "create", "Doomed", "--id", "t-b")
	s.bd("--actor", "bo", "comment", "t-b", "Measured with a walrus")
	s.bd("remember", "Ship on Mondays", "--key", "deploys")
	then := s.doltHead()
	early := s.commit(nil, "Start on it (t-a)")
	nextSecond()
	s.bd("--actor", "bo", "update", "t-a", "-d", "The heron wording")
	s.bd("--actor", "cy", "close", "t-a", "-r", "Done")
	s.bd("delete", "t-b", "--force")
	s.bd("remember", "Ship on Fridays", "--key", "deploys")
	s.bd("create", "Passing check", "--ephemeral", "--id", "t-wisp-1")

	reader.wantFound("pelican walrus mondays")
	for _, at := range []string{early, "dolt:" + then, "dolt:" + then[:6], "dolt:HEAD~4", "dolt:main~2^^1"} {
		r := decode[hitsReport](reader, "pelican walrus mondays", "--at", at)
		wantEqual(t, "at "+at, slices.Sorted(slices.Values(r.ids())), "mem:deploys", "t-a", "t-b")
		if about := r.Snapshot; about.Source != "dolt" || about.Commit != nil || *about.DoltCommit != then {
			t.Errorf("at %s: the snapshot is %+v, want Dolt commit %s", at, about, then)
		}
	}
	wantText(t, reader.text("pelican", "--at", "all"), "now closed", "since changed, last in dolt:"+then[:7])
	wantText(t, reader.text("walrus", "--at", "all"), "═══ t-b [", "deleted, last in dolt:")
	wantEqual(t, "a past memory", reader.ids("mondays", "--at", "all"), "mem:deploys")
	wantEqual(t, "a wisp", reader.ids("passing", "--at", "all"), "t-wisp-1")

	wantEqual(t, "t-a", reader.story("t-a"), "created dolt ada", "changed dolt bo", "closed dolt cy")
	wantEqual(t, "t-a, then", reader.story("t-a", "--at", early), "created dolt ada")
	wantEqual(t, "t-b, whose log went with it", reader.story("t-b"), "created dolt ada", "changed dolt bo", "deleted dolt")
	wantEqual(t, "the wisp", reader.story("t-wisp-1"), "created uncommitted")
	wantEqual(t, "citations", []int{len(decode[historyReport](reader, "history", "t-a").Commits)}, 1)
	reader.wantDiff("~mem:deploys ~t-a -t-b", early)
	reader.wantDiff("~t-a", "dolt:HEAD~4", "dolt:HEAD~2")
	reader.wantDiff("+mem:deploys +t-a", "2001-01-01")

	wantText(t, reader.wantStatus(1, "otter", "--at", "dolt:nowhere").stderr, "the branches are main")
	wantText(t, reader.wantStatus(1, "otter", "--at", "dolt:HEAD~999").stderr, "no such parent")
	wantText(t, reader.wantStatus(1, "otter", "--at", "2001-01-01").stderr, "the history begins at")
	for _, question := range [][]string{{"pelican", "--at", "all"}, {"history", "t-a"}, {"otter"}, {"diff", early}} {
		wantEqual(t, "a fresh index", []string{reader.uncached().text(question...)}, reader.text(question...))
	}
}

func TestWhatIsInNoDoltCommitCountsInThePresent(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.bdCreate("kiln")
	s.bd("create", "Cool it first", "--ephemeral", "--id", "t-wisp-1")
	s.bd("dep", "add", "t-kiln", "t-wisp-1")
	reader.wantFound("is:blocked", "t-kiln")
	s.bd("--dolt-auto-commit", "off", "update", "t-kiln", "--notes", "firebrick")
	reader.wantFound("firebrick", "t-kiln")
}

func TestACollectionLeavesThePast(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.bd("create", "Kiln", "--id", "t-kiln", "-d", "Line it with firebrick")
	s.bd("update", "t-kiln", "-d", "Line it with fibre")
	s.bd("gc", "--force")
	wantEqual(t, "the old text", reader.ids("firebrick", "--at", "all"), "t-kiln")
}

func TestAWriteCostsWhatItChanged(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.write("seed.jsonl", []byte(bdtest.Seed(30)))
	s.bd("import", "seed.jsonl")
	s.bd("export", "-o", exportPath)
	s.commit(nil, "An export, once")
	wantEqual(t, "the export's versions are Dolt's", []int{reader.analysed()}, 30)
	s.bd("update", "t-7", "--notes", "narwhal")
	wantEqual(t, "after a write", []int{reader.analysed()}, 1)
}

func TestChatterDoesNotCrowdBeadsOut(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	var lines []byte
	for i := range 8 {
		lines = fmt.Appendf(lines, `{"id":"t-wisp-%d","title":"Kiln check, round %[1]d","status":"open","issue_type":"task","ephemeral":true}`+"\n", i)
	}
	s.write("seed.jsonl", append(lines, jsonl(issue{ID: "t-real", Title: "Rebuild the shed", Description: "The kiln failed its check, so it moves."})...))
	s.bd("import", "seed.jsonl")
	wantEqual(t, "a question", reader.ids("kiln check", "-n", "2"), "t-wisp-0", "t-real")
	wantEqual(t, "by id", reader.ids("t-wisp-5", "-n", "1"), "t-wisp-5")
}

func TestWhatBdSquashesLeavesTheCache(t *testing.T) {
	t.Parallel()
	for _, squash := range [][]string{{"flatten", "--force"}, {"compact", "--days", "0", "--force"}} {
		t.Run(squash[0], func(t *testing.T) {
			t.Parallel()
			s, reader := newDoltStore(t)
			s.bd("create", "Otter", "--id", "t-a", "-d", "The password is pelican")
			reader.wantFound("pelican", "t-a")
			leaked := s.doltHead()
			s.bd("update", "t-a", "-d", "Redacted")
			wantEqual(t, "before", reader.ids("pelican", "--at", "all"), "t-a")
			segments := reader.cacheFiles(".seg")

			s.bd(squash...)
			reader.wantFound("redacted", "t-a")
			for _, path := range segments {
				if data, err := os.ReadFile(path); err == nil && strings.Contains(string(data), "pelican") {
					t.Errorf("%s still has the old text", path)
				}
			}
			wantEqual(t, "after", reader.ids("pelican", "--at", "all"))
			reader.wantStatus(1, "pelican", "--at", "dolt:"+leaked)
			wantEqual(t, "history", reader.story("t-a"), "first seen dolt")
		})
	}
}

func TestAProjectThatMovedToDoltHasOneHistory(t *testing.T) {
	t.Parallel()
	reader := newSandbox(t)
	s := reader.withBd(doltBd)
	old := issue{ID: "t-a", Title: "Otter", Description: "The pelican wording"}
	s.on("2026-01-01").commit(jsonl(old, issue{ID: "t-b", Title: "Dropped before the move"}), "Create")
	old.Description, old.UpdatedAt = "The heron wording", "2026-01-02T00:00:00Z"
	s.on("2026-01-02").commit(jsonl(old), "Reword")
	s.bdInit("--skip-hooks")
	s.bd("import", exportPath)
	s.bd("--actor", "bo", "update", "t-a", "--status", "in_progress")
	s.bd("--actor", "cy", "close", "t-a")
	s.bd("export", "-o", exportPath)
	s.commit(nil, "An export of both changes")
	s.git("rm", "-q", exportPath)
	s.commit(nil, "Stop committing the export")

	wantEqual(t, "t-a", reader.story("t-a"), "created git tester", "changed git tester", "changed dolt bo", "closed dolt cy")
	wantEqual(t, "t-b", reader.story("t-b"), "created git tester", "deleted git tester")
	wantEqual(t, "before Dolt's first bead", reader.ids("pelican", "--at", "2026-01-01"), "t-a")
	wantText(t, reader.text("heron", "--at", "HEAD"), "[CLOSED", "dolt:")
	reader.wantDiff("~t-a -t-b", "2026-01-01")
}

func TestACloneReadsAFetchedDatabase(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	remote := filepath.Join(s.root, "remote.git")
	s.git("init", "-q", "--bare", "-b", "main", remote)
	s.git("remote", "add", "origin", "file://"+remote)
	nextSecond() // The export is dated back, and so counts as just after bd init's commit.
	s.bd("create", "Otter", "--id", "t-a", "-d", "The pelican wording")
	s.bd("export", "-o", exportPath)
	s.on("2026-02-01").commit(nil, "The last export")
	s.write("code.c", nil)
	s.commit(nil, "Code")
	s.git("push", "-q", "origin", "main")
	s.bd("update", "t-a", "-d", "The heron wording")
	s.bd("dolt", "remote", "add", "origin", "git+file://"+remote)
	s.bd("dolt", "push")

	s.git("clone", "-q", "file://"+remote, "../clone")
	clone := reader.in("../clone")
	stale := clone.run("pelican")
	wantText(t, stale.stdout, "export last written 2026-02-01")
	clone.in("..").follow(stale.stderr)
	fresh := clone.run("heron")
	wantText(t, fresh.stdout, "═══ t-a [", "as last fetched")
	wantEqual(t, "warnings", strings.Fields(fresh.stderr))
	wantEqual(t, "history", clone.story("t-a"), "created git tester", "changed dolt")

	clone.commit(jsonl(issue{ID: "t-a", Title: "Otter", Description: "The egret wording"}), "A later export")
	clone.on(time.Now().Add(time.Minute).UTC().Format(time.RFC3339)).git("commit", "-q", "--amend", "--no-edit")
	clone.wantFound("egret", "t-a")
}

func TestHooksKeepADoltStoreCurrent(t *testing.T) {
	t.Parallel()
	s, _ := newDoltStore(t)
	s.text("hooks", "install")
	type status struct {
		Index struct {
			DoltCommit  string `json:"dolt_commit"`
			DoltHistory string `json:"dolt_history"`
		}
	}
	awaitIndex := func() {
		t.Helper()
		head := s.doltHead()
		for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
			if index := decode[status](s, "status").Index; index.DoltCommit == head && index.DoltHistory == head {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("the index never reached %s:\n%s", head, s.text("status"))
			}
		}
		wantText(t, s.text("status"), "at dolt:"+head[:7])
	}
	for _, title := range []string{"walrus", "narwhal"} {
		s.bdCreate(title)
		s.commit(nil, "Code")
		awaitIndex()
	}

	// bd's lines in a hook come after ours, and import what git has brought.
	hook := filepath.Join(strings.TrimSpace(s.git("rev-parse", "--path-format=absolute", "--git-path", "hooks")), "post-checkout")
	s.write(hook, []byte(s.read(hook)+"bd create otter\n"))
	before := s.doltHead()
	s.git("switch", "-c", "topic")
	if s.doltHead() == before {
		t.Fatal("the hook wrote nothing")
	}
	awaitIndex()
}

func TestAServersFilesAreReadRunningOrStopped(t *testing.T) {
	t.Parallel()
	store := bdtest.NewServed(t)
	reader := newSandbox(t).in(store.Dir)
	store.Bd("create", "Otter", "--id", "t-a")
	for _, word := range []string{"pelican", "heron", "egret"} {
		store.Bd("update", "t-a", "--notes", word)
		reader.wantFound(word, "t-a")
	}
	store.Bd("dolt", "stop")
	reader.wantFound("egret", "t-a")
	wantEqual(t, "the past", reader.ids("pelican", "--at", "all"), "t-a")
}

// withSlowBd puts on PATH a bd that takes its time over an export, and returns
// a function that counts its runs.
func (s *sandbox) withSlowBd(export []byte) (runs func() int) {
	s.t.Helper()
	log, file, bd := filepath.Join(s.root, "runs"), filepath.Join(s.root, "exported"), filepath.Join(s.bin, "bd")
	s.write(log, nil)
	s.write(file, export)
	s.write(bd, fmt.Appendf(nil, "#!/bin/sh\necho run >>'%s'\nsleep 1\ncat '%s'\n", log, file))
	check(s.t, os.Chmod(bd, 0o755))
	return func() int { return len(strings.Fields(s.read(log))) }
}

func TestWhatCannotBeReadIsAskedOfBd(t *testing.T) {
	t.Parallel()
	for why, arrange := range map[string]func(*sandbox){
		"unsupported Dolt format": func(s *sandbox) {
			s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_mode":"embedded","dolt_database":"t"}`))
			database := s.path(".beads/embeddeddolt/t")
			check(s.t, os.CopyFS(database, os.DirFS(bdtest.NewFixture(s.t).DatabaseDir)))
			manifest := filepath.Join(database, ".dolt", "noms", "manifest")
			s.write(manifest, []byte("6"+s.read(manifest)[1:]))
		},
		"gone.sock": func(s *sandbox) { s.useServer(`"dolt_server_socket":"gone.sock"`) },
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.commit(nil, "Code")
			arrange(s)
			wantText(t, s.wantStatus(1, "walrus").stderr, why, "bd not found")

			runs := s.withSlowBd(jsonl(issue{ID: "t-a", Title: "Walrus"}))
			s.together(t, "reader", 8, func(s *sandbox, _ int) { s.wantFound("walrus", "t-a") }).Wait()
			// Without a file to tell of writes, who came during an export needs the next.
			if runs() > 3 {
				t.Errorf("8 questions ran %d exports", runs())
			}
			for _, question := range []string{"history t-a", "diff HEAD", "walrus --at HEAD", "walrus --at dolt:HEAD"} {
				wantText(t, s.wantStatus(1, strings.Fields(question)...).stderr, "history in bd's database is unavailable", why)
			}
			wantText(t, s.run("walrus", "--at", "all").stderr, "unavailable", why)
			before := runs()
			wantText(t, s.text("status"), "unavailable", why)
			wantEqual(t, "runs of bd for status", []int{runs() - before}, 0)
		})
	}
}

// Write n gives two beads the notes n in one command, but bd commits each by itself.
func TestQuestionsDuringWritesAndCollections(t *testing.T) {
	t.Parallel()
	s, reader := newDoltStore(t)
	s.bd("create", "Counter one", "--id", "t-1", "--notes", "0")
	s.bd("create", "Counter two", "--id", "t-2", "--notes", "0")
	var mu sync.Mutex
	started, finished, done := 0, 0, false
	progress := func() (int, int, bool) {
		mu.Lock()
		defer mu.Unlock()
		return started, finished, done
	}
	readers := reader.together(t, "reader", 2, func(s *sandbox, i int) {
		for asked := 0; ; asked++ {
			_, least, over := progress()
			if over {
				s.t.Logf("%d answers", asked)
				return
			}
			hits := decode[hitsReport](s, "show", "t-1", "t-2", "--at", []string{"now", "all"}[i]).Hits
			most, _, _ := progress()
			one, _ := strconv.Atoi(hits[0].Notes)
			two, _ := strconv.Atoi(hits[1].Notes)
			if two < least || one > most || one != two && one != two+1 {
				s.t.Fatalf("got %d and %d while writes %d to %d were made", one, two, least, most)
			}
			time.Sleep(20 * time.Millisecond)
		}
	})
	defer readers.Wait()
	set := func(f func()) {
		mu.Lock()
		defer mu.Unlock()
		f()
	}
	defer set(func() { done = true })
	writes, collections := bdtest.Sized(10, 500), bdtest.Sized(2, 20)
	for n := 1; n <= writes; n++ {
		set(func() { started = n })
		s.bd("update", "t-1", "t-2", "--notes", strconv.Itoa(n))
		set(func() { finished = n })
		if n%(writes/collections) == 0 {
			s.bd("gc", "--force")
		}
	}
}
