package installer

import (
	"strings"
	"testing"
)

// oldBlock stands for what the Python program left.
const oldBlock = startMarker + "\nOld advice.\n" + endMarker + "\n"

func TestInstructionsHideNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files        map[string]string
		options      Options
		want, absent string
	}{
		"claude joins AGENTS.md":   {map[string]string{"repo/AGENTS.md": "Ours.\n"}, project("claude"), "repo/AGENTS.md", "repo/CLAUDE.md"},
		"all join CLAUDE.md":       {map[string]string{"repo/CLAUDE.md": "Ours.\n"}, project(All), "repo/CLAUDE.md", "repo/AGENTS.md"},
		"opencode joins Claude's":  {map[string]string{"home/.claude/CLAUDE.md": "Mine.\n"}, global("opencode"), "home/.claude/CLAUDE.md", "home/.config/opencode/AGENTS.md"},
		"claude makes a rule":      {nil, global("claude"), "home/.claude/rules/bd-explore.md", "home/.claude/CLAUDE.md"},
		"an old block is replaced": {map[string]string{"home/.claude/CLAUDE.md": oldBlock}, global("claude"), "home/.claude/CLAUDE.md", "home/.claude/rules"},
		"an old CLAUDE.md goes":    {map[string]string{"repo/CLAUDE.md": oldBlock, "repo/AGENTS.md": "Ours.\n"}, project("claude"), "repo/AGENTS.md", "repo/CLAUDE.md"},
		"an old AGENTS.md goes":    {map[string]string{"repo/AGENTS.md": oldBlock, "repo/CLAUDE.md": "Ours.\n"}, project(All), "repo/CLAUDE.md", "repo/AGENTS.md"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.files)
			m.install(c.options)
			m.wantIn(c.want, instructions)
			m.wantAbsent(c.absent)
			if text := m.read(c.want); strings.Count(text, startMarker) != 1 || strings.Contains(text, "Old advice") {
				t.Errorf("want one new block in:\n%s", text)
			}
		})
	}
}

func TestSharedInstructionsStayForTheLastReader(t *testing.T) {
	m := newMachine(t, nil)
	m.install(project("codex", "opencode"))
	wantText(t, m.uninstall(project("codex")), "OpenCode reads them too")
	m.wantIn("repo/AGENTS.md", instructions)
	m.uninstall(project("opencode"))
	m.wantAbsent("repo/AGENTS.md")
}

func TestOldCursorRuleIsMended(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.cursor/rules/bd-explore.mdc": "---\nglobs: *\nalwaysApply: true\n---\n\n" + oldBlock})
	m.install(project("cursor"))
	if text := m.read("repo/.cursor/rules/bd-explore.mdc"); strings.Contains(text, "globs") {
		t.Errorf("the invalid key is still in:\n%s", text)
	}
}

func TestUninstallRemovesThePythonProgramsEntriesAndBlocks(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.claude/CLAUDE.md": "Mine.\n"})
	before := m.tree()
	const servers = "{\n  \"mcpServers\": {\n    \"bd-explore\": {\n      \"command\": \"bd-explore\"\n    }\n  }\n}\n"
	m.put(map[string]string{
		"home/.claude.json": servers, "home/.claude/CLAUDE.md": "Mine.\n\n" + oldBlock,
		"home/.claude/settings.json": `{"permissions": {"allow": ["mcp__bd-explore", "mcp__bd-explore__*"]}}`,
		"home/.gemini/settings.json": servers, "home/.gemini/GEMINI.md": oldBlock,
		"home/.gemini/config/mcp_config.json": servers, "home/.gemini/antigravity/mcp_config.json": servers,
		"home/.codex/config.toml": "[mcp_servers.bd-explore]\ncommand = \"bd-explore\"\n", "home/.codex/AGENTS.md": oldBlock,
		"home/.cursor/mcp.json": servers, "home/.config/AGENTS.md": oldBlock,
		"repo/.mcp.json": servers, "repo/CLAUDE.md": oldBlock, "repo/AGENTS.md": oldBlock,
		"repo/.cursor/rules/bd-explore.mdc": "---\nglobs: *\n---\n\n" + oldBlock,
	})
	m.uninstall(global())
	m.uninstall(project())
	m.wantTree(before)
}
