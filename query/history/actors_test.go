package history

import (
	"testing"
	"time"

	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

func TestNameActors(t *testing.T) {
	t.Parallel()
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	event := func(kind answer.Kind, field, old, value string) answer.Event {
		return answer.Event{Kind: kind, Date: noon, Changes: []answer.Change{{Field: field, Old: old, New: value}}}
	}
	changed := func(field, old, value string) answer.Event { return event(answer.KindChanged, field, old, value) }
	act := func(actor, kind, value string) timeline.Act {
		return timeline.Act{Actor: actor, Kind: kind, Value: value, Time: noon.Add(time.Second)}
	}
	type acts = []timeline.Act
	closed := event(answer.KindClosed, "status", "open", "closed")
	inGit := closed
	inGit.Commit = new("abc")

	for name, c := range map[string]struct {
		event answer.Event
		acts  acts
		want  string
	}{
		"a creation":       {event(answer.KindCreated, "labels", "", "x"), acts{act("bob", "label_added", ""), act("ann", "created", "")}, "ann"},
		"a closing":        {closed, acts{act("bob", "created", ""), act("ann", "closed", ""), act("ann", "closed", "")}, "ann"},
		"two who fit":      {closed, acts{act("bob", "closed", ""), act("ann", "closed", "")}, ""},
		"another time":     {closed, acts{{Actor: "ann", Kind: "closed", Time: noon.Add(time.Minute)}}, ""},
		"nobody":           {closed, acts{act("unknown", "closed", "")}, ""},
		"git's commit":     {inGit, acts{act("ann", "closed", "")}, ""},
		"a label goes":     {changed("labels", "x", ""), acts{act("bob", "label_added", ""), act("ann", "label_removed", "")}, "ann"},
		"an edge comes":    {changed("dependencies", "", "blocks t-1"), acts{act("ann", "dependency_added", "")}, "ann"},
		"a number":         {changed("priority", "2", "1"), acts{act("bob", "updated", `{"priority":3}`), act("ann", "updated", `{"priority":1}`)}, "ann"},
		"a text":           {changed("notes", "", "a"), acts{act("bob", "updated", `{"title":"a"}`), act("ann", "updated", `{"notes":"a"}`)}, "ann"},
		"a value unset":    {changed("assignee", "cy", ""), acts{act("bob", "updated", "{"), act("ann", "updated", `{"assignee":null}`)}, "ann"},
		"a date":           {changed("defer_until", "", "2026-02-01T00:00:00Z"), acts{act("ann", "updated", `{"defer_until":"2026-02-01"}`)}, "ann"},
		"metadata":         {changed("metadata", "", "a: 1"), acts{act("ann", "updated", `{"metadata":{"a":1}}`)}, "ann"},
		"one of 2 renames": {event(answer.KindRenamed, "id", "t-1", "t-2"), acts{act("ann", "renamed", "t-2"), act("bob", "renamed", "t-3")}, "ann"},
	} {
		events := []answer.Event{c.event}
		NameActors(events, c.acts)
		if got := events[0].Author; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
