package rank

import (
	"bytes"
	"slices"
	"strings"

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

// languages holds the function words of each Snowball language but English, one at the start of each line.
var languages = [...][]byte{
	da.StopWordsBytes, de.StopWordsBytes, es.StopWordsBytes, fi.StopWordsBytes, fr.StopWordsBytes, hu.StopWordsBytes, it.StopWordsBytes,
	nl.StopWordsBytes, no.StopWordsBytes, pt.StopWordsBytes, ro.StopWordsBytes, ru.StopWordsBytes, sv.StopWordsBytes, tr.StopWordsBytes,
}

// foreignStops returns, folded, those of some words that are function words of their language,
// unless that is English. Many are English words too (die, war, os), so the language must
// account for more of them than English does, and for two unless one has an accent.
func foreignStops(words []string) (stops map[string]bool) {
	const enough = 40 // words to tell a language by
	words = slices.Compact(slices.Sorted(slices.Values(words[:min(len(words), enough)])))
	among := func(isStop func(lowered string) bool) map[string]bool {
		found := map[string]bool{}
		for _, word := range words {
			if isStop(strings.ToLower(word)) {
				found[analysis.Fold(word)] = true
			}
		}
		return found
	}
	most := len(among(isStop))
	if analysis.IsASCII(strings.Join(words, "")) {
		most = max(most, 1)
	}
	for _, list := range languages {
		found := among(func(word string) bool {
			return bytes.Contains(list, []byte("\n"+word+" ")) || bytes.Contains(list, []byte("\n"+word+"\n"))
		})
		if len(found) > most {
			most = len(found)
			stops = found
		}
	}
	return stops
}
