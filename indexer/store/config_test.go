package store

import (
	"slices"
	"testing"

	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo/gittest"
)

func TestYAML(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"# export:\n#   auto: true\n":                           "",
		"export.auto: true\nimport:\n    auto: false\n":         "true",
		"\uFEFFexport:\r\n  # why\r\n  auto: \"true\" # on\r\n": "true",
		"Export: {Auto: false, path: out.jsonl}":                "false",
		"export.auto: flat\nexport: {auto: nested}":             "flat",
		"export.auto: null\nexport: {auto: nested}":             "nested",
		"a: &on true\nexport.auto: *on":                         "true",
		"other:\n  export:\n    auto: true\n":                   "",
		"<<<<<<< HEAD\nexport.auto: true\n=======\n":            "",
		"- export\n": "",
	} {
		values, _ := parseYAML([]byte(text))
		if got := values.get("export.auto"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestEachLayerOfSettingsOverridesThoseBefore(t *testing.T) {
	t.Parallel()
	g := gittest.Scratch(t)
	g.Write(configPath, "")
	for _, file := range []string{"../.beads/config.yaml", "../.config/bd/config.yaml", configPath, ".beads/config.local.yaml"} {
		g.Write(file, "sync:\n  remote: "+file)
		if got := find(t, g, "").SyncRemote(); got != file {
			t.Errorf("got the remote of %q, want that of %q", got, file)
		}
	}
	g.Write(".beads/.env", "BD_SYNC_REMOTE=file\nBD_EXPORT_AUTO=true")
	if s := find(t, g, ""); s.SyncRemote() != "file" || !s.AutoExport() {
		t.Errorf("with .env: the remote is %q, AutoExport %v", s.SyncRemote(), s.AutoExport())
	}
	if s := find(t, g.With("BD_SYNC_REMOTE=process", "BD_EXPORT_AUTO=0"), ""); s.SyncRemote() != "process" || s.AutoExport() {
		t.Errorf("with variables: the remote is %q, AutoExport %v", s.SyncRemote(), s.AutoExport())
	}
}

func TestDotenv(t *testing.T) {
	t.Parallel()
	const file = "# BD_NO=1\r\nexport BD_A = one # why\r\nBD_B=\"two # $BD_A\" # why\nX=x\nBD_C='$X'\nBD_D: ${HOME}/$X\nPATH=/tmp\n"
	got := parseDotenv([]byte(file), environ.Env{"HOME=/home"})
	if want := (environ.Env{"BD_A=one", "BD_B=two # one", "BD_C=$X", "BD_D=/home/x"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
