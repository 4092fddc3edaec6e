package bead

import (
	"strings"

	"bd-explore/internal/record"
)

// Kind returns which sort of record the card stands for.
func (c *Card) Kind() record.Kind {
	if c.Type == Memory && strings.HasPrefix(c.ID, MemoryPrefix) {
		return record.Memory
	}
	return record.Bead
}

// Record returns the bead as it is searched and quoted.
func (b *Bead) Record() *record.Record {
	const usualTexts = 4
	texts := make([]record.Text, 0, usualTexts+len(b.Comments)+len(b.Labels))
	add := func(t record.Text) {
		if t.Body != "" {
			texts = append(texts, t)
		}
	}
	add(record.Text{Field: record.FieldID, Body: b.ID})
	add(record.Text{Field: record.FieldTitle, Body: b.Title})
	add(record.Text{Field: record.FieldDescription, Body: b.Description})
	add(record.Text{Field: record.FieldDesign, Body: b.Design})
	add(record.Text{Field: record.FieldAcceptance, Body: b.Acceptance})
	add(record.Text{Field: record.FieldNotes, Body: b.Notes})
	for _, c := range b.Comments {
		add(record.Text{Field: record.FieldComments, Body: c.Text, Author: c.Author, Date: c.Created})
	}
	add(record.Text{Field: record.FieldCloseReason, Body: b.CloseReason})
	add(record.Text{Field: record.FieldExternalRef, Body: b.ExternalRef})
	add(record.Text{Field: record.FieldSpecID, Body: b.SpecID})
	add(record.Text{Field: record.FieldMetadata, Body: b.Metadata.String()})
	add(record.Text{Field: record.FieldPayload, Body: b.Payload.String()})
	for _, label := range b.Labels {
		texts = append(texts, record.Text{Field: record.FieldLabels, Body: label})
	}
	return &record.Record{Kind: b.Kind(), ID: b.ID, Title: b.Title, Date: b.Touched(), Texts: texts}
}
