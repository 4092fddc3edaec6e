package integration

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

type blamed struct {
	Hits []struct {
		ID, Fate string
		Links    []struct {
			Commit, How, Via string
			Files            []string
			Lines            int
		}
	}
	Unlinked []struct{ Commit, Subject string }
	Warnings []string
}

// evidence returns "ID HOW" for the first link of each hit of a blame.
func evidence(s *sandbox, args ...string) (found []string) {
	s.t.Helper()
	for _, hit := range decode[blamed](s, append([]string{"blame"}, args...)...).Hits {
		found = append(found, hit.ID+" "+hit.Links[0].How)
	}
	return found
}

// selected returns the ids that a question finds, in order of id.
func selected(s *sandbox, question string) (ids []string) {
	s.t.Helper()
	for _, hit := range decode[blamed](s, question, "-n", "100").Hits {
		ids = append(ids, hit.ID)
	}
	slices.Sort(ids)
	return ids
}

// edit commits a file.
func edit(s *sandbox, name, text, message string) string {
	s.t.Helper()
	s.write(name, []byte(text))
	return s.commit(nil, message)
}

func ovenBeads() []issue {
	return []issue{
		{ID: "c-probe", Title: "Read the probe", Status: "closed", Description: "We may want a sensor, since the cones tell us nothing until the kiln is cold.", CloseReason: "Type K drifts; we use platinum."},
		{ID: "c-ramp", Title: "Limit the ramp", Status: "closed"},
		{ID: "c-log", Title: "Log each firing", Description: "Goes in `oven.c`."},
		{ID: "c-glaze", Title: "Unrelated glaze", Description: "See attic/oven.c."},
	}
}

// oven returns a repository whose src/oven.c has two lines of c-probe's, one of
// c-ramp's and one of no bead's, and the hash of its first commit.
func oven(t *testing.T) (s *sandbox, first string) {
	s = newSandbox(t)
	s.write(exportPath, jsonl(ovenBeads()...))
	first = edit(s, "src/kiln.c", "int probe;\nint spare;\n", "Add a sensor (c-probe)")
	edit(s, "src/kiln.c", "int probe;\nint spare;\nint ramp;\n", "Slow down\n\nCloses c-ramp.")
	s.git("mv", "src/kiln.c", "src/oven.c")
	edit(s, "src/oven.c", "int probe;\nint spare;\nint ramp;\nint door;\n", "Watch the door")
	return s, first
}

func TestBlameOfFilesAndLines(t *testing.T) {
	t.Parallel()
	s, first := oven(t)
	for _, path := range []string{"src/oven.c", "src", ".", "oven.c", "*.c", s.path("src/oven.c")} {
		wantEqual(t, path, evidence(s, path), "c-log named", "c-probe cited", "c-ramp cited")
	}
	wantEqual(t, "lines", evidence(s.in("src"), "oven.c:1-3"), "c-probe cited", "c-ramp cited")
	wantEqual(t, "a compiler's line", evidence(s, "src/oven.c:3:14:"), "c-ramp cited")
	link := decode[blamed](s, "blame", "src/oven.c:1").Hits[0].Links[0]
	wantEqual(t, "link", append(link.Files, link.Commit), "src/kiln.c", first)

	text := s.text("blame", "src/oven.c")
	wantText(t, text, "we use platinum", "commits:", "Watch the door · 1 line")
	for budget := 100; budget < 1500; budget += 190 {
		for _, form := range []string{"--explain", "--json"} {
			if text := s.text("blame", "src", form, "--budget", fmt.Sprint(budget)); utf8.RuneCountInString(text) > budget {
				t.Errorf("over a budget of %d:\n%s", budget, text)
			}
		}
	}
}

func TestBlameRefusesWhatIsNotThere(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	for args, want := range map[string]string{
		"blame":                  "needs PATH",
		"blame src/none.c":       "is no file or directory",
		"blame ../x":             "outside the repository",
		"blame src/oven.c:9":     "has only 4 lines",
		"blame src/oven.c:3-2":   "FROM may not be after TO",
		"blame src:1":            "has no lines",
		"blame --diff nope":      "unknown revision",
		"blame --diff -- --help": "unknown revision",
		"commit:--all":           "unknown revision",
		"file:none.c":            "is no file or directory",
	} {
		if r := s.run(strings.Fields(args)...); r.status == 0 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: exited %d: %s", args, r.status, r.stderr)
		}
	}
	wantEqual(t, "prose", s.ids("blame", "the", "platinum", "sensor", "in:beads")[:1], "c-probe")
	wantEqual(t, "a URL", s.ids("platinum file:///tmp/x", "in:beads")[:1], "c-probe")
}

func TestBlameTakesOddNamesForNames(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	for _, name := range []string{"--reverse", "app/[id] é.c", `a"b:1`} {
		edit(s, name, "for "+name+"\n", "Add (c-ramp)")
		wantEqual(t, name, s.ids("blame", "--", name), "c-ramp")
		s.write(name, []byte("changed\n"))
		wantEqual(t, "diff of "+name, evidence(s, "--diff"), "c-ramp cited")
		s.git("checkout", "-q", ".")
	}
}

func TestBlameSeesThroughFormatting(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	edit(s, "src/oven.c", "  int probe;\nint spare;\nint ramp;\nint door;\n", "Indent (c-glaze)")
	hits := decode[blamed](s, "blame", "src/oven.c:1").Hits
	if hits[0].ID != "c-probe" || hits[0].Links[0].Lines != 1 {
		t.Errorf("white space hides who wrote the line: %v", hits)
	}
}

func TestASweepingCommitExplainsLittle(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(exportPath, jsonl(ovenBeads()...))
	for i := range 150 {
		s.write(fmt.Sprint("vendor/", i), []byte("x"))
	}
	edit(s, "a.c", "1\n2\n3\n", "Import (c-probe)")
	edit(s, "a.c", "1\n2\n3\n4\n", "Slow down (c-ramp)")
	wantEqual(t, "order", evidence(s, "a.c"), "c-ramp cited", "c-probe cited")
}

func TestBlameOfADiff(t *testing.T) {
	t.Parallel()
	s, first := oven(t)
	wantText(t, s.text("blame", "--diff"), "no tracked code has changed since HEAD")
	s.write("src/oven.c", []byte("int probe;\nint spare;\nlong ramp;\nint door;\n"))
	wantEqual(t, "work tree", evidence(s, "--diff"), "c-log named", "c-ramp cited")
	wantEqual(t, "since a commit", evidence(s, "--diff", first), "c-log named", "c-probe cited")
	wantText(t, s.text("blame", "src/oven.c:3"), "1 line uncommitted")
}

func TestEachKindOfEvidence(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	beads := []issue{
		{ID: "c-1", Title: "Branch"},
		{ID: "c-2", Title: "Squash", Status: "closed", CloseReason: "Merged in PR #7"},
		{ID: "c-3", Title: "List", Description: "Point #7 is open."},
		{ID: "c-4", Title: "Calibrate the pyrometer", Status: "closed", ClosedAt: time.Now().UTC().Format(time.RFC3339)},
	}
	s.commit(jsonl(append(beads, issue{ID: "c-9", Title: "Soon gone"})...), "File c-3")
	s.git("checkout", "-qb", "c-1-lid")
	edit(s, "merged", "1", "Lift the lid")
	s.git("checkout", "-q", "main")
	s.git("merge", "-q", "--no-ff", "c-1-lid")
	edit(s, "squashed", "2", "Vent (#7)")
	edit(s, "guessed", "3", "fix: calibrate the pyrometer")
	edit(s, "cited", "4", "Calibrate the pyrometer again (c-9)")
	named := edit(s, "named", "5", "Oil the hinge")
	s.commit(jsonl(append(beads, issue{ID: "c-5", Title: "Squeak", Status: "closed", CloseReason: "Fixed in " + named[:8]})...), "Prune")

	for file, want := range map[string]string{
		"merged": "c-1 cited", "squashed": "c-2 named", "guessed": "c-4 inferred", "cited": "c-9 cited", "named": "c-5 named",
	} {
		wantEqual(t, file, evidence(s, file), want)
	}
	wantText(t, s.text("blame", "guessed"), "(inferred)")
	wantText(t, s.text("blame", "cited"), "deleted, last in")
	wantEqual(t, "to file a bead is no work on it", selected(s, "commit:"+s.git("rev-list", "--max-parents=0", "HEAD")+"..HEAD"), "c-1", "c-2", "c-4", "c-5")
}

func TestCitationsOutliveARename(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	s.commit([]byte(strings.ReplaceAll(s.read(exportPath), `"c-`, `"pot-`)), "New prefix")
	wantEqual(t, "blame", evidence(s, "src/oven.c:1"), "pot-probe cited")
	wantEqual(t, "file:", selected(s, "file:oven.c"), "pot-log", "pot-probe", "pot-ramp")
}

func TestBlameInADoltStore(t *testing.T) {
	t.Parallel()
	s, withoutBd := newDoltStore(t)
	kept := strings.TrimSpace(s.bd("create", "Read the probe", "--silent"))
	gone := strings.TrimSpace(s.bd("create", "Limit the ramp", "--silent"))
	edit(s, "kiln.c", "int probe;\n", "Add a sensor ("+kept+")")
	edit(s, "kiln.c", "int probe;\nint ramp;\n", "Slow down ("+gone+")")
	s.bd("delete", gone, "--force")
	wantEqual(t, "blame", evidence(withoutBd, "kiln.c"), kept+" cited", gone+" cited")
	wantText(t, withoutBd.text("blame", "kiln.c:2"), "deleted, last in dolt:")
	wantEqual(t, "file:", selected(withoutBd, "file:kiln.c"), kept)
	wantText(t, withoutBd.text("history", kept), "Add a sensor")
}

func TestFileAndCommitFilters(t *testing.T) {
	t.Parallel()
	s, first := oven(t)
	s.git("checkout", "-qb", "side")
	edit(s, "docs/a/glaze.md", "x", "Describe it (c-glaze)")
	s.git("checkout", "-q", "main")
	edit(s, "one/same", "1", "One")
	edit(s, "two/same", "2", "Two")
	for question, want := range map[string]string{
		"file:src/oven.c":           "c-log c-probe c-ramp",
		"file:src/ status:closed":   "c-probe c-ramp",
		"file:**/*.c platinum":      "c-probe",
		"file:kiln.c":               "c-probe c-ramp",
		"-file:oven.c":              "c-glaze",
		"commit:" + first[:8]:       "c-probe",
		"commit:" + first + "..":    "c-ramp",
		"commit:main..side":         "c-glaze",
		"commit:side..main":         "",
		"commit:side," + first:      "c-glaze c-probe",
		"file:src -commit:" + first: "c-log c-ramp",
	} {
		wantEqual(t, question, selected(s, question), strings.Fields(want)...)
	}
	wantText(t, s.run("file:same").stderr, "one/same, two/same")
	wantEqual(t, "a hash", s.ids("glaze and "+first[:7], "in:beads"), "c-probe", "c-glaze")
}

func TestCodeInIncompleteClones(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	edit(s, "src/oven.c", s.read("src/oven.c")+"int lid;\n", "Lid (c-glaze)")
	s.git("config", "uploadpack.allowFilter", "true")
	for option, want := range map[string]string{"--depth=2": "shallow clone", "--filter=blob:none": "partial clone", "--filter=tree:0": "lacks their trees"} {
		dir := filepath.Join(s.root, "clone"+strings.ReplaceAll(option, ":", ""))
		s.git("clone", "-q", option, "file://"+s.dir, dir)
		clone := s.in(dir)
		before := clone.git("count-objects", "-v")
		wantText(t, strings.Join(decode[blamed](clone, "blame", "src/oven.c:1").Warnings, "\n"), want)
		if option != "--filter=tree:0" && !slices.Contains(evidence(clone, "src/oven.c"), "c-glaze cited") {
			t.Errorf("%s: lost the last commit's bead", option)
		}
		wantEqual(t, option+" objects", []string{clone.git("count-objects", "-v")}, before)
	}
}

func TestTheHookIndexesTheCommits(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	indexes := func(tip string) []string {
		files, err := filepath.Glob(filepath.Join(s.cache, "bd-explore", "*", "commits", tip+"*"))
		check(t, err)
		return files
	}
	s.text("hooks", "install")
	tip := edit(s, "src/oven.c", "int lid;\n", "Lid (c-glaze)")
	for deadline := time.Now().Add(20 * time.Second); len(indexes(tip)) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the hook never indexed the commit")
		}
	}
}

func TestBlameThroughMCPStartsAtTheRoot(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	s.write("src/oven.c", []byte("long probe;\nint spare;\nint ramp;\nint door;\n"))
	for asked, args := range map[string]string{"./src/oven.c:2, src/oven.c:3": "src/oven.c:2-3", "--diff HEAD": "--diff"} {
		call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"bd_explore","arguments":{"blame":%q}}}`, asked)
		reply := s.in("src").pipeMCP(false, "serve --mcp", call)["1"][0]
		wantEqual(t, asked, []string{reply.Result.Content[0].Text}, s.text("blame", args))
	}
}

func TestBlameAgreesWithGit(t *testing.T) {
	t.Parallel()
	for seed := range uint64(sized(2, 10)) {
		s := newSandbox(t)
		random := rand.New(rand.NewPCG(seed, 14))
		var beads []issue
		for i := range 40 {
			beads = append(beads, issue{ID: fmt.Sprint("g-", i), Title: "Work", Status: "closed"})
		}
		s.commit(jsonl(beads...), "Beads")
		files := map[string][]string{}
		names := []string{"a/0", "a/1", "b/2", "3"}
		for i := range beads {
			k := random.IntN(len(names))
			lines := files[names[k]]
			if len(lines) > 5 && random.IntN(4) == 0 {
				moved := fmt.Sprint("a/moved", i)
				s.must("mkdir", "-p", "a")
				s.git("mv", names[k], moved)
				names[k] = moved
			}
			for range 1 + random.IntN(3) {
				lines = slices.Insert(lines, random.IntN(len(lines)+1), fmt.Sprintln(random.Uint64()))
			}
			files[names[k]] = lines
			edit(s, names[k], strings.Join(lines, ""), fmt.Sprintf("Work on g-%d", random.IntN(len(beads))))
		}
		citedIn := func(log string) []string {
			ids := regexp.MustCompile(`g-\d+`).FindAllString(log, -1)
			slices.Sort(ids)
			return slices.Compact(ids)
		}
		for _, name := range names {
			want := citedIn(s.git("log", "--follow", "--format=%s", name))
			wantEqual(t, "blame "+name, citedIn(strings.Join(evidence(s, name, "-n", "99"), " ")), want...)
			wantEqual(t, "file:"+name, selected(s, "file:"+name), want...)
			line := 1 + random.IntN(len(files[name]))
			want = citedIn(s.git("blame", "--porcelain", fmt.Sprintf("-L%d,+1", line), name))
			wantEqual(t, fmt.Sprint(name, ":", line), s.ids("blame", fmt.Sprint(name, ":", line)), want...)
		}
	}
}

func TestAFileThatAMergeKeptIsStillThere(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	s.git("switch", "-qc", "side")
	s.git("rm", "-q", "src/oven.c")
	s.commit(nil, "Scrap the oven")
	s.git("switch", "-q", "main")
	s.git("merge", "-q", "--no-ff", "-s", "ours", "side")
	wantText(t, s.text("brief", "c-ramp"), "src/oven.c")
	wantText(t, s.text("blame", "src/oven.c"), "Watch the door · 1 line")
}
