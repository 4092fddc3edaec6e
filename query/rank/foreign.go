package rank

import (
	"bytes"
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
	words = words[:min(len(words), enough)]
	folded := map[string]string{} // by the word in lower case, as the lists have it
	english := map[string]bool{}
	for _, word := range words {
		lowered := strings.ToLower(word)
		folded[lowered] = analysis.Fold(word)
		if isStop(lowered) {
			english[lowered] = true
		}
	}
	most := len(english)
	if analysis.IsASCII(strings.Join(words, "")) {
		most = max(most, 1)
	}
	for _, list := range languages {
		found := map[string]bool{}
		for line := range bytes.SplitSeq(list, []byte("\n")) {
			word, _, _ := bytes.Cut(line, []byte(" "))
			if stop, isAsked := folded[string(word)]; isAsked {
				found[stop] = true
			}
		}
		if len(found) > most {
			most = len(found)
			stops = found
		}
	}
	return stops
}
