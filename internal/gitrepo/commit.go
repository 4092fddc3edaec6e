package gitrepo

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Commit is a commit as git log sees it: Parents honours grafts, replace refs
// and the edge of a shallow clone.
type Commit struct {
	ID          ID
	Tree        ID
	Parents     []ID
	Author      string // the name, without the address
	AuthorEmail string
	AuthorTime  time.Time // in the author's zone
	Time        time.Time // when it was committed, in the committer's zone
	Message     string
	Cut         bool // it has parents that this shallow clone left out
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
func (db *Objects) Commit(ctx context.Context, id ID) (Commit, error) {
	data, err := db.read(ctx, id, plumbing.CommitObject)
	if err != nil {
		return Commit{}, err
	}
	return parseCommit(id, string(data), db.currentLineage())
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
			var author Person
			author, c.AuthorTime = parseSignature(value)
			c.Author = author.Name
			c.AuthorEmail = author.Email
		case "committer":
			_, c.Time = parseSignature(value)
		case "encoding":
			c.Author = toUTF8(c.Author, value)
			c.Message = toUTF8(c.Message, value)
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
func parseSignature(text string) (Person, time.Time) {
	who, _, _ := cutPerson(text)
	stamp, zone, _ := strings.Cut(strings.TrimSpace(text[strings.LastIndexByte(text, '>')+1:]), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	hhmm, _ := strconv.Atoi(zone)
	return who, time.Unix(seconds, 0).In(time.FixedZone("", hhmm/100*3600+hhmm%100*60))
}

// toUTF8 decodes text. Like git, it leaves it as it is if the encoding is unknown.
func toUTF8(text, encodingName string) string {
	known, err := htmlindex.Get(encodingName)
	if err != nil || known == encoding.Replacement {
		return text
	}
	decoded, err := known.NewDecoder().String(text)
	if err != nil {
		return text
	}
	return decoded
}
