package bead

import (
	"regexp"
	"strings"
	"sync"
)

// givenUp matches a close reason that starts by saying that the work was not done.
var givenUp = sync.OnceValue(func() *regexp.Regexp {
	phrases := strings.Join([]string{
		`won['’]?t[ _-]?(do|fix|implement)`, `will not (do|fix|implement)`, `decided (not to|against)`,
		`(not|no longer) (planned|needed|doing|going to|necessary|required|applicable|reproducible|relevant|worth|pursuing|a bug|an issue)`,
		`(cannot|can['’]?t|could not|couldn['’]t|unable to) repro`, `out of scope`, `by design`, `work(s|ing) as (intended|designed)`,
		`(duplicate|dupe?) of`, `superseded`, `replaced by`, `descoped`, `(created|filed) (by mistake|in error)`,
	}, "|")
	// These may also start a sentence about work that was done: "Duplicate rows are now merged".
	words := `duplicate|obsolete|abandoned|cancell?ed|declined|rejected|withdrawn|dropped|invalid|stale|deferred|skipped|moot`
	const lead = `^\W*((closed|closing)\W+)?((as|this is|an?) )*`
	const verdictEnds = `($|[:.,;]| [-–—(]| (by|after|in favou?r|for now|because|since|per|due)\b)`
	return regexp.MustCompile(`(?i)` + lead + `(` + phrases + `|(` + words + `)` + verdictEnds + `)`)
})

// Dropped reports whether the bead was closed without being done: another stands for it, or its reason says so.
func (b *Bead) Dropped() bool {
	_, givesWay := b.Successor()
	return b.Status == Closed && (givesWay || givenUp().MatchString(b.CloseReason))
}
