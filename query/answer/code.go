package answer

import (
	"slices"
	"time"
)

// How is the evidence for a link.
type How string

// The kinds of evidence, the best first.
const (
	// Cited means that the commit's message names the bead, or that of the merge that brought it in.
	Cited How = "cited"
	// Named means that the bead names the commit, its pull request or the path.
	Named How = "named"
	// Inferred means that the commit reads like the bead and was made when it was closed.
	Inferred How = "inferred"
)

// Link ties a bead to a commit, or to files alone.
type Link struct {
	// Commit is nil where the bead only names the files.
	Commit  *string   `json:"commit"`
	Subject string    `json:"subject"`
	Date    time.Time `json:"date,omitzero"`
	How     How       `json:"how"`
	// Via is the merge that the evidence is about, if it is not about Commit itself.
	Via   string   `json:"via,omitempty"`
	Files []string `json:"files"`
	// Lines counts those of the lines asked about that the commit wrote.
	Lines int `json:"lines,omitempty"`
	// Fixes is set if the message says that it fixes or closes the bead.
	Fixes bool `json:"fixes,omitempty"`
	// Passing is set if only the message's prose mentions the bead.
	Passing bool `json:"passing,omitempty"`
	// Later is set if the bead names a commit that is older than itself, and so did not cause it.
	Later bool `json:"later,omitempty"`
}

// Blame is the reasons for some code. Its JSON form is a BlameDocument.
type Blame struct {
	// Hits holds records of every kind, the best first. A bead that is tied to the code has Links.
	Hits []Hit
	// OnlyLines is set if all that was asked about is lines of files.
	OnlyLines bool
	// Weights is as in Hits.
	Weights []float64
	// Total counts the beads that are tied to the code. Also holds those that are not among Hits.
	Total int
	Also  []BlamedRef
	// Commits holds all that are behind the code, the weightiest first.
	Commits []BlamedCommit
	// Lines counts the lines that were asked about, if git could say who wrote them,
	// and UncommittedLines those of them that no commit has.
	Lines, UncommittedLines int
	// Unchanged is the revision of a --diff from which no code differs.
	Unchanged string
	Meta
}

// Blamed is what blame says of a record that has no links.
type Blamed struct {
	// Related is set if it only reads like the code. Otherwise it is a commit that changed it.
	Related bool `json:"related,omitempty"`
	// Lines counts those that the commit was the last to change.
	Lines int `json:"lines,omitempty"`
}

// BlamedRef is what a list says of a bead behind some code.
type BlamedRef struct {
	Ref
	// Inferred is set if nothing but guesses tie it to the code.
	Inferred bool `json:"inferred,omitempty"`
}

// OnlyInferred reports whether all of some links are guesses.
func OnlyInferred(links []Link) bool {
	return !slices.ContainsFunc(links, func(l Link) bool { return l.How != Inferred })
}

// Unlinked returns the commits that are tied to no bead. It is never nil.
func (b *Blame) Unlinked() []BlamedCommit {
	return slices.DeleteFunc(append([]BlamedCommit{}, b.Commits...), func(c BlamedCommit) bool { return c.HasBead })
}

// BlamedCommit is what a list says of a commit behind some code.
type BlamedCommit struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Date    time.Time `json:"date"`
	Author  string    `json:"author"`
	Lines   int       `json:"lines,omitempty"`
	HasBead bool      `json:"-"`
}

// BlameDocument is the JSON form of Blame.
type BlameDocument struct {
	Total int        `json:"total"`
	Hits  []FullBead `json:"hits"`
	// Records holds all but the beads that are tied to the code.
	Records          []Writing      `json:"records"`
	Unlinked         []BlamedCommit `json:"unlinked"`
	Also             []BlamedRef    `json:"also"`
	Lines            int            `json:"lines"`
	UncommittedLines int            `json:"uncommitted_lines,omitempty"`
	Meta
}
