package export

import (
	"encoding/json"
	"slices"
	"time"

	"bd-explore/internal/bead"
)

// Importable returns a line as bd import takes it. One that bd wrote stays as it
// is. In any other, what Decode understood is put under bd's keys, in bd's form.
// b is what the line decodes to.
func Importable(line []byte, b *bead.Bead) json.RawMessage {
	line = cleaned(line)
	o := object{members: map[string]json.RawMessage{}}
	o.mended = json.Unmarshal(line, &o.members) != nil
	if b.IsMemory() {
		mend(&o, "_type", bead.Memory, equal)
		mend(&o, "key", b.Title, equal)
		mend(&o, "value", b.Description, equal)
	} else {
		o.mendIssue(b)
	}
	if !o.mended {
		return line
	}
	mended, _ := json.Marshal(o.members) // each of them is JSON
	return mended
}

// object is a line by its members.
type object struct {
	members map[string]json.RawMessage
	mended  bool
}

// mend sets a member to want, unless bd would read the same from it already.
func mend[T any](o *object, key string, want T, same func(a, b T) bool) {
	var have T
	member, present := o.members[key]
	isReadable := !present || json.Unmarshal(member, &have) == nil
	if !isReadable || !same(have, want) {
		o.members[key], _ = json.Marshal(want) // plain values, and times that Decode has checked
		o.mended = true
	}
}

func equal[T comparable](a, b T) bool { return a == b }

type importedComment struct {
	Author  string    `json:"author"`
	Text    string    `json:"text"`
	Created time.Time `json:"created_at,omitzero"`
}

type importedEdge struct {
	From string `json:"issue_id"`
	To   string `json:"depends_on_id"`
	Type string `json:"type"`
}

func (o *object) mendIssue(b *bead.Bead) {
	for key, text := range map[string]string{
		"id": b.ID, "title": b.Title, "description": b.Description, "design": b.Design, "acceptance_criteria": b.Acceptance,
		"notes": b.Notes, "close_reason": b.CloseReason, "status": b.Status, "issue_type": b.Type, "assignee": b.Assignee,
	} {
		mend(o, key, text, equal)
	}
	for key, at := range map[string]time.Time{
		"created_at": b.Created, "updated_at": b.Updated, "closed_at": b.ClosedAt, "defer_until": b.DeferUntil,
	} {
		var want *time.Time
		if !at.IsZero() {
			want = &at
		}
		mend(o, key, want, func(have, _ *time.Time) bool { return have == nil && want == nil || have != nil && have.Equal(at) })
	}
	mend(o, "priority", b.Priority, equal)
	mend(o, "pinned", b.Pinned, equal)
	mend(o, "ephemeral", b.Ephemeral, equal)
	mend(o, "labels", b.Labels, slices.Equal)

	var comments []importedComment
	for _, c := range b.Comments {
		comments = append(comments, importedComment(c))
	}
	mend(o, "comments", comments, func(have, want []importedComment) bool {
		return slices.EqualFunc(have, want, func(a, b importedComment) bool { return a.Text == b.Text })
	})
	var edges []importedEdge
	for _, e := range b.Edges {
		edges = append(edges, importedEdge{b.ID, e.To, e.Kind()})
	}
	mend(o, "dependencies", edges, func(have, want []importedEdge) bool {
		return slices.EqualFunc(have, want, func(a, b importedEdge) bool { return a.To == b.To && a.Type != "" })
	})
}
