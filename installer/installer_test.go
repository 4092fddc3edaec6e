package installer

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/installer/shim"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo/gittest"
)

// exe is what a program's name ends in.
var exe = filepath.Ext(shim.Name)

// inJSON returns a path as a JSON string has it.
func inJSON(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }

// machine is a Host under one root: home/, a project in repo/, and this program in bin/.
type machine struct {
	Host
	t    *testing.T
	root string
}

// newMachine fills the root with files. A name that ends in "/" is a directory,
// and a text that begins with "-> " is a link.
func newMachine(t *testing.T, files map[string]string) *machine {
	t.Helper()
	t.Parallel()
	m := &machine{t: t, root: realPath(t.TempDir())}
	m.Host = Host{
		OS: "linux", Dir: m.path("repo"), Executable: m.path("bin/bd-explore" + exe),
		Env: environ.Env{"HOME=" + m.path("home"), "USERPROFILE=" + m.path("home"), "PATH=" + m.path("bin")},
	}
	m.put(map[string]string{"home/": "", "repo/.git/": "", "bin/bd-explore": "#!/bin/sh\n"})
	m.put(files)
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) put(files map[string]string) {
	m.t.Helper()
	for name, text := range files {
		m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
		target, isLink := strings.CutPrefix(text, "-> ")
		switch {
		case strings.HasSuffix(name, "/"):
			m.must(os.MkdirAll(m.path(name), 0o755))
		case isLink:
			gittest.Symlink(m.t, target, m.path(name))
		case strings.HasPrefix(text, "#!"):
			m.must(os.WriteFile(m.path(name+exe), []byte(text), 0o755))
		default:
			m.must(os.WriteFile(m.path(name), []byte(text), 0o640))
		}
	}
}

// git runs git in the project, and leaves it on PATH.
func (m *machine) git(args ...string) {
	m.t.Helper()
	gittest.Need(m.t, "git")
	cmd := exec.Command("git", args...)
	m.Env = m.Env.With("PATH="+m.path("bin")+string(os.PathListSeparator)+filepath.Dir(cmd.Path), "GIT_CONFIG_NOSYSTEM=1")
	cmd.Dir, cmd.Env = m.Dir, m.Env
	m.must(cmd.Run())
}

// tree returns the mode and content of everything under the root.
func (m *machine) tree() map[string]string {
	m.t.Helper()
	tree := map[string]string{}
	m.must(filepath.Walk(m.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		text, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			text = m.read(path[len(m.root):])
		}
		tree[path[len(m.root):]] = info.Mode().String() + " " + text
		return nil
	}))
	return tree
}

func (m *machine) wantTree(want map[string]string) {
	m.t.Helper()
	got := m.tree()
	either := maps.Clone(got)
	maps.Copy(either, want)
	for name := range either {
		if got[name] != want[name] {
			m.t.Errorf("%s is %q, want %q", name, got[name], want[name])
		}
	}
}

func (m *machine) read(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(m.path(name))
	m.must(err)
	return string(data)
}

func (m *machine) wantIn(name string, parts ...string) {
	m.t.Helper()
	wantText(m.t, m.read(name), parts...)
}

func (m *machine) wantAbsent(names ...string) {
	m.t.Helper()
	for _, name := range names {
		if _, err := os.Lstat(m.path(name)); err == nil {
			m.t.Errorf("%s exists", name)
		}
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func (m *machine) apply(plan *Plan, err error) *Plan {
	m.t.Helper()
	m.must(err)
	m.must(plan.Apply(m.t.Context()))
	for _, f := range plan.Failures {
		m.t.Errorf("%s failed: %v", f.Target, f.Err)
	}
	return plan
}

// install installs, and checks that planning changes nothing and that a second run has nothing to do.
func (m *machine) install(o Options) (notes string) {
	m.t.Helper()
	before := m.tree()
	plan, err := m.PlanInstall(m.t.Context(), o)
	m.wantTree(before)
	m.apply(plan, err)
	once := m.tree()
	if again := m.apply(m.PlanInstall(m.t.Context(), o)); len(again.Steps) > 0 {
		m.t.Errorf("a second install has steps: %v", again.Steps)
	}
	m.wantTree(once)
	return strings.Join(plan.Notes, "\n")
}

func (m *machine) uninstall(o Options) (notes string) {
	m.t.Helper()
	return strings.Join(m.apply(m.PlanUninstall(m.t.Context(), o)).Notes, "\n")
}

func global(targets ...string) Options { return Options{Targets: targets, AutoAllow: true} }
func project(targets ...string) Options {
	return Options{Targets: targets, AutoAllow: true, Project: true}
}

func TestUninstallLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for name, files := range map[string]map[string]string{
		"bare machine": nil,
		"empty things": {
			"home/.claude.json": "{}", "home/.claude/settings.json": `{"permissions": {"allow": [ ]}}`, "home/.claude/CLAUDE.md": "",
			"home/.gemini/settings.json": "", "home/.gemini/GEMINI.md": "\n", "home/.codex/config.toml": "", "home/.cursor/": "",
			"home/.config/": "", "home/.local/": "", "repo/.mcp.json": "{\n  \"mcpServers\": {}\n}\n", "repo/AGENTS.md": "",
			"repo/.github/": "", "repo/.vscode/mcp.json": " \r\n", "repo/.cursor/rules/": "",
		},
		"the user's own": {
			"home/.claude.json":                    "{\"name\": \"Zoë\",\n\t\"mcpServers\": {\"x\": {\"command\": \"x\"}}}\n",
			"home/.gemini/settings.json":           "{\r\n  // mine\r\n  \"theme\": \"dark\"\r\n}",
			"home/.codex/config.toml":              "# mine\n[mcp_servers.x]\ncommand = \"x\"",
			"home/.config/opencode/opencode.jsonc": "{\n  \"mcp\": {\n    \"x\": {},\n  },\n}\n",
			"repo/AGENTS.md":                       "Ours.\r\n", "repo/GEMINI.md": "No line end",
			"repo/.cursor/rules/bd-explore.mdc": "---\nalwaysApply: false\n---\nMy rule.\n",
		},
		"links": {
			"home/.claude": "-> ../dotfiles/claude", "dotfiles/claude/": "",
			"home/.codex/AGENTS.md": "-> ../../dotfiles/AGENTS.md", "home/.gemini/GEMINI.md": "-> ../../dotfiles/AGENTS.md",
			"dotfiles/AGENTS.md": "Mine.\n", "home/.claude.json": "-> ../dotfiles/claude.json",
			"repo/AGENTS.md": "Ours.\n", "repo/CLAUDE.md": "-> AGENTS.md",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files)
			before := m.tree()
			m.install(global(All))
			m.install(project(All))
			for name, now := range m.tree() {
				if was := before[name]; was != "" && was[:10] != now[:10] {
					t.Errorf("%s was %s and is %s", name, was[:10], now[:10])
				}
				if strings.HasPrefix(filepath.ToSlash(name), "/repo/") && strings.Contains(now, inJSON(m.root)) {
					t.Errorf("%s holds a path of this machine: %s", name, now)
				}
			}
			// One at a time, so that each removal meets what the others left.
			for _, target := range Names()[:slices.Index(Names(), Hooks)] {
				m.uninstall(global(target))
			}
			m.uninstall(project())
			m.wantTree(before)
		})
	}
}

func TestReceiptIsWrittenOnlyForEmptyThings(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.claude.json": `{"a":1}`, "home/.cursor/": ""})
	m.install(global("claude"))
	m.wantAbsent("home/.local")
	m.install(global("cursor"))
	m.wantIn("home/.local/state/bd-explore/receipt.json", ".cursor")

	m.must(os.Remove(m.path("home/.cursor/mcp.json")))
	m.uninstall(global())
	m.wantAbsent("home/.local")
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	m := newMachine(t, nil)
	m.install(global("claude", "gemini"))
	m.put(map[string]string{
		"home/.claude.json":      strings.Replace(m.read("home/.claude.json"), "{", `{"later": 1,`, 1),
		"home/.gemini/GEMINI.md": m.read("home/.gemini/GEMINI.md") + "Later.\n",
	})
	m.uninstall(global())
	if got := m.read("home/.claude.json") + m.read("home/.gemini/GEMINI.md"); got != "{\"later\": 1\n}\nLater.\n" {
		t.Errorf("left %q", got)
	}
	m.wantAbsent("home/.claude", "home/.gemini/settings.json")
}

func TestBrokenFilesAreLeftAlone(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.gemini/settings.json": `{"a": `, "home/.gemini/GEMINI.md": "\xff\xfeM\x00",
		"home/.codex/config.toml": "mcp_servers = {}\n", "home/.codex/AGENTS.md": startMarker + "\nhalf\n",
	})
	before := m.tree()
	plan, err := m.PlanInstall(t.Context(), global("gemini", "codex", "cursor"))
	m.must(err)
	m.must(plan.Apply(t.Context()))
	var report string
	for _, f := range plan.Failures {
		report += f.Err.Error() + "\n" + f.Snippet
	}
	wantText(t, report, "settings.json: not valid JSON", `"mcpServers"`, "GEMINI.md: not UTF-8",
		"config.toml: ", "[mcp_servers.bd-explore]", "AGENTS.md: unbalanced markers", instructions)
	m.wantIn("home/.cursor/mcp.json", serverName)

	// Only the file that we are in stands in the way of an uninstall.
	plan, err = m.PlanUninstall(t.Context(), global())
	m.must(err)
	m.must(plan.Apply(t.Context()))
	if len(plan.Failures) != 1 || plan.Failures[0].Target != "codex" {
		t.Errorf("uninstall failures: %v", plan.Failures)
	}
	m.wantTree(before)
}

func TestTrackedLinksDoNotLeadOutOfTheProject(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/notes": "Mine.\n", "home/dir/": "", "repo/docs/rules.md": "Ours.\n",
		"repo/GEMINI.md": "-> ../home/notes", "repo/.mcp.json": "-> ../home/new", "repo/.gemini": "-> ../home/dir",
		"repo/CLAUDE.md": "-> docs/rules.md",
	})
	m.git("init", "-q")
	m.git("add", "-A")
	plan, err := m.PlanInstall(t.Context(), project("claude", "gemini"))
	m.must(err)
	m.must(plan.Apply(t.Context()))
	if len(plan.Failures) != 3 || m.read("home/notes") != "Mine.\n" {
		t.Errorf("failures: %v; the file outside: %q", plan.Failures, m.read("home/notes"))
	}
	m.wantAbsent("home/new", "home/dir/settings.json")
	m.wantIn("repo/docs/rules.md", instructions)

	m.git("rm", "-q", "--cached", "GEMINI.md", ".gemini")
	m.install(project("gemini"))
	m.wantIn("home/notes", instructions)
}

func TestFileChangedAfterPlanningIsNotOverwritten(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.claude.json": `{"a":1}`})
	plan, err := m.PlanInstall(t.Context(), global("claude"))
	m.must(err)
	m.put(map[string]string{"home/.claude.json": `{"a":2}`})
	if err := plan.Apply(t.Context()); err == nil || m.read("home/.claude.json") != `{"a":2}` {
		t.Errorf("got %v and %s", err, m.read("home/.claude.json"))
	}
}

func TestParseTargets(t *testing.T) {
	t.Parallel()
	got, err := ParseTargets([]string{" Claude", "agy", "AGENTS.md"})
	if want := []string{"claude", "antigravity", "agents_md"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := ParseTargets([]string{"cluade"}); err == nil || !strings.Contains(err.Error(), "claude, gemini") {
		t.Errorf("got %v, want the list of targets", err)
	}
}
