package gitrepo

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Commit is a commit as git log sees it: Parents honours grafts, replace refs
// and the edge of a shallow clone.
type Commit struct {
	ID         ID
	Tree       ID
	Parents    []ID
	Author     string    // the name, without the address
	AuthorTime time.Time // in the author's zone
	Time       time.Time // when it was committed, in the committer's zone
	Message    string
	Cut        bool // it has parents that this shallow clone left out
}

// Subject returns the first paragraph of the message on one line, as git does.
func (c Commit) Subject() string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(c.Message)) {
		line = strings.TrimSpace(line)
		if line == "" {
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

// Commit reads one commit.
func (r *Repo) Commit(ctx context.Context, id ID) (Commit, error) {
	data, err := r.read(ctx, id, plumbing.CommitObject)
	if err != nil {
		return Commit{}, err
	}
	return parseCommit(id, string(data), r.currentLineage())
}

func parseCommit(id ID, text string, l *lineage) (Commit, error) {
	headers, message, _ := strings.Cut(text, "\n\n")
	c := Commit{ID: id, Message: message}
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = ID(value)
		case "parent":
			c.Parents = append(c.Parents, ID(value))
		case "author":
			c.Author, c.AuthorTime = parseSignature(value)
		case "committer":
			_, c.Time = parseSignature(value)
		case "encoding":
			if strings.EqualFold(value, "ISO-8859-1") || strings.EqualFold(value, "latin1") {
				c.Author = fromLatin1(c.Author)
				c.Message = fromLatin1(c.Message)
			}
		}
	}
	if !c.Tree.valid() {
		return Commit{}, fmt.Errorf("commit %s is damaged; see `git fsck`", id.Short())
	}
	if parents, ok := l.parents[id]; ok {
		c.Cut = l.edge[id] && len(c.Parents) > 0
		c.Parents = parents
	}
	c.Author = strings.ToValidUTF8(c.Author, "\uFFFD")
	c.Message = strings.ToValidUTF8(c.Message, "\uFFFD")
	return c, nil
}

// parseSignature reads "Name <address> 1700000000 +0100". Like git, it takes
// an unreadable date for the epoch.
func parseSignature(text string) (name string, when time.Time) {
	name, _, _ = strings.Cut(text, "<")
	stamp, zone, _ := strings.Cut(strings.TrimSpace(text[strings.LastIndexByte(text, '>')+1:]), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	hhmm, _ := strconv.Atoi(zone)
	return strings.TrimSpace(name), time.Unix(seconds, 0).In(time.FixedZone("", hhmm/100*3600+hhmm%100*60))
}

func fromLatin1(text string) string {
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return string(runes)
}
