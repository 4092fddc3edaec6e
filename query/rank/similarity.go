package rank

import (
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/bead"
)

// comparedText is how much of a description is compared, in bytes.
const comparedText = 1 << 10

// Wording is the words by which a bead is compared with another, as hashes of their terms.
type Wording struct {
	// Title is in the title's order.
	Title []uint64
	// title and all are sorted and have each word once. all has the description's too.
	title, all []uint64
}

// Similarity is how alike two beads read, from 0 to 1 in steps of 0.01: the mean
// of the overlap of their titles' words, and that of their titles' and descriptions'.
// It depends on the two beads alone.
func Similarity(a, b Wording) float64 {
	return math.Round(100*(TitleOverlap(a, b)+overlap(a.all, b.all))/2) / 100
}

// TitleOverlap is the first half of Similarity.
func TitleOverlap(a, b Wording) float64 { return overlap(a.title, b.title) }

// Shared counts the words that two beads have in common.
func Shared(a, b Wording) int { return countShared(a.all, b.all) }

// overlap is the cosine of two sorted sets.
func overlap(a, b []uint64) float64 {
	return float64(countShared(a, b)) / math.Sqrt(float64(max(1, len(a)*len(b))))
}

func countShared(a, b []uint64) (shared int) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared++
			i++
			j++
		}
	}
	return shared
}

// Worder makes Wordings. It remembers the words it has met, and serves one goroutine.
type Worder struct {
	// hashes has 0 for a word that does not count.
	hashes map[string]uint64
}

// Title returns the wording of a bead that has only a title.
func (w *Worder) Title(title string) Wording {
	words := w.words(title)
	set := setOf(words)
	return Wording{Title: words, title: set, all: set}
}

// Bead returns the wording of a bead. What happened later, in notes and comments, is no part of it.
func (w *Worder) Bead(b *bead.Bead) Wording {
	wording := w.Title(b.Title)
	description := b.Description[:min(len(b.Description), comparedText)]
	wording.all = setOf(append(w.words(description), wording.title...))
	return wording
}

func setOf(words []uint64) []uint64 {
	set := slices.Clone(words)
	slices.Sort(set)
	return slices.Compact(set)
}

func (w *Worder) words(text string) []uint64 {
	if w.hashes == nil {
		w.hashes = map[string]uint64{}
	}
	words := make([]uint64, 0, len(text)/6+1)
	analysis.Scan(text, func(t analysis.Token) {
		if !t.IsWord() {
			return
		}
		word := text[t.Start:t.End]
		hash, known := w.hashes[word]
		if !known {
			// A single letter may be all that tells two titles apart: plan A, plan B.
			if !isStop(analysis.Fold(word)) || len(word) == 1 && word[0] <= 'Z' {
				hash = xxhash.Sum64String(analysis.Term(word, t.Kind))
			}
			w.hashes[strings.Clone(word)] = hash
		}
		if hash != 0 {
			words = append(words, hash)
		}
	})
	return words
}
