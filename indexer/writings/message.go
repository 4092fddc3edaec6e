package writings

import (
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/internal/record"
)

// messageOf returns the record of a commit, or nil if its message says nothing.
func messageOf(c *commits.Commit, message string) *record.Record {
	subject, body, _ := strings.Cut(strings.ReplaceAll(message, "\r\n", "\n"), "\n")
	subject = strings.TrimSpace(subject)
	body = withoutTrailers(body)
	if body == "" && (c.OnlyBeads() || isRoutine(subject)) {
		return nil
	}
	r := &record.Record{Kind: record.Commit, ID: record.CommitPrefix + c.ID, Title: subject, Date: c.AuthorTime}
	if subject != "" {
		r.Texts = append(r.Texts, record.Text{Field: record.FieldTitle, Body: subject})
	}
	if body != "" {
		r.Texts = append(r.Texts, record.Text{Field: record.FieldDescription, Body: body})
	}
	return r
}

// isRoutine reports whether a subject is one that git or bd writes.
func isRoutine(subject string) bool {
	starts := []string{
		"merge branch ", "merge branches ", "merge remote-tracking branch ", "merge pull request #", "merge commit ", "merge tag ",
		"bd sync", "bd: ", "bd daemon ", "bd init",
	}
	subject = strings.ToLower(subject)
	return subject == "" || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(subject, start) })
}

// withoutTrailers returns a body without its trailers, and without the signatures
// that a squash leaves between the messages that it joins.
func withoutTrailers(body string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(body, "\n\n") {
		lines := slices.DeleteFunc(strings.Split(paragraph, "\n"), isSignature)
		if text := strings.Trim(strings.Join(lines, "\n"), "\n"); strings.TrimSpace(text) != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	isProse := func(line string) bool { return !isTrailer(line) }
	for len(paragraphs) > 0 && !slices.ContainsFunc(strings.Split(paragraphs[len(paragraphs)-1], "\n"), isProse) {
		paragraphs = paragraphs[:len(paragraphs)-1]
	}
	return strings.TrimRight(strings.Join(paragraphs, "\n\n"), " \t")
}

// isSignature reports whether a line says who or what made the commit, or is git's list of conflicts.
func isSignature(line string) bool {
	key, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(line)), ": ")
	isByLine := strings.HasSuffix(key, "-by") && !strings.Contains(key, " ")
	isBadge := strings.HasPrefix(strings.TrimLeft(key, "🤖 "), "generated with [")
	return isByLine || isBadge || strings.HasPrefix(line, "# Conflicts:") || strings.HasPrefix(line, "#\t")
}

// isTrailer reports whether a line is a key with a short value. "Reason: " and a sentence is prose.
func isTrailer(line string) bool {
	const mostWords = 3
	key, value, found := strings.Cut(line, ": ")
	if !found || strings.ContainsAny(key, " \t*`") {
		return false
	}
	isList := strings.Count(value, ",") == len(strings.Fields(value))-1
	return len(strings.Fields(value)) <= mostWords || isList
}
