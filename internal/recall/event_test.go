package recall

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/query"
)

// deedsOf reads an event that was sent from dir, which @ stands for.
func deedsOf(t *testing.T, dir, text string) deeds {
	t.Helper()
	e, err := readEvent(strings.NewReader(strings.ReplaceAll(text, "@", filepath.ToSlash(dir))), nil)
	if err != nil {
		t.Fatal(err)
	}
	client, known := clientOf(e)
	if !known {
		return deeds{}
	}
	return client.tools[e.Tool](e)
}

func TestEachClientsTools(t *testing.T) {
	t.Parallel()
	const (
		claude = `{"hook_event_name":"PostToolUse","cwd":"@",`
		gemini = `{"hook_event_name":"AfterTool","cwd":"@",`
		cursor = "\ufeff" + `{"hook_event_name":"postToolUse","cwd":"","workspace_roots":["@"],`
	)
	dir := t.TempDir()
	replaced := func(name string, lines ...string) query.Edit {
		return query.Edit{Path: filepath.Join(dir, name), Replaced: lines}
	}
	whole := func(name string) query.Edit { return query.Edit{Path: filepath.Join(dir, name), Whole: true} }
	edits := func(edits ...query.Edit) query.Deeds { return query.Deeds{Edited: edits} }
	claimed := query.Deeds{Claimed: []string{"p-1"}}
	for event, want := range map[string]query.Deeds{
		claude + `"tool_name":"Edit","tool_input":{"file_path":"@/a","old_string":"x\ny","new_string":"x\nz"}}`:         edits(replaced("a", "y")),
		claude + `"tool_name":"Edit","tool_input":{"file_path":"@/a","old_string":"x","new_string":"w\nx"}}`:            {},
		claude + `"tool_name":"MultiEdit","tool_input":{"file_path":"@/a","edits":[{"old_string":"x"}]}}`:               edits(replaced("a", "x")),
		claude + `"tool_name":"Write","tool_input":{"file_path":"@/a","content":"x"},"tool_response":[1]}`:              edits(whole("a")),
		claude + `"tool_name":"Read","tool_input":{"file_path":"@/a"}}`:                                                 {},
		`{"hook_event_name":"PreToolUse","cwd":"@","tool_name":"Write","tool_input":{"file_path":"a"}}`:                 {},
		gemini + `"tool_name":"replace","tool_input":{"file_path":"a","old_string":"x","new_string":"y"}}`:              edits(replaced("a", "x")),
		gemini + `"tool_name":"write_file","tool_input":{"file_path":"a"},"tool_response":{"llmContent":[{}]}}`:         edits(whole("a")),
		cursor + `"tool_name":"Delete","tool_input":{"path":"gone/a"}}`:                                                 edits(whole("gone/a")),
		claude + `"tool_name":"Bash","tool_input":{"command":"bd ready --claim"},"tool_response":"Claimed issue: p-1"}`: claimed,

		claude + `"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: a\n x\n-y\n+z\n` +
			`*** Update File: b\n*** Move to: c\n-x\n*** Update File: d\n+x\n*** Delete File: e\n*** End Patch"}}`: edits(replaced("a", "y"), whole("e")),
		claude + `"tool_name":"PowerShell","tool_input":{"command":"bd.exe ready --claim"},` +
			`"tool_response":{"stdout":"✓ Claimed issue: p-1 — Feed"}}`: claimed,
		gemini + `"tool_name":"run_shell_command","tool_input":{"command":"bd ready --claim"},` +
			`"tool_response":{"llmContent":"Output: ✓ Claimed issue: p-1\nProcess Group PGID: 7"}}`: claimed,
		cursor + `"tool_name":"Shell","tool_input":{"command":"bd ready --claim --json"},` +
			`"tool_output":"{\"exitCode\":0,\"stdout\":\"[{\\\"id\\\": \\\"p-1\\\"}]\"}"}`: claimed,
	} {
		if got := deedsOf(t, dir, event); !reflect.DeepEqual(got.Deeds, want) {
			t.Errorf("%s\ngot  %+v\nwant %+v", event, got.Deeds, want)
		}
	}
}

func shellDeeds(dir, command, printed string) deeds {
	return ran(&event{Dir: dir, Input: input{Command: command}, Response: output{Stdout: printed}})
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ command, printed, claimed, filed string }{
		{command: "bd update p-1 --claim", claimed: "p-1"},
		{command: "bd --actor me update --claim p-1 p-2 -p1 --notes 'see p-3' --json | jq .", claimed: "p-1|p-2"},
		{command: "bd show p-1 && bd update p-1 --status in_progress; bd update p-2 --notes x", claimed: "p-1"},
		{command: "timeout 9 /opt/bd update p-1 -s=in_progress 2>&1", claimed: "p-1"},
		{command: `bash -lc "bd update p-1 --status=in_progress"`, claimed: "p-1"},
		{command: `for i in p-1 p-2; do bd update "$i" --claim; done`, printed: "✓ Updated issue: p-1\n✓ Updated issue: p-2 — B", claimed: "p-1|p-2"},
		{command: "bd close p-1 --claim-next", printed: "✓ Closed p-1\n✓ Auto-claimed next ready issue: p-2 — B (P1)", claimed: "p-2"},
		{command: "bd close p-1 --claim-next --json", printed: `{"claimed": {"id": "p-2"}, "closed": [{"id": "p-1"}]}`, claimed: "p-2"},
		{command: "bd update p-1 --claim", printed: "Error claiming p-1: already claimed by ann"},
		{command: "bd --ignore-schema-skew update p-1 --claim", claimed: "p-1"},
		{command: "bd --db ../other/.beads/beads.db update p-1 --claim"},
		{command: "bd update --claim --global p-1"},
		{command: "bd update p-1 --claim=false"},
		{command: "bd update p-1 --status open --notes in_progress"},
		{command: "bd list --status in_progress"},
		{command: "bd ready --claim", printed: "No ready work"},

		{command: `bd create "Feed the \"walrus\"" -p 2`, printed: "✓ Created issue: p-9 — Feed", filed: `p-9|Feed the "walrus"`},
		{command: `id=$(bd q -t bug 'Feed it')`, filed: "Feed it"},
		{command: "bd new --title=Feed -d \"$(cat <<'END'\nbd update p-1 --claim\nEND\n)\" --json", filed: "Feed"},
		{command: `bd create "$title"`, printed: "✓ Created issue: p-9\n", filed: "p-9"},
		{command: "bd create Feed --dry-run"},

		{command: `git commit -m "bd update p-1 --claim"`},
		{command: "echo bd create Feed # bd update p-1 --claim"},
		{command: "bd update p-1 --claim '"},
		{command: "bd"},
		{command: "X=bd"},
	} {
		got := shellDeeds(t.TempDir(), c.command, c.printed)
		if strings.Join(got.Claimed, "|") != c.claimed || strings.Join(got.Filed, "|") != c.filed {
			t.Errorf("%s: claimed %q and filed %q, want %q and %q", c.command, got.Claimed, got.Filed, c.claimed, c.filed)
		}
	}
}

func TestACommandSaysWhichStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	got := shellDeeds(dir, "cd a && X=1 BEADS_DIR=../c/.beads bd -C b update p-1 --claim; cd ..", "")
	if got.dir != filepath.Join(dir, "a", "b") || !slices.Equal(got.env, []string{"BEADS_DIR=../c/.beads"}) {
		t.Errorf("got %q and %q", got.dir, got.env)
	}
	home := t.TempDir()
	e := &event{Dir: dir, Input: input{Command: "cd ~/other && bd update p-1 --claim"}, env: []string{"HOME=" + home, "USERPROFILE=" + home}}
	if got := ran(e).dir; got != filepath.Join(home, "other") {
		t.Errorf("under the home directory: got %q", got)
	}
}

func FuzzCommand(f *testing.F) {
	f.Add("cd a; bash -c 'bd -C b update $x --claim -- -' | bd create `x` --title", "Updated issue: p-1")
	f.Fuzz(func(t *testing.T, command, printed string) {
		got := shellDeeds("/", command, printed)
		if named := slices.Concat(got.Claimed, got.Filed); slices.Contains(named, "") || slices.ContainsFunc(named, isUnknown) {
			t.Errorf("%q names %q", command, named)
		}
	})
}

func TestReplies(t *testing.T) {
	t.Parallel()
	for want, client := range map[string]Client{
		`{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"x"}}`: Codex(),
		`{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"x"}}`:   Gemini(),
		`{"additional_context":"x"}`: Cursor(),
	} {
		if got, _ := json.Marshal(client.reply("x")); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPanicOrADelayGivesNothing(t *testing.T) {
	t.Parallel()
	if got, inTime := await(nil, func() string { panic("a bug") }); got != "" || !inTime {
		t.Errorf("after a panic: %q, %v", got, inTime)
	}
	late := func() string {
		<-t.Context().Done()
		return "late"
	}
	if got, inTime := await(time.After(time.Millisecond), late); got != "" || inTime {
		t.Errorf("after a delay: %q, %v", got, inTime)
	}
}

func TestWhatWasToldIsForgottenInTime(t *testing.T) {
	t.Parallel()
	agent := told{filepath.Join(t.TempDir(), "recall"), "s1"}
	other := told{agent.dir, "s2"}
	if !agent.add("a") || agent.add("a") || other.has("a") || !other.add("a") {
		t.Fatal("a topic is to be new once for each agent")
	}
	old := time.Now().Add(-remembered - time.Hour)
	if err := os.Chtimes(other.path("a"), old, old); err != nil {
		t.Fatal(err)
	}
	agent.tidy(time.Now())
	if !agent.has("a") || other.has("a") {
		t.Errorf("after tidying, the new topic is kept: %v; the old one: %v", agent.has("a"), other.has("a"))
	}
}
