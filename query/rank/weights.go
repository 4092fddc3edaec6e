package rank

// The weights of ranking. docs/contributing/ranking.md says how they were chosen and checked.
const (
	// saturation is BM25's k1: how slowly repeats of a word stop counting.
	saturation = 1.5
	// bodyDilution is its b: how much a long body dilutes a word. A long title does not.
	bodyDilution = 0.85
	// A word in the title counts as this many in the body.
	titleWeight = 2
	// A word in metadata or a payload counts as this many, however often it is there.
	dataWeight = 0.25

	// An identifier or file name that matches whole adds to its parts.
	wholeWeight = 0.6
	// An everyday word is rare in a technical store without being telling.
	everydayWeight = 0.75
	// A typo may have been repaired wrongly.
	repairWeight = 0.8
	// A bead with most of the question's words beats one that repeats a few:
	// its score is multiplied by 1 + coverageWeight × the share that it has.
	coverageWeight = 0.5

	// The best window of windowWords words adds the weight of the words in it.
	windowWords  = 30
	windowWeight = 0.5
	// Two words that follow each other in the question and in the text, with at
	// most pairGap others between them, add the weight of the commoner.
	pairGap    = 2
	pairWeight = 0.3
	// rereadCount is how many of the best records are read for those two. Twice
	// as many changed next to nothing.
	rereadCount = 20

	// A closed bead ranks below an open one that is as relevant, and no further.
	closedFactor = 0.97

	// Of the wisps and messages that match, all but the best come after the beads
	// that match tolerably.
	chatterFactor = 0.25

	// A word of another wording counts as wordingWeight of one in the question. If the
	// question or an earlier wording has it, it gains echoWeight.
	wordingWeight = 0.8
	echoWeight    = 0.5
	// What no longer holds keeps this much of its score.
	outdatedFactor = 0.7
	// maxConcepts is how many of a question's words count: the most telling ones.
	maxConcepts = 64
)
