package link

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/mention"
)

// notes holds what was said of commits after they were made.
type notes struct {
	texts map[commits.Row][]string
	// rows holds the commits whose notes have a mention, by its analysis.IDTerm.
	rows map[string][]commits.Row
}

// AddNote has a text count like a part of the message of the commit with that hash,
// if the index has one. It is to be called before any link is asked for.
func (l *Linker) AddNote(hash, text string) {
	c := l.Commits.Find(strings.ToLower(hash))
	if c == nil {
		return
	}
	l.notes.texts[c.Row] = append(l.notes.texts[c.Row], text)
	for _, m := range commits.MentionsIn(text) {
		term := analysis.IDTerm(m.Word)
		l.notes.rows[term] = append(l.notes.rows[term], c.Row)
	}
}

// mentioning returns the commits whose message or notes may cite a bead that has also had some other ids.
func (l *Linker) mentioning(id string, formerIDs []string) (rows []commits.Row) {
	for _, name := range append([]string{id}, formerIDs...) {
		rows = slices.Concat(rows, l.Commits.Mentioning(name), l.notes.rows[analysis.IDTerm(name)])
	}
	return rows
}

// CitedFor returns the links by which commits cite a bead that has also had some other ids, oldest first.
func (l *Linker) CitedFor(id string, formerIDs []string) []Link {
	return l.among(l.mentioning(id, formerIDs), id, l.cited)
}

// Fixing returns the last of CitedFor whose commit says it fixes or closes the bead.
// It reports false if there is none, or if a revert has cited the bead since.
func (l *Linker) Fixing(id string, formerIDs []string) (Link, bool) {
	for _, link := range slices.Backward(l.CitedFor(id, formerIDs)) {
		if link.Commit.IsRevert() {
			break
		}
		if link.Fixes {
			return link, true
		}
	}
	return Link{}, false
}

// cited returns the links that a commit has by its message and its notes. Ids can be
// used again, so a message does not cite a bead that came after it. A note may.
func (l *Linker) cited(c *commits.Commit) (links []Link) {
	cite := func(name Name, m commits.Mention, text func() string) {
		if m.Role != commits.Target && (!strings.Contains(name.ID, " ") || mention.Cites(text(), name.ID)) {
			links = add(links, Link{
				Bead: l.names.Current(name.ID), Commit: c, How: answer.Cited,
				Fixes: m.Role == commits.Fixed, Passing: m.Role == commits.InProse,
			})
		}
	}
	for _, m := range c.Mentions {
		for _, name := range l.resolve(m.Word) {
			if !isLater(name.Created, c) {
				cite(name, m, func() string { return l.Commits.Message(c.Row) })
			}
		}
	}
	for _, note := range l.notes.texts[c.Row] {
		for _, m := range commits.MentionsIn(note) {
			for _, name := range l.resolve(m.Word) {
				cite(name, m, func() string { return note })
			}
		}
	}
	return links
}

// Name is an id, and when the last bead to have it was created.
type Name struct {
	ID      string
	Created time.Time
}

// resolve returns the ids whose last word is word. Nearly every id has only one.
func (l *Linker) resolve(word string) []Name {
	names, known := l.ids[word]
	if known {
		return names
	}
	names = Named(l.snap, word)
	if len(names) == 0 {
		names = l.names.Absent(word)
	}
	l.ids[word] = names
	return names
}

// Named returns the ids in snap whose last word is word, in any case.
func Named(snap *snapshot.Snapshot, word string) (names []Name) {
	for _, doc := range snap.Named(analysis.IDTerm(word)) {
		if id := snap.ID(doc); endsIn(id, word) {
			names = append(names, Name{id, snap.Created(doc)})
		}
	}
	slices.SortFunc(names, func(a, b Name) int { return cmp.Or(strings.Compare(a.ID, b.ID), b.Created.Compare(a.Created)) })
	return slices.CompactFunc(names, func(a, b Name) bool { return a.ID == b.ID })
}

func endsIn(id, word string) bool {
	return strings.EqualFold(id[strings.LastIndexByte(id, ' ')+1:], word)
}
