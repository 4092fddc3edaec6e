package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// hitsJSON is the JSON form of answer.Hits.
type hitsJSON struct {
	Total int       `json:"total"`
	List  []hitJSON `json:"hits"`
	// Omitted counts the hits that a budget dropped.
	Omitted int `json:"hits_omitted,omitempty"`
	answer.Meta
	answer.Caveats
}

// hitJSON is a bead under the export's own keys, with what the answer adds.
type hitJSON struct {
	hitFields
	extra []bead.Member
}

type hitFields struct {
	ID           string        `json:"id"`
	Title        string        `json:"title"`
	Description  string        `json:"description,omitempty"`
	Design       string        `json:"design,omitempty"`
	Acceptance   string        `json:"acceptance_criteria,omitempty"`
	Notes        string        `json:"notes,omitempty"`
	Status       string        `json:"status,omitempty"`
	Priority     *int          `json:"priority,omitempty"`
	Type         string        `json:"issue_type,omitempty"`
	Assignee     string        `json:"assignee,omitempty"`
	Created      time.Time     `json:"created_at,omitzero"`
	Updated      time.Time     `json:"updated_at,omitzero"`
	Closed       time.Time     `json:"closed_at,omitzero"`
	CloseReason  string        `json:"close_reason,omitempty"`
	DeferUntil   time.Time     `json:"defer_until,omitzero"`
	Pinned       bool          `json:"pinned,omitempty"`
	Ephemeral    bool          `json:"ephemeral,omitempty"`
	Labels       []string      `json:"labels"`
	Dependencies []edgeJSON    `json:"dependencies"`
	Comments     []commentJSON `json:"comments"`
	// A memory's line has these three.
	Record string `json:"_type,omitempty"`
	Key    string `json:"key,omitempty"`
	Value  string `json:"value,omitempty"`

	*answer.Hit
	// Omitted counts the characters of prose that were cut, each cut marked with "…".
	Omitted int `json:"omitted,omitempty"`
}

type edgeJSON struct {
	From string `json:"issue_id"`
	To   string `json:"depends_on_id"`
	Type string `json:"type"`
}

type commentJSON struct {
	Author  string    `json:"author"`
	Text    string    `json:"text"`
	Created time.Time `json:"created_at,omitzero"`
}

// MarshalJSON adds the members of the line that bd-explore has no use for,
// unless one of ours has the name.
func (h hitJSON) MarshalJSON() ([]byte, error) {
	ours, err := marshal(h.hitFields)
	if err != nil {
		return nil, err
	}
	out := bytes.TrimSuffix([]byte(ours), []byte("}\n"))
	taken := map[string]bool{}
	for _, key := range []string{"score", "neighbors", "progress", "uncommitted", "commit", "commit_date", "fate", "explain", "omitted"} {
		taken[key] = true
	}
	for _, m := range h.extra {
		if key, err := json.Marshal(m.Key); err == nil && !taken[m.Key] && json.Valid([]byte(m.JSON)) {
			out, taken[m.Key] = fmt.Appendf(out, ",%s:%s", key, m.JSON), true
		}
	}
	return append(out, '}'), nil
}

// fitHits returns the JSON form of a. Under a budget it keeps the hits that
// leave room for prose, and the passages that fit, but not the members that
// bd-explore has no use for.
func fitHits(a *answer.Hits, budget int) hitsJSON {
	blocks := make([]*block, len(a.Hits))
	for i := range blocks {
		blocks[i] = newBlock(&a.Hits[i])
	}
	form := func(hits, room int) hitsJSON {
		whole := room == unlimited
		if blocks := blocks[:hits]; a.Purpose == answer.Shown || whole {
			for _, b := range blocks {
				b.spans, room = passage.From(b.texts, a.Offset, room, passage.Layout{})
			}
		} else {
			choose(a, blocks, room, passage.Layout{}, func(*block) int { return 0 })
		}
		form := hitsJSON{a.Total, make([]hitJSON, hits), len(blocks) - hits, a.Meta, a.Caveats}
		for i := range form.List {
			form.List[i] = blocks[i].json(whole)
		}
		return form
	}
	text := func(hits, room int) string {
		text, _ := marshal(form(hits, room)) // an error will come again, to the caller
		return text
	}
	if budget == 0 || size(text(len(blocks), unlimited)) <= budget {
		return form(len(blocks), unlimited)
	}
	hits := max(min(1, len(blocks)), largest(budget*2/3, len(blocks), func(n int) string { return text(n, 0) }))
	room := largest(budget, budget, func(room int) string { return text(hits, room) })
	if room < 0 {
		return form(0, 0)
	}
	return form(hits, room)
}

// json returns the block with the prose that it has selected.
func (b *block) json(withExtra bool) hitJSON {
	from := b.Bead
	all, shown := b.length()
	h := hitFields{
		ID: from.ID, Title: from.Title, Status: from.Status, Priority: &from.Priority, Type: from.Type, Assignee: from.Assignee,
		Created: from.Created, Updated: from.Updated, Closed: from.ClosedAt, DeferUntil: from.DeferUntil,
		Pinned: from.Pinned, Ephemeral: from.Ephemeral,
		Labels: append([]string{}, from.Labels...), Dependencies: []edgeJSON{}, Comments: []commentJSON{},
		Hit: b.Hit, Omitted: all - shown,
	}
	for _, e := range from.Edges {
		h.Dependencies = append(h.Dependencies, edgeJSON{from.ID, e.To, e.Type})
	}
	fields := [bead.NumFields]*string{
		bead.FieldDescription: &h.Description, bead.FieldDesign: &h.Design, bead.FieldAcceptance: &h.Acceptance,
		bead.FieldNotes: &h.Notes, bead.FieldCloseReason: &h.CloseReason,
	}
	for i, source := range b.sources {
		if text := excerpt(source.Body, b.spans[i]); source.Comment == nil {
			*fields[source.Field] = text
		} else if len(b.spans[i]) > 0 {
			h.Comments = append(h.Comments, commentJSON{source.Comment.Author, text, source.Comment.Created})
		}
	}
	if from.IsMemory() {
		h.Record, h.Key, h.Value, h.Description, h.Priority = bead.Memory, from.Title, h.Description, "", nil
	}
	if !withExtra {
		return hitJSON{hitFields: h}
	}
	return hitJSON{h, from.Extra}
}

// excerpt joins the spans of text, with "…" for each cut.
func excerpt(text string, spans []passage.Span) string {
	var out strings.Builder
	at := 0
	for _, s := range append(slices.Clip(spans), passage.Span{Start: len(text), End: len(text)}) {
		if s.Start > at {
			out.WriteString("…")
		}
		out.WriteString(text[s.Start:s.End])
		at = s.End
	}
	return out.String()
}
