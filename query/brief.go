package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	read := besideWritings(s.at(req.Scope, indexer.Latest))
	return askWith(ctx, s, req.Scope, read, corpus.IDs{Wanted: []string{req.ID}}, func(c *corpus.Corpus) (*answer.Brief, error) {
		b, err := newBriefing(c, req.ID)
		if err != nil {
			return nil, err
		}
		if b.Ready {
			b.Check = checkOf(b.around, b.id)
		}
		if err := b.addRecord(cmp.Or(req.Related, defaultLimit)); err != nil {
			return nil, err
		}
		if err := b.addNearby(); err != nil {
			return nil, err
		}
		listed := b.listed()
		b.Bead.Neighbors = slices.DeleteFunc(b.Bead.Neighbors, func(n answer.Neighbor) bool { return listed[n.ID] })
		b.Meta = corpus.About(b.beads)
		return b.Brief, nil
	})
}

// briefing is a brief being gathered.
type briefing struct {
	*answer.Brief
	id string
	// beads has the bead, and around is the moment in which its neighbours are.
	beads, around *corpus.Beads
	// repo is set by addRecord, if the beads have code.
	repo *code.Code
}

// newBriefing starts with the bead that a text names, and the parts that its edges give.
func newBriefing(c *corpus.Corpus, text string) (*briefing, error) {
	found, err := c.Resolve(text)
	if err != nil {
		return nil, err
	}
	subject := found[0]
	around, err := subject.Around(subject.Doc())
	if err != nil {
		return nil, err
	}
	blast, ok := around.Blast(subject.ID)
	if !ok {
		return nil, fmt.Errorf("%s is deleted or a memory; `show` prints it, and --at all briefs on a deleted bead", subject.ID)
	}
	brief := &answer.Brief{
		Readiness: blast.Readiness, Children: around.Graph.Outline(subject.ID),
		Commits: []answer.Link{}, Files: []string{}, Nearby: []string{},
	}
	at := subject.ShowAt(around)
	for _, epic := range blast.Ancestors {
		ancestor := relative(around, epic.ID, at)
		if epic.Total > 0 {
			ancestor.Progress = &answer.Progress{Closed: epic.Closed, Total: epic.Total}
		}
		brief.Ancestors = append(brief.Ancestors, ancestor)
	}
	for _, step := range blast.Upstream {
		if step.Depth == 1 {
			blocker := relative(around, step.ID, at)
			blocker.Through = step.Through
			brief.Blockers = append(brief.Blockers, blocker)
		}
	}
	for i := range min(len(brief.Children), readChildren) {
		if child := &brief.Children[i]; child.Status == bead.Closed {
			child.CloseReason = around.Bead(child.ID).CloseReason
		}
	}
	brief.Bead, err = subject.Hit(subject.Doc())
	return &briefing{Brief: brief, id: subject.ID, beads: subject.Beads, around: around}, err
}

// relative returns a bead of b to quote from. at is the --at with which show gives it.
func relative(b *corpus.Beads, id, at string) answer.Relative {
	whole := b.Bead(id)
	return answer.Relative{Hit: answer.Hit{Record: whole.Record(), Bead: whole, At: at, Store: b.Store.Label}}
}

// listed returns the ids of the beads that the brief has.
func (b *briefing) listed() map[string]bool {
	listed := map[string]bool{b.Bead.Bead.ID: true}
	for _, r := range slices.Concat(b.Ancestors, b.Blockers, b.Related) {
		listed[r.Record.ID] = true
	}
	for _, child := range b.Children {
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

// addRecord adds what the project's record has on the bead, with at most limit records that may help.
func (b *briefing) addRecord(limit int) (err error) {
	b.repo, err = code.Open(b.beads)
	if errors.Is(err, indexer.ErrNoCode) {
		return b.addRelated(nil, limit)
	}
	if err != nil {
		return err
	}
	b.addWork()
	return cmp.Or(b.addRelated(b.repo.DocumentsNamedBy(b.Bead.Bead), limit), b.repo.Err())
}

// addNearby gives a brief with few files those of the work that may help. A file
// tells the more, the more of that work changed it, and the fewer others with it.
func (b *briefing) addNearby() error {
	const fewFiles, mostNearby = 3, 5
	if b.repo == nil || len(b.Files) >= fewFiles {
		return nil
	}
	weights := map[string]float64{}
	for place, r := range b.Related {
		var files []string
		switch r.Record.Kind {
		case record.Bead:
			_, files = b.repo.Work(r.Record.ID)
		case record.Commit:
			files = b.repo.FilesOfCommit(r.Origin.Commit)
		}
		for _, file := range files {
			if !document.Is(file) && !slices.Contains(b.Files, file) {
				weights[file] += 1 / math.Sqrt(float64(len(files)*(place+1)))
			}
		}
	}
	b.Nearby = append(b.Nearby, order.ByWeight(weights)[:min(len(weights), mostNearby)]...)
	return b.repo.Err()
}

// addWork adds the commits and files of the bead, and of the children that are traced.
func (b *briefing) addWork() {
	ids := []string{b.Bead.Bead.ID}
	for _, child := range traced(b.beads, b.Children) {
		ids = append(ids, child.ID)
		b.Traced++
	}
	// A file tells the more, the more beads have it and the earlier they list it.
	weights := map[string]float64{}
	for _, id := range ids {
		links, files := b.repo.Work(id)
		b.Commits = addLinks(b.Commits, links)
		for i, file := range files {
			weights[file] += 1 / float64(i+1)
		}
	}
	slices.SortStableFunc(b.Commits, func(x, y answer.Link) int { return y.Date.Compare(x.Date) })
	b.Files = append(b.Files, order.ByWeight(weights)...)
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
