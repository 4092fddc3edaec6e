package answer

import "time"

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
	// Later is set if the bead names a commit that is older than itself, and so did not cause it.
	Later bool `json:"later,omitempty"`
}

// Blame is the beads behind some code. Its JSON form is a BlameDocument.
type Blame struct {
	// Total counts the beads. Also holds those that are not among Hits.
	Total int
	Hits  []Hit
	Also  []BlamedRef
	// Unlinked holds the commits that are tied to no bead.
	Unlinked []Unlinked
	// Lines counts the lines that were asked about, if git could say who wrote them,
	// and UncommittedLines those of them that no commit has.
	Lines, UncommittedLines int
	// Unchanged is the revision of a --diff from which no code differs.
	Unchanged string
	Meta
}

// BlamedRef is what a list says of a bead behind some code.
type BlamedRef struct {
	Ref
	// Inferred is set if nothing but guesses tie it to the code.
	Inferred bool `json:"inferred,omitempty"`
}

// Unlinked is a commit that is tied to no bead.
type Unlinked struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Date    time.Time `json:"date"`
	Author  string    `json:"author"`
	Lines   int       `json:"lines,omitempty"`
}

// BlameDocument is the JSON form of Blame.
type BlameDocument struct {
	Total            int         `json:"total"`
	Hits             []FullBead  `json:"hits"`
	Unlinked         []Unlinked  `json:"unlinked"`
	Also             []BlamedRef `json:"also"`
	Lines            int         `json:"lines"`
	UncommittedLines int         `json:"uncommitted_lines,omitempty"`
	Meta
}
