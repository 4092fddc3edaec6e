package render

import (
	"strings"
	"testing"

	"bd-explore/query/answer"
)

func TestACommandIsNeverBrokenOrCut(t *testing.T) {
	command := "bd-explore show t-1 --at=1a2b3c4 --format=jsonl | bd import - # " + strings.Repeat("long ", 60) + "end"
	a := &answer.Audit{ProbablyDone: []answer.Done{{Ref: answer.Ref{ID: "t-1"}, Command: command}}}
	a.Snapshot = &answer.Snapshot{Source: answer.FromFile}
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Width: 40}, command + "\n"},
		{Options{Budget: 300}, "its command needs a larger budget"},
	} {
		text, err := Write(a, c.options)
		if err != nil || !strings.Contains(text, c.want) {
			t.Errorf("%+v: missing %q (%v) in:\n%s", c.options, c.want, err, text)
		}
	}
}
