package render

import (
	"strings"
	"testing"

	"bd-explore/internal/terminal"
	"bd-explore/query/answer"
)

func TestACommandIsNeverBrokenOrCut(t *testing.T) {
	command := "bd close t-1 --reason='" + strings.Repeat("long ", 80) + "end'"
	a := &answer.Audit{ProbablyDone: []answer.Done{{Ref: answer.Ref{ID: "t-1"}, Command: command}}}
	a.Snapshot = &answer.Snapshot{Source: answer.FromFile}
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, command + "\n"},
		{Options{Budget: 300}, "its command needs a larger budget"},
	} {
		if text := onScreen(t, a, c.options, terminal.Screen{Width: 80}); !strings.Contains(text, c.want) {
			t.Errorf("%+v: missing %q in:\n%s", c.options, c.want, text)
		}
	}
}
