package query

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"bd-explore/indexer"
	"bd-explore/internal/shell"
	"bd-explore/query/answer"
	"bd-explore/query/audit"
	"bd-explore/query/corpus"
)

// adviser words the commands that an answer gives for some beads. Agents run them
// unread, so each names its store, and one that writes is given only where it is sure to be wanted.
type adviser struct {
	b *corpus.Beads
	// canForce reports whether the installed bd has close --force. One that lacks it refuses no close.
	canForce func() bool
}

func newAdviser(b *corpus.Beads) adviser {
	canForce := func() bool { return !b.Store.Index.BdLacks(b.Store.Context(), "close", "--force") }
	return adviser{b, sync.OnceValue(canForce)}
}

// bd returns the line for a command of bd's, or "" if the beads are not those that it would act on.
func (a adviser) bd(command shell.Command) string {
	if at := a.b.State.At; at.Named() && at != indexer.Now {
		return ""
	}
	return a.b.Store.Index.BdLine(command)
}

// evidence returns the line that shows what has happened to a bead and the
// commits that cite it or, for a store without a history, the bead.
func (a adviser) evidence(id string) string {
	name := "bd-explore history"
	if !a.b.Store.Index.HasHistory(a.b.Store.Context()) {
		name = "bd-explore show"
	}
	return shell.New(name, id).With("at", a.b.ShowAt(a.b)).With("store", a.b.Store.Index.Path()).String()
}

// onUndone gives their commands to some losses. Only a close is restored, and only
// if nobody can have meant to take it back, or has written to the bead since.
func (a adviser) onUndone(losses []audit.Loss) (undone []answer.Undone) {
	restorable := map[string]bool{}
	for _, l := range losses {
		if l.Closed != nil && !l.MayBeRevert && !audit.WrittenSince(a.b.Bead(l.ID), l.Closed.Touched()) {
			restorable[l.ID] = true
		}
	}
	for _, l := range losses {
		switch {
		case l.MayBeRevert: // the history would show what it removed
		case l.Closed != nil && restorable[l.ID]:
			l.Command = cmp.Or(a.closing(l.ID, l.Closed.CloseReason, restorable), a.evidence(l.ID))
		default:
			l.Command = a.evidence(l.ID)
		}
		undone = append(undone, l.Undone)
	}
	return undone
}

// onDone gives their commands to beads that are probably done. One that someone holds is theirs to close.
func (a adviser) onDone(done []answer.Done) []answer.Done {
	for i := range done {
		d := &done[i]
		reason := "All children are closed"
		if d.Commit != nil {
			reason = fmt.Sprintf("Fixed in %.7s", *d.Commit)
		}
		if a.b.Bead(d.ID).Assignee == "" {
			d.Command = a.closing(d.ID, reason, nil)
		}
		d.Command = cmp.Or(d.Command, a.evidence(d.ID))
	}
	return done
}

// closing returns the line that closes a bead, or "" if live work stands in the way.
// The beads in done do not: they are to be closed as well, in any order.
func (a adviser) closing(id, reason string, done map[string]bool) string {
	b := a.b.Bead(id)
	obstacles := a.b.Graph.BeforeClosing(id)
	if b.Pinned || slices.ContainsFunc(obstacles, func(other string) bool { return !done[other] }) {
		return ""
	}
	command := shell.New("bd close", id).With("reason", reason)
	// bd also refuses to close what is assigned to someone else.
	if (len(obstacles) > 0 || b.Assignee != "") && a.canForce() {
		command = command.Switch("force")
	}
	return a.bd(command)
}

// breaking returns the line that removes an edge of a cycle, or "".
func (a adviser) breaking(cut answer.Break) string {
	return a.bd(shell.New("bd dep remove", cut.From, cut.To))
}
