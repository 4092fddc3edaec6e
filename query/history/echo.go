package history

import (
	"slices"

	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// A project with both Dolt and a committed export records most changes twice: bd
// exports what was written to its database, and imports what a pull brought. The
// later record is an echo, and may gather several changes into one commit:
//
//	Dolt   open → in_progress   + label   in_progress → closed
//	git                                                          open → closed, + label

// echoes tells a change from the echo of one.
type echoes struct {
	names timeline.Names
	// reported holds, for each origin, the changes that the other has yet to repeat.
	reported [2][]answer.Change
}

// reworded returns a change as it would read with today's ids. A rename may lie
// between a change and its echo.
func (e *echoes) reworded(c answer.Change) answer.Change {
	if !isRename(c) {
		c.Old = e.names.Rewrite(c.Old)
		c.New = e.names.Rewrite(c.New)
	}
	return c
}

func other(origin timeline.Origin) timeline.Origin { return 1 - origin }

// expect notes changes that one origin has reported.
func (e *echoes) expect(origin timeline.Origin, changes []answer.Change) {
	for _, c := range changes {
		e.reported[origin] = append(e.reported[origin], e.reworded(c))
	}
}

// awaited reports whether origin has yet to repeat something.
func (e *echoes) awaited(origin timeline.Origin) bool { return len(e.reported[other(origin)]) > 0 }

// drop returns those of changes, made in origin, that are no echo.
func (e *echoes) drop(origin timeline.Origin, changes []answer.Change) []answer.Change {
	reported := &e.reported[other(origin)]
	return slices.DeleteFunc(changes, func(c answer.Change) bool {
		c = e.reworded(c)
		last := -1
		for i, r := range *reported {
			if sameOutcome(c, r) || !c.Listed && c.Field == r.Field && c.New == r.New {
				last = i
			}
		}
		if last < 0 {
			return false
		}
		// The values that a field had on the way will not be repeated either.
		overtaken := func(r answer.Change) bool { return r.Field == c.Field && (!c.Listed || sameOutcome(c, r)) }
		*reported = slices.Concat(slices.DeleteFunc((*reported)[:last+1:last+1], overtaken), (*reported)[last+1:])
		return true
	})
}
