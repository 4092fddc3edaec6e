package history

import (
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"bd-explore/indexer/timeline"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// actWindow is how far apart an entry in bd's log and the commit of its change may be dated.
const actWindow = 2 * time.Second

// NameActors fills in the authors of Dolt's events from bd's log, since bd makes
// every commit under one name. An event that fits the entries of several people
// keeps no name rather than get a wrong one.
func NameActors(events []answer.Event, acts []timeline.Act) {
	for i := range events {
		e := &events[i]
		if e.Commit != nil {
			continue
		}
		var actors []string
		for _, act := range acts {
			if act.Time.Sub(e.Date).Abs() <= actWindow && explains(act, e) && !slices.Contains(actors, act.Actor) {
				actors = append(actors, act.Actor)
			}
		}
		if len(actors) == 1 {
			e.Author = actors[0]
		}
		// These are what bd falls back on when it is told of nobody.
		if e.Author == "unknown" || e.Author == "root" {
			e.Author = ""
		}
	}
}

// explains reports whether an entry of the log could be that of an event.
func explains(act timeline.Act, e *answer.Event) bool {
	changed := func(field string, added bool) bool {
		return slices.ContainsFunc(e.Changes, func(c answer.Change) bool { return c.Field == field && (c.New != "") == added })
	}
	if e.Kind == answer.KindCreated || act.Kind == "created" {
		return e.Kind == answer.KindCreated && act.Kind == "created"
	}
	switch act.Kind {
	case "closed", "reopened", "compacted":
		return act.Kind == string(e.Kind)
	case "renamed":
		return slices.ContainsFunc(e.Changes, func(c answer.Change) bool { return isRename(c) && c.New == act.Value })
	case "label_added", "label_removed":
		return changed("labels", act.Kind == "label_added")
	case "dependency_added", "dependency_removed":
		return changed("dependencies", act.Kind == "dependency_added")
	}
	// An update logs the fields that it set, as JSON.
	return slices.ContainsFunc(e.Changes, func(c answer.Change) bool { return sets(act.Value, c) })
}

// sets reports whether the JSON object fields gives a field the value that a change did.
func sets(fields string, c answer.Change) bool {
	parsed, err := fastjson.Parse(fields)
	if err != nil || !parsed.Exists(c.Field) {
		return false
	}
	if c.Field == record.FieldMetadata.String() {
		return true // the log has all of it, and a change one entry
	}
	value := parsed.Get(c.Field)
	if value.Type() != fastjson.TypeString {
		return value.Type() == fastjson.TypeNull && c.New == "" || value.String() == c.New
	}
	text := string(value.GetStringBytes())
	return text == c.New || strings.HasSuffix(c.Field, "_at") || c.Field == "defer_until" // which are spelled in several ways
}
