package passage

import (
	"math"
	"strings"
	"unicode"

	"bd-explore/internal/record"
)

// What a unit is worth under [Reason]. The words of some code find a reason less surely than those of a
// question, so more depends on what sort of text it is. These factors multiply.
// docs/contributing/ranking.md says how they were fitted.
const (
	// A document's score counts to the power of reasonFocus, and its length against it to that of reasonSpread.
	reasonFocus  = 2
	reasonSpread = 0.8
	// One more than the number of words that a unit has counts to the power of ownWords, and that of the unit before to earlierWords.
	ownWords     = 1.3
	earlierWords = 0.6
	// opening is for the first unit of a text. Later ones fade with their distance, to the power of fading.
	opening = 1.8
	fading  = 0.4
	// arguing is for each of up to two words with which people give reasons.
	arguing = 1.45
	// aboutTests is for what speaks of tests, which as a rule only reports them.
	aboutTests = 0.6
)

// prior is how much more often the form holds a reason than prose does.
func (f form) prior() float64 {
	return [...]float64{prose: 1, item: 1.8, heading: 0.5, listing: 0.03}[f]
}

// appraiseReasons is appraise for [Reason].
func appraiseReasons(units []unit, doc Document, weights []float64) {
	length := 100
	for _, u := range units {
		length += u.size
	}
	chance := math.Pow(doc.Score, reasonFocus) / math.Pow(float64(length), reasonSpread)
	words := weightsIn(units, doc, weights)
	for i := range words {
		words[i] = 1 + words[i]/mean(weights)
	}
	for i := range units {
		u := &units[i]
		text := &doc.Texts[u.text]
		body := text.Body[u.Start:u.End]
		if record.ExtraFields.Has(text.Field) {
			u.form = listing
		}
		u.worth = chance * u.form.prior() * math.Pow(words[i], ownWords) * math.Pow(arguing, float64(min(2, argumentsIn(body))))
		if strings.Contains(body, "test") || strings.Contains(body, "Test") {
			u.worth *= aboutTests
		}
		if u.Start == 0 {
			u.worth *= opening
		} else {
			u.worth *= math.Pow(words[i-1], earlierWords) / math.Pow(1+float64(u.Start)/leadLength, fading)
		}
		u.worth *= float64(u.size) / float64(u.size+lineCost*(1+strings.Count(body, "\n")))
	}
	chargeHead(units)
	if doc.Named && len(units) > 0 { // it has at least its best, and its opening
		units[worthiestFirst(units)[0]].worth = math.Inf(1)
		units[0].worth = math.Inf(1)
	}
}

func mean(weights []float64) float64 {
	if len(weights) == 0 {
		return 1
	}
	sum := 0.0
	for _, w := range weights {
		sum += w
	}
	return sum / float64(len(weights))
}

// argumentsIn counts the words of a text with which people give a reason or rule something out.
func argumentsIn(text string) (n int) {
	for word := range strings.FieldsSeq(text) {
		switch strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) {
		case "because", "since", "so", "why", "reason", "instead", "rather", "otherwise", "would", "but",
			"avoid", "avoids", "prevent", "prevents", "deliberate", "deliberately", "intentional", "intentionally",
			"no", "not", "can't", "cannot", "doesn't":
			n++
		}
	}
	return n
}

// headSize is what it takes, as a rule, to name a document and mark its cuts.
const headSize = 150

// chargeHead lowers the best units of a document to what they are worth together with its
// head. So a document is opened only for enough that is worth reading. They keep their order.
func chargeHead(units []unit) {
	var chance, rate float64
	size := float64(headSize)
	best := worthiestFirst(units)
	for _, i := range best {
		chance += units[i].worth * float64(units[i].size)
		size += float64(units[i].size)
		rate = max(rate, chance/size)
	}
	for _, i := range best {
		if units[i].worth > rate {
			units[i].worth = rate
			rate = math.Nextafter(rate, 0)
		}
	}
}
