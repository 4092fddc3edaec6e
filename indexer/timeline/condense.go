package timeline

import "slices"

// Most commits of a project change no bead, and a question about beads has no use
// for them. With capitals for those that do:
//
//	a - b - c - D - e - f - g      becomes      a - c - D - g
//	     \         /
//	      x - y - z
//
// c stays as the last commit to have what D removed, and a and g as the ends.

// Condense returns the timeline without the commits that make no difference to
// any question. Those that stay keep their order.
func (t *Timeline) Condense() *Timeline {
	needed := make([]bool, len(t.Commits))
	needed[len(needed)-1] = true
	for i := range t.Commits {
		if c := &t.Commits[i]; t.matters(c) {
			needed[i] = true
			for _, parent := range c.From {
				needed[parent] = true
			}
		}
	}
	condensed := *t
	condensed.Commits = nil
	// standIn is, for each commit, the position of itself or of the ancestor that stands for it.
	standIn := make([]int, len(t.Commits))
	var from []int
	for i, c := range t.Commits {
		from = from[:0]
		for _, parent := range c.From {
			from = append(from, standIn[parent])
		}
		if !needed[i] && condensed.bringsNothing(from) {
			standIn[i] = from[0]
			continue
		}
		if !slices.Equal(from, c.From) {
			c.From = slices.Clone(from)
		}
		standIn[i] = len(condensed.Commits)
		condensed.Commits = append(condensed.Commits, c)
	}
	return &condensed
}

// matters reports whether a commit starts a history, is a gap in it, or differs from a parent.
func (t *Timeline) matters(c *Commit) bool {
	if len(c.From) == 0 || c.Cut || c.Gap != NoGap || c.Entry != nil {
		return true
	}
	// An export that is emptied is not one that is removed.
	return c.Changes() || (c.Key == "") != (t.Commits[c.From[0]].Key == "")
}

// bringsNothing reports whether the first of some parents already descends from the others.
func (t *Timeline) bringsNothing(parents []int) bool {
	for _, other := range parents[1:] {
		at := parents[0]
		for at > other && len(t.Commits[at].From) > 0 {
			at = t.Commits[at].From[0]
		}
		if at != other {
			return false
		}
	}
	return true
}
