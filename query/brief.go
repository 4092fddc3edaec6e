package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// BriefRequest asks what someone needs to start on a bead.
type BriefRequest struct {
	Scope
	ID string
	// Related is the most related beads to give; 0 is the default.
	Related int
}

// Brief gathers a bead, the goals above it, the work before and under it, and what else may help.
func (s *Service) Brief(ctx context.Context, req BriefRequest) (*answer.Brief, error) {
	if req.Related < 0 {
		return nil, Usagef("the limit must be at least 1")
	}
	if err := req.OneStore("brief"); err != nil {
		return nil, err
	}
	return askAbout(ctx, s, req.Scope, req.ID, latest, func(v *view, id string) (*answer.Brief, error) {
		doc, _ := v.find(id)
		around, err := v.around(ctx, doc)
		if err != nil {
			return nil, err
		}
		brief, ok := around.briefFromGraph(id, v.atFor(around))
		if !ok {
			return nil, fmt.Errorf("%s is deleted or a memory; `show` prints it, and --at all briefs on a deleted bead", id)
		}
		brief.Bead, err = v.hit(ctx, doc, v.snap.Bead(doc))
		if err != nil {
			return nil, err
		}
		if err := v.addRelated(ctx, brief, cmp.Or(req.Related, defaultLimit)); err != nil {
			return nil, err
		}
		listed := listedIn(brief)
		brief.Bead.Neighbors = slices.DeleteFunc(brief.Bead.Neighbors, func(n answer.Neighbor) bool { return listed[n.ID] })
		return brief, v.addCode(ctx, brief)
	})
}

// atFor returns the --at with which show gives the beads of one, which is v or a part of it.
func (v *view) atFor(one *view) string {
	switch {
	case one.past != nil:
		return indexer.AtAll
	case v.past == nil && !v.named, v.past != nil && one == v.latest():
		return ""
	}
	return atOf(one.state.About)
}

// briefFromGraph returns the parts of a brief that edges give, if the bead is in the graph.
func (v *view) briefFromGraph(id, at string) (*answer.Brief, bool) {
	blast, ok := v.blast(id)
	if !ok {
		return nil, false
	}
	relative := func(id string) answer.Relative {
		doc, _ := v.find(id)
		return v.relative(doc, at)
	}
	brief := &answer.Brief{Readiness: blast.Readiness, Children: v.graph().Outline(id)}
	for _, epic := range blast.Ancestors {
		ancestor := relative(epic.ID)
		if epic.Total > 0 {
			ancestor.Progress = &answer.Progress{Closed: epic.Closed, Total: epic.Total}
		}
		brief.Ancestors = append(brief.Ancestors, ancestor)
	}
	for _, step := range blast.Upstream {
		if step.Depth == 1 {
			blocker := relative(step.ID)
			blocker.Through = step.Through
			brief.Blockers = append(brief.Blockers, blocker)
		}
	}
	for i := range min(len(brief.Children), readChildren) {
		if child := &brief.Children[i]; child.Status == bead.Closed {
			child.CloseReason = relative(child.ID).Bead.CloseReason
		}
	}
	return brief, true
}

func (v *view) relative(doc snapshot.Doc, at string) answer.Relative {
	b := v.snap.Bead(doc)
	return answer.Relative{Hit: answer.Hit{Record: b.Record(), Bead: b, At: at, Store: v.x.Label}}
}

// listedIn returns the ids of the beads that a brief has.
func listedIn(brief *answer.Brief) map[string]bool {
	listed := map[string]bool{brief.Bead.Bead.ID: true}
	for _, r := range slices.Concat(brief.Ancestors, brief.Blockers, brief.Related) {
		listed[r.Bead.ID] = true
	}
	for _, child := range brief.Children {
		listed[child.ID] = true
	}
	return listed
}

// These bound the children that are looked into, and so the time that a brief takes.
const (
	// readChildren have their close reasons read.
	readChildren = 200
	// tracedChildren have their commits and files counted as their epic's.
	tracedChildren = 6
)

// traced returns the children that were worked on last. Those that are still open come after all others.
func (v *view) traced(children []answer.Child) []answer.Child {
	updated := map[string]time.Time{}
	for _, child := range children {
		doc, _ := v.find(child.ID)
		updated[child.ID] = v.snap.Updated(doc)
	}
	latest := slices.SortedStableFunc(slices.Values(children), func(a, b answer.Child) int {
		return cmp.Or(compareBools(a.Status == bead.Open, b.Status == bead.Open), updated[b.ID].Compare(updated[a.ID]))
	})
	return latest[:min(len(latest), tracedChildren)]
}

// addCode gives a brief the commits and files of its bead, and of the children that are traced.
func (v *view) addCode(ctx context.Context, brief *answer.Brief) error {
	ids := []string{brief.Bead.Bead.ID}
	for _, child := range v.traced(brief.Children) {
		ids = append(ids, child.ID)
		brief.Traced++
	}
	brief.Commits = []answer.Link{}
	// A file tells the more, the more beads have it and the earlier they list it.
	weights := map[string]float64{}
	for _, id := range ids {
		links, err := v.linksOf(ctx, id)
		if err != nil {
			return err
		}
		brief.Commits = addLinks(brief.Commits, links)
		files, err := v.filesOf(ctx, id)
		if err != nil {
			return err
		}
		for i, file := range files {
			weights[file] += 1 / float64(i+1)
		}
	}
	slices.SortStableFunc(brief.Commits, func(a, b answer.Link) int { return b.Date.Compare(a.Date) })
	brief.Files = slices.AppendSeq([]string{}, maps.Keys(weights))
	slices.SortFunc(brief.Files, func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
	return nil
}

// addLinks joins links to list, which keeps one for each commit: a guess only if it has no other.
func addLinks(list, links []answer.Link) []answer.Link {
	for _, l := range links {
		i := slices.IndexFunc(list, func(other answer.Link) bool { return *other.Commit == *l.Commit })
		if i < 0 {
			list = append(list, l)
		} else if list[i].How == answer.Inferred {
			list[i] = l
		}
	}
	return list
}
