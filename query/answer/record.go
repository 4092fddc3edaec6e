package answer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"bd-explore/internal/bead"
)

// HitsDocument is the JSON form of Hits.
type HitsDocument struct {
	Tally
	Hits []FullBead `json:"hits"`
	// Records holds the hits that are no lines of a store.
	Records []Writing `json:"records"`
	// Omitted counts the hits that a budget dropped.
	Omitted int `json:"hits_omitted,omitempty"`
	// Also holds the next matches.
	Also []Ref `json:"also"`
	Since
	Meta
	Caveats
}

// ListDocument is the JSON form of Hits as lines.
type ListDocument struct {
	Tally
	Hits []Ref `json:"hits"`
	Since
	Meta
	Caveats
}

// CountDocument is the JSON form of Hits as a count.
type CountDocument struct {
	Tally
	Meta
	Caveats
}

// Tally holds the totals, as in Hits.
type Tally struct {
	Total    int  `json:"total"`
	TotalNow *int `json:"total_now,omitempty"`
}

// Since names the beads that match only in the present, and counts the rest of them.
type Since struct {
	Uncommitted        []Ref `json:"uncommitted"`
	UncommittedOmitted int   `json:"uncommitted_omitted,omitempty"`
}

// FullBead is a bead under the export's own keys, with what the answer adds.
type FullBead struct {
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Description  string       `json:"description,omitempty"`
	Design       string       `json:"design,omitempty"`
	Acceptance   string       `json:"acceptance_criteria,omitempty"`
	Notes        string       `json:"notes,omitempty"`
	Status       string       `json:"status,omitempty"`
	Priority     *int         `json:"priority,omitempty"`
	Type         string       `json:"issue_type,omitempty"`
	Assignee     string       `json:"assignee,omitempty"`
	Created      time.Time    `json:"created_at,omitzero"`
	Updated      time.Time    `json:"updated_at,omitzero"`
	Closed       time.Time    `json:"closed_at,omitzero"`
	CloseReason  string       `json:"close_reason,omitempty"`
	DeferUntil   time.Time    `json:"defer_until,omitzero"`
	Pinned       bool         `json:"pinned,omitempty"`
	Ephemeral    bool         `json:"ephemeral,omitempty"`
	Labels       []string     `json:"labels"`
	Dependencies []Dependency `json:"dependencies"`
	Comments     []Comment    `json:"comments"`
	// A memory's line has these three.
	Kind  string `json:"_type,omitempty"`
	Key   string `json:"key,omitempty"`
	Value string `json:"value,omitempty"`

	*Hit
	// Omitted counts the characters of prose that were cut, each cut marked with "…".
	Omitted int `json:"omitted,omitempty"`
	// Extra holds the members of the line that bd-explore has no use for.
	Extra []bead.Member `json:"-"`
}

// Writing is a commit's message or a section of a document.
type Writing struct {
	ID    string    `json:"id"`
	Kind  string    `json:"kind"`
	Title string    `json:"title"`
	Text  string    `json:"text"`
	Date  time.Time `json:"date,omitzero"`
	Score float64   `json:"score"`
	Origin
	Blamed
	// The rest is as in a Hit and a FullBead.
	Store    string   `json:"store,omitempty"`
	Outdated string   `json:"outdated,omitempty"`
	Why      []Reason `json:"explain,omitempty"`
	Omitted  int      `json:"omitted,omitempty"`
}

// Dependency is an edge of a FullBead.
type Dependency struct {
	From string `json:"issue_id"`
	To   string `json:"depends_on_id"`
	Type string `json:"type"`
}

// Comment is a comment of a FullBead.
type Comment struct {
	Author  string    `json:"author"`
	Text    string    `json:"text"`
	Created time.Time `json:"created_at,omitzero"`
}

// MarshalJSON adds the members of Extra, unless one of ours has the name.
func (r FullBead) MarshalJSON() ([]byte, error) {
	type fields FullBead // which has no such method
	var ours bytes.Buffer
	encoder := json.NewEncoder(&ours)
	encoder.SetEscapeHTML(false) // that is for the encoder of the whole document to decide
	if err := encoder.Encode(fields(r)); err != nil {
		return nil, err
	}
	out := bytes.TrimSuffix(ours.Bytes(), []byte("}\n"))
	taken := map[string]bool{
		"score": true, "similarity": true, "neighbors": true, "progress": true, "uncommitted": true, "commit": true,
		"dolt_commit": true, "now": true, "commit_date": true, "fate": true, "former_id": true, "explain": true, "links": true, "outdated": true, "omitted": true,
	}
	taken["store"] = r.Hit != nil && r.Store != ""
	for _, m := range r.Extra {
		if !taken[m.Key] && json.Valid([]byte(m.JSON)) {
			taken[m.Key] = true
			key, _ := json.Marshal(m.Key) // a string always encodes
			out = fmt.Appendf(out, ",%s:%s", key, m.JSON)
		}
	}
	return append(out, '}'), nil
}
