package rank

import (
	"iter"
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

const (
	// maxGuesses bounds the work that one question's unknown words can cause.
	maxGuesses = 12
	// maxGuessed is the longest word that is split or repaired.
	maxGuessed = 32
	// maxReads is how many beads are read to check a guess.
	maxReads = 24
)

// splits yields the ways in which word is two words of the store, and the beads
// that have both.
func (v *vocabulary) splits(word string) iter.Seq2[int, []snapshot.Posting] {
	return func(yield func(int, []snapshot.Posting) bool) {
		if len(word) > maxGuessed || !analysis.IsASCII(word) {
			return
		}
		for cut := 2; cut < len(word); cut++ {
			head, tail := word[:cut], word[cut:]
			// Letters and digits part anywhere (sha 256); words need some length.
			if (head[cut-1] > '9') == (tail[0] > '9') && (len(tail) < 3 || cut < 3 && len(tail) < 6 || tail[0] <= '9') ||
				isStop(head) || isStop(tail) {
				continue
			}
			head, tail = analysis.Stem(head), analysis.Stem(tail)
			if !v.snap.Knows(head) || !v.snap.Knows(tail) {
				continue
			}
			both := commonPostings(v.postings(head), v.postings(tail))
			if len(both) > 0 && !yield(cut, both) {
				return
			}
		}
	}
}

// split reads a word that the store lacks as two that stand together in it.
func (v *vocabulary) split(word string) (head, tail string, ok bool) {
	for cut, both := range v.splits(word) {
		head, tail = word[:cut], word[cut:]
		if len(both) > maxReads || len(v.verified(both, v.standTogether(head, tail))) > 0 {
			return head, tail, true
		}
	}
	return "", "", false
}

// findSplit lets a word that the store has, such as worktree, also match "work
// tree". The index has no positions, so the beads with both halves must be read:
// that is done only while they are few, and the word itself is rare.
func (v *vocabulary) findSplit(c *concept) {
	if len(c.postings) > maxReads {
		return
	}
	for cut, both := range v.splits(c.word) {
		head, tail := c.word[:cut], c.word[cut:]
		both = slices.DeleteFunc(both, c.has)
		if len(both) > maxReads {
			continue
		}
		both = v.verified(both, v.standTogether(head, tail))
		if len(both) > 0 {
			c.halves = append(c.halves, head)
			c.postings = mergePostings(c.postings, both)
		}
	}
}

func (c *concept) has(p snapshot.Posting) bool {
	_, found := c.posting(p.Doc)
	return found
}

// standTogether returns a test for two words that follow each other, whether
// apart or as parts of an identifier.
func (v *vocabulary) standTogether(head, tail string) func(*record.Record) bool {
	stem := analysis.Stem(tail)
	stem = stem[:min(len(stem), max(len(stem)-1, 3))] // see analysis.Stem
	together := func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc([]string{" ", "-", "_", ".", "/", ""}, func(gap string) bool { return strings.Contains(text, head+gap+stem) })
	}
	return func(r *record.Record) bool { return v.has(r, together) }
}
