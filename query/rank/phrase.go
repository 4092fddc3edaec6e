package rank

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// phrase is words in a row, in any case and with any punctuation between them.
// The index has no positions, so only reading a record tells whether it has one.
type phrase struct {
	within searched
	typed  string
	// readings holds the words as they are written and, if some are joined by
	// bars, with each such run as a choice.
	readings []reading
}

// reading lists the folded words that may stand in each place of a phrase.
type reading [][]string

func (c searched) newPhrase(text string) *phrase {
	var written, chosen reading
	end := 0
	analysis.Scan(text, func(t analysis.Token) {
		if !t.IsWord() {
			return
		}
		word := analysis.Fold(text[t.Start:t.End])
		written = append(written, []string{word})
		if end > 0 && text[end:t.Start] == "|" {
			chosen[len(chosen)-1] = append(chosen[len(chosen)-1], word)
		} else {
			chosen = append(chosen, []string{word})
		}
		end = t.End
	})
	p := &phrase{within: c, typed: text, readings: []reading{written}}
	if len(chosen) < len(written) {
		p.readings = append(p.readings, chosen)
	}
	return p
}

// possible returns those of docs that have all the words. It adds to beyondProse
// the versions that have one in a field in which twins may differ.
func (p *phrase) possible(docs, beyondProse *snapshot.Set) *snapshot.Set {
	docs = docs.Clone()
	if len(p.readings[0]) == 0 {
		beyondProse.InPlaceUnion(docs)
	}
	options := p.within.snap.NewSet() // the versions with a word of the present place
	analysis.Scan(p.typed, func(t analysis.Token) {
		token := p.typed[t.Start:t.End]
		narrows := t.IsWord() || t.Kind == analysis.Pair && len(p.readings) == 1
		if !narrows || t.Pos >= maxConcepts {
			return
		}
		for _, posting := range p.within.postings(analysis.Term(token, t.Kind)) {
			options.Set(uint(posting.Doc))
			if posting.Fields&^record.ProseFields != 0 {
				beyondProse.Set(uint(posting.Doc))
			}
		}
		after := p.typed[t.End:]
		if t.Pos == 0 && strings.HasPrefix(after, "-") {
			prefixed := p.within.snap.Containing(token + "-") // the prefix of an id is not indexed
			options.InPlaceUnion(prefixed)
			beyondProse.InPlaceUnion(prefixed)
		}
		if !strings.HasPrefix(after, "|") {
			docs.InPlaceIntersection(options)
			options.ClearAll()
		}
	})
	return docs
}

// in reports whether r has the phrase. One without a word is looked for as it is.
func (p *phrase) in(r *record.Record) bool {
	return p.within.has(r, func(text string) bool {
		if len(p.readings[0]) == 0 {
			return strings.Contains(text, p.typed)
		}
		return slices.ContainsFunc(p.readings, func(r reading) bool { return r.in(text) })
	})
}

func (r reading) in(text string) (found bool) {
	ascii := analysis.IsASCII(text)
	if ascii { // most texts lack a word, which a search shows much sooner than a scan
		lower := strings.ToLower(text)
		for _, options := range r {
			if !slices.ContainsFunc(options, func(word string) bool { return strings.Contains(lower, word) }) {
				return false
			}
		}
	}
	// open holds the lengths of the matches that are under way.
	var open []int
	analysis.Scan(text, func(t analysis.Token) {
		if found || !t.IsWord() {
			return
		}
		word := text[t.Start:t.End]
		if !ascii && !analysis.IsASCII(word) {
			word = analysis.Fold(word)
		}
		if len(open) == 0 && !r.allows(0, word) {
			return
		}
		open = slices.DeleteFunc(append(open, 0), func(place int) bool { return !r.allows(place, word) })
		for i := range open {
			open[i]++
			found = found || open[i] == len(r)
		}
	})
	return found
}

func (r reading) allows(place int, word string) bool {
	for _, option := range r[place] {
		if len(word) == len(option) && strings.EqualFold(word, option) {
			return true
		}
	}
	return false
}

// hasWord reports whether a word of text, folded, passes test.
func hasWord(text string, test func(word string) bool) (found bool) {
	analysis.Scan(text, func(t analysis.Token) { found = found || test(analysis.Fold(text[t.Start:t.End])) })
	return found
}
