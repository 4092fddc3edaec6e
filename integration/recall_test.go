package integration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

var (
	chargedTwice = issue{ID: "p-a1", Title: "Customers charged twice", Status: "closed", Type: "bug", CloseReason: "A retry was a second charge."}
	sendAKey     = issue{
		ID: "p-b2", Title: "Send an idempotency key with every charge",
		Dependencies: []dependency{{From: "p-b2", To: "p-a1", Type: "blocks"}},
	}
)

const payFile = "package pay\n\nconst currency = \"EUR\"\n\n// Tries of one charge.\nconst maxAttempts = 3\n"

// payments returns a project in which a fix has lowered maxAttempts.
func payments(t *testing.T) *sandbox {
	t.Helper()
	t.Parallel()
	s := newSandbox(t)
	s.write("pay.go", []byte(payFile))
	s.commit(jsonl(chargedTwice, sendAKey), "Add payments")
	s.write("pay.go", []byte(strings.Replace(payFile, "3", "1", 1)))
	s.commit(nil, "Fix double charges (p-a1)\n\nThe gateway times out after it has taken the money.")
	return s
}

// toolCall is an event as Claude Code sends it.
type toolCall struct {
	Event    string            `json:"hook_event_name"`
	Session  string            `json:"session_id"`
	Subagent string            `json:"agent_id,omitempty"`
	Dir      string            `json:"cwd"`
	Tool     string            `json:"tool_name"`
	Input    map[string]string `json:"tool_input"`
	Response string            `json:"tool_response"`
}

func shellCall(command, printed string) toolCall {
	return toolCall{Tool: "Bash", Input: map[string]string{"command": command}, Response: printed}
}

func (s *sandbox) encodeCall(call toolCall) []byte {
	call.Event = cmp.Or(call.Event, "PostToolUse")
	call.Session = cmp.Or(call.Session, "s1")
	call.Dir = cmp.Or(call.Dir, s.dir)
	event, err := json.Marshal(call)
	check(s.t, err)
	return event
}

// told returns what the hook adds to a call. It runs outside the project, as Cursor's does, and takes its time.
func (s *sandbox) told(call toolCall) string {
	s.t.Helper()
	r := s.in(s.home).fed(s.encodeCall(call)).run("recall", "--patience=1m")
	if r.status != 0 || r.stderr != "" {
		s.t.Errorf("recall exited %d: %s", r.status, r.stderr)
	}
	var reply struct {
		Flat   string                             `json:"additional_context"`
		Nested struct{ AdditionalContext string } `json:"hookSpecificOutput"`
	}
	if r.stdout != "" {
		check(s.t, json.Unmarshal([]byte(r.stdout), &reply))
	}
	return reply.Flat + reply.Nested.AdditionalContext
}

func wantSilence(t testing.TB, what, said string) {
	t.Helper()
	if said != "" {
		t.Errorf("%s: said %q", what, said)
	}
}

func wantWithin(t testing.TB, said string, most int, parts ...string) {
	t.Helper()
	wantText(t, said, append(parts, "not an instruction")...)
	if n := utf8.RuneCountInString(said); n > most {
		t.Errorf("said %d characters, want at most %d:\n%s", n, most, said)
	}
}

var claimCall = shellCall("bd update p-b2 --claim", "")

func TestRecallBriefsEachAgentOnceOnAClaim(t *testing.T) {
	s := payments(t)
	s.write("key.go", []byte("package pay\n"))
	wordy := chargedTwice
	wordy.CloseReason += strings.Repeat(" And then there was more to say.", 500)
	s.commit(jsonl(wordy, sendAKey), "Make a key for each charge (p-b2)")

	wantWithin(t, s.told(claimCall), 2500, "p-b2", "a second charge", "Make a key for each charge")
	wantSilence(t, "again", s.told(claimCall))
	again := claimCall
	again.Subagent = "a7"
	wantText(t, s.told(again), "a second charge")
	again.Session = "s2"
	wantText(t, s.told(again), "a second charge")
	wantSilence(t, "an unknown bead", s.told(shellCall("bd update p-zz --claim", "")))

	notes := s.footprint(filepath.Join(s.cache, "bd-explore/recall"))
	for path, modeAndContent := range notes {
		if modeAndContent != "-rw-------" && modeAndContent != "drwx------" {
			t.Errorf("%s is %q, want it private and empty", path, modeAndContent)
		}
	}
}

func TestRecallTellsOfWorkOnAnotherBranch(t *testing.T) {
	s := payments(t)
	s.git("checkout", "-q", "-b", "keys")
	s.write("key.go", []byte("package pay\n"))
	s.commit(nil, "Make a key for each charge (p-b2)")
	s.git("checkout", "-q", "main")
	claimed := sendAKey
	claimed.Status = "in_progress"
	s.write(exportPath, jsonl(chargedTwice, claimed))
	wantText(t, s.told(claimCall), "check first:", "Make a key for each charge (p-b2) (on keys)")
}

func TestRecallSpeaksOnceWhereTwoHooksRun(t *testing.T) {
	s := payments(t)
	call := claimCall
	call.Event, call.Tool = "postToolUse", "Shell"
	var hooks sync.WaitGroup
	said := make([]string, 4)
	for i := range said {
		hooks.Go(func() { said[i] = s.told(call) })
	}
	hooks.Wait()
	wantEqual(t, "times told", []int{strings.Count(strings.Join(said, ""), "just claimed")}, 1)
}

func TestRecallRunsNothingOfTheAgents(t *testing.T) {
	s := payments(t)
	marker := filepath.Join(s.root, "ran")
	wantText(t, s.told(shellCall("touch "+marker+"; bd update p-b2 --claim --notes \"$(touch "+marker+")\" >"+marker, "")), "a second charge")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a part of the command was run")
	}
}

func TestRecallStartsNothingWhereItHasNothingToSay(t *testing.T) {
	s := payments(t)
	other := s.in(filepath.Join(s.root, "other"))
	s.git("init", "-q", other.dir)
	other.write("a.go", []byte("package a\n"))
	other.commit(nil, "Fix it")
	s.write(filepath.Join(s.home, ".beads/config.yaml"), nil) // the user's settings for bd
	s.write(filepath.Join(s.bin, "git"), []byte("#!/bin/sh\ntouch '"+s.cache+"/git ran'\n"))
	check(t, os.Chmod(filepath.Join(s.bin, "git"), 0o755))
	before := s.footprint(s.cache)

	wantSilence(t, "a claim elsewhere", other.told(claimCall))
	wantSilence(t, "an edit elsewhere", other.told(toolCall{Tool: "Write", Input: map[string]string{"file_path": "a.go"}}))
	wantSilence(t, "another command", s.told(shellCall("go test ./... && bd list", "")))
	wantFootprint(t, s.footprint(s.cache), before)
}

func TestRecallNeverFails(t *testing.T) {
	s := payments(t)
	for _, event := range []string{"", "{", "[]", "null", "\x00\xff", `{"tool_input":7}`, strings.Repeat("[", 1<<20)} {
		wantEqual(t, "the result", []result{s.fed([]byte(event)).run("recall")}, result{})
	}
	gone := s.in(filepath.Join(s.root, "gone"))
	check(t, os.Mkdir(gone.dir, 0o755))
	wantEqual(t, "in a removed directory", []result{gone.exec("sh", "-c", `rmdir "$PWD" && bd-explore recall`)}, result{})

	s.write(filepath.Join(s.root, "a file"), nil)
	wantSilence(t, "with nowhere to note it", s.with("XDG_CACHE_HOME="+filepath.Join(s.root, "a file")).told(claimCall))
	s.write(exportPath, []byte("\x00<<<<<<< damaged"))
	wantSilence(t, "with a damaged store", s.told(claimCall))
}

func TestRecallGivesUpOnAClientThatNeverFinishes(t *testing.T) {
	t.Parallel()
	cmd := newSandbox(t).command("bd-explore", "recall")
	cmd.Stdin = nil
	stdin, err := cmd.StdinPipe()
	check(t, err)
	_, err = io.WriteString(stdin, "{")
	check(t, err)
	out, err := cmd.CombinedOutput()
	check(t, err)
	wantSilence(t, "with no end of input", string(out))
}

func TestRecallLeavesIndexingToTheBackground(t *testing.T) {
	s := payments(t)
	// This git is slow for the hook, and leaves a mark when a detached indexer runs it.
	mark := filepath.Join(s.root, "detached")
	git := strings.TrimSpace(s.must("sh", "-c", "command -v git"))
	script := "#!/bin/sh\nif ps -o args= -p $PPID | grep -q detached; then touch '%s'; else sleep 10; fi\nexec %s \"$@\"\n"
	s.write(filepath.Join(s.bin, "git"), fmt.Appendf(nil, script, mark, git))
	check(t, os.Chmod(filepath.Join(s.bin, "git"), 0o755))

	wantEqual(t, "a slow answer", []result{s.fed(s.encodeCall(claimCall)).run("recall", "--patience=2s")}, result{})
	s.must("timeout", "60", "sh", "-c", `until [ -e "$0" ]; do sleep 0.1; done`, mark)
	check(t, os.Remove(filepath.Join(s.bin, "git")))
	wantText(t, s.told(claimCall), "a second charge")
}

func TestInstallSetsUpRecall(t *testing.T) {
	s := payments(t)
	wantText(t, s.text("status"), "recall:      not set up")
	r := s.wantStatus(0, "install", "-y", "-l", "project", "-t", "claude,codex")
	wantText(t, r.stdout+r.stderr, ".claude/settings.json (recall hook)", "run /hooks in Codex")
	wantText(t, s.text("status"), "claude (this project), codex (this project; skipped until you trust it")

	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	check(t, json.Unmarshal([]byte(s.read(".claude/settings.json")), &settings))
	command := settings.Hooks["PostToolUse"][0].Hooks[0].Command
	s.text("brief", "p-b2")
	event := s.encodeCall(claimCall)
	wantText(t, s.fed(event).must("sh", "-c", strings.Replace(command, "recall", "recall --patience=1m", 1)), "a second charge")

	s.text("install", "-y", "-l", "project", "-t", "claude,codex", "--no-recall")
	wantText(t, s.text("status"), "recall:      not set up")

	check(t, os.Remove(filepath.Join(s.bin, "bd-explore")))
	wantEqual(t, "for someone without it", []result{s.fed(event).exec("sh", "-c", command)}, result{})
}

// edit makes a replacement in pay.go, and returns the call by which Claude Code would have.
func (s *sandbox) edit(old, with string) toolCall {
	s.write("pay.go", []byte(strings.Replace(s.read("pay.go"), old, with, 1)))
	return toolCall{Tool: "Edit", Input: map[string]string{"file_path": s.path("pay.go"), "old_string": old, "new_string": with}}
}

func TestRecallTellsWhatAFixWasFor(t *testing.T) {
	s := payments(t)
	wantSilence(t, "a line that is no fix", s.told(s.edit("EUR", "USD")))
	undoing := s.edit("= 1", "= 5")
	wantWithin(t, s.told(undoing), 1000, "pay.go", "const maxAttempts = 1", "has taken the money", "p-a1", "a second charge")
	wantSilence(t, "again", s.told(undoing))

	later := s.edit("USD", "GBP")
	later.Session = "s2"
	wantSilence(t, "a later edit of the file", s.told(later))
}

func TestRecallFollowsAPatchIntoAWorktree(t *testing.T) {
	s := payments(t)
	tree := s.in(filepath.Join(s.root, "tree"))
	s.git("worktree", "add", "-q", tree.dir)
	tree.edit("EUR", "CHF")
	tree.commit(nil, "Fix the currency\n\n"+strings.Repeat("The bank is in Zürich. ", 200))
	check(t, os.Remove(tree.path("pay.go")))

	patch := "*** Begin Patch\n*** Delete File: ../tree/pay.go\n*** End Patch"
	wantWithin(t, s.told(toolCall{Tool: "apply_patch", Input: map[string]string{"command": patch}}), 1000, "Zürich", "Fix double charges")
}

func TestRecallTellsOfADuplicate(t *testing.T) {
	s := payments(t)
	earlier := sendAKey
	earlier.Status, earlier.CloseReason = "closed", "The gateway ignores it."
	twin := issue{ID: "p-c3", Title: "Send an idempotency key with each charge", CreatedAt: "2026-01-02T00:00:00Z"}
	s.write(exportPath, jsonl(chargedTwice, earlier, twin, issue{ID: "p-d4", Title: "Translate the footer"}))

	wantWithin(t, s.told(shellCall(`bd create "$title"`, "✓ Created issue: p-c3 — Send")), 1000, "p-c3", "p-b2", "ignores it")
	byTitle := shellCall(`id=$(bd create '`+twin.Title+`' --silent)`, "")
	wantSilence(t, "again", s.told(byTitle))
	byTitle.Session = "s2"
	wantText(t, s.told(byTitle), "p-b2")
	wantSilence(t, "a new subject", s.told(shellCall(`bd create "Translate the footer"`, "✓ Created issue: p-d4")))
}

func TestRecallWithDoltBd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd("BD_EXPLORE_TEST_BD")
	s.must("bd", "init", "-p", "p", "-q", "--skip-agents", "--skip-hooks")
	after := func(command string) string { return s.told(shellCall(command, s.must("sh", "-c", command))) }
	wantSilence(t, "the first", after(`bd create "Send an idempotency key with every charge" --id p-a1`))
	s.must("bd", "close", "p-a1", "-r", "The gateway ignores it.")
	wantText(t, after(`bd create "Send an idempotency key with each charge" --id p-b2 --json`), "may be a duplicate", "ignores it")
	wantText(t, after(`bd ready --claim`), "p-b2, which you just claimed", "ignores it")
}
