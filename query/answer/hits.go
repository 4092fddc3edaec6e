package answer

import (
	"time"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// Purpose is the kind of request that Hits answers.
type Purpose int

// The purposes.
const (
	// Ranked hits are the best for a question, or the most like a bead.
	Ranked Purpose = iota
	// Listed hits are those that pass some filters.
	Listed
	// Shown hits were asked for by id, to be read from Offset on.
	Shown
)

// Form is how much an answer says of the matches.
type Form int

// The forms.
const (
	// AsHits is the best beads with their text, and a line for each of the next.
	AsHits Form = iota
	// AsLines is a line for each bead, and no hits.
	AsLines
	// AsCount is their number alone.
	AsCount
)

// Hits answers search, similar and show. Its JSON form is a HitsDocument,
// which the renderer fills, since a budget may shorten the prose.
type Hits struct {
	// Total counts the beads that match. If AtLeast is set, more may.
	Total   int
	AtLeast bool
	// Writings counts the commit messages and sections of documents that do.
	Writings int
	// Usual is set if no number of hits was asked for. Those after that many are shown
	// only if they have a passage that is worth it.
	Usual int
	// TotalNow is set for a list or a count of a commit, if the present's is another.
	TotalNow *int
	Hits     []Hit
	Meta
	Caveats

	Purpose Purpose
	Form    Form
	// Weights holds the weight of each of the question's words. See record.Match.
	Weights []float64
	// Next holds the matches that follow Hits.
	Next   []Ref
	Offset int
	// Uncommitted names the first of the UncommittedTotal beads that match in the
	// present, and not in the commit that the hits are from.
	Uncommitted      []Ref
	UncommittedTotal int
}

// Caveats says how far hits can be trusted to be the whole truth.
type Caveats struct {
	// Weak is set if nothing in the record seems to be on the subject.
	Weak bool `json:"weak"`
	// Filtered and Tombstones count the matches that the filters, and the rule
	// on tombstones, hid.
	Filtered   int `json:"filtered_out,omitempty"`
	Tombstones int `json:"tombstones_hidden,omitempty"`
	// Unknown lists the question's words that are nowhere in the store.
	Unknown []string `json:"unknown_words,omitempty"`
	Repairs []Repair `json:"repairs,omitempty"`
	// Unmatched lists the quoted phrases that no bead has. Their words were searched for.
	Unmatched []string `json:"unmatched_phrases,omitempty"`
}

// Repair is a word that was taken for another.
type Repair struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Hit is a record and what the answer says of it. Its JSON keys join the bead's own.
type Hit struct {
	// Record is what is quoted. Bead is set if that is a line of a store: a bead or a memory.
	Record  *record.Record `json:"-"`
	Bead    *bead.Bead     `json:"-"`
	Matches []record.Match `json:"-"`
	// Origin is set for a commit or a document.
	Origin Origin `json:"-"`
	// Outdated is as in a Ref. For a commit it is "reverted by HASH".
	Outdated string `json:"outdated,omitempty"`
	// Named is set if the question has its id or its title.
	Named bool `json:"-"`

	// Store is as in a Ref.
	Store     string     `json:"store,omitempty"`
	Score     float64    `json:"score"`
	Neighbors []Neighbor `json:"neighbors"`
	// Twins names the first of the TwinCount other beads with the same text.
	Twins     []Neighbor `json:"-"`
	TwinCount int        `json:"-"`
	// Progress is set for an epic.
	Progress *Progress `json:"progress,omitempty"`
	// Uncommitted is set if the bead has changed since the snapshot's commit.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Now is the bead's present status, or Gone, if that is not the one shown.
	Now string `json:"now,omitempty"`
	// At is the --at with which show gives this version, if it needs one.
	At string `json:"-"`
	// FormerID is set if the bead was asked for, or this version found, under an id that it has given up.
	FormerID string `json:"former_id,omitempty"`
	// LastSeen is set under --at all.
	*LastSeen
	Why []Reason `json:"explain,omitempty"`
	// Similarity is set by similar. It is the measure by which audit finds duplicates.
	Similarity *float64 `json:"similarity,omitempty"`
	// Links is set by blame, for a bead that is tied to the code.
	Links []Link `json:"links,omitempty"`
	Blamed
}

// Ref returns what a list says of the hit. A writing has its kind for a type, and no status.
func (h Hit) Ref() Ref {
	ref := Ref{ID: h.Record.ID, Title: h.Record.Title, Type: h.Record.Kind.String(), Outdated: h.Outdated}
	if h.Bead != nil {
		ref = RefOf(&h.Bead.Card)
	}
	ref.Store = h.Store
	ref.Now = h.Now
	return ref
}

// Origin is where a writing is: one of the two is set.
type Origin struct {
	Commit string `json:"commit,omitempty"`
	Path   string `json:"path,omitempty"`
}

// Reason is one term of a score.
type Reason struct {
	What  string  `json:"what"`
	Score float64 `json:"score"`
}

// Neighbor is something that a hit is linked to.
type Neighbor struct {
	ID       string `json:"id"`
	Relation string `json:"relation"`
	// Title and Status are empty for what is not a bead of the snapshot.
	Title  string `json:"title,omitempty"`
	Status string `json:"status,omitempty"`
	// Store names the store of a bead that is not in the hit's.
	Store string `json:"store,omitempty"`
	// Now is as for a Hit.
	Now string `json:"now,omitempty"`
}

// The relations that are mined from prose.
const (
	Mentions    = "mentions"
	MentionedBy = "mentioned by"
	GitHubRefs  = "github refs"
)

// LastSeen says where in the history a version was found.
type LastSeen struct {
	// Commit or DoltCommit is the last that had it. Both are nil if only the present has.
	Commit     *string   `json:"commit"`
	DoltCommit *string   `json:"dolt_commit"`
	Date       time.Time `json:"commit_date,omitzero"`
	Fate       Fate      `json:"fate"`
}

// Fate is what has become of a version.
type Fate string

// The fates.
const (
	Current   Fate = "current"
	Changed   Fate = "since changed"
	Compacted Fate = "compacted"
	Deleted   Fate = "deleted"
)
