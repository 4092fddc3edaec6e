package installer

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/store"
)

func TestInterview(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.codex/": "", "bin/bd": "#!/bin/sh\n"})
	for answers, want := range map[string][]string{
		"\n\n":                      {"codex"},
		"1, vscode\nmaybe\nYes\n":   {"claude", "vscode", Wrapper},
		"99\nnonsense\n2\nno\n":     {"gemini"},
		"all\n\n":                   {All},
		"q\n":                       nil,
		"":                          nil,
		"1\nthe input ends here...": nil,
	} {
		var asked strings.Builder
		got, err := NewPrompt(strings.NewReader(answers), &asked).Interview(m.Host, Options{})
		if want == nil && !errors.Is(err, ErrDeclined) || want != nil && (err != nil || !slices.Equal(got.Targets, want)) {
			t.Errorf("%q: got %v, %v; want %v", answers, got.Targets, err, want)
		}
		wantText(t, asked.String(), " 1 [ ] claude ", " 4 [x] codex ")
	}
}

func TestNamedTargetsAreNotAskedAbout(t *testing.T) {
	m := newMachine(t, map[string]string{"bin/bd": "#!/bin/sh\n"})
	var asked strings.Builder
	got, err := NewPrompt(strings.NewReader(""), &asked).Interview(m.Host, global("claude"))
	if err != nil || asked.Len() > 0 || !slices.Equal(got.Targets, []string{"claude"}) {
		t.Errorf("got %v, %v after asking %q", got.Targets, err, asked.String())
	}
}

func TestExportIsOfferedInADoltOnlyStore(t *testing.T) {
	t.Parallel()
	for settings, offered := range map[string]bool{"# defaults\n": true, "export.auto: true\n": false, "no-git-ops: true\n": false} {
		t.Run(settings, func(t *testing.T) {
			m := newMachine(t, map[string]string{
				"repo/.beads/config.yaml":                        settings,
				"repo/.beads/metadata.json":                      `{"backend": "dolt", "dolt_mode": "embedded", "dolt_database": "t"}`,
				"repo/.beads/embeddeddolt/t/.dolt/noms/manifest": "1",
			})
			m.git("init", "-q")
			var err error
			m.Store, err = store.Find(store.Options{Dir: m.Dir, Env: m.Env})
			m.must(err)
			t.Cleanup(func() { m.must(m.Store.Close()) })

			for answer, want := range map[string]bool{"\n": false, "y\n": offered} {
				var asked strings.Builder
				got, err := NewPrompt(strings.NewReader(answer), &asked).Interview(m.Host, global(Hooks))
				if err != nil || got.Export != want || strings.Contains(asked.String(), "publishes the issues with the code") != offered {
					t.Errorf("answer %q gave Export %v, %v after asking %q", answer, got.Export, err, asked.String())
				}
			}
		})
	}
}
