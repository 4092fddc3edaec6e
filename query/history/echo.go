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

// echoes holds, for each origin, the changes that it has reported and the other has yet to repeat.
type echoes [2][]answer.Change

func other(origin timeline.Origin) timeline.Origin { return 1 - origin }

// expect notes changes that one origin has reported.
func (e *echoes) expect(origin timeline.Origin, changes []answer.Change) {
	e[origin] = append(e[origin], changes...)
}

// awaited reports whether origin has yet to repeat something.
func (e *echoes) awaited(origin timeline.Origin) bool { return len(e[other(origin)]) > 0 }

// drop returns those of changes, made in origin, that are no echo.
func (e *echoes) drop(origin timeline.Origin, changes []answer.Change) []answer.Change {
	reported := &e[other(origin)]
	return slices.DeleteFunc(changes, func(c answer.Change) bool {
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
