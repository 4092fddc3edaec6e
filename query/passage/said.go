package passage

import (
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/analysis"
)

// A text has been said if most of its runs of words have, whatever their case, wrapping and punctuation.
const (
	runLength = 4
	mostRuns  = 0.8
	// leastRuns keeps a short line, which many texts have by chance, from being a repetition.
	leastRuns = 3
)

// said holds the runs that have been quoted, each with the document that has it.
type said map[uint64]int

// runsOf returns a hash of each runLength words in a row. The text's numbers go into
// every hash, since a sentence that gives another figure says something else.
func runsOf(text string) (runs []uint64) {
	var words []uint64
	var numbers uint64
	text = strings.ToLower(text)
	analysis.Scan(text, func(t analysis.Token) {
		if !t.IsWord() {
			return
		}
		word := text[t.Start:t.End]
		hash := xxhash.Sum64String(word)
		words = append(words, hash)
		if strings.Trim(word, "0123456789") == "" {
			numbers = bits.RotateLeft64(numbers, 1) ^ hash
		}
	})
	for i := range max(0, len(words)-runLength+1) {
		run := numbers
		for _, word := range words[i : i+runLength] {
			run = bits.RotateLeft64(run, 1) ^ word
		}
		runs = append(runs, run)
	}
	return runs
}

func (s said) add(runs []uint64, doc int) {
	for _, run := range runs {
		s[run] = doc
	}
}

// who reports whether a text with those runs has been said, and in which document.
func (s said) who(runs []uint64) (doc int, repeats bool) {
	known := 0
	for _, run := range runs {
		if by, isKnown := s[run]; isKnown {
			doc = by
			known++
		}
	}
	return doc, len(runs) >= leastRuns && float64(known) >= mostRuns*float64(len(runs))
}
