package code

import (
	"cmp"
	"maps"
	"slices"

	"bd-explore/indexer/analysis"
	"bd-explore/query/link"
)

// How far a commit or a bead accounts for some code.
const (
	// A commit of the lines' history weighs forChanging, and more by the share of their
	// words that it brought and the share of the lines that it was the last to change.
	forChanging = 0.5
	forMaking   = 1.0
	forLast     = 0.5
	// Of whole files, a commit weighs a line for each that it was the last to change, and forFile for each file that it changed.
	forFile = 0.1
	// forNaming is what a bead gains by naming the path. It only breaks ties.
	forNaming = 0.001
	// An epic is cited beside the child that did the work, or for want of one.
	epicFactor = 0.5
)

// weigh gives the steps their links and weights, and puts them in order.
func (t *tracer) weigh() {
	t.Steps = slices.SortedFunc(maps.Values(t.steps), func(a, b *Step) int { return cmp.Compare(a.Commit.Row, b.Commit.Row) })
	made := sharesMade(t.text, t.Steps)
	heaviest := 0.0
	for i, s := range t.Steps {
		switch {
		case t.text == "":
			s.Weight = float64(s.Lines) + forFile*float64(len(s.files))
		case s.onlyIfLive:
			s.Weight = forFile
		default:
			s.Weight = forChanging + forMaking*made[i] + forLast*float64(s.Lines)/float64(max(s.Lines, t.Lines, 1))
		}
		heaviest = max(heaviest, s.Weight)
	}
	for _, s := range t.Steps {
		s.Weight *= link.Focus(s.Commit) / heaviest
		// Git blames the commit at the edge of a shallow clone for all that came before it.
		if s.Commit.Cut {
			s.Weight = 0
		} else {
			s.Links = t.head.OfCommit(s.Commit)
		}
	}
	slices.Reverse(t.Steps) // of equals, the newest comes first
	slices.SortStableFunc(t.Steps, func(a, b *Step) int { return cmp.Compare(b.Weight, a.Weight) })
}

// sharesMade returns, for each of some steps in the order of their rows, the share of the
// words of text that it was the first to bring to the lines. To move or restyle them brings none.
func sharesMade(text string, steps []*Step) []float64 {
	unclaimed := wordsOf(text)
	all := len(unclaimed)
	shares := make([]float64, len(steps))
	for i, s := range steps {
		before := wordsOf(s.removed)
		left := len(unclaimed)
		for word := range wordsOf(s.added) {
			if !before[word] {
				delete(unclaimed, word)
			}
		}
		shares[i] = float64(left-len(unclaimed)) / float64(max(1, all))
	}
	return shares
}

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	analysis.Scan(text, func(t analysis.Token) {
		if t.IsWord() {
			words[text[t.Start:t.End]] = true
		}
	})
	return words
}
