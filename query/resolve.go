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
	switch {
	case !isUnknownID(err):
	case slices.ContainsFunc(v.state.Uncommitted, func(d snapshot.Difference) bool { return strings.Contains(d.ID, text) }):
		err = fmt.Errorf("%w in this commit; it is uncommitted, so use --at now", err)
	case v.past != nil:
		err = fmt.Errorf("%w%s", err, whyNeverSeen(err, v.state.Warnings))
	case v.x.WhereDeleted() != "":
		err = fmt.Errorf("%w; %s", err, v.x.WhereDeleted())
	}
	return id, err
}

func isUnknownID(err error) bool {
	unresolved, ok := errors.AsType[*bead.IDError](err)
	return ok && len(unresolved.Candidates) == 0
}
