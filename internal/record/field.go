package record

// Field names a part of a record that holds searchable text.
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
	// FieldCode is a block of code in a document.
	FieldCode
	NumFields
)

// String returns the field's key in an export.
func (f Field) String() string {
	return [NumFields]string{
		"description", "title", "notes", "comments", "close_reason", "design", "acceptance_criteria", "labels", "id",
		"external_ref", "spec_id", "metadata", "payload", "code",
	}[f]
}

// Fields is a set of fields.
type Fields uint16

// Some sets of fields.
const (
	AllFields Fields = 1<<NumFields - 1
	// ProseFields are those in which records cite one another.
	ProseFields = AllFields &^ (1<<FieldLabels | 1<<FieldID | ExtraFields | DataFields)
	// DataFields are those that programs write or read, at any length.
	DataFields Fields = 1<<FieldMetadata | 1<<FieldPayload | 1<<FieldCode
	// ExtraFields are those whose text is made from a member of a bead's Extra.
	ExtraFields Fields = 1<<FieldExternalRef | 1<<FieldSpecID | 1<<FieldMetadata | 1<<FieldPayload
	// BodyFields are all but those that name a record.
	BodyFields = AllFields &^ (1<<FieldTitle | 1<<FieldID)
)

// Set returns the set that holds f alone.
func (f Field) Set() Fields { return 1 << f }

// Has reports whether f is in the set.
func (s Fields) Has(f Field) bool { return s&f.Set() != 0 }
