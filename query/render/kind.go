package render

import (
	"fmt"
	"strings"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// traits is all that a hit is besides its record. It is what differs by kind.
type traits struct {
	// stamp stands in brackets after its id, in the role of its state.
	stamp string
	state styled.Role
	// titled is set if its title is shown. A memory's is in its id.
	titled bool
	// ref is what a list says of it.
	ref answer.Ref
	// isWork is set for what is done and then concluded, and isLive until it is.
	isWork, isLive bool
}

// traitsOf has a case for each kind of record.
func traitsOf(h *answer.Hit) traits {
	switch h.Record.Kind {
	case record.Memory:
		return traits{stamp: "MEMORY", state: styled.Unusual, ref: answer.RefOf(&h.Bead.Card)}
	case record.Commit:
		return traits{stamp: "COMMIT · " + day(h.Record.Date), state: styled.Commit, titled: true, ref: h.Ref()}
	case record.Doc:
		return traits{stamp: "DOC" + updated(h.Record.Date), state: styled.Unusual, titled: h.Record.Title != "", ref: h.Ref()}
	default:
		b := h.Bead
		stamp := standing(strings.ToUpper(b.Status), b.Priority, b.Type) + updated(h.Record.Date)
		return traits{stamp: stamp, state: stateRole(b.Status), titled: true, ref: answer.RefOf(&b.Card), isWork: true, isLive: b.Live()}
	}
}

func updated(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return " · updated " + day(date)
}

// refLine names a record in a list.
func refLine(r answer.Ref) styled.Text {
	stamp := bracketed(stateRole(r.Status), standing(statusThen(r.Status, r.Now), r.Priority, r.Type), r.Store)
	if strings.HasPrefix(r.ID, bead.MemoryPrefix) && r.Type == bead.Memory {
		return styled.Format("%s %s", asID(r.ID), bracketed(styled.Unusual, statusThen(bead.Memory, r.Now), r.Store))
	}
	if record.IsWriting(r.ID) {
		stamp = bracketed(styled.Unusual, r.Type, r.Store)
		// Of a section's headings, the last say most.
		headings := strings.Split(r.Title, record.HeadingSeparator)
		r.Title = strings.Join(headings[max(0, len(headings)-2):], record.HeadingSeparator)
	}
	line := styled.Format("%s %s %s", asID(r.ID), stamp, clip(r.Title, listedTitle))
	if r.Outdated != "" {
		return styled.Format("%s (%s)", line, r.Outdated)
	}
	return line
}

// standing is how a bead's stamp starts: "open · P2 · task".
func standing(status string, priority int, issueType string) string {
	text := fmt.Sprintf("%s · P%d", status, priority)
	if issueType != "" {
		text += " · " + issueType
	}
	return text
}

// bracketed completes a stamp.
func bracketed(role styled.Role, stamp, store string) styled.Text {
	return styled.As(role, "["+stamp+inStore(store)+"]")
}

func stateRole(status string) styled.Role {
	switch status {
	case bead.Open:
		return styled.Good
	case bead.InProgress:
		return styled.Pending
	case bead.Closed, bead.Tombstone:
		return styled.Faint
	}
	return styled.Unusual
}

// statusThen writes a status, and what it has become if that is not "".
func statusThen(status, now string) string {
	if now == "" {
		return status
	}
	return status + ", now " + now
}

// beadDocument returns a bead or a memory under the export's keys, with the prose that is selected.
func beadDocument(b *block) answer.FullBead {
	from := b.Bead
	h := answer.FullBead{
		ID: from.ID, Title: from.Title, Status: from.Status, Priority: &from.Priority, Type: from.Type, Assignee: from.Assignee,
		Created: from.Created, Updated: from.Updated, Closed: from.ClosedAt, DeferUntil: from.DeferUntil,
		Pinned: from.Pinned, Ephemeral: from.Ephemeral,
		Labels: append([]string{}, from.Labels...), Comments: []answer.Comment{},
		Hit: b.Hit, Omitted: b.length - b.shown(),
	}
	h.Dependencies = convert(from.Edges, func(e bead.Edge) answer.Dependency { return answer.Dependency{From: from.ID, To: e.To, Type: e.Type} })
	fields := [record.NumFields]*string{
		record.FieldDescription: &h.Description, record.FieldDesign: &h.Design, record.FieldAcceptance: &h.Acceptance,
		record.FieldNotes: &h.Notes, record.FieldCloseReason: &h.CloseReason,
	}
	for i, source := range b.texts {
		text := excerpt(source.Body, b.spans[i])
		switch {
		case record.ExtraFields.Has(source.Field):
			// It keeps the export's form, so it is there whole or not at all.
			if text == source.Body {
				h.Extra = append(h.Extra, from.Member(source.Field.String()))
			} else {
				h.Omitted += b.shownOf(i)
			}
		case source.Field != record.FieldComments:
			*fields[source.Field] = text
		case len(b.spans[i]) > 0:
			h.Comments = append(h.Comments, answer.Comment{Author: source.Author, Text: text, Created: source.Date})
		}
	}
	if b.unabridged {
		h.Extra = from.Extra
	}
	if b.Record.Kind == record.Memory {
		h.Kind = bead.Memory
		h.Key = h.Title
		h.Value = h.Description
		h.Description = ""
		h.Priority = nil
	}
	return h
}

// writingDocument returns the JSON form of a commit's message or a section, with the prose that is selected.
func writingDocument(b *block) answer.Writing {
	var text strings.Builder
	for i, source := range b.texts {
		part := excerpt(source.Body, b.spans[i])
		if strings.HasSuffix(text.String(), gap) {
			part = strings.TrimPrefix(part, gap)
		}
		text.WriteString(part)
	}
	return answer.Writing{
		ID: b.Record.ID, Kind: b.Record.Kind.String(), Title: b.Record.Title, Text: text.String(), Date: b.Record.Date, Score: b.Score,
		Origin: b.Origin, Blamed: b.Blamed, Store: b.Store, Outdated: b.Outdated, Why: b.Why, Omitted: b.length - b.shown(),
	}
}
