package rank

import (
	"slices"
	"strings"
	"sync"

	"github.com/blugelabs/bluge/analysis/lang/da"
	"github.com/blugelabs/bluge/analysis/lang/de"
	"github.com/blugelabs/bluge/analysis/lang/es"
	"github.com/blugelabs/bluge/analysis/lang/fi"
	"github.com/blugelabs/bluge/analysis/lang/fr"
	"github.com/blugelabs/bluge/analysis/lang/hu"
	"github.com/blugelabs/bluge/analysis/lang/it"
	"github.com/blugelabs/bluge/analysis/lang/nl"
	"github.com/blugelabs/bluge/analysis/lang/no"
	"github.com/blugelabs/bluge/analysis/lang/pt"
	"github.com/blugelabs/bluge/analysis/lang/ro"
	"github.com/blugelabs/bluge/analysis/lang/ru"
	"github.com/blugelabs/bluge/analysis/lang/sv"
	"github.com/blugelabs/bluge/analysis/lang/tr"

	"bd-explore/indexer/analysis"
)

// languages holds the folded function words of each Snowball language but English.
var languages = sync.OnceValue(func() (all []map[string]bool) {
	for _, list := range [][]byte{
		da.StopWordsBytes, de.StopWordsBytes, es.StopWordsBytes, fi.StopWordsBytes, fr.StopWordsBytes, hu.StopWordsBytes, it.StopWordsBytes,
		nl.StopWordsBytes, no.StopWordsBytes, pt.StopWordsBytes, ro.StopWordsBytes, ru.StopWordsBytes, sv.StopWordsBytes, tr.StopWordsBytes,
	} {
		words := map[string]bool{}
		for line := range strings.Lines(string(list)) {
			line, _, _ = strings.Cut(line, "|")
			line, _, _ = strings.Cut(line, "#")
			for word := range strings.FieldsSeq(line) {
				words[analysis.Fold(word)] = true
			}
		}
		all = append(all, words)
	}
	return all
})

// foreignStops returns the function words of the language of some folded words, or nil
// if that is English. Many are English words too (die, war, os), so the language must
// account for more of them than English does, and for two unless the text has accents.
func foreignStops(words []string, hasAccents bool) (stops map[string]bool) {
	count := func(isStop func(string) bool) (n int) {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			if isStop(word) {
				n++
			}
		}
		return n
	}
	most := count(isStop)
	if !hasAccents {
		most = max(most, 1)
	}
	for _, language := range languages() {
		if n := count(func(word string) bool { return language[word] }); n > most {
			most = n
			stops = language
		}
	}
	return stops
}
