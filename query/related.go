package query

import (
	"context"
	"math"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

const (
	// A bead resembles another if its score is this share of the weight of that one's
	// words. A long bead has many of anyone's words by chance, but scores little by them.
	leastResemblance = 0.45
	// A bead with few telling words is taken to have this many rare ones, so that
	// sharing a common word or two with it is not enough.
	leastWords = 10
	// Beside a close resemblance, one below this share of it adds nothing.
	leastOfBest = 0.6

	// A memory bears on a bead if the words that they share weigh as much as this
	// many rare ones. It is too short to resemble one as a whole.
	memoryWords = 1.5
	// memoryText is how much of a bead's description is held against memories, in bytes.
	memoryText = 2 << 10
	// mostMemories keeps room in the list for beads.
	mostMemories = 3
)

// addRelated gives a brief at most limit of the closed beads and memories that it
// lacks. What someone has tied to the bead comes before what resembles it.
func (v *view) addRelated(ctx context.Context, brief *answer.Brief, limit int) error {
	subject := brief.Bead.Bead
	closed, err := v.filter(ctx, []syntax.Filter{{Name: statusFilter.Name, Values: []string{bead.Closed}}})
	if err != nil {
		return err
	}
	listed := listedIn(brief)
	add := func(r answer.Relative) {
		if !listed[r.Bead.ID] && len(brief.Related) < limit {
			listed[r.Bead.ID] = true
			brief.Related = append(brief.Related, r)
		}
	}
	at := v.atFor(v)
	for _, hit := range v.memoriesFor(subject) {
		add(v.relative(hit.Doc, at))
	}
	for _, n := range brief.Bead.Neighbors {
		doc, found := v.find(n.ID)
		if found && closed.allowed.Test(uint(doc)) && informs(n.Relation) {
			tied := v.relative(doc, at)
			tied.Relation = n.Relation
			add(tied)
		}
	}
	for id := range listed {
		for _, doc := range v.snap.Versions(id) {
			closed.allowed.Clear(uint(doc))
		}
	}
	for _, hit := range v.resembling(subject, closed, limit) {
		doc, _ := v.find(hit.Bead.ID)
		add(v.relative(doc, at))
	}
	return nil
}

// resembling returns those of the selected beads that are about much the same as b, the best first.
func (v *view) resembling(b *bead.Bead, among *selection, limit int) []rank.Hit {
	like := pool(v).query(SearchRequest{Limit: limit}, syntax.Question{}, among)
	like.Like = b
	result := rank.Search(v.snap, like)
	asked := max(sumOf(result.Weights, math.MaxUint64), leastWords*rank.Rarest(v.snap))
	least := leastResemblance * asked
	for _, hit := range result.Hits {
		least = max(least, leastOfBest*hit.Score)
	}
	return slices.DeleteFunc(result.Hits, func(hit rank.Hit) bool { return hit.Score < least })
}

// informs reports whether a closed neighbour may hold something that work on a bead needs.
// One that came after it, or that only has its id, as a rule does not.
func informs(relation string) bool {
	_, blocks := bead.Edge{Type: bead.Blocks}.Relations()
	return relation != blocks && relation != answer.MentionedBy
}

// memoriesFor returns the memories that bear on a bead, the best first.
func (v *view) memoriesFor(b *bead.Bead) []rank.Hit {
	memories := &selection{allowed: v.snap.Having(snapshot.Type, bead.Memory), wantedTombstones: v.snap.NewSet()}
	if memories.allowed.None() {
		return nil
	}
	question := Parse("").WithProse(b.Title + "\n" + b.Description[:min(len(b.Description), memoryText)])
	result := rank.Search(v.snap, pool(v).query(SearchRequest{Limit: mostMemories}, question, memories))
	return slices.DeleteFunc(result.Hits, func(hit rank.Hit) bool {
		var shared uint64
		for _, m := range hit.Matches {
			shared |= m.Words
		}
		return sumOf(result.Weights, shared) < memoryWords*rank.Rarest(v.snap)
	})
}

// sumOf adds up the weights of the words whose bits are set.
func sumOf(weights []float64, words uint64) float64 {
	total := 0.0
	for i, weight := range weights {
		if words>>i&1 == 1 {
			total += weight
		}
	}
	return total
}
