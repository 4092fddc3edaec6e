package query

import (
	"maps"
	"math"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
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
func addRelated(brief *answer.Brief, b *corpus.Beads, limit int) error {
	subject := brief.Bead.Bead
	c := corpus.Join(b)
	closed, err := filter.Select(c, filter.Parse("status:closed").Filters...)
	if err != nil {
		return err
	}
	listed := listedIn(brief)
	add := func(id, relation string) {
		if !listed[id] && len(brief.Related) < limit {
			listed[id] = true
			related := relative(b, id, b.ShowAt(b))
			related.Relation = relation
			brief.Related = append(brief.Related, related)
		}
	}
	memories, err := memoriesFor(c, subject)
	if err != nil {
		return err
	}
	for _, hit := range memories {
		add(hit.Record.ID, "")
	}
	isClosed := keeping(b, closed.Passing())
	for _, n := range brief.Bead.Neighbors {
		if isClosed(n.ID) && informs(n.Relation) {
			add(n.ID, n.Relation)
		}
	}
	closed.Drop(b.SetOf(slices.Collect(maps.Keys(listed))...))
	for _, hit := range resembling(b.Snapshot, brief.Bead.Record, closed, limit) {
		add(b.IDOf(hit.Doc), "")
	}
	return nil
}

// resembling returns those of the selected beads that are about much the same as r, the best first.
func resembling(snap *snapshot.Snapshot, r *record.Record, among *filter.Selection, limit int) []rank.Hit {
	like := among.Query(syntax.Question{})
	like.Limit = limit
	like.Like = r
	result := rank.Search(snap, like)
	asked := max(sumOf(result.Weights, math.MaxUint64), leastWords*rank.Rarest(snap))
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
func memoriesFor(c *corpus.Corpus, b *bead.Bead) ([]rank.Hit, error) {
	memories, err := filter.Select(c, filter.Parse("in:memories").Filters...)
	if err != nil {
		return nil, err
	}
	query := memories.Query(syntax.Question{}.WithProse(b.Title + "\n" + b.Description[:min(len(b.Description), memoryText)]))
	query.Limit = mostMemories
	result := rank.Search(c.Snapshot, query)
	return slices.DeleteFunc(result.Hits, func(hit rank.Hit) bool {
		var shared uint64
		for _, m := range hit.Matches {
			shared |= m.Words
		}
		return sumOf(result.Weights, shared) < memoryWords*rank.Rarest(c.Snapshot)
	}), nil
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
