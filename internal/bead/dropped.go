package bead

import (
	"regexp"
	"sync"
)

// givenUp matches a close reason that starts by saying that the work was not done.
var givenUp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(closed?|closing|resolved|marked|decided|decision)?\W*(as |is |this is |an? )*(` +
		`won['’]?t[ _-]?(do|fix|implement)|will not (do|fix|implement|be)|wontfix|not (planned|needed|doing|going|necessary|required|applicable|reproducible|relevant|worth|pursuing|a bug|an issue)|` +
		`no longer (needed|relevant|required|necessary|applicable|applies|planned)|(cannot|can['’]?t|could not|couldn['’]t|unable to) repro(duce)?|` +
		`duplicate( of|s|[:.,;]|$| [-—(])|dupe? of|superseded|replaced by|obsolete|out of scope|descoped|by design|work(s|ing) as (intended|designed|expected)|` +
		`abandon(ed|ing)|cancell?ed|declined|rejected|withdrawn|(dropped|invalid|stale|deferred|skipped|moot)([:.,;]|$| [-—(])|(created|filed) (by mistake|in error))`)
})

// Dropped reports whether the bead was closed without being done: another stands for it, or its reason says so.
func (b *Bead) Dropped() bool {
	_, givesWay := b.Successor()
	return b.Status == Closed && (givesWay || givenUp().MatchString(b.CloseReason))
}
