package corpus

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// Elsewhere describes the target of an edge that leaves the store, as it now is. The
// Ref is empty if it cannot be found, or if b is of an earlier time. None of this
// bears on readiness: to bd such a target never blocks.
func (b *Beads) Elsewhere(target string) answer.Ref {
	if !b.State.Today.Equal(b.Store.Index.Now()) {
		return answer.Ref{}
	}
	session := b.Store.session
	settings := b.Store.Index.Settings()
	link, isLinked := settings.Route(target)
	project, capability, isExternal := cutExternal(target)
	if isExternal {
		link, isLinked = settings.ExternalProject(project)
	}
	if !isLinked {
		return session.amongRead(target)
	}
	other, err := session.visit(link)
	if err != nil {
		b.Store.Warn("an edge leads to a store that cannot be read: " + err.Error())
		return answer.Ref{}
	}
	if other.Store.Index == b.Store.Index {
		return answer.Ref{}
	}
	if isExternal {
		return describe(other, provider(other.Snapshot, capability))
	}
	return describe(other, target)
}

// visit returns the present of the store behind a link, which does not become one of those that are read.
func (s *Session) visit(link store.Link) (*Beads, error) {
	if s.visited[link.Dir] == nil {
		s.visited[link.Dir] = sync.OnceValues(func() (*Beads, error) {
			found, err := s.indexes.Follow(link)
			if err != nil {
				return nil, err
			}
			present, err := newStore(s, found).Open(indexer.Now)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", found.Name(), err)
			}
			return present, nil
		})
	}
	return s.visited[link.Dir]()
}

// amongRead looks for an id in the stores that are being read, if there are several.
func (s *Session) amongRead(id string) answer.Ref {
	if len(s.reading) == 1 {
		return answer.Ref{}
	}
	for _, b := range s.reading {
		if ref := describe(b.Latest(), id); ref.ID != "" {
			return ref
		}
	}
	return answer.Ref{}
}

// describe returns what another store's answer says of a bead of b. It is empty if there is none.
func describe(b *Beads, id string) answer.Ref {
	doc, found := b.Find(id)
	if !found || !b.Snapshot.Shape(doc).IsBead() {
		return answer.Ref{}
	}
	ref := b.Ref(doc)
	ref.Store = b.Store.Index.Name()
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
func provider(snap *snapshot.Snapshot, capability string) string {
	for _, label := range []string{"provides:", "export:"} {
		var ids []string
		labelled := snap.Having(snapshot.Label, label+capability).Difference(snap.Tombstones())
		snapshot.Each(labelled, func(doc snapshot.Doc) { ids = append(ids, snap.ID(doc)) })
		if ids != nil {
			return slices.Min(ids)
		}
	}
	return ""
}

// describeNeighbors gives a title and a status to the neighbours that are in other stores.
func describeNeighbors(b *Beads, neighbors []answer.Neighbor) {
	for i := range neighbors {
		if n := &neighbors[i]; n.Status == "" && n.Relation != answer.GitHubRefs {
			ref := b.Elsewhere(n.ID)
			n.Title = ref.Title
			n.Status = ref.Status
			n.Now = ref.Now
			n.Store = ref.Store
		}
	}
}
