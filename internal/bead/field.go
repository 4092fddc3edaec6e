package bead

import "iter"

// Field names a part of a bead that holds searchable text.
type Field uint8

// The fields. The index stores sets of them as bit masks, so those that hold
// most text come first.
const (
	FieldDescription Field = iota
	FieldTitle
	FieldNotes
	FieldComments
	FieldCloseReason
	FieldDesign
	FieldAcceptance
	FieldLabels
	FieldID
	FieldExternalRef
	FieldSpecID
	FieldMetadata
	FieldPayload
	NumFields
)

// String returns the field's key in an export.
func (f Field) String() string {
	return [NumFields]string{
		"description", "title", "notes", "comments", "close_reason", "design", "acceptance_criteria", "labels", "id",
		"external_ref", "spec_id", "metadata", "payload",
	}[f]
}

// Fields is a set of fields.
type Fields uint16

// Some sets of fields.
const (
	AllFields Fields = 1<<NumFields - 1
	// ProseFields are those in which beads cite one another.
	ProseFields = AllFields &^ (1<<FieldLabels | 1<<FieldID | ExtraFields)
	// DataFields are those that programs write, at any length.
	DataFields Fields = 1<<FieldMetadata | 1<<FieldPayload
	// ExtraFields are those whose text is made from a member of Bead.Extra.
	ExtraFields = 1<<FieldExternalRef | 1<<FieldSpecID | DataFields
	// BodyFields are all but those that name a bead.
	BodyFields = AllFields &^ (1<<FieldTitle | 1<<FieldID)
)

// Set returns the set that holds f alone.
func (f Field) Set() Fields { return 1 << f }

// Has reports whether f is in the set.
func (s Fields) Has(f Field) bool { return s&f.Set() != 0 }

// Text is one piece of a bead's text.
type Text struct {
	Field Field
	Body  string
	// Comment is set when Field is FieldComments.
	Comment *Comment
}

// AnyText reports whether a text in one of fields passes test.
func (b *Bead) AnyText(fields Fields, test func(text string) bool) bool {
	for t := range b.Texts() {
		if fields.Has(t.Field) && test(t.Body) {
			return true
		}
	}
	return false
}

// Texts yields the bead's non-empty texts in reading order.
func (b *Bead) Texts() iter.Seq[Text] {
	return func(yield func(Text) bool) {
		for _, t := range [...]Text{
			{Field: FieldID, Body: b.ID},
			{Field: FieldTitle, Body: b.Title},
			{Field: FieldDescription, Body: b.Description},
			{Field: FieldDesign, Body: b.Design},
			{Field: FieldAcceptance, Body: b.Acceptance},
			{Field: FieldNotes, Body: b.Notes},
		} {
			if t.Body != "" && !yield(t) {
				return
			}
		}
		for i := range b.Comments {
			if c := &b.Comments[i]; c.Text != "" && !yield(Text{Field: FieldComments, Body: c.Text, Comment: c}) {
				return
			}
		}
		for _, t := range [...]Text{
			{Field: FieldCloseReason, Body: b.CloseReason},
			{Field: FieldExternalRef, Body: b.ExternalRef},
			{Field: FieldSpecID, Body: b.SpecID},
			{Field: FieldMetadata, Body: b.Metadata.String()},
			{Field: FieldPayload, Body: b.Payload.String()},
		} {
			if t.Body != "" && !yield(t) {
				return
			}
		}
		for _, label := range b.Labels {
			if !yield(Text{Field: FieldLabels, Body: label}) {
				return
			}
		}
	}
}
