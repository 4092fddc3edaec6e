package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// elsewhere describes the targets of edges that leave the store, as they now are.
// The Ref is empty for one that cannot be found, and for all if the view is of an earlier
// time. None of this bears on readiness: to bd such a target never blocks.
func (v *view) elsewhere(ctx context.Context, targets ...string) map[string]answer.Ref {
	if !v.state.Today.Equal(v.x.Now) {
		return nil
	}
	var links []store.Link
	wanted := map[string][]string{} // by the Dir of a link
	for _, target := range targets {
		if _, known := v.targets[target]; known {
			continue
		}
		link, isLinked := v.linkTo(target)
		if !isLinked {
			v.targets[target] = v.amongPeers(target)
			continue
		}
		if wanted[link.Dir] == nil {
			links = append(links, link)
		}
		wanted[link.Dir] = append(wanted[link.Dir], target)
		v.targets[target] = answer.Ref{}
	}
	for _, link := range links {
		if err := v.lookIn(ctx, link, wanted[link.Dir]); err != nil {
			v.state.Warn("an edge leads to a store that cannot be read: " + err.Error())
		}
	}
	return v.targets
}

// linkTo returns the link to the store that has the target of an edge, if the settings name one.
func (v *view) linkTo(target string) (store.Link, bool) {
	if name, _, ok := cutExternal(target); ok {
		return projectOf(v.x).ExternalProject(name)
	}
	return projectOf(v.x).Route(target)
}

// amongPeers describes the bead with an id in the first store of the request to have one.
func (v *view) amongPeers(id string) answer.Ref {
	for _, peer := range v.peers {
		if ref := peer.latest().describe(id); ref.ID != "" {
			return ref
		}
	}
	return answer.Ref{}
}

// lookIn adds to v.targets what the store behind a link has of some.
func (v *view) lookIn(ctx context.Context, link store.Link, targets []string) error {
	return v.x.Visit(link, func(x *indexer.Indexer) error {
		state, err := x.Present(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", x.Name(), err)
		}
		other := newView(ctx, x, state)
		for _, target := range targets {
			id := target
			if _, capability, ok := cutExternal(target); ok {
				id = other.provider(capability)
			}
			v.targets[target] = other.describe(id)
		}
		return nil
	})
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
	var leaving []*answer.Neighbor
	var targets []string
	for i, n := range neighbors {
		if n.Status == "" && n.Relation != answer.GitHubRefs {
			leaving = append(leaving, &neighbors[i])
			targets = append(targets, n.ID)
		}
	}
	found := v.elsewhere(ctx, targets...)
	for _, n := range leaving {
		ref := found[n.ID]
		n.Title = ref.Title
		n.Status = ref.Status
		n.Now = ref.Now
		n.Store = ref.Store
	}
}

// describeOutside does the same for the blockers of a blast.
func (v *view) describeOutside(ctx context.Context, blockers []answer.Outside) {
	var targets []string
	for _, o := range blockers {
		targets = append(targets, o.ID)
	}
	found := v.elsewhere(ctx, targets...)
	for i := range blockers {
		o := &blockers[i]
		ref := found[o.ID]
		o.Title = ref.Title
		o.Status = ref.Status
		o.Store = ref.Store
		if ref.ID != o.ID {
			o.Provider = ref.ID
		}
	}
}
