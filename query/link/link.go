// Package link ties beads to commits and files, each tie with its evidence.
//
// [Linker.OfCommit] is the one rule. The other direction gathers the commits that
// could concern a bead and asks that rule of each, so the two always agree.
package link

import (
	"cmp"
	"slices"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
)

// Link ties a bead to a commit.
type Link struct {
	Bead   string
	Commit *commits.Commit
	How    answer.How
	// Via is the merge that the evidence is about, or nil if it is about Commit.
	Via *commits.Commit
	// Fixes is set if the commit's message says that it fixes or closes the bead.
	Fixes bool
	// Passing is set if all the evidence is that the message's prose mentions the bead:
	// not its subject or a trailer, and not after a word such as "fixes".
	Passing bool
	// Later is set if the bead names a commit that is older than itself. It then
	// follows that work up, or reports a fault in it, and was not its cause.
	Later bool
}

// Worth is how far the bead explains any one file of the commit, from 0 to 1.
func (l Link) Worth() float64 { return Focus(l.Commit) * l.Trust() }

// Focus is how far a commit is about any one of its files, from 0 to 1.
func Focus(c *commits.Commit) float64 {
	// sweeping is the number of files beyond which a commit is taken for a reformat, a mass rename or an import.
	const sweeping = 40
	focus := min(1, sweeping/float64(max(1, c.CodeFiles)))
	return focus * focus
}

// Trust is how far the bead explains the commit, from 0 to 1.
func (l Link) Trust() float64 {
	trust := 1.0
	switch l.How {
	case answer.Named:
		trust *= 0.8
	case answer.Inferred:
		trust *= 0.5
	}
	if l.Passing {
		trust /= 3
	}
	if l.Later {
		trust /= 10
	}
	return trust
}

// IsCause reports whether the commit is work on the bead.
func (l Link) IsCause() bool { return !l.Later && !l.Passing }

// Causes counts the links for which IsCause holds.
func Causes(links []Link) (n int) {
	for _, l := range links {
		if l.IsCause() {
			n++
		}
	}
	return n
}

// Names knows the ids that a snapshot lacks: those of beads that were deleted, or renamed.
type Names interface {
	// Absent is [Named] for a word that is the id of no bead in the snapshot.
	Absent(word string) []Name
	// Current returns the id that a link is to have for the bead that once had this one.
	Current(id string) string
}

// Linker links the beads of a snapshot with the commits of an index. It is not
// safe for concurrent use.
type Linker struct {
	Commits *commits.Index

	snap  *snapshot.Snapshot
	names Names
	notes notes
	// ids, files and links remember what words and commits have come to.
	files map[string]string
	ids   map[string][]Name
	links map[commits.Row][]Link
	guess *guesser
}

// New returns a Linker.
func New(index *commits.Index, snap *snapshot.Snapshot, names Names) *Linker {
	return &Linker{
		Commits: index, snap: snap, names: names,
		notes: notes{texts: map[commits.Row][]string{}, rows: map[string][]commits.Row{}},
		ids:   map[string][]Name{}, files: map[string]string{}, links: map[commits.Row][]Link{}, guess: newGuesser(snap, index),
	}
}

// A merge speaks for the commits that it brings in only if it is about one piece
// of work, and not a release or a long-lived branch.
const (
	mostMerged       = 50
	mostBeadsOfMerge = 3
)

// OfCommit returns a commit's links, one to a bead. One that cites no cause has
// those of its merge, and only one with no other cause is guessed at.
func (l *Linker) OfCommit(c *commits.Commit) []Link {
	links, known := l.links[c.Row]
	if known {
		return links
	}
	links = l.cited(c)
	if Causes(links) == 0 {
		for _, link := range l.ofMerge(c) {
			links = add(links, link)
		}
	}
	for _, doc := range l.naming(c) {
		later := isLater(l.snap.Created(doc), c)
		links = add(links, Link{Bead: l.idOf(doc), Commit: c, How: answer.Named, Later: later})
	}
	if Causes(links) == 0 {
		if id := l.guess.bead(c); id != "" {
			links = add(links, Link{Bead: l.names.Current(id), Commit: c, How: answer.Inferred})
		}
	}
	l.links[c.Row] = links
	return links
}

func (l *Linker) idOf(doc snapshot.Doc) string { return l.names.Current(l.snap.ID(doc)) }

// add appends a link or, if its bead has one, adds its evidence to that.
func add(links []Link, link Link) []Link {
	i := slices.IndexFunc(links, func(other Link) bool { return other.Bead == link.Bead })
	if i < 0 {
		return append(links, link)
	}
	links[i].Fixes = links[i].Fixes || link.Fixes
	links[i].Passing = links[i].Passing && !link.IsCause()
	return links
}

// ofMerge returns the links that a commit has through the merge that brought it in.
func (l *Linker) ofMerge(c *commits.Commit) (links []Link) {
	if c.MergedBy == 0 {
		return nil
	}
	merge := l.Commits.Commit(c.MergedBy)
	if merge.Merged > mostMerged || Causes(l.OfCommit(merge)) > mostBeadsOfMerge {
		return nil
	}
	for _, link := range l.OfCommit(merge) {
		if !link.Later {
			links = append(links, Link{Bead: link.Bead, Commit: c, How: link.How, Via: cmp.Or(link.Via, merge), Passing: link.Passing})
		}
	}
	return links
}

// OfBead returns the links of a bead that has also had some other ids, oldest first.
func (l *Linker) OfBead(id string, formerIDs []string) (links []Link) {
	rows := l.mentioning(id, formerIDs)
	for _, name := range append([]string{id}, formerIDs...) {
		for _, doc := range l.snap.Versions(name) {
			b := l.snap.Bead(doc)
			rows = slices.Concat(rows, l.namedBy(b), l.Commits.Titled(b.Title), l.guess.commitsLike(doc))
		}
	}
	return l.among(rows, id, l.OfCommit)
}

// among returns a bead's links, oldest first, out of those that linksOf gives for some commits and what they merged.
func (l *Linker) among(rows []commits.Row, id string, linksOf func(*commits.Commit) []Link) (links []Link) {
	for _, row := range rows {
		if c := l.Commits.Commit(row); c.Merged <= mostMerged {
			rows = append(rows, c.MergedRows()...)
		}
	}
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		for _, link := range linksOf(l.Commits.Commit(row)) {
			if link.Bead == id {
				links = append(links, link)
			}
		}
	}
	return links
}
