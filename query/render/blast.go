package render

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

const (
	// treeLevels is how deep a tree is indented. Deeper beads say where they hang.
	treeLevels = 8
	// listedTitle caps a title in a list, and namedIDs the ids on one line.
	listedTitle = 120
	namedIDs    = 25
)

// blastText says whether the bead is blocked, then draws what it comes after
// and before.
func blastText(b *answer.Blast, budget int) styled.Lines {
	up, down := splitSide(b.Upstream), splitSide(b.Downstream)
	n := 0
	return fitText(budget, func(p *page) {
		if b.Present != nil {
			p.linef("", "%s", verdictNow(b, n))
			p.linef("", "as committed, %s", verdict(b.Root.ID, b.Readiness, n))
		} else {
			p.linef("", "%s", verdict(b.Root.ID, b.Readiness, n))
		}
		p.epic(b.Root)
		if b.FormerID != "" {
			p.linef(indent, "renamed from %s", b.FormerID)
		}
		past := pastEntries(n, up, down)
		p.tree("upstream", b.Root.ID, up.live, n)
		listSection(p, "blockers outside the store, which bd does not count", b.Outside, n, func(o answer.Outside) {
			relation, _ := bead.Edge{Type: o.Edge}.Relations()
			p.linef(indent, "%s %s %s%s", o.Via, relation, o.ID, outsideNote(o))
		})
		p.tree("downstream", b.Root.ID, down.live, n)
		p.cycles(b.Cycles, n)
		listSection(p, "ancestors", b.Ancestors, n, p.epic)
		p.tree("upstream, closed or behind closed beads", b.Root.ID, up.past, past)
		p.tree("downstream, closed or behind closed beads", b.Root.ID, down.past, past)
		p.blank()
		if n == 0 { // the least budget has room for the snapshot alone
			p.faintf("", "%s", reflects(b.Snapshot))
		} else {
			p.faintf("", "%d upstream · %d downstream · %s", len(b.Upstream), len(b.Downstream), reflects(b.Snapshot))
		}
	}, upTo(&n, blastEntries(b)))
}

// side is one of a blast's trees.
type side struct{ live, past []answer.Step }

func splitSide(steps []answer.Step) side {
	i := slices.IndexFunc(steps, func(s answer.Step) bool { return s.Past })
	if i < 0 {
		return side{live: steps}
	}
	return side{steps[:i], steps[i:]}
}

// pastEntries is how many past beads each side shows if a list may have n
// entries: none until all live work is shown.
func pastEntries(n int, up, down side) int { return max(0, n-max(len(up.live), len(down.live))) }

// outsideNote says what another store has under the id of a blocker, if anything.
func outsideNote(o answer.Outside) string {
	if o.Store == "" {
		return ""
	}
	name := strings.TrimSpace(o.Provider + " " + clip(o.Title, listedTitle))
	return " — " + name + " [" + o.Status + inStore(o.Store) + "]"
}

// blastEntries is a number of entries to a list at which nothing is left out.
func blastEntries(b *answer.Blast) int {
	return len(b.Upstream) + len(b.Downstream) + len(b.Outside) + len(b.Ancestors) + len(b.Breaks) + namedIDs
}

func verdict(id string, b answer.Readiness, n int) styled.Text {
	switch {
	case b.Ready:
		return styled.Format("%s %s is not blocked", styled.As(styled.Good, "ready:"), asID(id))
	case !b.Blocked:
		return styled.Format("%s %s is not ready either, as %s", styled.As(styled.Pending, "not blocked:"), asID(id), b.NotReady)
	}
	blockers := enumerate(b.BlockedBy, ", ", n, func(s answer.Step) string { return s.ID + aside(stepNotes(s)...) })
	return styled.Format("%s %s waits for %s", styled.As(styled.Bad, "blocked:"), asID(id), blockers)
}

// verdictNow is verdict for a bead that has changed since the commit.
func verdictNow(b *answer.Blast, n int) styled.Text {
	switch now := b.Root.Now; {
	case now == "":
		return styled.Format("now %s", verdict(b.Root.ID, *b.Present, n))
	case b.Present.Ready || b.Present.Blocked:
		return styled.Format("now %s and %s", now, verdict(b.Root.ID, *b.Present, n))
	default:
		return styled.Format("now %s: %s cannot be picked up", now, b.Root.ID)
	}
}

func (p *page) epic(e answer.Epic) {
	if e.Total == 0 {
		p.entry(indent, e.Ref)
	} else {
		p.entry(indent, e.Ref, progress(e.Closed, e.Total))
	}
}

func progress(closed, total int) string { return fmt.Sprintf("%d of %d closed", closed, total) }

// stepNotes explains a step that is not a plain blocks edge.
func stepNotes(s answer.Step) []string {
	var notes []string
	toChild := bead.Edge{Type: s.Edge}.IsParent()
	switch {
	case toChild && s.Through != "":
		notes = append(notes, "awaited child of "+s.Through)
	case toChild:
		notes = append(notes, "inherits as a child")
	case s.Through != "":
		notes = append(notes, "through parent "+s.Through)
	}
	switch s.Edge {
	case bead.Blocks, bead.ParentChild:
	case bead.ConditionalBlocks, bead.WaitsFor:
		notes = append(notes, s.Edge)
	default:
		notes = append(notes, s.Edge+", which bd ignores")
	}
	return notes
}

// tree draws the n nearest steps, each under the one it is reached via and after
// its depth.
func (p *page) tree(heading, root string, steps []answer.Step, n int) {
	rows := treeRows(root, first(steps, n))
	width := 0
	for _, r := range rows {
		width = max(width, len(fmt.Sprint(r.Depth)))
	}
	partSection(p, heading, rows, len(steps), n, func(r treeRow) {
		notes := stepNotes(*r.Step)
		if r.adrift {
			notes = append(notes, "via "+r.Via)
		}
		p.entry(fmt.Sprintf("%s%*d %s", indent, width, r.Depth, r.branch), r.Ref, notes...)
	})
}

type treeRow struct {
	*answer.Step
	// branch is drawn before the row, and trunk before the rows under it.
	branch, trunk string
	level         int
	// adrift is set if the drawing does not show what the step is reached via.
	adrift bool
}

// treeRows orders steps depth first.
func treeRows(root string, steps []answer.Step) []treeRow {
	var tops []*answer.Step
	under := map[string][]*answer.Step{}
	shown := map[string]bool{}
	for i := range steps {
		s := &steps[i]
		if shown[s.Via] {
			under[s.Via] = append(under[s.Via], s)
		} else {
			tops = append(tops, s)
		}
		shown[s.ID] = true
	}
	var rows, stack []treeRow
	for _, s := range slices.Backward(tops) {
		stack = append(stack, treeRow{Step: s, adrift: s.Via != root})
	}
	for len(stack) > 0 {
		parent := stack[len(stack)-1]
		rows = append(rows, parent)
		stack = stack[:len(stack)-1]
		for i, s := range slices.Backward(under[parent.ID]) {
			row := treeRow{s, parent.trunk + "├ ", parent.trunk + "│ ", parent.level + 1, false}
			if row.level > treeLevels {
				row.branch, row.trunk = parent.trunk+"┊ ", parent.trunk
				row.adrift = true
			} else if i == len(under[parent.ID])-1 {
				row.branch, row.trunk = parent.trunk+"└ ", parent.trunk+"  "
			}
			stack = append(stack, row)
		}
	}
	return rows
}

// cycles names each cycle and the command that breaks it.
func (p *page) cycles(c answer.Cycles, n int) {
	breaks := c.Breaks
	listSection(p, "cycles, each bead waiting for the next", c.Cycles, n, func(ring []string) {
		cut := breaks[0]
		breaks = breaks[1:]
		notes := []string{cut.Type}
		if cut.Tangle > len(ring) {
			notes = append(notes, fmt.Sprintf("%d beads are tangled, so others may remain", cut.Tangle))
		}
		p.linef(indent, "%s → %s", enumerateIDs(ring, " → ", n), ring[0])
		if cut.Command == "" {
			p.linef(indent+"  ", "to break it%s: drop the dependency of %s on %s", aside(notes...), cut.From, cut.To)
			return
		}
		p.unbrokenf(indent+"  ", "to break it%s: %s", aside(notes...), styled.As(styled.Command, cut.Command))
	})
}
