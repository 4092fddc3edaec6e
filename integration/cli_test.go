package integration

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"bd-explore/internal/plain"
)

func TestWrongUsageExitsWithTwo(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	for line, advice := range map[string]string{
		"": "Usage:", "search": "question", "show": "id", "diff": "from", "history k-1 k-2": "--help", "probe --colour": "--colour",
		"probe -n 0": "at least 1", "probe -n many": "--limit", "probe --budget 99": "at least 100", "probe --at": "--at",
		"show k-142 --offset=-1": "offset", "probe --blast k-142": "unexpected argument", "probe --format dot": "--format", "go test -race": "after --",
	} {
		r := s.wantStatus(2, strings.Fields(line)...)
		wantText(t, r.stderr, advice)
		wantEqual(t, "stdout of "+line, []string{r.stdout}, "")
	}
	s.wantStatus(2, " ")
}

func TestWordsAndFlagsComeInAnyOrder(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "c-1", Title: "History of the --force flag"},
		issue{ID: "c-2", Title: "History lesson", Status: "closed"},
	))
	for _, line := range []string{
		"search history flag -n 1", "History flag -n1", "--limit=1 flag history", "flag -n 1 history", "-- --force", "flag -- --force",
		"search history -status:closed", "-status:closed history", "search history --budget 500 -status:closed", `search history -"lesson"`,
	} {
		r := s.wantStatus(0, strings.Fields(line)...)
		wantEqual(t, line, hitIDs(r.stdout), "c-1")
	}
	wantEqual(t, "a question that starts like a command", s.ids("history flag", "-n", "1"), "c-1")
	wantEqual(t, "an exclusion that starts a question", s.ids("-status:closed history"), "c-1")
	wantEqual(t, "a question that starts like a flag", s.ids("--force flag", "--or=the flag"), "c-1")
	wantEqual(t, "ids around a flag", hitIDs(s.wantStatus(0, "show", "c-2", "--at", "HEAD", "c-1").stdout), "c-2", "c-1")
}

func TestFlagsMayComeBeforeTheCommand(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	for line, usual := range map[string]string{
		"--json triage":                   "triage --json",
		"--at now --json -n1 triage":      "triage --at now --json -n 1",
		"--format=dot blast k-142":        "blast k-142 --format dot",
		"--label history triage":          "triage --label history",
		"--at nosuch show k-142 --at now": "show k-142 --at now",
		"--store . hooks uninstall":       "hooks uninstall",
		"--json search triage":            "search triage --json",
		"--json -- triage":                "search triage --json",
		"--json probe triage":             "search probe triage --json",
	} {
		wantEqual(t, line, []string{s.text(strings.Fields(line)...)}, s.text(strings.Fields(usual)...))
	}
	wantText(t, s.wantStatus(2, "--at", "now", "status").stderr, "unknown flag --at")
}

func TestAQuestionMayStartWithACommandsName(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "q-1", Title: "The cache, the migration and login errors after a pull"}, issue{ID: "q-2", Title: "Other"}))
	for _, line := range []string{
		"history of the cache", "status of the migration", "index corruption after pull", "help with login errors", "help with login",
		"show me the login bug", "triage of login errors", "blast radius of the cache?", "diff between the caches", "hooks break login",
		"install fails on login", "--json history of the cache status:open", "history rewrite breaks login -n 1", "status of q-1",
	} {
		r := s.wantStatus(0, strings.Fields(line)...)
		wantEqual(t, line, []string{r.stdout}, s.text(strings.Fields("search "+line)...))
		wantText(t, r.stdout, "q-1")
		wantText(t, r.stderr, "taken as a question")
	}
	for line, status := range map[string]int{
		"history q-1 q-2": 2, "history abc def": 2, "history q-1 in the past": 2, "status page": 2, "status ../a ../b": 2, "index all of it": 2,
		"install claude and codex": 2, "hooks instal": 2, "hooks install in here": 2, "diff main to HEAD": 2, "diff main topic extra": 2,
		"triage login errors": 2, "blast of the cache --format dot": 2, "help shwo": 2, "show abc def ghi": 1, "show q-1 of q-2": 1,
	} {
		wantEqual(t, line, []string{s.wantStatus(status, strings.Fields(line)...).stdout}, "")
	}
}

func TestHelpAndVersionNeedNoStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	wantText(t, s.text("--help"), "Examples:", "status:open", "similar", "--at")
	wantText(t, s.text("show", "--help"), "--offset")
	for _, command := range []string{"", "show", "hooks install", "help"} {
		wantEqual(t, "help "+command, []string{s.text(strings.Fields("help " + command)...)}, s.text(strings.Fields(command+" --help")...))
	}
	if version := s.text("--version"); !regexp.MustCompile(`^bd-explore \d+\.\d+\.\d+\S*\n$`).MatchString(version) || s.text("-V") != version {
		t.Errorf("got the version %q", version)
	}
	wantText(t, s.wantStatus(1, "anything").stderr, "--store", "bd init")
}

func TestStorePrecedence(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, name := range []string{"near", "dir", "env", "flag"} {
		s.write(name+"/"+exportPath, jsonl(issue{ID: name + "-1", Title: "Where"}))
	}
	s.write("near/deep/er/file", nil)
	here := s.in("near/deep/er")
	wantEqual(t, "upward", here.ids("where"), "near-1")
	here = here.with("BEADS_DIR=" + s.path("dir/.beads"))
	wantEqual(t, "BEADS_DIR", here.ids("where"), "dir-1")
	here = here.with("BD_EXPLORE_STORE=" + s.path("env"))
	wantEqual(t, "BD_EXPLORE_STORE", here.ids("where"), "env-1")
	for _, path := range []string{"flag", "flag/.beads", "flag/" + exportPath} {
		wantEqual(t, path, here.ids("where", "--store", "../../../"+path), "flag-1")
	}
	wantText(t, here.wantStatus(1, "where", "--store", "missing").stderr, "missing")
}

func TestRebuild(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	want := s.text("probe")
	wantEqual(t, "answer", []string{s.text("probe", "--rebuild")}, want)
	wantText(t, s.text("--rebuild"), "beads")
	if got := decode[struct{ Indexed int }](s, "--rebuild"); got.Indexed != 6 {
		t.Errorf("analysed %d lines, want all 6", got.Indexed)
	}
	wantEqual(t, "git status", []string{s.git("status", "--porcelain", "--ignored")}, "")
}

func TestJSONHasItsKeysAndNoNullLists(t *testing.T) {
	t.Parallel()
	s := stocked(t, append(jsonl(issue{ID: "j-1", Title: "Alone"}), "{broken\n"...))
	const hits = "total hits snapshot warnings"
	for line, keys := range map[string]string{
		"alone": hits, "zeppelin": hits, "status:closed": hits, "alone --at all": hits, "similar j-1": hits, "show j-1": hits,
		"history j-1": "id events commits snapshot warnings", "diff HEAD": "from to added removed changed warnings",
		"blast j-1": "root blocked upstream downstream ancestors cycles snapshot warnings", "triage": "triage snapshot warnings",
	} {
		r := s.wantStatus(0, append(strings.Fields(line), "--json")...)
		var document map[string]json.RawMessage
		check(t, json.Unmarshal([]byte(r.stdout), &document))
		for key := range strings.FieldsSeq(keys) {
			if document[key] == nil {
				t.Errorf("%s: no %q in %s", line, key, r.stdout)
			}
		}
		wantNoText(t, strings.NewReplacer(`"commit":null`, "", `"dolt_commit":null`, "").Replace(r.stdout), "null")
		if !strings.Contains(line, "all") && !strings.HasPrefix(line, "history") {
			wantText(t, string(document["warnings"]), "line 2")
			wantText(t, r.stderr, "line 2")
		}
	}
}

// onTerminal returns what bd-explore writes to a terminal.
func (s *sandbox) onTerminal(args ...string) string {
	s.t.Helper()
	line := "bd-explore"
	for _, arg := range args {
		line += " " + plain.ShellWord(arg)
	}
	return s.shellOnTerminal(line)
}

// shellOnTerminal returns what a line of the shell shows on a terminal.
func (s *sandbox) shellOnTerminal(line string) string {
	s.t.Helper()
	if _, err := exec.LookPath("script"); err != nil || runtime.GOOS != "linux" {
		s.t.Skip("needs util-linux's script(1) for a terminal")
	}
	return strings.ReplaceAll(s.must("script", "-qec", line, "/dev/null"), "\r\n", "\n")
}

func TestColourOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln()).with("TERM=xterm")
	style := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, args := range [][]string{{"probes firing"}, {"probe", "--budget", "400"}, {"status:all"}, {"show", "k-118"}} {
		piped, coloured := s.text(args...), s.onTerminal(args...)
		if style.MatchString(piped) || coloured == piped || style.ReplaceAllString(coloured, "") != piped {
			t.Errorf("%q: want the same text with colour only on the terminal, got:\n%s\n%q", args, piped, coloured)
		}
		wantEqual(t, "NO_COLOR", []string{s.with("NO_COLOR=1").onTerminal(args...)}, piped)
	}
	wantText(t, style.ReplaceAllString(s.onTerminal("probes firing"), "|"), "The old |probe| reads low after forty |firings|.")
	wantNoText(t, s.onTerminal("probe", "--json", "--rebuild"), "\x1b", "indexing")
}
