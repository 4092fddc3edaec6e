package installer

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func compact(text string) string { return strings.Join(strings.Fields(text), "") }

func TestEachClientGetsItsOwnDialect(t *testing.T) {
	m := newMachine(t, map[string]string{"real/bd": "#!/bin/sh\n# real\n"})
	m.setPath("bin", "real")
	m.install(Options{Targets: []string{All}, AutoAllow: true, NoRecall: true})
	notes := m.install(Options{Targets: []string{All}, AutoAllow: true, NoRecall: true, Project: true})
	const (
		bare    = `"command":"bd-explore","args":["serve","--mcp"]`
		desktop = `"command":"ROOT/bin/bd-explore","args":["serve","--mcp"]`
		bd      = `"BEADS_PATH":"ROOT/real/bd"`
		folder  = `"BD_EXPLORE_STORE":"${workspaceFolder}"`
		open    = `{"mcp":{"bd-explore":{"type":"local","command":["bd-explore","serve","--mcp"]}}}`
	)
	codex := `[mcp_servers.bd-explore]command="bd-explore"args=["serve","--mcp"]default_tools_approval_mode="approve"` +
		`env_vars=["` + strings.Join(strings.Fields(storeVariables), `","`) + `"]`
	asOnUnix := strings.NewReplacer(inJSON(m.root), "ROOT", `\\`, "/", ".exe", "")
	common := func(entry string) string { return `{"mcpServers":{"bd-explore":{` + entry + `}}}` }
	for name, want := range map[string]string{
		"home/.claude.json":                              common(bare),
		"home/.claude/settings.json":                     `{"permissions":{"allow":["mcp__bd-explore"]}}`,
		"home/.gemini/settings.json":                     common(bare + `,"trust":true`),
		"home/.gemini/config/mcp_config.json":            common(desktop + `,"env":{` + bd + `}`),
		"home/.gemini/antigravity-cli/settings.json":     `{"permissions":{"allow":["mcp(bd-explore/*)"]}}`,
		"home/.codex/config.toml":                        codex,
		"home/.cursor/mcp.json":                          common(`"type":"stdio",` + desktop + `,"env":{` + folder + `,` + bd + `}`),
		"home/.config/Claude/claude_desktop_config.json": common(strings.TrimSuffix(desktop, "]") + `,"--tools","beads"],"env":{` + bd + `}`),
		"home/.config/Code/User/mcp.json":                `{"servers":{"bd-explore":{"type":"stdio",` + desktop + `,"env":{` + bd + `}}}}`,
		"home/.config/opencode/opencode.json":            open,
		"repo/.mcp.json":                                 common(bare),
		"repo/.claude/settings.json":                     `{"enabledMcpjsonServers":["bd-explore"],"permissions":{"allow":["mcp__bd-explore"]}}`,
		"repo/.gemini/settings.json":                     common(bare + `,"trust":true`),
		"repo/.agents/mcp_config.json":                   common(bare),
		"repo/.codex/config.toml":                        codex,
		"repo/.cursor/mcp.json":                          common(`"type":"stdio",` + bare + `,"env":{` + folder + `}`),
		"repo/.vscode/mcp.json":                          `{"servers":{"bd-explore":{"type":"stdio",` + bare + `}}}`,
		"repo/opencode.json":                             open,
	} {
		text := m.read(name)
		if got := compact(asOnUnix.Replace(text)); got != want {
			t.Errorf("%s is\n%s, want\n%s", name, got, want)
		}
		if strings.HasSuffix(name, ".json") && !json.Valid([]byte(text)) {
			t.Errorf("%s is not strict JSON", name)
		}
	}
	m.wantIn("home/.gemini/config/rules/bd-explore.md", "---\ntrigger: always_on\n---\n", instructions)
	m.wantIn("repo/.agents/rules/bd-explore.md", "trigger: always_on", instructions)
	m.wantIn("repo/.cursor/rules/bd-explore.mdc", "alwaysApply: true", instructions)
	m.wantIn("repo/.github/instructions/bd-explore.instructions.md", `applyTo: "**"`, instructions)
	m.wantAbsent("repo/.gemini/config", "repo/CLAUDE.md", "home/.cursor/permissions.json")
	wantText(t, notes, "Claude Code starts a project's server once", "Gemini CLI starts servers only", "Codex reads", "Claude Desktop has no project")
	if info, err := os.Stat(m.path("home/.claude.json")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("a new .claude.json is not private: %v, %v", info, err)
	}
}

func TestNothingIsAllowedUnasked(t *testing.T) {
	m := newMachine(t, nil)
	m.install(Options{Targets: []string{All}})
	for name, text := range m.tree() {
		if strings.Contains(text, `"trust"`) || strings.Contains(text, "approve") || strings.Contains(text, `"allow"`) {
			t.Errorf("%s grants something: %s", name, text)
		}
	}
}

func TestCommandIsAbsoluteWhenNotOnPath(t *testing.T) {
	m := newMachine(t, nil)
	m.Env = m.Env.Without("PATH")
	m.install(global("claude"))
	m.wantIn("home/.claude.json", inJSON(m.Executable))
	wantText(t, m.install(project("claude")), "put "+m.path("bin")+" on PATH")
}

func TestClientsDirectoriesFollowTheirVariables(t *testing.T) {
	m := newMachine(t, map[string]string{"codex/AGENTS.override.md": "Mine.\n"})
	m.Env = m.Env.With("CLAUDE_CONFIG_DIR="+m.path("claude"), "CODEX_HOME="+m.path("codex"),
		"GEMINI_CLI_HOME="+m.path("gemini"), "XDG_CONFIG_HOME="+m.path("xdg"))
	m.install(global("claude", "codex", "gemini", "opencode"))
	for _, name := range []string{
		"claude/.claude.json", "claude/rules/bd-explore.md", "codex/config.toml", "codex/AGENTS.override.md",
		"gemini/.gemini/settings.json", "xdg/opencode/opencode.json",
	} {
		m.wantIn(name, serverName)
	}
	m.wantAbsent("codex/AGENTS.md", "home/.claude.json", "home/.codex", "home/.gemini", "home/.config")
}

func TestDesktopDirectories(t *testing.T) {
	const store = "local/Packages/Claude_abc/LocalCache/Roaming/Claude/"
	m := newMachine(t, map[string]string{store: ""})
	m.Env = m.Env.With("APPDATA="+m.path("roaming"), "LOCALAPPDATA="+m.path("local"))
	for _, m.OS = range []string{"darwin", "windows"} {
		m.install(global("claude-desktop", "vscode"))
	}
	for _, name := range []string{
		"home/Library/Application Support/Claude/claude_desktop_config.json", "home/Library/Application Support/Code/User/mcp.json",
		store + "claude_desktop_config.json", "roaming/Code/User/mcp.json",
	} {
		m.wantIn(name, serverName)
	}
}

func TestDetection(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.gemini/antigravity/": "", "repo/.mcp.json": "{}", "repo/AGENTS.md": "x", "repo/.cursor/": ""})
	for inProject, want := range map[bool][]string{false: {"antigravity"}, true: {"antigravity", "cursor", "agents_md"}} {
		var got []string
		for _, target := range m.Targets(inProject) {
			if target.Detected {
				got = append(got, target.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("project %v: detected %v, want %v", inProject, got, want)
		}
	}
}

func TestGlobalAndProjectStayApart(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.cursor/": "", "repo/deep/er/": ""})
	m.Dir = m.path("repo/deep/er")
	wantText(t, m.install(global("cursor", "agents_md")), "Cursor has no global rules", "Only Amp and Crush")
	m.wantAbsent("repo/.cursor/rules")
	m.install(project("cursor"))
	m.uninstall(global())
	m.wantIn("repo/.cursor/rules/bd-explore.mdc", instructions)
}

func TestTheUsersKeysInOurEntryStay(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.cursor/mcp.json":   `{"mcpServers":{"bd-explore":{"command":"old","env":{"BD_EXPLORE_STORE":"/mine"}}}}`,
		"home/.codex/config.toml": "[mcp_servers.\"bd-explore\"] # mine\ncommand = \"old\"\n\n[mcp_servers.bd-explore.env]\nA = \"1\"\n",
	})
	m.install(global("cursor", "codex"))
	m.wantIn("home/.cursor/mcp.json", `"BD_EXPLORE_STORE":"/mine"`, inJSON(m.Executable))
	m.wantIn("home/.codex/config.toml", "# mine\ncommand = \"bd-explore\"\nargs = ", `A = "1"`)
	m.uninstall(global())
	m.wantAbsent("home/.cursor", "home/.codex")
}

func TestSnippet(t *testing.T) {
	m := newMachine(t, nil)
	for target, want := range map[string]string{
		"codex": `args = ["serve", "--mcp", "--tools", "beads"]`, "claude-desktop": inJSON(m.Executable), "agents_md": instructions, Memory: memoryText,
	} {
		got, err := m.Snippet(target, Options{Project: true, BeadsTools: true})
		m.must(err)
		wantText(t, got, want)
	}
}

func TestADesktopClientCanRunTheBdOfNpm(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a system that runs #! scripts")
	}
	m := newMachine(t, map[string]string{"npm/bd": "#!/usr/bin/env node\n", "nvm/node": "#!/bin/sh\necho node ran\n"})
	m.Env = m.Env.With("PATH=" + m.path("npm") + ":" + m.path("unrelated") + ":" + m.path("nvm"))
	m.install(global("vscode"))
	var settings struct {
		Servers map[string]struct{ Env map[string]string }
	}
	m.must(json.Unmarshal([]byte(m.read("home/.config/Code/User/mcp.json")), &settings))
	env := settings.Servers[serverName].Env
	bd := exec.CommandContext(t.Context(), env["BEADS_PATH"])
	bd.Env = []string{"PATH=" + env["PATH"]}
	if out, err := bd.Output(); string(out) != "node ran\n" || strings.Contains(env["PATH"], "unrelated") {
		t.Errorf("with %v, bd gave %q, %v", env, out, err)
	}
}
