package installer

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const (
	bdsHooks = `{
  "hooks": {
    "PostToolUse": [
      {
        "matcher": "Edit",
        "hooks": [{"type": "command", "command": "fmt"}]
      }
    ],
    "SessionStart": [{"hooks": [{"type": "command", "command": "bd prime"}]}]
  }
}
`
	ourLine = `"bd-explore recall --after-tool 2>/dev/null; exit 0"`
)

func TestRecallStandsBesideOtherHooks(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.claude/settings.json": bdsHooks, "repo/.codex/hooks.json": bdsHooks})
	wantText(t, m.install(Options{Targets: []string{All}, Project: true}), "/hooks in Codex")
	// It comes last, since Codex knows the hooks that it trusts by their places.
	m.wantIn("repo/.codex/hooks.json", "\"fmt\"}]\n      },\n      {\"matcher\": \"Bash|apply_patch\"", ourLine, "bd prime")
	m.wantIn("repo/.claude/settings.json", `"Bash|Edit|MultiEdit|PowerShell|Write"`, ourLine, `"timeout": 5}`)
	m.wantIn("repo/.gemini/settings.json", `"AfterTool"`, "run_shell_command", ourLine, `"timeout": 5000}`)
	m.wantIn("repo/.cursor/hooks.json", `"version": 1`, `"postToolUse"`, `Write", "command": `+ourLine)
	for _, file := range []string{".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json"} {
		if text := m.read("repo/" + file); !json.Valid([]byte(text)) {
			t.Errorf("%s is not JSON:\n%s", file, text)
		}
	}
}

func TestRecallIsRemovedByteForByte(t *testing.T) {
	t.Parallel()
	for i, text := range []string{
		bdsHooks, strings.ReplaceAll(bdsHooks, "\n", "\r\n"), "", "{}", `{"version": 1}`, `{"version":1,"hooks":{}}`,
		`{"hooks": {"PostToolUse": [ ], "postToolUse": [], "AfterTool": [/* none */]}}`,
		`{"version": 1, "hooks": {"postToolUse": [{"command": "bd cursor-hook postToolUse"}], "PostToolUse": [7, {"hooks": []},]}}`,
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			m := newMachine(t, map[string]string{
				"home/.claude/settings.json": text, "home/.codex/hooks.json": text,
				"home/.gemini/settings.json": text, "home/.cursor/hooks.json": text,
			})
			before := m.tree()
			m.install(global(All))
			if got := m.Recall(); len(got) != 4 {
				t.Errorf("set up: %v", got)
			}
			m.uninstall(global())
			m.wantTree(before)

			m.install(global(All))
			m.install(Options{Targets: []string{All}, NoRecall: true})
			if got := m.Recall(); len(got) != 0 || m.read("home/.cursor/hooks.json") != text {
				t.Errorf("--no-recall left %v and %q", got, m.read("home/.cursor/hooks.json"))
			}
			m.uninstall(global())
			m.wantTree(before)
		})
	}
}

func TestRecallInAGroupOfTheUsers(t *testing.T) {
	const settings = `{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [%s{"command": "fmt"}]}]}}`
	m := newMachine(t, map[string]string{"home/.claude/settings.json": fmt.Sprintf(settings, `{"command": "/old/name recall --after-tool"}, `)})
	m.install(Options{Targets: []string{"claude"}})
	m.wantIn("home/.claude/settings.json", fmt.Sprintf(settings, `{"command": `+ourLine+`}, `))
	m.uninstall(global())
	m.wantIn("home/.claude/settings.json", fmt.Sprintf(settings, ""))
}

func TestRecallOnWindowsSuitsPowerShell(t *testing.T) {
	m := newMachine(t, nil)
	m.OS = "windows"
	m.install(global("cursor"))
	m.wantIn("home/.cursor/hooks.json", `"bd-explore recall --after-tool; exit 0"`)
}

func TestRecallSaysWhetherCodexTrustsIt(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.codex/hooks.json": bdsHooks})
	m.install(global("codex"))
	if got := m.Recall(); len(got) != 1 || !got[0].Untrusted {
		t.Errorf("at first: %v", got)
	}
	trust := fmt.Sprintf("[hooks.state.'%s:post_tool_use:1:0']\ntrusted_hash = 'sha256:0'\n", m.path("home/.codex/hooks.json"))
	m.put(map[string]string{"home/.codex/config.toml": m.read("home/.codex/config.toml") + trust})
	if got := m.Recall(); len(got) != 1 || got[0].Untrusted {
		t.Errorf("once trusted: %v", got)
	}
}

func TestCodexPassesOnWhatChoosesTheStore(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.codex/config.toml": "[mcp_servers.bd-explore]\nenv_vars = ['MINE']\n"})
	m.install(global("codex"))
	m.install(project("codex"))
	m.wantIn("home/.codex/config.toml", "env_vars = [", `"BEADS_DIR"`, `"XDG_CACHE_HOME"`)
	m.wantIn("repo/.codex/config.toml", "env_vars = ['MINE']\n")
}
