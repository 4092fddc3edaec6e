package query

import (
	"cmp"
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
	// askedText is how much of a bead's description is held against the record, in bytes.
	askedText = 2 << 10
	// A record may help if the words that it shares with a bead weigh as much as this many
	// rare ones. A memory is short, and needs fewer.
	sharedWords = 2.5
	memoryWords = 1.2
	// mostWords is the share of its words that will do in any case.
	mostWords = 0.6
	// Beside a close resemblance, one below this share of it adds nothing.
	leastOfBest = 0.6
	// mostMemories keeps room in the list for the other kinds.
	mostMemories = 3
	// namedSections is how many sections of the documents that a bead names are quoted.
	namedSections = 3
)

// helpers finds what in the project's record may help with a brief's bead.
type helpers struct {
	brief  *answer.Brief
	beads  *corpus.Beads
	corpus *corpus.Corpus
	// listed holds the ids of the records that the brief has.
	listed map[string]bool
	limit  int
	// search ranks records by the bead. Its title is the question, and its description a wording.
	search func(among *snapshot.Set, limit int) *rank.Result
}

func newHelpers(b *briefing, limit int) helpers {
	c := corpus.Join(b.beads).WithWritings()
	subject := b.Bead.Bead
	all, _ := filter.Select(c) // no filter cannot fail
	query := all.Query(syntax.Question{Text: subject.Title})
	query.Wordings = []string{subject.Description[:min(len(subject.Description), askedText)]}
	return helpers{b.Brief, b.beads, c, b.listed(), limit, rank.Searcher(c.Snapshot, query)}
}

// addRelated adds the documents that the bead names, and at most limit of the
// memories, closed beads, commits and documents that the brief lacks. What someone has tied to
// the bead comes before what resembles it. named holds the paths that the bead names.
func (b *briefing) addRelated(named []string, limit int) error {
	h := newHelpers(b, limit)
	h.addNamed(named)
	for _, hit := range h.resembling(h.corpus.Snapshot.OfKinds(record.Memory), mostMemories, memoryWords) {
		h.add(hit, "")
	}
	closed, err := filter.Select(h.corpus, filter.Parse("status:closed").Filters...)
	if err != nil {
		return err
	}
	candidates := closed.Passing()
	for _, n := range b.Bead.Neighbors {
		if doc, found := b.beads.Find(n.ID); found && candidates.Test(uint(doc)) && informs(n.Relation) {
			h.add(h.quote(doc), n.Relation)
		}
	}
	candidates.InPlaceDifference(b.beads.SetOf(slices.Collect(maps.Keys(h.listed))...))
	beads := h.resembling(candidates, limit, sharedWords)
	unlisted := h.corpus.CollectWritings(func(w *corpus.Writings) *snapshot.Set {
		return w.Snapshot.All().Difference(w.SetOf(hashesOf(b.Commits), named))
	})
	writings := h.resembling(unlisted, 3*limit, sharedWords)
	// Each side takes a turn, since the words of a long document outweigh those of the bead that did the work.
	for i := range max(len(beads), len(writings)) {
		for _, side := range [][]answer.Relative{beads, writings} {
			if i < len(side) {
				h.add(side[i], "")
			}
		}
	}
	return nil
}

// addNamed quotes the sections of some documents that bear most on the bead or, if none does, their first.
func (h helpers) addNamed(paths []string) {
	for _, w := range h.corpus.Writings {
		sections := h.corpus.CollectWritings(func(*corpus.Writings) *snapshot.Set { return w.SetOf(nil, paths) })
		quoted := h.resembling(sections, namedSections, 0)
		for _, path := range paths {
			// A short document is quoted whole, and a long one is not left out.
			isQuoted := slices.ContainsFunc(quoted, func(r answer.Relative) bool { return r.Origin.Path == path })
			all := w.Sections(path)
			if len(all) > namedSections && isQuoted {
				continue
			}
			if len(all) > namedSections {
				all = all[:1]
			}
			for _, doc := range all {
				r := answer.Relative{Hit: w.Hit(doc)}
				if !slices.ContainsFunc(quoted, func(other answer.Relative) bool { return other.Record.ID == r.Record.ID }) {
					quoted = append(quoted, r)
				}
			}
		}
		h.brief.Documents = append(h.brief.Documents, quoted...)
	}
}

// add appends a record to those that may help, unless the brief has it, has another section of its document, or is full.
func (h helpers) add(r answer.Relative, relation string) {
	id := cmp.Or(r.Origin.Path, r.Record.ID)
	if !h.listed[id] && len(h.brief.Related) < h.limit {
		h.listed[id] = true
		r.Relation = relation
		h.brief.Related = append(h.brief.Related, r)
	}
}

// quote returns a version to quote from. A bead is given as it last was.
func (h helpers) quote(doc snapshot.Doc) answer.Relative {
	if h.corpus.Snapshot.Shape(doc).Kind().InStore() {
		return relative(h.beads, h.beads.IDOf(doc), h.beads.ShowAt(h.beads))
	}
	hit, _ := h.corpus.Hit(doc) // only a bead's surroundings can fail to be read
	return answer.Relative{Hit: hit}
}

// resembling returns at most limit of docs, the best first: those that share with the bead
// words that weigh as much as some rare ones.
func (h helpers) resembling(docs *snapshot.Set, limit int, rareWords float64) (found []answer.Relative) {
	if docs.None() {
		return nil
	}
	result := h.search(docs, limit)
	// A short bead has few words to share, so most of them will do.
	least := min(rareWords*rank.Rarest(h.corpus.Snapshot), mostWords*sumOf(result.Weights, math.MaxUint64))
	for _, hit := range result.Hits {
		// A long text has many of anyone's words by chance, but scores little by them.
		isClose := min(sumOf(result.Weights, wordsIn(hit)), hit.Score) >= least
		if !isClose || len(found) > 0 && hit.Score < leastOfBest*found[0].Score {
			continue
		}
		r := h.quote(hit.Doc)
		// A commit that changed only beads is no help: it is as a rule the one that filed this.
		if r.Origin.Commit != "" && h.corpus.Writings[0].Commits.Find(r.Origin.Commit).OnlyBeads() {
			continue
		}
		r.Score = hit.Score
		if r.Bead == nil {
			r.Matches = hit.Matches
			r.Weights = result.Weights
		}
		found = append(found, r)
	}
	return found
}

// wordsIn returns a bit for each of the question's words that a hit has.
func wordsIn(hit rank.Hit) (words uint64) {
	for _, m := range hit.Matches {
		words |= m.Words
	}
	return words
}

// sumOf adds up the weights of the words whose bits are set.
func sumOf(weights []float64, words uint64) (total float64) {
	for i, weight := range weights {
		if words>>i&1 == 1 {
			total += weight
		}
	}
	return total
}

// informs reports whether a closed neighbour may hold something that work on a bead needs.
// One that came after it, or that only has its id, as a rule does not.
func informs(relation string) bool {
	_, blocks := bead.Edge{Type: bead.Blocks}.Relations()
	return relation != blocks && relation != answer.MentionedBy
}

func hashesOf(links []answer.Link) (hashes []string) {
	for _, l := range links {
		hashes = append(hashes, *l.Commit)
	}
	return hashes
}
