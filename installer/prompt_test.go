package installer

import (
	"errors"
	"slices"
	"strings"
	"testing"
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
