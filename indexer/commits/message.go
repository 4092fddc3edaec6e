package commits

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
)

// Mention is a word of a message that could be a bead's id, as it was written.
type Mention struct {
	Word string
	Role Role
}

// Role is what a message says of a mention. Of several, the greatest counts.
type Role int

// The roles.
const (
	// Target is the branch that a merge was made on, which says nothing of what was merged.
	Target Role = iota
	// InProse is in a sentence of the body, which may only mention the bead in passing.
	InProse
	// InBranch is a part of the merged branch's name: bd-12 in bd-12-fix-login.
	InBranch
	// Cited is in the subject, in a trailer or on a line of nothing but ids.
	Cited
	// Fixed follows a word such as "fixes" or "closes".
	Fixed
)

// MentionsIn returns those of a text that is read like a message, such as a note.
func MentionsIn(text string) []Mention { return mentionsIn(text, false) }

// mentionsIn returns the mentions of a message, each once.
func mentionsIn(message string, isMerge bool) (mentions []Mention) {
	places := map[string]int{}
	add := func(word string, role Role) {
		if i, seen := places[word]; seen {
			mentions[i].Role = max(mentions[i].Role, role)
			return
		}
		places[word] = len(mentions)
		mentions = append(mentions, Mention{word, role})
	}
	subject, _, _ := strings.Cut(message, "\n")
	namesBranches := isMerge && strings.HasPrefix(subject, "Merge ")
	target := strings.LastIndex(subject, " into ")
	isRevert := strings.HasPrefix(subject, revertSubject)
	listEnd := -1  // of the last word that was fixed
	citedEnd := -1 // of the last word that a line of the body cited
	analysis.Scan(message, func(t analysis.Token) {
		word := message[t.Start:t.End]
		if t.Kind != analysis.Compound || !strings.Contains(word, "-") {
			return
		}
		isBranch := namesBranches && t.End <= len(subject)
		switch {
		case isBranch && target >= 0 && t.Start > target:
			add(word, Target)
		case isBranch:
			add(word, Cited)
			for _, part := range runsOfParts(word) {
				add(part, InBranch)
			}
		case !isRevert && (endsInFixing(message[:t.Start]) || listEnd >= 0 && continuesList(message[listEnd:t.Start])):
			add(word, Fixed)
			listEnd = t.End
		case t.End <= len(subject):
			add(word, Cited)
		case opensCitation(message, t.Start, t.End) || citedEnd >= 0 && continuesList(message[citedEnd:t.Start]):
			add(word, Cited)
			citedEnd = t.End
		default:
			add(word, InProse)
		}
	})
	return mentions
}

// runsOfParts returns the stretches of a branch's name that could be an id:
// for fix-bd-12, they are fix-bd, fix-bd-12 and bd-12.
func runsOfParts(name string) (runs []string) {
	const mostParts = 5
	bounds := []int{-1}
	for i := range len(name) {
		if name[i] == '-' || name[i] == '_' {
			bounds = append(bounds, i)
		}
	}
	bounds = append(bounds, len(name))
	for first := range bounds {
		for last := first + 2; last < len(bounds) && last <= first+mostParts; last++ {
			runs = append(runs, name[bounds[first]+1:bounds[last]])
		}
	}
	return runs
}

// endsInFixing reports whether text ends by saying that what follows is done.
// "fix:" is only the type of a conventional commit.
func endsInFixing(text string) bool {
	const reach = 48
	text = text[max(0, len(text)-reach):]
	line := text[strings.LastIndexByte(text, '\n')+1:]
	words := strings.Fields(strings.ToLower(strings.TrimRight(line, "#[`")))
	if n := len(words); n > 0 && slices.Contains([]string{"bead", "beads", "issue", "issues", "bd"}, words[n-1]) {
		words = words[:n-1]
	}
	if len(words) == 0 || words[len(words)-1] == "fix:" {
		return false
	}
	switch strings.TrimSuffix(strings.TrimLeft(words[len(words)-1], "(["), ":") {
	case "fix", "fixes", "fixed", "close", "closes", "closed", "resolve", "resolves", "resolved", "completes", "completed":
		const hedgeReach = 3
		return !slices.ContainsFunc(words[max(0, len(words)-hedgeReach):], isHedge)
	}
	return false
}

func isHedge(word string) bool {
	switch strings.TrimLeft(word, "([") {
	case "not", "never", "partly", "partial", "partially", "will", "would", "should", "may", "might", "to", "help", "helps":
		return true
	}
	return strings.HasSuffix(word, "n't")
}

// citationReach is how long the start of a line can be, and still be a trailer's key.
const citationReach = 24

// opensCitation reports whether the word from start to end of a message is the first
// value of a trailer, such as "Bead: k-1" or "Part of k-1", or of a line of nothing but ids.
func opensCitation(message string, start, end int) bool {
	before := message[max(0, start-citationReach):start]
	newline := strings.LastIndexByte(before, '\n')
	if newline < 0 {
		return false
	}
	key := strings.ToLower(strings.Trim(before[newline+1:], " \t#`[(*"))
	key, hasColon := strings.CutSuffix(key, ":")
	switch key {
	case "", "-":
		rest, _, _ := strings.Cut(message[end:], "\n")
		return !hasColon && isOnlyIDs(rest)
	case "bead", "beads", "issue", "issues", "ref", "refs", "part of", "implements", "addresses":
		return true
	}
	return hasColon && !strings.Contains(key, " ")
}

func isOnlyIDs(text string) bool {
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, ",&#`])")
		if word != "" && word != "and" && !strings.Contains(word, "-") {
			return false
		}
	}
	return true
}

// continuesList reports whether text is all that stands between two entries of a list.
func continuesList(text string) bool {
	rest := strings.Trim(text, " ,&#`")
	return rest == "" || rest == "and"
}

// pullRequestOf returns "#12" for the subjects that GitHub writes:
// "Merge pull request #12 from ..." and "Title (#12)".
func pullRequestOf(subject string) string {
	number := ""
	if rest, ok := strings.CutPrefix(subject, "Merge pull request #"); ok {
		number, _, _ = strings.Cut(rest, " ")
	} else if i := strings.LastIndex(subject, "(#"); i >= 0 {
		number = strings.TrimSuffix(subject[i+len("(#"):], ")")
	}
	if number == "" || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return "#" + number
}

// WithoutType cuts "fix(ui):" and the like from the start of a subject.
func WithoutType(subject string) string {
	kind, rest, found := strings.Cut(subject, ":")
	kind, _, _ = strings.Cut(kind, "(")
	if !found || strings.Contains(kind, " ") {
		return subject
	}
	return strings.TrimSpace(rest)
}

// Titles returns what a bead would be called if the commit's subject were its title:
// the subject without its pull request, and that without its type.
func (c *Commit) Titles() []string {
	subject := strings.TrimSuffix(c.Subject, "("+c.PullRequest+")")
	return slices.Compact([]string{subject, WithoutType(subject)})
}

// ShortestHash is the length of git's abbreviations. Fewer digits are often a word or a colour.
const ShortestHash = 7

// revertSubject starts the subject that git revert writes.
const revertSubject = "Revert "

// revertedIn returns the hashes, perhaps abbreviated, of which a message says what git revert writes.
func revertedIn(message string) (hashes []string) {
	for _, rest := range strings.Split(message, "This reverts commit ")[1:] {
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789abcdef"))
		if digits >= ShortestHash {
			hashes = append(hashes, rest[:digits])
		}
	}
	return hashes
}
