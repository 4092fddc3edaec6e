package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const coolDown = "def cool_down_slowly(current_temperature, target_temperature):\n" +
	"    maximum_rate_per_hour = 40\n" +
	"    return (current_temperature - target_temperature) / maximum_rate_per_hour\n"

func settings() string {
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, "setting_%d = %d\n", i, i)
	}
	return text.String()
}

// pottery returns a repository in which w-pots wrote coolDown, at the top of kiln.py.
func pottery(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.commit(jsonl(
		issue{ID: "w-pots", Title: "Pots crack", Status: "closed", CloseReason: "Quartz inverts at 573 degrees."},
		issue{ID: "w-split", Title: "Split the module", Status: "closed"},
		issue{ID: "w-float", Title: "No integers", Status: "closed"},
		issue{ID: "w-shelf", Title: "The maximum rate per hour of the shelf", Status: "closed", Description: "Its maximum_rate_per_hour is unknown."},
	), "Beads")
	edit(s, "kiln.py", coolDown+settings(), "Limit the cooling (w-pots)\n\nForty is what the thickest pot survived.\nThis also prepares for w-shelf.")
	return s
}

func TestBlameQuotesTheMessageAndPutsAMentionLast(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	for _, place := range []string{"kiln.py:2", "kiln.py:cool_down_slowly"} {
		wantText(t, s.text("blame", place), "the thickest pot survived", "Quartz inverts", "(in passing)")
		wantEqual(t, place, evidence(s, place), "w-pots cited", "w-shelf cited")
	}
	wantEqual(t, "a question", evidence(s, "kiln.py:2", "--about", "the shelf"), "w-shelf cited", "w-pots cited")
	wantEqual(t, "a filter", evidence(s, "kiln.py:2", "--about=-id:w-pots"), "w-shelf cited")
	wantText(t, s.run("blame", "kiln.py:glaze").stderr, `kiln.py defines no "glaze"`)
	wantText(t, s.run("blame", "kiln.py:2", "--or", "rate").stderr, "go with a question")
}

func TestABeadThatOnlyReadsLikeTheQuestionDoesNotComeFirst(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(
		issue{ID: "w-pots", Title: "Pots crack", Status: "closed", CloseReason: "Quartz inverts at 573 degrees."},
		issue{ID: "w-door", Title: "The door opens slowly", Status: "closed", Description: "Its hinge is slow, so the door opens slowly."},
	), "Beads")
	edit(s, "kiln.py", coolDown, "Limit the cooling (w-pots)")
	text := s.text("blame", "kiln.py:2", "--about", "why the door opens slowly")
	wantText(t, text, "w-door")
	if first, _, _ := strings.Cut(text, "\n"); strings.Contains(first, "w-door") {
		t.Errorf("it comes before the lines' own:\n%s", text)
	}
}

func TestBlameFollowsLinesThroughChangesAndMoves(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	floats := strings.Replace(coolDown, "= 40", "= 40.0", 1)
	edit(s, "kiln.py", floats+settings(), "Use floats (w-float)")
	s.write("kiln.py", []byte(settings()))
	edit(s, "cool.py", floats, "Move it (w-split)")
	wantEqual(t, "beads", without(evidence(s, "cool.py:2"), "w-shelf cited"), "w-pots cited", "w-float cited", "w-split cited")
	wantText(t, s.text("blame", "cool.py:2"), "the thickest pot survived")
}

func without(list []string, entry string) []string {
	return slices.DeleteFunc(list, func(other string) bool { return other == entry })
}

func TestBlameLooksThroughTheCommitsThatAProjectIgnores(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	restyle := edit(s, "kiln.py", strings.Replace(coolDown, "= 40", "= (40)", 1)+settings(), "Restyle (w-float)")
	s.write(".git-blame-ignore-revs", []byte("# styles\n"+restyle+" # black\n"+strings.Repeat("0", len(restyle))+"\nnonsense\n"))
	wantText(t, strings.Join(evidence(s, "kiln.py:2"), ","), "w-float")
	s.commit(nil, "Ignore it")
	wantEqual(t, "once the list is committed", evidence(s, "kiln.py:2"), "w-pots cited", "w-shelf cited")
	if lines := decode[blamed](s, "blame", "kiln.py:2").Hits[0].Links[0].Lines; lines != 1 {
		t.Errorf("w-pots wrote %d lines, want 1", lines)
	}
}

func TestBlameOfLinesThatAreNotCommitted(t *testing.T) {
	t.Parallel()
	s, _ := oven(t)
	s.write("src/oven.c", []byte("int a;\nint b;\nint probe;\nint spare;\nlong ramp;\nint door;\n"))
	wantEqual(t, "a line that has moved down", evidence(s, "src/oven.c:3"), "c-probe cited")
	wantEqual(t, "a line that was changed", evidence(s, "src/oven.c:5"), "c-ramp cited")
	wantEqual(t, "a new line", evidence(s, "src/oven.c:1"))

	s.git("checkout", "-q", ".")
	s.git("mv", "src/oven.c", "src/stove.c")
	wantEqual(t, "a line of a renamed file", evidence(s, "src/stove.c:3"), "c-ramp cited")
	wantEqual(t, "a renamed file", evidence(s, "src/stove.c"), "c-log named", "c-probe cited", "c-ramp cited")
	s.write("new.c", []byte("int lid;\nint fan;\n"))
	wantText(t, s.text("blame", "new.c:1-2"), "2 lines uncommitted")
}

func TestBlameMarksWhatOnlyReadsLikeTheLines(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	edit(s, "NOTES.md", "# Cooling\n\n`maximum_rate_per_hour` is fixed by the insurer.\n\n# Gas\n\nThe supplier throttles us at night.\n", "Take notes")
	wantText(t, s.text("blame", "kiln.py:2"), "] · related\n", "fixed by the insurer")

	type document struct {
		Records []struct {
			Kind, Text string
			Related    bool
			Lines      int
		}
	}
	var records []string
	for _, r := range decode[document](s, "blame", "kiln.py:2").Records {
		records = append(records, fmt.Sprintln(r.Kind, r.Related, r.Lines, strings.Fields(r.Text)[0]))
	}
	slices.Sort(records)
	wantEqual(t, "records", records, "commit false 1 Forty\n", "doc true 0 `maximum_rate_per_hour`\n")
	if text := s.text("blame", "NOTES.md:3"); strings.Contains(text, "doc:NOTES.md") {
		t.Errorf("a document is given as its own reason:\n%s", text)
	}

	worded := s.text("blame", "kiln.py:2", "--about", "why so slow", "--or", "supplier throttles")
	wantText(t, worded, "throttles us at night")
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"bd_explore","arguments":{"blame":"kiln.py:2","query":"why so slow","or":["supplier throttles"]}}}`
	wantEqual(t, "MCP", []string{s.pipeMCP(false, "serve --mcp", call)["1"][0].Result.Content[0].Text}, worded)
}

func TestAnEpicCountsForLessThanItsChild(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(exportPath, []byte(`{"id":"w-1","title":"All","issue_type":"epic","status":"closed"}`+"\n"+`{"id":"w-2","title":"One","status":"closed"}`+"\n"))
	edit(s, "kiln.py", coolDown, "Cool (w-1, w-2)")
	wantEqual(t, "order", evidence(s, "kiln.py:2"), "w-2 cited", "w-1 cited")
}

func TestBlameOfADiffStartsAtTheMergeBase(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	s.git("branch", "topic")
	edit(s, "kiln.py", coolDown+strings.Replace(settings(), "= 19", "= 91", 1), "Theirs (w-split)")
	s.git("checkout", "-q", "topic")
	edit(s, "kiln.py", strings.Replace(coolDown, "40", "50", 1)+settings(), "Mine")
	wantEqual(t, "beads", evidence(s, "--diff", "main"), "w-pots cited", "w-shelf cited")
	s.git("checkout", "-q", "--orphan", "apart")
	s.commit(nil, "Apart")
	wantText(t, s.run("blame", "--diff", "main").stderr, "no common ancestor")
}

func TestBlameOfADiffRunsGitABoundedNumberOfTimes(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	for i := range 200 {
		s.write(fmt.Sprint("shelves/", i), []byte(fmt.Sprintln(i)))
	}
	s.commit(nil, "Shelves (w-split)")
	s.text("blame", "kiln.py") // so that the commits are indexed
	check(t, os.RemoveAll(s.path("shelves")))

	git, err := exec.LookPath("git")
	check(t, err)
	log := filepath.Join(s.root, "runs")
	s.addProgram("git", fmt.Sprintf("echo >> '%s'; exec '%s' \"$@\"", log, git))
	answer := decode[blamed](s, "blame", "--diff")
	wantText(t, strings.Join(answer.Warnings, "\n"), "the other 176 are taken whole")
	wantEqual(t, "bead", []string{answer.Hits[0].ID}, "w-split")
	runs, err := os.ReadFile(log)
	check(t, err)
	if len(runs) > 32 {
		t.Errorf("git ran %d times", len(runs))
	}
}

func TestTheUsersGitSettingsChangeNoBlame(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	floats := edit(s, "kiln.py", strings.Replace(coolDown, "= 40", "= 40.0", 1)+settings(), "Use floats (w-float)")
	edit(s, "kiln.py", s.read("kiln.py")+"vent = 1\n", "Vent (w-split)")
	s.write("kiln.py", []byte(strings.Replace(s.read("kiln.py"), "= 17", "= 71", 1)))
	answers := func(s *sandbox) (texts []string) {
		for _, place := range []string{"kiln.py:2", "kiln.py:24", "kiln.py:cool_down_slowly", "kiln.py", "--diff"} {
			texts = append(texts, s.text("blame", "--json", place))
		}
		return texts
	}
	want := answers(s)

	s.write(".git/ignored", []byte(floats+"\n"))
	for _, setting := range []string{
		"diff.cut.textconv=tail -n +3", "diff.cut.xfuncname=^setting", "diff.cut.command=false", "diff.external=false", "diff.noprefix=true",
		"diff.context=9", "diff.interHunkContext=30", "diff.orderFile=nowhere", "diff.renames=copies", "diff.algorithm=patience",
		"blame.ignoreRevsFile=.git/ignored", "color.ui=always", "log.showRoot=false", "log.showSignature=true", "log.follow=true",
		"log.decorate=full", "format.pretty=oneline", "i18n.logOutputEncoding=UTF-16",
	} {
		key, value, _ := strings.Cut(setting, "=")
		s.git("config", key, value)
	}
	for _, attribute := range []string{"diff=cut", "-diff"} {
		s.write(".git/info/attributes", []byte("*.py "+attribute+"\n"))
		wantEqual(t, attribute, answers(s.with("GIT_DIFF_OPTS=-u3", "GIT_EXTERNAL_DIFF=false", "GIT_ICASE_PATHSPECS=1")), want...)
	}
}

func TestBlameSaysThatGitRefusesARepository(t *testing.T) {
	t.Parallel()
	s := pottery(t)
	foreign := s.with("GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	if foreign.exec("git", "rev-parse").status == 0 {
		t.Skip("this git trusts every owner")
	}
	for range 2 { // with and without an index of the commits
		for _, place := range []string{"kiln.py", "kiln.py:2", "--diff"} {
			r := foreign.run("blame", place)
			if r.status == 0 || !strings.Contains(r.stderr, "git refuses this repository") || strings.Contains(r.stderr, "--add") {
				t.Errorf("%s: exited %d: %s", place, r.status, r.stderr)
			}
		}
		wantEqual(t, "for its owner", evidence(s, "kiln.py:2"), "w-pots cited", "w-shelf cited")
	}
}
