package bead

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
)

// IDError reports text that names no bead, or several.
type IDError struct {
	Text string
	// Candidates are the beads that it names, if there are several.
	Candidates []string
	// Near holds, if it names none, the ids that contain it.
	Near []string
}

func (e *IDError) Error() string {
	switch {
	case len(e.Candidates) > 0:
		return fmt.Sprintf("%q matches %s; type more of the id", e.Text, listIDs(e.Candidates))
	case len(e.Near) > 0:
		return fmt.Sprintf("no bead has the id %q (similar ids: %s)", e.Text, listIDs(e.Near))
	}
	return fmt.Sprintf("no bead has the id %q", e.Text)
}

func listIDs(ids []string) string {
	const shown = 10
	list := plain.Line(strings.Join(ids[:min(len(ids), shown)], ", "))
	if len(ids) > shown {
		list += fmt.Sprintf(" and %d more", len(ids)-shown)
	}
	return list
}

// Prefix returns an id up to and including its first hyphen, or "" if it has none.
func Prefix(id string) string { return id[:strings.IndexByte(id, '-')+1] }

// Ending returns what follows an id's last hyphen, which a new prefix leaves as it is.
func Ending(id string) string { return id[strings.LastIndexByte(id, '-')+1:] }

// Resolve picks the one of ids that text names: the exact id, else a unique
// suffix, else a unique substring. A suffix that is a whole part of the id (12 in
// bd-12) beats one that is not (bd-112), and the typed case beats another.
// Text that starts with the prefix of one of ids is a whole id and nothing less.
func Resolve(text string, ids []string) (string, error) {
	rules := []idRule{isWholeID, isLastPart, strings.HasSuffix, strings.Contains}
	if hasPrefixOf(text, ids) {
		rules = rules[:1]
	}
	for _, rule := range rules {
		for _, fold := range []func(string) string{strings.Clone, strings.ToLower} {
			found := matchingIDs(ids, text, rule, fold)
			if len(found) == 1 {
				return found[0], nil
			}
			if len(found) > 1 {
				return "", &IDError{Text: text, Candidates: found}
			}
		}
	}
	return "", &IDError{Text: text, Near: matchingIDs(ids, text, strings.Contains, strings.ToLower)}
}

// NamesWhole reports whether text is, in any case, all of id or all that follows one of its hyphens.
func NamesWhole(id, text string) bool {
	id = strings.ToLower(id)
	text = strings.ToLower(text)
	return isWholeID(id, text) || isLastPart(id, text)
}

// idRule is one way in which text can name an id.
type idRule func(id, text string) bool

func isWholeID(id, text string) bool { return id == text }

func isLastPart(id, text string) bool { return strings.HasSuffix(id, "-"+text) }

func hasPrefixOf(text string, ids []string) bool {
	prefix := Prefix(text)
	return prefix != "" && slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(Prefix(id), prefix) })
}

// matchingIDs returns, sorted, the ids that text names by rule once both are folded.
func matchingIDs(ids []string, text string, rule idRule, fold func(string) string) (found []string) {
	text = fold(text)
	for _, id := range ids {
		if rule(fold(id), text) {
			found = append(found, id)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// ReplaceIDs returns text with each id that is a key of replacements exchanged
// for its value. Like bd, it finds an id at the start of a longer one: the t-1 of t-1.2.
func ReplaceIDs(text string, replacements map[string]string) string {
	if len(replacements) == 0 || !strings.Contains(text, "-") {
		return text
	}
	var replaced strings.Builder
	for text != "" {
		id := leadingID(text, replacements)
		if id != "" {
			replaced.WriteString(replacements[id])
			text = text[len(id):]
			continue
		}
		next := max(1, wordEnd(text, 0))
		replaced.WriteString(text[:next])
		text = text[next:]
	}
	return replaced.String()
}

// leadingID returns the longest key of ids that text starts with and that ends where a word does.
func leadingID(text string, ids map[string]string) (id string) {
	const maxWords = 12
	start := 0
	for range maxWords {
		end := wordEnd(text, start)
		if _, known := ids[text[:end]]; known {
			id = text[:end]
		}
		if end == start || end == len(text) || text[end] != '-' && text[end] != '.' {
			break
		}
		start = end + 1
	}
	return id
}

// wordEnd returns where the ASCII letters, digits and underscores from start on end.
func wordEnd(text string, start int) int {
	for i := start; i < len(text); i++ {
		if c := text[i]; c|0x20-'a' >= 26 && c-'0' >= 10 && c != '_' {
			return i
		}
	}
	return len(text)
}
