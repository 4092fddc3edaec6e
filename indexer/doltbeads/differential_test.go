package doltbeads_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/doltbeads"
	"bd-explore/internal/bdtest"
	"bd-explore/internal/bead"
	"bd-explore/internal/dolt"
)

// driver makes random writes with the real bd, and compares our lines with bd's after each.
type driver struct {
	bdtest.Store
	t      *testing.T
	random *rand.Rand
	made   int

	// places are the ways of reading the database.
	places   []dolt.Place
	cacheDir string
	root     dolt.Hash
	lines    bdtest.Lines               // At root.
	exports  map[dolt.Hash]bdtest.Lines // By commit, where nothing versioned was left uncommitted.
}

func newDriver(t *testing.T, store bdtest.Store, seed uint64) *driver {
	d := &driver{
		Store: store, t: t, random: rand.New(rand.NewPCG(seed, 0)),
		cacheDir: t.TempDir(), exports: map[dolt.Hash]bdtest.Lines{},
	}
	d.places = []dolt.Place{dolt.Folder(store.DatabaseDir())}
	if store.Served {
		d.places = append(d.places, connect(t, store))
	}
	d.Write("../seed.jsonl", bdtest.Seed(bdtest.Sized(40, 200)))
	d.Bd("import", d.Path("../seed.jsonl"))
	d.compare("import")
	return d
}

func connect(t *testing.T, store bdtest.Store) *dolt.Server {
	port, err := os.ReadFile(store.Path(".beads/dolt-server.port"))
	check(t, err)
	address := "127.0.0.1:" + strings.TrimSpace(string(port))
	server, err := dolt.Connect(t.Context(), dolt.Login{Network: "tcp", Address: address, Database: "t", User: "root"})
	check(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

func (d *driver) open(place dolt.Place) (*dolt.DB, *doltbeads.Reader) {
	db, err := place.Open(d.t.Context(), d.cacheDir)
	d.Check(err)
	reader := doltbeads.New(db)
	reader.Served = d.Served
	return db, reader
}

func (d *driver) compare(step string) {
	d.t.Helper()
	want := d.Export()
	if d.Earlier {
		for id, line := range want {
			want[id] = asPrintedToday(d.t, line)
		}
	}
	var root dolt.Hash
	for _, place := range d.places {
		root = d.compareAt(place, fmt.Sprintf("%s in the %T", step, place), want)
	}
	d.root = root
	d.lines = want
}

// compareAt gives the root value of the present, which is the same in every place.
func (d *driver) compareAt(place dolt.Place, step string, want bdtest.Lines) dolt.Hash {
	d.t.Helper()
	db, reader := d.open(place)
	defer db.Close()
	root, err := db.WorkingRoot(db.Head)
	d.Check(err)
	equalLines(d.t, "all after "+step, mustRead(d.t, reader, nil, dolt.Hash{}, root), want)
	// A garbage collection drops working sets that are past, and a server never shows them.
	if db.Has(d.root) {
		equalLines(d.t, "changes of "+step, mustRead(d.t, reader, d.lines, d.root, root), want)
	}
	head := commitOf(d.t, db, mainBranch)
	committed := mustRead(d.t, reader, nil, dolt.Hash{}, head.Root)
	equalLines(d.t, "uncommitted by "+step, mustRead(d.t, reader, committed, head.Root, root), want)
	if isCommitted(d.t, db, head.Root, root) {
		d.exports[head.Hash] = want
	}
	return root
}

// asPrintedToday gives a line of bd 1.0.5, which has its edges in no order and no wisp_plane, as 1.3.0 prints it.
func asPrintedToday(t *testing.T, line string) string {
	var b struct {
		Dependencies json.RawMessage
		NoHistory    bool `json:"no_history"`
	}
	check(t, json.Unmarshal([]byte(line), &b))
	if b.NoHistory {
		line = strings.TrimSuffix(line, "}") + `,"wisp_plane":true}`
	}
	if b.Dependencies == nil {
		return line
	}
	var edges []json.RawMessage
	check(t, json.Unmarshal(b.Dependencies, &edges))
	slices.SortFunc(edges, func(a, b json.RawMessage) int { return bytes.Compare(a, b) })
	sorted, err := json.Marshal(edges)
	check(t, err)
	return strings.Replace(line, string(b.Dependencies), string(sorted), 1)
}

func isCommitted(t *testing.T, db *dolt.DB, committed, working dolt.Hash) bool {
	a, err := db.Root(committed)
	check(t, err)
	b, err := db.Root(working)
	check(t, err)
	return !slices.ContainsFunc(a.TableNames(), func(table string) bool {
		return a.TableAddress(table) != b.TableAddress(table)
	})
}

// local matches what a line owes to leases and to the edges of wisps.
var local = regexp.MustCompile(`,"(lease_expires_at|heartbeat_at|lease_granted_node)":"[^"]*"|,"dependent_count":\d+`)

func versioned(lines bdtest.Lines) bdtest.Lines {
	kept := bdtest.Lines{}
	for id, line := range lines {
		if !strings.Contains(line, `,"ephemeral":true`) && !strings.HasSuffix(line, `,"wisp_plane":true}`) {
			kept[id] = local.ReplaceAllString(line, "")
		}
	}
	return kept
}

// comparePast checks every commit against each parent, and against the export taken then.
func (d *driver) comparePast() (merges int) {
	for _, place := range d.places {
		merges = d.comparePastAt(place)
	}
	return merges
}

func (d *driver) comparePastAt(place dolt.Place) (merges int) {
	db, reader := d.open(place)
	defer db.Close()
	compared := 0
	for _, commit := range log(d.t, db, mainBranch) {
		got := mustRead(d.t, reader, nil, dolt.Hash{}, commit.Root)
		if want, ok := d.exports[commit.Hash]; ok {
			equalLines(d.t, "commit "+commit.Message, versioned(got), versioned(want))
			compared++
		}
		for _, hash := range commit.Parents {
			parent, err := db.Commit(hash)
			d.Check(err)
			before := mustRead(d.t, reader, nil, dolt.Hash{}, parent.Root)
			equalLines(d.t, "changes of commit "+commit.Message, mustRead(d.t, reader, before, parent.Root, commit.Root), got)
		}
		if len(commit.Parents) > 1 {
			merges++
		}
	}
	if compared != len(d.exports) || compared < 2 {
		d.t.Errorf("the log has %d of %d commits that were exported", compared, len(d.exports))
	}
	return merges
}

// pick gives the id of a bead whose line has all the parts, or lacks those that start with "!".
func (d *driver) pick(parts ...string) string {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(d.lines)), func(id string) bool {
		return strings.HasPrefix(id, bead.MemoryPrefix) || slices.ContainsFunc(parts, func(part string) bool {
			part, unwanted := strings.CutPrefix(part, "!")
			return strings.Contains(d.lines[id], part) == unwanted
		})
	})
	if len(ids) == 0 {
		d.t.Fatalf("no bead has %q", parts)
	}
	return ids[d.random.IntN(len(ids))]
}

func (d *driver) task() string {
	return d.pick(`"status":"open"`, `"issue_type":"task"`, `!"assignee"`, `!"ephemeral"`, `!"no_history"`)
}

func (d *driver) newID() string {
	d.made++
	return fmt.Sprintf("t-n%d", d.made)
}

// text is of a length that Dolt keeps in the row, in one chunk or in several.
func (d *driver) text() string {
	words := []string{"word ", "<b>&", `"\`, "\n\t\r", "\x01\b\f\x7f", "한국어", "🎉", "\u2028\u2029", "\ufffd", `\u003c`}
	text := "x"
	for range []int{1, 4, 30, 700, 4000}[d.random.IntN(5)] {
		text += words[d.random.IntN(len(words))]
	}
	return text
}

// write runs bd and compares.
func (d *driver) write(args ...string) {
	d.t.Helper()
	d.Bd(args...)
	d.compare(fmt.Sprintf("%.40q", args))
}

// stories hold every kind of write, in runs that may come in any order.
var stories = []func(d *driver){
	func(d *driver) {
		d.write("create", "All <fields> 🎉", "--id", d.newID(), "-t", "epic", "-p", "0", "-e", "0", "-a", "ann", "-l", "b,B,a",
			"-d", d.text(), "--design", d.text(), "--acceptance", d.text(), "--notes", d.text(), "--spec-id", "spec",
			"--due", "2090-01-02", "--defer", "2089-01-01", "--external-ref", d.newID(), "--mol-type", "swarm",
			"--metadata", `{"zz":1e21,"b":{"<":"\u2028\n"},"aaa":[1.50,-0,1e-7,12345678901234567890,true,null]}`)
	},
	func(d *driver) {
		d.write("update", d.task(), "-d", d.text(), "--metadata", bdtest.LongJSON(), "--set-labels", "new,seed")
	},
	func(d *driver) {
		id := d.task()
		d.write("comment", id, d.text())
		d.write("rename", id, d.newID())
	},
	func(d *driver) {
		id := d.newID()
		blocker := d.task()
		d.write("create", "Child", "--id", id, "--deps", "parent-child:"+d.pick(`"issue_type":"task"`, `"id":"t-1"`))
		d.write("dep", "add", id, "external:other:"+d.newID())
		if blocker != "t-1" {
			d.write("dep", "add", id, blocker)
			d.write("dep", "remove", id, blocker)
		}
	},
	func(d *driver) {
		id := d.task()
		d.write("update", id, "--claim")
		d.write("close", id, "--force", "-r", d.text())
	},
	func(d *driver) {
		d.write("delete", d.pick(`!"id":"t-1"`, `!"dependent_count":0`), "--force")
	},
	func(d *driver) {
		key := d.newID() + " é/<k>"
		d.write("remember", d.text(), "--key", key)
		if d.random.IntN(2) == 0 {
			d.write("forget", key)
		}
	},
	func(d *driver) {
		wisp := "t-wisp-" + d.newID()[2:]
		blocked := d.newID()
		d.write("create", "Wisp", "--ephemeral", "--id", wisp, "-l", "w", "--wisp-type", "patrol", "--deps", d.task())
		d.write("comment", wisp, d.text())
		d.write("create", "Blocked by a wisp", "--id", blocked, "--deps", wisp)
		d.write([][]string{{"promote", wisp}, {"delete", wisp, "--force"}}[d.random.IntN(2)]...)
	},
	func(d *driver) { d.write("create", "No history", "--no-history", "--id", d.newID()) },
	func(d *driver) { d.write("create", "Letter", "-t", "message", "--id", d.newID()) },
	func(d *driver) {
		d.write("create", "Event", "-t", "event", "--id", d.newID(),
			"--event-category", "k", "--event-actor", "a", "--event-target", "t", "--event-payload", `{"a":1}`)
	},
	func(d *driver) {
		id := d.newID()
		d.Write("../one.jsonl", `{"id":"`+id+`","title":"Imported","status":"open","priority":1,"issue_type":"gate",`+
			`"is_template":true,"pinned":true,"sender":"s","await_type":"timer","await_id":"7","timeout":90000000000,`+
			`"waiters":["<a>","b"],"work_type":"mutex","source_system":"sys","compaction_level":1,"original_size":9,`+
			`"compacted_at":"2026-01-01T00:00:00Z","compacted_at_commit":"","external_ref":"","metadata":[1, "two"]}`+"\n")
		d.write("import", d.Path("../one.jsonl"))
	},
	func(d *driver) { d.write("--dolt-auto-commit", "off", "update", d.task(), "--notes", d.text()) },
	func(d *driver) { d.write("gc", "--force", "--skip-decay") },
}

// tell runs some of the stories, in a random order.
func (d *driver) tell(stories []func(*driver)) {
	for range bdtest.Sized(1, 10) {
		for _, i := range d.random.Perm(len(stories)) {
			stories[i](d)
		}
	}
}

// merge has a second store push a write, and pulls that after a write of its own.
func (d *driver) merge() {
	d.Bd("dolt", "remote", "add", "origin", "file://"+d.t.TempDir())
	d.Bd("dolt", "commit")
	other := d.Copy()
	other.Bd("create", "From afar", "--id", "t-far", "-d", d.text(), "--deps", d.task())
	other.Bd("dolt", "push")
	d.Bd("create", "From here", "--id", "t-near")
	d.write("dolt", "pull")
}

func TestEqualsBd(t *testing.T) {
	t.Parallel()
	d := newDriver(t, bdtest.New(t), 1)
	d.tell(stories)
	d.merge()
	if merges := d.comparePast(); merges != 1 {
		t.Errorf("the log has %d merges", merges)
	}
	d.write("flatten", "--force")
}

func TestEqualsBdWithTheOldTextEncoding(t *testing.T) {
	t.Parallel()
	d := newDriver(t, bdtest.New(t, bdtest.OldTextEncoding), 2)
	d.tell(stories[:bdtest.Sized(3, len(stories))])
	d.comparePast()
}

func TestEqualsAnEarlierBdAndItsUpgrade(t *testing.T) {
	t.Parallel()
	d := newDriver(t, bdtest.NewEarlier(t), 4)
	d.tell(stories[:bdtest.Sized(9, len(stories))])
	d.Store = d.Upgraded()
	d.write("comment", d.task(), "the first write migrates")
	d.comparePast()
}

func TestEqualsBdOnAServer(t *testing.T) {
	t.Parallel()
	d := newDriver(t, bdtest.NewServed(t), 3)
	d.tell(stories[:bdtest.Sized(8, len(stories))])

	for _, place := range d.places {
		before, err := place.Fingerprint(t.Context())
		check(t, err)
		d.write("create", "A wisp makes no commit, and leaves the manifest as it is", "--ephemeral")
		after, err := place.Fingerprint(t.Context())
		check(t, err)
		if after == before {
			t.Errorf("a write left the fingerprint of the %T alone", place)
		}
	}
	// A server computes a virtual column for a query, and may not for a difference.
	d.Dolt("sql", "-q", "ALTER TABLE labels ADD COLUMN size INT AS (LENGTH(label)) VIRTUAL; CALL DOLT_COMMIT('-am', 'A later migration')")
	d.write("label", "remove", "t-3", "seed")
	d.write("label", "add", "t-3", "again")
	d.comparePast()

	d.places = d.places[:1]
	d.Bd("dolt", "stop")
	d.comparePast()
	d.Dolt("gc", "--archive-level", "1")
	d.comparePast()
}

// Each comment is one write, so the states that ever exist are those with the first n of them.
func TestReadingDuringWrites(t *testing.T) {
	t.Parallel()
	store := bdtest.New(t)
	store.Bd("create", "Busy", "--id", "t-busy")
	writes := bdtest.Sized(8, 500)
	writesPerGC := bdtest.Sized(2, 25)
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 1; i <= writes && err == nil; i++ {
			_, err = store.TryBd("comment", "t-busy", fmt.Sprintf("comment %d.", i))
			if err == nil && i%writesPerGC == 0 {
				_, err = store.TryBd("gc", "--force", "--skip-decay", fmt.Sprintf("--full=%t", i/writesPerGC%2 == 0))
			}
		}
		done <- err
	}()

	cacheDir := t.TempDir()
	seen := 0
	for finished := false; !finished; {
		select {
		case err := <-done:
			check(t, err)
			finished = true
		default:
		}
		lines, err := readPresent(store.DatabaseDir(), cacheDir)
		if err != nil {
			t.Error(err)
			continue
		}
		line := lines["t-busy"]
		count := strings.Count(line, `"text":`)
		complete := count == 0 || strings.Contains(line, fmt.Sprintf("comment %d.", count))
		if count < seen || !complete {
			t.Errorf("after %d comments, read %s", seen, line)
		}
		seen = count
	}
	if seen != writes {
		t.Errorf("read %d of %d comments", seen, writes)
	}
}
