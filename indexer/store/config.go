package store

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bd-explore/internal/disk"
	"bd-explore/internal/environ"
)

// config is all that bd is told when it runs on one .beads directory. Of the
// settings that have a YAML key, the later of these wins:
//
//	~/.beads/config.yaml
//	bd/config.yaml in the system's directory for settings
//	~/.config/bd/config.yaml
//	.beads/config.yaml
//	.beads/config.local.yaml
//	a variable such as BD_EXPORT_AUTO in .beads/.env
//	the same in the environment
//
// ~/.config/beads/server.json is not among them; see [locator.central].
type config struct {
	metadata metadata
	yaml     yamlValues
	env      environ.Env
	// warnings name the files that do not parse.
	warnings []string
}

func (s *Store) readConfig() *config {
	c := &config{yaml: yamlValues{}}
	if s.File != "" {
		return c
	}
	c.metadata = parseMetadata(s.readFile(metadataFile))
	c.env = parseDotenv(s.readFile(".env"), s.env).With(s.env...).With(s.pinned...)
	for _, path := range userConfigFiles(s.env) {
		data, _ := disk.ReadFile(path)
		c.addYAML(path, data)
	}
	if project := s.readFile(configFile); project != nil {
		c.addYAML(filepath.Join(s.Dir, configFile), project)
		c.addYAML(filepath.Join(s.Dir, localConfigFile), s.readFile(localConfigFile))
	}
	return c
}

func (c *config) addYAML(path string, data []byte) {
	values, err := parseYAML(data)
	if err != nil {
		c.warnings = append(c.warnings, fmt.Sprintf("the settings in %s are ignored until it parses: %v", path, err))
	}
	maps.Copy(c.yaml, values)
}

// Warnings name the files of bd's settings that do not parse.
func (s *Store) Warnings() []string {
	if home := s.home(); home.Dir != s.Dir {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.config().warnings, home.config().warnings))))
	}
	return s.config().warnings
}

func userConfigFiles(env environ.Env) []string {
	home := env.Home()
	system := env.Get("XDG_CONFIG_HOME")
	switch runtime.GOOS {
	case "windows":
		system = env.Get("AppData")
	case "darwin":
		system = filepath.Join(home, "Library", "Application Support")
	}
	files := slices.Compact([]string{
		filepath.Join(home, dirName, configFile),
		filepath.Join(system, "bd", configFile),
		filepath.Join(home, ".config", "bd", configFile),
	})
	return slices.DeleteFunc(files, func(file string) bool { return !filepath.IsAbs(file) })
}

// get returns the setting with a YAML key.
func (c *config) get(key string) string {
	variable := strings.ReplaceAll(strings.ReplaceAll(key, ".", "_"), "-", "_")
	return cmp.Or(c.env.Get("BD_"+strings.ToUpper(variable)), c.yaml.get(key))
}

// parseDotenv returns bd's variables among those that a .env file sets. Values
// may be quoted, and may refer to env and to earlier lines.
func parseDotenv(data []byte, env environ.Env) environ.Env {
	var all environ.Env
	for _, line := range settingLines(data) {
		line = strings.TrimPrefix(line, "export ")
		end := strings.IndexAny(line, "=:")
		if end < 0 {
			continue
		}
		name := strings.TrimSpace(line[:end])
		value, quote := unquote(strings.TrimSpace(line[end+1:]))
		if quote != "'" && strings.Contains(value, "$") {
			value = os.Expand(value, all.With(env...).Get)
		}
		all = append(all, name+"="+value)
	}
	return slices.DeleteFunc(all, func(entry string) bool {
		return !strings.HasPrefix(entry, "BEADS_") && !strings.HasPrefix(entry, "BD_")
	})
}

// unquote returns a value of a .env file without its quotes or the comment after it.
func unquote(text string) (value, quote string) {
	for _, quote := range []string{`"`, "'"} {
		if rest, quoted := strings.CutPrefix(text, quote); quoted {
			value, _, _ = strings.Cut(rest, quote)
			return value, quote
		}
	}
	value, _, _ = strings.Cut(text, "#")
	return strings.TrimSpace(value), ""
}

// settings returns the names of the export in the work tree.
func (s *Store) settings() settings {
	c := s.config()
	return settings{exportPath: filepath.ToSlash(c.get("export.path")), jsonlExport: c.metadata.jsonlExport}
}

// AutoExport reports whether bd keeps this store's export current (export.auto).
func (s *Store) AutoExport() bool {
	c := s.home().config()
	// Of several databases in one directory, the export is that of the directory's own.
	return isTrue(c.get("export.auto")) && !c.selectsAnotherDatabase()
}

// SyncRemote returns the Dolt remote that bd syncs with (sync.remote), if any.
func (s *Store) SyncRemote() string { return s.config().get("sync.remote") }

// SyncBranch returns the branch that an older bd commits the export to, if any.
func (s *Store) SyncBranch() string {
	return cmp.Or(s.config().get("sync-branch"), s.config().get("sync.branch"))
}
