// Package fix tells whether a change to a file takes back some of what a fix did.
//
// Most changes to a fix's lines do not: they move them, wrap them, rename something or
// add an argument. So what counts is the words that the fix brought, and whether they are gone:
//
//	before the fix   if tries < 3 {
//	the fix          if tries < 3 && isSafe(req) {      brought &&, isSafe and req
//	a change         if tries < 5 && isSafe(req) {      leaves them
//	another          if tries < 3 && req != nil {       takes isSafe, and so undoes it
//
// It parses no language. Every rule leans towards silence.
package fix

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"bd-explore/indexer/document"
)

// mostFiles is the most that a fix changes. The message of a larger commit says little of any one line.
const mostFiles = 10

// Words of a commit's subject.
const (
	mending = "fix fixes fixed bugfix hotfix revert prevent prevents avoid guard workaround regression"
	// tidying is what gets fixed without a fault in the program's behaviour.
	tidying = "lint linter linting clippy fmt formatting gofmt rustfmt typo typos warnings flaky " +
		"conflicts compilation spacing review audit findings feedback"
	// sideline is tidying only where it opens a subject, since a real fix may go on "and add a test".
	sideline = "test tests doc docs"
	// otherWork opens a subject in which a fix is at most a part. So does building, unless it is for a bug.
	otherWork = "feat feature refactor chore style merge wip"
	building  = "add implement"
)

// Is reports whether a commit is one fix. isForBug is set if it is work on a bead of that type.
func Is(subject string, files int, isForBug bool) bool {
	words := lettersOf(subject)
	isList := strings.Count(subject, ",") > 1 || strings.Contains(subject, ", and ")
	first, opening := words[:min(len(words), 1)], words[:min(len(words), 3)]
	if files > mostFiles || isList || hasAny(words, tidying) || hasAny(opening, sideline) || hasAny(first, otherWork) {
		return false
	}
	return isForBug || hasAny(words, mending) && !hasAny(first, building)
}

// MayHold reports whether a file is of a kind whose fixes are worth guarding. Tests follow
// the code that they test, and lists of dependencies are meant to move on.
func MayHold(file string) bool {
	isTest := hasAny(lettersOf(file), "test tests testdata spec fixtures golden")
	manifests := []string{"go.mod", "go.sum", "package.json", "Cargo.toml", ".lock", "-lock.json", "-lock.yaml"}
	isManifest := slices.ContainsFunc(manifests, func(end string) bool { return strings.HasSuffix(file, end) })
	isVendored := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), document.IsVendored)
	return !isTest && !isManifest && !isVendored && !document.Is(file)
}

// lettersOf returns the runs of letters in a text, in lower case.
func lettersOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
}
