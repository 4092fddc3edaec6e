package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// mostGone is the most lines that a change may take from a file. Whoever takes more is replacing the design.
	mostGone = 100
	// A change that takes leastRemoval lines and puts few back removes a feature, or moves it to another file.
	leastRemoval = 20
	// largestText bounds the work. A larger file is data, or a program's output.
	largestText = 1 << 20

	// Fixes differ by the lines that they put in a file. A tiny one needs each of its words, a small one
	// each value, and a middling one all but leastShare. A larger one is mostly new work, and only its checks count.
	tinyFix     = 2
	smallFix    = 8
	middlingFix = 40
	leastShare  = 0.25
)

// Change is what has become of a committed file.
type Change struct {
	// Lines numbers those of its lines that are nowhere in it now, and gone holds them.
	Lines []int
	gone  []string
	// dropped holds those among them that are checks, and have nothing in their place.
	dropped []string
	// lost holds the words of which it has fewer, and fresh the lines of which it has more.
	lost, fresh bag
}

// Compare returns the change from one text to another. Only the lines that pass isEdited count as gone.
func Compare(committed, now string, isEdited func(line string) bool) *Change {
	if max(len(committed), len(now)) > largestText {
		return &Change{}
	}
	written := strings.Split(committed, "\n")
	was, is := codeOf(committed), codeOf(now)
	fewer := surplus(was, is)
	c := &Change{lost: lostWords(wordsOf(was...), wordsOf(is...)), fresh: surplus(is, was)}
	isLost := func(word string) bool { return c.lost[word] > 0 }
	for _, d := range lcs.DiffLines(was, is) {
		for i := d.Start; i < d.End; i++ {
			if fewer[was[i]] == 0 || !isEdited(written[i]) || !slices.ContainsFunc(wordsOf(was[i]), isLost) {
				continue
			}
			if len(c.gone) == mostGone {
				return &Change{}
			}
			c.Lines = append(c.Lines, i+1)
			c.gone = append(c.gone, was[i])
			if isCheck(was[i]) && d.ReplStart == d.ReplEnd {
				c.dropped = append(c.dropped, was[i])
			}
		}
	}
	return c
}

func isCheck(line string) bool { return hasAny(wordsOf(line)[:1], "if unless guard assert defer") }

// lostWords returns the surplus of words, without the names that were only changed:
// those that were used several times, and have given way to a new one that is used as often.
func lostWords(was, is []string) bag {
	lost := surplus(was, is)
	before, after := surplus(was, nil), surplus(is, nil)
	usesOfNew := map[int]bool{}
	for word, uses := range after {
		usesOfNew[uses] = usesOfNew[uses] || before[word] == 0
	}
	maps.DeleteFunc(lost, func(word string, uses int) bool {
		return uses > 1 && after[word] == 0 && usesOfNew[uses] && !isValue(word)
	})
	return lost
}

// Loss is what a change takes from a fix.
type Loss struct {
	// Line is a check that is gone, or else the line that loses most.
	Line string
	// Share is the part of the fix's words that is gone.
	Share float64

	// words holds those that are gone, and lines counts all that the fix put in the file.
	words []string
	lines int
	// isReverted is set if something that the fix took out is back.
	isReverted bool
}

// Undoes reports whether the change takes back a part of the fix that turned the file from before to after.
func (c *Change) Undoes(before, after string) (loss Loss, isUndone bool) {
	broken, fixed := codeOf(before), codeOf(after)
	put := surplus(fixed, broken)
	brought := surplus(wordsOf(fixed...), wordsOf(broken...))
	lines, words := put.size(), brought.size()

	// A word that goes from many other places too is not being taken from the fix.
	lost := maps.Clone(c.lost)
	maps.DeleteFunc(lost, func(word string, count int) bool { return count > 2*brought[word] })
	mostTaken := 0
	check := ""
	for _, line := range c.gone {
		if !put.take(line) {
			continue
		}
		taken := 0
		for _, word := range wordsOf(line) {
			if lost.take(word) && brought.take(word) {
				loss.words = append(loss.words, word)
				taken++
			}
		}
		if taken > mostTaken {
			mostTaken, loss.Line = taken, line
		}
		if taken > 0 && slices.Contains(c.dropped, line) {
			check = cmp.Or(check, line)
		}
	}
	if mostTaken == 0 || c.removesMoreThan(lines-put.size()) {
		return loss, false
	}
	loss.Line = cmp.Or(check, loss.Line)
	loss.Share = 1 - float64(brought.size())/float64(words)
	loss.lines = lines
	loss.isReverted = c.restores(surplus(broken, fixed))
	switch {
	case loss.isReverted, check != "", lines <= tinyFix:
		return loss, true
	case lines <= smallFix && slices.ContainsFunc(loss.words, isValue):
		return loss, true
	}
	return loss, lines <= middlingFix && loss.Share >= leastShare
}

// removesMoreThan reports whether some lines of a fix go because the code that they mended does.
func (c *Change) removesMoreThan(lines int) bool {
	gone := len(c.gone)
	return gone >= leastRemoval && gone > 2*lines && gone > 4*c.fresh.size()
}

// restores reports whether the change brings back one of some lines, other than a stock phrase such as "return nil".
func (c *Change) restores(lines bag) bool {
	const stockWords = 2
	for line := range lines {
		if c.fresh[line] > 0 && len(wordsOf(line)) > stockWords {
			return true
		}
	}
	return false
}
