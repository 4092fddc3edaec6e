package link

import (
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/query/answer"
)

// Declared returns the links by which a commit says what it is the work on: its subject,
// a trailer or its merge cites the bead, or its subject is the bead's title. They are the
// strong ones of [Linker.OfCommit], and much cheaper to find.
func (l *Linker) Declared(c *commits.Commit) []Link {
	isWeak := func(link Link) bool { return link.How != answer.Cited || !link.IsCause() || saysItFiles(c, link.Bead) }
	if links := slices.DeleteFunc(l.cited(c), isWeak); len(links) > 0 {
		return links
	}
	if links := slices.DeleteFunc(l.ofMerge(c), isWeak); len(links) > 0 {
		return links
	}
	if id := l.guess.titled(c); id != "" {
		return []Link{{Bead: l.names.Current(id), Commit: c, How: answer.Inferred}}
	}
	return nil
}

// saysItFiles reports whether a commit's subject says that it files a bead, as in "Plan the kiln; file k-1".
func saysItFiles(c *commits.Commit, id string) bool {
	before, _, found := strings.Cut(strings.ToLower(c.Subject), strings.ToLower(id))
	before = " " + strings.TrimRight(before, " #`")
	for _, noun := range []string{" bead", " beads", " issue", " issues", " follow-up", " follow-ups"} {
		before = strings.TrimSuffix(before, noun)
	}
	// The verb starts a clause: "Read the config file k-1" files nothing.
	clause := strings.TrimSpace(before[strings.LastIndexAny(before, ":;,(+")+1:])
	clause = strings.TrimPrefix(clause[max(0, strings.LastIndex(clause, "and ")):], "and ")
	return found && slices.Contains([]string{"file", "files", "filed", "open", "opens", "reopen", "reopens"}, clause)
}

// DeclaredFor returns the Declared links of a bead that has also had some other ids, oldest first.
func (l *Linker) DeclaredFor(id, title string, formerIDs []string) []Link {
	return l.among(append(l.mentioning(id, formerIDs), l.Commits.Titled(title)...), id, l.Declared)
}
