package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/syntax"
)

// Report is Diff for release notes or a weekly report.
func (s *Service) Report(ctx context.Context, req DiffRequest) (*answer.Report, error) {
	return compare(ctx, s, req, report)
}

// report sorts the beads of a diff. after is its later end.
func report(d *answer.Diff, after *corpus.Corpus, filters []syntax.Filter) *answer.Report {
	r := &answer.Report{Ranges: d.Ranges, Meta: d.Meta}
	if r.Ranges == nil {
		r.Ranges = []answer.Range{d.Range}
	}
	passes, _ := passing(after, filters) // none do if a filter names what only the earlier end knows
	passes = passes.Difference(after.Chatter())
	var loose []answer.Ref
	for _, b := range after.Parts {
		w := reporter{b: b, listed: map[string]bool{}}
		loose = append(loose, w.addShipped(r, d.Closed)...)
		w.addRest(r, d, after.Own(b.Store, passes))
	}
	if loose != nil {
		r.Shipped = append(r.Shipped, answer.Shipment{Beads: loose})
	}
	for _, shipment := range r.Shipped {
		slices.SortStableFunc(shipment.Beads, byUrgency)
	}
	slices.SortStableFunc(r.Dropped, func(a, b answer.Closing) int { return byUrgency(a.Ref, b.Ref) })
	slices.SortStableFunc(r.InProgress, workByUrgency)
	slices.SortStableFunc(r.Reopened, byUrgency)
	slices.SortStableFunc(r.New, byUrgency)
	return r
}

func byUrgency(a, b answer.Ref) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), strings.Compare(a.ID, b.ID))
}

// reporter adds the beads of one store to a report.
type reporter struct {
	b      *corpus.Beads
	listed map[string]bool
}

// takes reports whether a bead is work of this store that the report lacks. From then on it has it.
func (w reporter) takes(r answer.Ref) bool {
	isWork := r.Type != bead.Memory && (&bead.Card{ID: r.ID, Type: r.Type}).IsWork()
	if r.Store != w.b.Store.Label || !isWork || w.listed[r.ID] {
		return false
	}
	w.listed[r.ID] = true
	return true
}

// countedEpics bounds the epics whose progress is counted, since they may lie one within the other.
const countedEpics = 200

// addShipped adds what was done under epics, and returns what was done under none.
func (w reporter) addShipped(r *answer.Report, closed []answer.Closing) (loose []answer.Ref) {
	graph := w.b.Graph
	under := map[string][]answer.Ref{}
	for _, c := range closed {
		if c.Store == w.b.Store.Label && !c.Dropped {
			epic := graph.EpicOf(c.ID)
			under[epic] = append(under[epic], c.Ref)
		}
	}
	epics := slices.DeleteFunc(slices.Sorted(maps.Keys(under)), func(id string) bool { return id == "" })
	for _, id := range epics {
		w.listed[id] = true
	}
	isListed := func(ref answer.Ref) bool { return !w.takes(ref) }
	for i, id := range epics {
		doc, _ := w.b.Find(id)
		epic := &answer.Epic{Ref: w.b.Ref(doc)}
		if i < countedEpics {
			epic.Closed, epic.Total = graph.Progress(id)
		}
		r.Shipped = append(r.Shipped, answer.Shipment{Epic: epic, Beads: slices.DeleteFunc(under[id], isListed)})
	}
	return slices.DeleteFunc(under[""], isListed)
}

// addRest adds what was not shipped. passes holds the beads of the later end that the request is about.
func (w reporter) addRest(r *answer.Report, d *answer.Diff, passes *snapshot.Set) {
	for _, c := range d.Closed {
		if w.takes(c.Ref) {
			r.Dropped = append(r.Dropped, c)
		}
	}
	for _, e := range d.Removed {
		if e.Status != bead.Closed && w.takes(e.Ref) {
			r.Dropped = append(r.Dropped, answer.Closing{Ref: e.Ref, Reason: answer.Gone})
		}
	}
	snapshot.Each(w.b.Snapshot.Having(snapshot.Status, bead.InProgress).Intersection(passes), func(doc snapshot.Doc) {
		if ref := w.b.Ref(doc); w.takes(ref) {
			r.InProgress = append(r.InProgress, answer.Work{Ref: ref, Assignee: w.b.Snapshot.Bead(doc).Assignee})
		}
	})
	for _, e := range d.Changed {
		if e.Kind == answer.KindReopened && w.takes(e.Ref) {
			r.Reopened = append(r.Reopened, e.Ref)
		}
	}
	for _, e := range d.Added {
		if w.takes(e.Ref) {
			r.New = append(r.New, e.Ref)
		}
	}
}
