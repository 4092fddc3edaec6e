package doltbeads

import (
	"slices"
	"strings"
	"time"

	"bd-explore/internal/dolt"
)

// Event is an entry in bd's audit log. The log is local: it is in the working
// set, and in no commit or remote of bd 1.3.0. It has no entries for comments,
// and loses those of a bead that is deleted.
type Event struct {
	Kind  string // Such as created, updated, closed or renamed.
	Actor string
	Time  time.Time // In whole seconds.
	New   string    // For an update, JSON of the fields that were set.
}

// Events gives the events of one bead, oldest first.
func (r *Reader) Events(root dolt.Hash, id string) ([]Event, error) {
	s, err := r.state(root)
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, p := range planes {
		err := s.read(p.events, eventBead, selection{ids: []string{id}}, func(values []dolt.Value) error {
			events = append(events, Event{
				Kind:  string(values[eventKind].Bytes),
				Actor: string(values[eventActor].Bytes),
				Time:  values[eventTime].Time(),
				New:   string(values[eventNew].Bytes),
			})
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return events, nil
}

// Actor gives the actor that one of bd's commit messages names, or "".
// The author of such a commit is never a person.
func Actor(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	action, actor, named := strings.Cut(subject, " by ")
	if !named || !namesActor(action) {
		return ""
	}
	// The actor may be followed by ids, or by a count of the changes.
	for _, detail := range []string{" [", " — ", " (+ "} {
		actor, _, _ = strings.Cut(actor, detail)
	}
	if actor == "unknown" {
		return ""
	}
	return actor
}

// namesActor tells the messages that end in "by ACTOR" from those that quote a title.
func namesActor(action string) bool {
	action, ok := strings.CutPrefix(action, "bd: ")
	if !ok {
		return false
	}
	return strings.HasSuffix(action, " (auto-commit)") ||
		strings.HasPrefix(action, "claim ") ||
		strings.HasPrefix(action, "batch ") ||
		action == "commit pending changes"
}
