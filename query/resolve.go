package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// find returns the version of the bead with exactly this id. In a history that
// is its last whole one.
func (v *view) find(id string) (snapshot.Doc, bool) {
	docs := v.snap.Versions(id)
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
	if text = strings.TrimSpace(text); text == "" {
		return "", Usagef("an id is needed")
	}
	if len(snap.Versions(text)) > 0 {
		return text, nil
	}
	var ids []string
	snapshot.Each(snap.Containing(text).Difference(snap.Tombstones()), func(doc snapshot.Doc) { ids = append(ids, snap.ID(doc)) })
	return bead.Resolve(text, ids)
}

// resolve is resolveIn for the view, and says where else an unknown id may be.
func (v *view) resolve(text string) (string, error) {
	id, err := resolveIn(v.snap, text)
	if v.meansUncommitted(text, id) {
		return "", fmt.Errorf("no bead has the id %q in this commit; %w", text, errUncommitted)
	}
	switch {
	case !isUnknownID(err):
	case v.past != nil:
		err = fmt.Errorf("%w%s", err, whyNeverSeen(err, v.state.Warnings))
	case len(v.x.Behind()) > 0:
		err = fmt.Errorf("%w; %s", err, v.x.Behind()[0])
	case v.hasHistory:
		err = fmt.Errorf("%w; if it was deleted, `history` and --at all will find it", err)
	}
	return id, err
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
