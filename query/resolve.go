package query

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
)

// find returns the version of the bead with exactly this id. In a history that
// is its last whole one.
func (v *view) find(id string) (snapshot.Doc, bool) {
	docs := v.snap.Versions(id)
	if v.past != nil {
		docs = v.past.Names.Versions(v.snap, id)
	}
	if len(docs) == 0 {
		return snapshot.None, false
	}
	if v.past == nil {
		return docs[0], true
	}
	return slices.MaxFunc(docs, v.compareVersions), true
}

// resolveIn returns the id that text names. A tombstone answers only to its whole id.
func resolveIn(snap *snapshot.Snapshot, text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", Usagef("an id is needed")
	}
	if len(snap.Versions(text)) > 0 {
		return text, nil
	}
	// The ids with the same prefix decide whether text is a whole id.
	docs := snap.Containing(cmp.Or(bead.Prefix(text), text))
	var ids []string
	snapshot.Each(docs.Difference(snap.Tombstones()), func(doc snapshot.Doc) { ids = append(ids, snap.ID(doc)) })
	return bead.Resolve(text, ids)
}

// resolveEver is resolveIn for all the versions of a history. A short form that
// is unambiguous in its latest state, if that is known, means what it means there.
func resolveEver(text string, all *snapshot.Snapshot, latest *indexer.State, names timeline.Names) (string, error) {
	text = strings.TrimSpace(text)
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

// resolve returns the id in the view of the bead that text names, be that by a
// former id. It says where else an unknown id may be.
func (v *view) resolve(text string) (string, error) {
	text = strings.TrimSpace(text)
	id, err := resolveIn(v.snap, text)
	if v.meansUncommitted(text, id) {
		return "", fmt.Errorf("no bead has the id %q in this commit; %w", text, errUncommitted)
	}
	if text != "" && !v.isSure(text, id) {
		id, err = v.resolveByHistory(text, id, err)
	}
	switch {
	case err == nil && v.renamedSince(id) != "":
		return "", fmt.Errorf("%s; %w", renamedTo(id, v.renamedSince(id)), errUncommitted)
	case !isUnknownID(err):
	case v.past != nil:
		err = fmt.Errorf("%w%s", err, whyNeverSeen(err, v.state.Warnings))
	case len(v.x.Behind()) > 0:
		err = fmt.Errorf("%w; %s", err, v.x.Behind()[0])
	case v.everHad(text):
		err = fmt.Errorf("%w; the store has had one, which `history` and --at all find", err)
	}
	return id, err
}

// everHad reports whether text names a bead in the store's history.
func (v *view) everHad(text string) bool {
	ever := v.ever(v.ctx)
	if ever == nil {
		return false
	}
	_, err := resolveEver(text, ever.All.Snapshot, ever.Latest, ever.Names)
	return err == nil
}

// isSure reports whether text names the bead id whatever the store held before.
func (v *view) isSure(text, id string) bool {
	doc, found := v.find(id)
	return found && v.past == nil && !v.snap.Shape(doc).Tombstone() && (id == text || isShortForm(id, text))
}

// resolveByHistory corrects id and err, which are what text names among the
// view's own ids. What was once the id or the short form of a bead goes on
// meaning that bead, renamed or deleted, and never one with a similar id.
func (v *view) resolveByHistory(text, id string, err error) (string, error) {
	ever := v.ever(v.ctx)
	if ever == nil {
		return id, err
	}
	meant, unresolved := resolveEver(text, ever.All.Snapshot, ever.Latest, ever.Names)
	if v.past != nil && unresolved != nil {
		return "", unresolved
	}
	if unresolved != nil {
		if err == nil && !bead.NamesWhole(id, text) && namesOthers(text, unresolved) {
			return "", &bead.IDError{Text: text, Near: []string{id}}
		}
		return id, err
	}
	if v.past == nil && !bead.NamesWhole(meant, text) {
		return id, err
	}
	here := v.currentID(v.ctx, meant)
	if _, found := v.find(here); found {
		if here != meant {
			v.noteRename(v.ctx, meant, here)
		}
		return here, nil
	}
	if err == nil {
		err = &bead.IDError{Text: text, Near: []string{id}}
	}
	return "", err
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
// view's commit. id is what it names in the view, if anything.
func (v *view) meansUncommitted(text, id string) bool {
	if id == text {
		return false
	}
	var ids []string
	for _, d := range v.state.Uncommitted {
		if d.Old == snapshot.None {
			ids = append(ids, d.ID)
		}
	}
	if id != "" && v.named {
		return false
	}
	if id != "" {
		ids = append(ids, id)
	}
	meant, err := bead.Resolve(strings.TrimSpace(text), ids)
	return meant != id || id != "" && err != nil
}

func isUnknownID(err error) bool {
	unresolved, ok := errors.AsType[*bead.IDError](err)
	return ok && len(unresolved.Candidates) == 0
}
