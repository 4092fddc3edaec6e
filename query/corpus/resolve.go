package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/usage"
)

// Named is a bead that a request names.
type Named struct {
	*Beads
	ID string
	// askedAs is the id that the request used, if the bead has another here.
	askedAs string
}

// Doc returns the version that stands for the bead.
func (n Named) Doc() snapshot.Doc {
	doc, _ := n.Find(n.ID)
	return doc
}

// Resolve returns the bead that text names or, if several stores have its id, one
// for each. Text may be an id, a unique part of one, or an id that a bead has given up.
func (c *Corpus) Resolve(text string) ([]Named, error) {
	found, err := c.lookUp(text)
	for _, n := range found {
		if n.askedAs != "" {
			n.Store.noteRename(n.askedAs, n.ID)
		}
	}
	return found, err
}

// lookUp is Resolve, but has the answer say nothing.
func (c *Corpus) lookUp(text string) (found []Named, unknown error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, usage.Errorf("an id is needed")
	}
	var ids []string
	for _, b := range c.likeliest(text) {
		named, err := b.resolve(text)
		ambiguous, isIDError := errors.AsType[*bead.IDError](err)
		switch {
		case err == nil:
			found = append(found, named)
			ids = append(ids, named.ID)
		case IsUnknownID(err):
			unknown = cmp.Or(unknown, err)
		case isIDError:
			ids = append(ids, ambiguous.Candidates...)
		default:
			return nil, err
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	switch {
	case len(ids) == 0:
		return nil, unknown
	case len(ids) > 1:
		return nil, &bead.IDError{Text: text, Candidates: ids}
	}
	return found, nil
}

// likeliest returns the parts in which text is a whole id, else those in which it
// is a short form, else all. It spares the others a search of their histories.
func (c *Corpus) likeliest(text string) []*Beads {
	hasID := func(b *Beads) bool { return b.hasID(text) }
	hasShortForm := func(b *Beads) bool {
		id, err := resolveIn(b.Snapshot, text)
		if ambiguous, ok := errors.AsType[*bead.IDError](err); ok && len(ambiguous.Candidates) > 0 {
			id = ambiguous.Candidates[0]
		}
		return isShortForm(id, text)
	}
	for _, has := range []func(*Beads) bool{hasID, hasShortForm} {
		found := slices.DeleteFunc(slices.Clone(c.Parts), func(b *Beads) bool { return !has(b) })
		if len(found) > 0 {
			return found
		}
	}
	return c.Parts
}

// hasID reports whether the store has a bead with exactly this id, in b or since.
func (b *Beads) hasID(id string) bool {
	_, changed := b.Since.Change(id)
	return changed || len(b.Snapshot.Versions(id)) > 0
}

// errUncommitted says that a text names a bead that only the present has.
var errUncommitted = errors.New("it is uncommitted, so use --at now")

func (c *Corpus) isUncommitted(text string) bool {
	_, err := c.lookUp(text)
	return errors.Is(err, errUncommitted)
}

func (h *allTime) resolve(text string) (Named, error) {
	meant, err := h.resolveEver(text)
	if err != nil {
		return Named{}, NeverSeen(err, h.b.State.Warnings)
	}
	return h.b.named(meant), nil
}

func (h *allTime) resolveEver(text string) (string, error) {
	return ResolveEver(text, h.snap, h.latest.State, h.past.Names)
}

// named returns the bead that has, or once had, an id.
func (b *Beads) named(id string) Named {
	n := Named{Beads: b, ID: b.CurrentID(id)}
	if n.ID != id {
		n.askedAs = id
	}
	return n
}

// resolve reads the history only if text is not plainly a bead of the moment. It says where else an unknown id may be.
func (m moment) resolve(text string) (Named, error) {
	id, err := resolveIn(m.b.Snapshot, text)
	if m.meansUncommitted(text, id) {
		return Named{}, fmt.Errorf("no bead has the id %q in this commit; %w", text, errUncommitted)
	}
	named := Named{Beads: m.b, ID: id}
	isPlain := m.exists(id) && (id == text || isShortForm(id, text))
	if !isPlain && m.b.Store.Ever() != nil {
		named, err = m.resolveByHistory(text, named, err)
	}
	if newID := m.b.Since.newID(named.ID); err == nil && newID != "" {
		return Named{}, fmt.Errorf("%s; %w", RenamedTo(named.ID, newID), errUncommitted)
	}
	if behind := m.b.Store.Index.Behind(); IsUnknownID(err) && len(behind) > 0 {
		err = fmt.Errorf("%w; %s", err, behind[0])
	}
	return named, err
}

// resolveByHistory corrects named and err, which are what text names among the
// moment's own ids. What was once the id or the short form of a bead goes on
// meaning that bead, renamed or deleted, and never one with a similar id.
func (m moment) resolveByHistory(text string, named Named, err error) (Named, error) {
	meant, unresolved := m.b.Store.Ever().era.(*allTime).resolveEver(text)
	meansAnother := unresolved != nil && !bead.NamesWhole(named.ID, text) && namesOthers(text, unresolved)
	if unresolved == nil && bead.NamesWhole(meant, text) {
		renamed := m.b.named(meant)
		if _, found := m.Find(renamed.ID); found {
			return renamed, nil
		}
		meansAnother = true
	}
	if meansAnother && err == nil {
		err = &bead.IDError{Text: text, Near: []string{named.ID}}
	}
	if IsUnknownID(err) && unresolved == nil && len(m.b.Store.Index.Behind()) == 0 {
		err = fmt.Errorf("%w; the store has had one, which `history` and --at all find", err)
	}
	return named, err
}

// namesOthers reports whether text failed to resolve in the history because it is
// a whole id with a prefix that the store once had, or the short form of several.
func namesOthers(text string, err error) bool {
	unresolved, _ := errors.AsType[*bead.IDError](err)
	if len(unresolved.Candidates) == 0 {
		return bead.Prefix(text) != ""
	}
	return bead.NamesWhole(unresolved.Candidates[0], text)
}

// meansUncommitted reports whether text names a bead that was made since the
// moment's commit. id is what it names in the moment, if anything.
func (m moment) meansUncommitted(text, id string) bool {
	if id == text || id != "" && m.b.State.At.Named() {
		return false
	}
	ids := m.b.Since.added()
	if id != "" {
		ids = append(ids, id)
	}
	meant, _ := bead.Resolve(text, ids)
	return meant != id
}

// resolveIn returns the id that text names. A tombstone answers only to its whole id.
func resolveIn(snap *snapshot.Snapshot, text string) (string, error) {
	if len(snap.Versions(text)) > 0 {
		return text, nil
	}
	// The ids with the same prefix decide whether text is a whole id.
	docs := snap.Containing(cmp.Or(bead.Prefix(text), text))
	var ids []string
	snapshot.Each(docs.Difference(snap.Tombstones()), func(doc snapshot.Doc) { ids = append(ids, snap.ID(doc)) })
	return bead.Resolve(text, ids)
}

// ResolveEver returns the id that text names among all the versions of a history. A short form
// that is unambiguous in its latest state, if that is known, means what it means there.
func ResolveEver(text string, all *snapshot.Snapshot, latest *indexer.State, names timeline.Names) (string, error) {
	if latest != nil && len(all.Versions(text)) == 0 {
		id, err := resolveIn(latest.Snapshot, text)
		if err == nil && isShortForm(id, text) {
			return id, nil
		}
	}
	id, err := resolveIn(all, text)
	ambiguous, ok := errors.AsType[*bead.IDError](err)
	if !ok || len(ambiguous.Candidates) == 0 {
		return id, err
	}
	// Several ids may be those of one bead.
	current := names.Current(ambiguous.Candidates[0])
	if slices.ContainsFunc(ambiguous.Candidates, func(id string) bool { return names.Current(id) != current }) {
		return "", err
	}
	if slices.Contains(ambiguous.Candidates, current) {
		return current, nil
	}
	return ambiguous.Candidates[0], nil
}

// isShortForm reports whether text is id without its prefix, and could be no whole id itself.
func isShortForm(id, text string) bool {
	return strings.HasSuffix(id, "-"+text) && !strings.Contains(text, "-")
}

// IsUnknownID reports whether err says that a text names no bead.
func IsUnknownID(err error) bool {
	unresolved, ok := errors.AsType[*bead.IDError](err)
	return ok && len(unresolved.Candidates) == 0
}

// NeverSeen completes the error for an id that a history with those warnings lacks.
func NeverSeen(err error, warnings []string) error {
	switch {
	case !IsUnknownID(err):
		return err
	case len(warnings) > 0:
		return fmt.Errorf("%w in what can be read; %s", err, warnings[0])
	}
	return fmt.Errorf("%w, now or in any commit", err)
}
