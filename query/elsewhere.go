package query

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
)

// elsewhere describes the target of an edge that leaves the store, as it now is.
// The result is empty if that cannot be found, or if the view is of an earlier
// time. None of this bears on readiness: to bd such a target never blocks.
func (v *view) elsewhere(ctx context.Context, target string) answer.Ref {
	if !v.state.Today.Equal(v.x.Now) {
		return answer.Ref{}
	}
	ref, known := v.targets[target]
	if !known {
		ref = v.lookElsewhere(ctx, target)
		v.targets[target] = ref
	}
	return ref
}

func (v *view) lookElsewhere(ctx context.Context, target string) (ref answer.Ref) {
	link, isLinked := projectOf(v.x).Route(target)
	look := func(other *view) answer.Ref { return other.describe(target) }
	if name, capability, ok := cutExternal(target); ok {
		link, isLinked = projectOf(v.x).ExternalProject(name)
		look = func(other *view) answer.Ref { return other.describe(other.provider(capability)) }
	}
	if !isLinked {
		for _, peer := range v.peers {
			if ref := peer.latest().describe(target); ref.ID != "" {
				return ref
			}
		}
		return answer.Ref{}
	}
	err := v.x.Visit(link, func(x *indexer.Indexer) error {
		if x.Store.CacheKey() == v.x.Store.CacheKey() {
			return nil
		}
		state, err := x.Present(ctx)
		if err == nil {
			ref = look(newView(x, state))
		}
		return err
	})
	if err != nil {
		v.state.Warn("an edge leads to a store that cannot be read: " + err.Error() + " (" + link.Why + ")")
	}
	return ref
}

// cutExternal returns the parts of external:PROJECT:CAPABILITY.
func cutExternal(target string) (project, capability string, ok bool) {
	rest, isExternal := strings.CutPrefix(target, "external:")
	project, capability, hasBoth := strings.Cut(rest, ":")
	return project, capability, isExternal && hasBoth
}

// provider returns the id of the bead that `bd ship` has marked as providing a
// capability, else of the one that is to, else "".
func (v *view) provider(capability string) string {
	for _, label := range []string{"provides:", "export:"} {
		var ids []string
		labelled := v.snap.Having(snapshot.Label, label+capability).Difference(v.snap.Tombstones())
		snapshot.Each(labelled, func(doc snapshot.Doc) { ids = append(ids, v.snap.ID(doc)) })
		if ids != nil {
			return slices.Min(ids)
		}
	}
	return ""
}

// describe returns what another store's answer says of a bead of this one. It is empty if there is none.
func (v *view) describe(id string) answer.Ref {
	card, ok := graphSource{v}.Card(id)
	if !ok {
		return answer.Ref{}
	}
	ref := answer.RefOf(card)
	ref.Store = v.x.Name()
	ref.Now = v.statusNow(ref.ID, ref.Status)
	return ref
}

// describeNeighbors gives a title and a status to the targets of edges that are in other stores.
func (v *view) describeNeighbors(ctx context.Context, neighbors []answer.Neighbor) {
	for i := range neighbors {
		n := &neighbors[i]
		if n.Status != "" || n.Relation == answer.GitHubRefs {
			continue
		}
		ref := v.elsewhere(ctx, n.ID)
		n.Title = ref.Title
		n.Status = ref.Status
		n.Now = ref.Now
		n.Store = ref.Store
	}
}

// describeOutside does the same for the blockers of a blast.
func (v *view) describeOutside(ctx context.Context, blockers []answer.Outside) {
	for i := range blockers {
		o := &blockers[i]
		ref := v.elsewhere(ctx, o.ID)
		o.Title = ref.Title
		o.Status = ref.Status
		o.Store = ref.Store
		if ref.ID != o.ID {
			o.Provider = ref.ID
		}
	}
}
