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
}
