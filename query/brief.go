package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/document"
	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
)

// BriefRequest asks what someone needs to start on a bead.
type BriefRequest struct {
	BeadRequest
	// Related is the most related beads to give; 0 is the default.
	Related int
}

// Brief gathers a bead, the goals above it, the work before and under it, and what else may help.
func (s *Service) Brief(ctx context.Context, req BriefRequest) (*answer.Brief, error) {
	if err := cmp.Or(checkLimit(req.Related), req.OneStore("brief")); err != nil {
		return nil, err
	}
	return askAbout(ctx, s, req.BeadRequest, indexer.Latest, func(subject corpus.Named) (*answer.Brief, error) {
		b := subject.Beads
		around, err := b.Around(subject.Doc())
		if err != nil {
			return nil, err
		}
		brief, ok := briefFromGraph(around, subject.ID, b.ShowAt(around))
		if !ok {
			return nil, fmt.Errorf("%s is deleted or a memory; `show` prints it, and --at all briefs on a deleted bead", subject.ID)
		}
		brief.Bead, err = b.Hit(subject.Doc())
		if err != nil {
			return nil, err
		}
		if brief.Ready {
			for _, check := range checksFirst(around, []string{subject.ID}) {
				brief.Check = &check
			}
		}
		if err := addRecord(brief, b, cmp.Or(req.Related, defaultLimit)); err != nil {
			return nil, err
		}
		listed := listedIn(brief)
		brief.Bead.Neighbors = slices.DeleteFunc(brief.Bead.Neighbors, func(n answer.Neighbor) bool { return listed[n.ID] })
		brief.Meta = corpus.About(b)
		return brief, nil
	})
}

// briefFromGraph returns the parts of a brief that edges give, if the bead is in the graph.
func briefFromGraph(b *corpus.Beads, id, at string) (*answer.Brief, bool) {
	blast, ok := b.Blast(id)
	if !ok {
		return nil, false
	}
	brief := &answer.Brief{Readiness: blast.Readiness, Children: b.Graph.Outline(id)}
	for _, epic := range blast.Ancestors {
		ancestor := relative(b, epic.ID, at)
		if epic.Total > 0 {
			ancestor.Progress = &answer.Progress{Closed: epic.Closed, Total: epic.Total}
		}
		brief.Ancestors = append(brief.Ancestors, ancestor)
	}
	for _, step := range blast.Upstream {
		if step.Depth == 1 {
			blocker := relative(b, step.ID, at)
			blocker.Through = step.Through
			brief.Blockers = append(brief.Blockers, blocker)
		}
	}
	for i := range min(len(brief.Children), readChildren) {
		if child := &brief.Children[i]; child.Status == bead.Closed {
			child.CloseReason = b.Bead(child.ID).CloseReason
		}
	}
	return brief, true
}

// relative returns a bead of b to quote from. at is the --at with which show gives it.
func relative(b *corpus.Beads, id, at string) answer.Relative {
	whole := b.Bead(id)
	return answer.Relative{Hit: answer.Hit{Record: whole.Record(), Bead: whole, At: at, Store: b.Store.Label}}
}

// listedIn returns the ids of the beads that a brief has.
func listedIn(brief *answer.Brief) map[string]bool {
	listed := map[string]bool{brief.Bead.Bead.ID: true}
	for _, r := range slices.Concat(brief.Ancestors, brief.Blockers, brief.Related) {
		listed[r.Record.ID] = true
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
func traced(b *corpus.Beads, children []answer.Child) []answer.Child {
	updated := map[string]time.Time{}
	for _, child := range children {
		doc, _ := b.Find(child.ID)
		updated[child.ID] = b.Snapshot.Updated(doc)
	}
	latest := slices.SortedStableFunc(slices.Values(children), func(a, b answer.Child) int {
		return cmp.Or(order.Bools(a.Status == bead.Open, b.Status == bead.Open), updated[b.ID].Compare(updated[a.ID]))
	})
	return latest[:min(len(latest), tracedChildren)]
}

// addRecord gives a brief what the project's record has on its bead, with at most limit records that may help.
func addRecord(brief *answer.Brief, b *corpus.Beads, limit int) error {
	brief.Commits = []answer.Link{}
	brief.Files = []string{}
	brief.Nearby = []string{}
	repo, err := code.Open(b)
	if errors.Is(err, indexer.ErrNoCode) {
		return addRelated(brief, b, nil, limit)
	}
	if err != nil {
		return err
	}
	addCode(brief, b, repo)
	if err := addRelated(brief, b, repo.DocumentsNamedBy(brief.Bead.Bead), limit); err != nil {
		return err
	}
	addNearby(brief, repo)
	return repo.Err()
}

// addNearby gives a brief with few files those of the work that may help. A file
// tells the more, the more of that work changed it, and the fewer others with it.
func addNearby(brief *answer.Brief, repo *code.Code) {
	const fewFiles, mostNearby = 3, 5
	if len(brief.Files) >= fewFiles {
		return
	}
	weights := map[string]float64{}
	for place, r := range brief.Related {
		var files []string
		switch r.Record.Kind {
		case record.Bead:
			files = repo.Files(r.Record.ID)
		case record.Commit:
			files = repo.FilesOfCommit(r.Origin.Commit)
		}
		for _, file := range files {
			if !document.Is(file) && !slices.Contains(brief.Files, file) {
				weights[file] += 1 / math.Sqrt(float64(len(files)*(place+1)))
			}
		}
	}
	brief.Nearby = append(brief.Nearby, byWeight(weights)[:min(len(weights), mostNearby)]...)
}

// byWeight returns the keys of weights, the weightiest first.
func byWeight(weights map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
}

// addCode gives a brief the commits and files of its bead, and of the children that are traced.
func addCode(brief *answer.Brief, b *corpus.Beads, repo *code.Code) {
	ids := []string{brief.Bead.Bead.ID}
	for _, child := range traced(b, brief.Children) {
		ids = append(ids, child.ID)
		brief.Traced++
	}
	// A file tells the more, the more beads have it and the earlier they list it.
	weights := map[string]float64{}
	for _, id := range ids {
		brief.Commits = addLinks(brief.Commits, repo.Work(id))
		for i, file := range repo.Files(id) {
			weights[file] += 1 / float64(i+1)
		}
	}
	slices.SortStableFunc(brief.Commits, func(a, b answer.Link) int { return b.Date.Compare(a.Date) })
	brief.Files = append(brief.Files, byWeight(weights)...)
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
