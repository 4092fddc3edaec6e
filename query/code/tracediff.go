package code

import (
	"cmp"
	"fmt"
	"slices"

	"bd-explore/indexer/blame"
	"bd-explore/indexer/commits"
)

// TraceDiff traces the lines that the work tree has changed since its merge base with a
// revision: in some files or, given none, in all. Other commits to the same files count only for live beads.
func (c *Code) TraceDiff(rev string, files ...string) (*Trace, error) {
	base, err := c.git.MergeBase(c.ctx(), rev)
	if err != nil {
		return nil, err
	}
	edits, err := c.git.Edits(c.ctx(), base, files...)
	if err != nil {
		return nil, err
	}
	edits = slices.DeleteFunc(edits, func(e blame.Edit) bool { return !commits.IsCode(cmp.Or(e.New, e.Old)) })
	t := c.newTracer()
	t.isDiff = true
	t.Unchanged = len(edits) == 0
	// The more of a file has changed, the less is lost by taking it whole.
	slices.SortStableFunc(edits, func(a, b blame.Edit) int { return len(a.Removed) - len(b.Removed) })
	asked := map[string][]blame.Lines{}
	var whole []string
	for _, edit := range edits {
		for _, file := range slices.Compact([]string{edit.Old, edit.New}) {
			if file != "" {
				t.follow(file)
			}
		}
		lines := edit.Changed()
		switch {
		case len(lines) == 0:
		case len(asked) == mostBlamed:
			whole = append(whole, edit.Old)
		default:
			asked[edit.Old] = lines
			t.addText(edit.Old, edit.Removed+edit.Added)
			t.Lines += count(lines)
		}
	}
	for _, file := range whole {
		t.takeWhole(file)
	}
	if len(whole) > 0 {
		t.beads.Store.Warn(fmt.Sprintf("lines are told apart in %d of the changed files, and the other %d are taken whole", mostBlamed, len(whole)))
	}
	return t.finish(base, asked)
}
