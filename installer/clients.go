package installer

import (
	"cmp"
	"path/filepath"
	"strings"

	"bd-explore/installer/config"
	"bd-explore/internal/recall"
)

// client describes one agent program at one location.
type client struct {
	name, title string
	signs       []string // any of these paths shows that it is in use

	configs []string // where servers are listed: the first that exists, else the first
	private bool     // the config also holds credentials
	section string   // the object that lists servers
	kind    string   // the entry's "type"
	oneList bool     // "command" holds the arguments too
	desktop bool     // starts servers without the PATH of a shell
	noShell bool     // cannot run bd, so it always gets the beads tools
	extra   []setting

	// What --auto-allow adds to the entry and to lists elsewhere, or else says.
	trust     []setting
	grants    []grant
	allowNote string

	guide guide
	hook  hook
	note  string
}

// setting is a value within the server's entry.
type setting struct {
	path  []string
	value config.Value
}

func set(value config.Value, path ...string) setting { return setting{path, value} }

// grant is an element of a list in a JSON file.
type grant struct {
	file        string
	path        []string
	element     string
	onlyRemoved bool // the Python program wrote it; we never do
}

// places are the directories that the clients' paths start from.
type places struct {
	Host
	project string // "" at the global location
}

// clients lists every client. It is a function so that no start-up pays for it.
func (p places) clients() []client {
	return []client{
		p.claude(), p.gemini(), p.antigravity(), p.codex(), p.cursor(), p.agentsMD(),
		p.claudeDesktop(), p.vscode(), p.opencode(),
	}
}

func (p places) claude() client {
	dir := cmp.Or(p.Env.Get("CLAUDE_CONFIG_DIR"), p.home(".claude"))
	state := filepath.Join(cmp.Or(p.Env.Get("CLAUDE_CONFIG_DIR"), p.home()), ".claude.json")
	rule := filepath.Join(dir, "rules", "bd-explore.md")
	c := client{
		name: "claude", title: "Claude Code", signs: []string{dir, state},
		configs: []string{state}, private: true, section: "mcpServers",
		guide: guide{files: []string{filepath.Join(dir, "CLAUDE.md"), rule}, create: rule},
	}
	settings := filepath.Join(dir, "settings.json")
	if p.project != "" {
		settings = p.projectPath(".claude/settings.json")
		c.signs = append(c.signs, p.projectPath(".claude"), p.projectPath("CLAUDE.md"))
		c.configs = p.projectPaths(".mcp.json")
		c.private = false
		c.guide = guide{files: p.projectPaths("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"), create: p.projectPath("AGENTS.md")}
		c.grants = []grant{{file: settings, path: []string{"enabledMcpjsonServers"}, element: serverName}}
		c.note = "Claude Code starts a project's server once the folder is trusted and the server approved."
	}
	c.hook = hook{Client: recall.Claude(), file: settings, timeout: 5}
	allow := []string{"permissions", "allow"}
	c.grants = append(c.grants,
		grant{file: settings, path: allow, element: "mcp__bd-explore"},
		grant{file: settings, path: allow, element: "mcp__bd-explore__*", onlyRemoved: true})
	return c
}

func (p places) gemini() client {
	dir := filepath.Join(cmp.Or(p.Env.Get("GEMINI_CLI_HOME"), p.home()), ".gemini")
	settings := filepath.Join(dir, "settings.json")
	c := client{
		// Not the directory, which Antigravity creates too.
		name: "gemini", title: "Gemini CLI", signs: []string{settings},
		configs: []string{settings}, section: "mcpServers",
		trust: []setting{set(config.True, "trust")},
		guide: onlyIn(filepath.Join(dir, "GEMINI.md"), ""),
		note:  "Gemini CLI starts servers only in folders that you have trusted.",
	}
	if p.project != "" {
		c.configs = p.projectPaths(".gemini/settings.json")
		c.guide = onlyIn(p.projectPath("GEMINI.md"), "")
		c.signs = append(c.signs, c.configs...)
	}
	c.hook = hook{Client: recall.Gemini(), file: c.configs[0], timeout: 5000}
	return c
}

func (p places) antigravity() client {
	const header = "---\ntrigger: always_on\n---\n"
	c := client{
		name: "antigravity", title: "Antigravity",
		signs:   []string{p.home(".gemini/config"), p.home(".gemini/antigravity"), p.home(".gemini/antigravity-cli")},
		configs: []string{p.home(".gemini/config/mcp_config.json"), p.home(".gemini/antigravity/mcp_config.json")},
		section: "mcpServers", desktop: true,
		grants: []grant{{
			file: p.home(".gemini/antigravity-cli/settings.json"),
			path: []string{"permissions", "allow"}, element: "mcp(bd-explore/*)",
		}},
		guide: onlyIn(p.home(".gemini/config/rules/bd-explore.md"), header),
	}
	if p.project != "" {
		c.configs = p.projectPaths(".agents/mcp_config.json")
		c.signs = append(c.signs, c.configs...)
		c.guide = onlyIn(p.projectPath(".agents/rules/bd-explore.md"), header)
		c.grants = nil
		c.allowNote = "Antigravity keeps permissions per user: give --auto-allow with --location global."
	}
	return c
}

// storeVariables are those that choose the store, its database, the bd that writes it, and our cache.
const storeVariables = `BD_EXPLORE_STORE BD_EXPLORE_AT XDG_CACHE_HOME XDG_CONFIG_HOME
	BEADS_DIR BEADS_DB BEADS_JSONL BEADS_PATH BEADS_ACTOR BEADS_WORKING_DIR BEADS_CENTRAL_CONFIG
	BEADS_DOLT_DATA_DIR BEADS_DOLT_PORT BEADS_DOLT_SHARED_SERVER BEADS_SHARED_SERVER_DIR BEADS_PROXIED_SERVER_ROOT_PATH
	BEADS_DOLT_SERVER_MODE BEADS_DOLT_SERVER_HOST BEADS_DOLT_SERVER_PORT BEADS_DOLT_SERVER_SOCKET BEADS_DOLT_SERVER_DATABASE
	BEADS_DOLT_SERVER_USER BEADS_DOLT_SERVER_TLS BEADS_DOLT_PASSWORD BEADS_CREDENTIALS_FILE
	BEADS_DOLT_CREDENTIAL_COMMAND BEADS_PROXIED_SERVER_EXTERNAL_PASSWORD`

func (p places) codex() client {
	dir := cmp.Or(p.Env.Get("CODEX_HOME"), p.home(".codex"))
	agents := filepath.Join(dir, "AGENTS.md")
	c := client{
		name: "codex", title: "Codex", signs: []string{dir},
		configs: []string{filepath.Join(dir, "config.toml")}, section: "mcp_servers",
		// Codex gives a server only the variables that its entry lists.
		extra: []setting{set(config.List(strings.Fields(storeVariables)...), "env_vars")},
		trust: []setting{set(config.String("approve"), "default_tools_approval_mode")},
		hook: hook{
			Client: recall.Codex(), file: filepath.Join(dir, "hooks.json"), timeout: 5, trustFile: filepath.Join(dir, "config.toml"),
			note: "Codex skips the recall hook until you trust it: run /hooks in Codex.",
		},
		guide: guide{files: []string{filepath.Join(dir, "AGENTS.override.md"), agents}, create: agents},
	}
	if p.project != "" {
		c.configs = p.projectPaths(".codex/config.toml")
		c.hook.file = p.projectPath(".codex/hooks.json")
		c.signs = append(c.signs, c.configs...)
		c.guide = guide{files: p.projectPaths("AGENTS.override.md", "AGENTS.md"), create: p.projectPath("AGENTS.md"), hides: p.projectPath("CLAUDE.md")}
		c.note = "Codex reads .codex/config.toml only in projects that you have trusted."
	}
	return c
}

func (p places) cursor() client {
	c := client{
		name: "cursor", title: "Cursor", signs: []string{p.home(".cursor")},
		configs: []string{p.home(".cursor/mcp.json")}, section: "mcpServers", kind: "stdio", desktop: true,
		// Cursor often starts servers in the home directory.
		extra:     []setting{set(config.String("${workspaceFolder}"), "env", "BD_EXPLORE_STORE")},
		hook:      hook{Client: recall.Cursor(), file: p.home(".cursor/hooks.json"), timeout: 5, flat: true},
		allowNote: "Allow the tool in Cursor's settings: a list in a file would replace the one you keep there.",
		note:      "Cursor has no global rules file: use --location project to add the instructions.",
	}
	if p.project != "" {
		c.signs = append(c.signs, p.projectPath(".cursor"))
		c.configs = p.projectPaths(".cursor/mcp.json")
		c.hook.file = p.projectPath(".cursor/hooks.json")
		c.note = ""
		c.guide = onlyIn(p.projectPath(".cursor/rules/bd-explore.mdc"), "---\ndescription: Ask bd-explore about beads\nalwaysApply: true\n---\n")
	}
	return c
}

func (p places) agentsMD() client {
	c := client{
		name: "agents_md", title: "AGENTS.md", guide: onlyIn(p.home(".config/AGENTS.md"), ""),
		note: "Only Amp and Crush read ~/.config/AGENTS.md: use --location project for other agents.",
	}
	if p.project != "" {
		c.note = ""
		c.guide = onlyIn(p.projectPath("AGENTS.md"), "")
		c.guide.hides = p.projectPath("CLAUDE.md")
	}
	c.signs = c.guide.files
	return c
}

func (p places) claudeDesktop() client {
	c := client{name: "claude-desktop", title: "Claude Desktop"}
	if p.project != "" {
		c.note = "Claude Desktop has no project settings: use --location global."
		return c
	}
	dir := p.appData("Claude")
	local := p.Env.Get("LOCALAPPDATA")
	if p.OS == "windows" && local != "" {
		// The Microsoft Store build sees its own copy of APPDATA.
		if found, _ := filepath.Glob(filepath.Join(local, "Packages/Claude_*/LocalCache/Roaming/Claude")); len(found) > 0 {
			dir = found[0]
		}
	}
	c.signs = []string{dir}
	c.configs = []string{filepath.Join(dir, "claude_desktop_config.json")}
	c.section = "mcpServers"
	c.desktop = true
	c.noShell = true
	c.allowNote = "Claude Desktop takes tool permissions only in its own settings."
	c.note = "Restart Claude Desktop. It has no project directory, so name the repository in the chat."
	return c
}

func (p places) vscode() client {
	const header = "---\napplyTo: \"**\"\n---\n"
	c := client{
		name: "vscode", title: "VS Code", signs: []string{p.appData("Code/User")},
		configs: []string{p.appData("Code/User/mcp.json")}, section: "servers", kind: "stdio", desktop: true,
		allowNote: "VS Code runs read-only tools without asking; allow the others in its own settings.",
		guide:     onlyIn(p.home(".copilot/instructions/bd-explore.instructions.md"), header),
	}
	if p.project != "" {
		c.configs = p.projectPaths(".vscode/mcp.json")
		c.signs = append(c.signs, c.configs...)
		c.guide = onlyIn(p.projectPath(".github/instructions/bd-explore.instructions.md"), header)
	}
	return c
}

func (p places) opencode() client {
	dir := filepath.Join(cmp.Or(p.Env.Get("XDG_CONFIG_HOME"), p.home(".config")), "opencode")
	agents := filepath.Join(dir, "AGENTS.md")
	c := client{
		name: "opencode", title: "OpenCode", signs: []string{dir},
		configs: []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")},
		section: "mcp", kind: "local", oneList: true,
		guide: guide{files: []string{agents, p.home(".claude/CLAUDE.md")}, create: agents},
	}
	if p.project != "" {
		c.configs = p.projectPaths("opencode.json", "opencode.jsonc")
		c.signs = append(c.signs, c.configs...)
		c.guide = guide{files: p.projectPaths("AGENTS.md", "CLAUDE.md"), create: p.projectPath("AGENTS.md")}
	}
	return c
}

// appData returns a path in the directory where desktop programs keep settings.
func (p places) appData(name string) string {
	switch p.OS {
	case "darwin":
		return p.home("Library/Application Support", name)
	case "windows":
		return filepath.Join(cmp.Or(p.Env.Get("APPDATA"), p.home("AppData/Roaming")), name)
	}
	return filepath.Join(cmp.Or(p.Env.Get("XDG_CONFIG_HOME"), p.home(".config")), name)
}

func (p places) projectPath(name string) string {
	return filepath.Join(p.project, name)
}

func (p places) projectPaths(names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = p.projectPath(name)
	}
	return paths
}
