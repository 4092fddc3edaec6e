package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// installedByRelease returns a sandbox as a released version left it after
//
//	install --auto-allow --targets EVERY_CLIENT
//	install --auto-allow --targets EVERY_CLIENT,hooks --location project
//
// and the footprint that it had before that. 940cb01 was also given --export, and then a commit.
func installedByRelease(t *testing.T, release string) (s *sandbox, before map[string]string) {
	t.Helper()
	data, err := os.ReadFile("testdata/installed-by-" + release + ".json")
	check(t, err)
	var files struct{ Found, Written map[string]string }
	check(t, json.Unmarshal(data, &files))

	s = newSandbox(t)
	s.commit(jsonl(walrus), "first")
	check(t, os.Symlink("/bin/false", filepath.Join(s.bin, "bd"))) // the entries name it
	put := func(files map[string]string) {
		for name, text := range files {
			path := filepath.Join(s.root, name)
			s.write(path, []byte(strings.ReplaceAll(text, "@ROOT@", s.root)))
			switch {
			case strings.Contains(name, "/hooks/"):
				check(t, os.Chmod(path, 0o755))
			case name == "home/.claude.json", strings.HasSuffix(name, "/receipt.json"):
				check(t, os.Chmod(path, 0o600))
			}
		}
	}
	put(files.Found)
	before = s.footprint(s.home, s.dir)
	put(files.Written)
	return s, before
}

const clientsAndHooks = "claude,gemini,antigravity,codex,cursor,agents_md,claude-desktop,vscode,opencode,hooks"

var exportStepFiles = []string{".git/hooks/pre-commit", ".git/info/attributes", ".git/info/bd-explore-held"}

var releases = []string{"940cb01", "b29c16b"}

func TestUninstallRemovesWhatAReleaseInstalled(t *testing.T) {
	t.Parallel()
	for _, release := range releases {
		s, before := installedByRelease(t, release)
		s.text("uninstall", "-y")
		s.text("uninstall", "-y", "-l", "project")
		wantFootprint(t, s.footprint(s.home, s.dir), before)
	}
}

func TestInstallUpdatesWhatAReleaseInstalled(t *testing.T) {
	t.Parallel()
	for _, release := range releases {
		s, before := installedByRelease(t, release)
		install := func() map[string]string {
			for _, location := range []string{"global", "project"} {
				s.text("install", "-y", "--auto-allow", "--tools", "beads", "-l", location, "-t", clientsAndHooks)
			}
			return s.footprint(s.home, s.dir)
		}
		updated := install()
		wantText(t, s.read(".mcp.json"), `"beads"`)
		wantText(t, s.read(".claude/settings.json"), "bd-explore recall")
		s.text("uninstall", "-y")
		s.text("uninstall", "-y", "-l", "project")
		wantFootprint(t, s.footprint(s.home, s.dir), before)
		wantFootprint(t, updated, install())
	}
}

func TestTheExportStepDoesNothingAndIsRemoved(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"hooks install", "hooks uninstall", "install -y -t hooks", "uninstall -y -t hooks"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s, _ := installedByRelease(t, "940cb01")
			// As another tool copies a hook, and adds to it.
			s.write(".beads/hooks/pre-commit", []byte(s.read(".git/hooks/pre-commit")+"lint\n"))
			s.write(".git/info/attributes", []byte("*.png binary\n\n"+s.read(".git/info/attributes")))

			before := s.footprint(s.dir, s.cache)
			wantEqual(t, "the hook", []result{s.exec(s.path(".git/hooks/pre-commit"))}, result{})
			wantEqual(t, "its command", []result{s.run("hooks", "run", "pre-commit", "--store=.beads")}, result{})
			wantFootprint(t, s.footprint(s.dir, s.cache), before)
			wantText(t, s.text("status"), append([]string{".beads/hooks/pre-commit", "`bd-explore hooks install`"}, exportStepFiles...)...)

			s.text(strings.Fields(command)...)
			wantEqual(t, "what others wrote", []string{s.read(".beads/hooks/pre-commit"), s.read(".git/info/attributes")}, "#!/bin/sh\nlint\n", "*.png binary\n")
			status := s.text("status")
			for _, file := range exportStepFiles {
				if strings.Contains(status, file) {
					t.Errorf("%s is still there:\n%s", file, status)
				}
			}
		})
	}
}

func TestTheExportFlagSaysWhatToDoInstead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(walrus), "first")
	before := s.footprint(s.home, s.dir, s.cache)
	for _, command := range []string{"hooks install --export", "install --export", "install -y --export"} {
		wantText(t, s.wantStatus(2, strings.Fields(command)...).stderr, "Dolt", "bd config set export.auto true")
	}
	wantFootprint(t, s.footprint(s.home, s.dir, s.cache), before)
	for _, command := range []string{"hooks install --help", "install --help", "completion bash"} {
		if strings.Contains(s.text(strings.Fields(command)...), "--export") {
			t.Errorf("%s offers --export", command)
		}
	}
}
