package writings

import (
	"strings"

	"bd-explore/indexer/document"
	"bd-explore/internal/record"
)

// maxDocument is the size in bytes past which a file is skipped.
const maxDocument = 1 << 20

// sectionsOf returns the records of a document. One that has no section, or is past the limit,
// has one record without texts, by which the next update knows it. Its title says why it is skipped.
func sectionsOf(path string, content []byte, size int64) (records []*record.Record) {
	empty := &record.Record{Kind: record.Doc, ID: record.Section{Path: path}.ID()}
	if size > maxDocument {
		empty.Title = "is over the limit of 1 MiB for a document"
		return []*record.Record{empty}
	}
	for _, s := range document.Sections(path, content) {
		r := &record.Record{Kind: record.Doc, ID: record.Section{Path: path, First: s.First, Last: s.Last}.ID()}
		r.Title = strings.Join(s.Headings, record.HeadingSeparator)
		r.Texts = append(r.Texts, record.Text{Field: record.FieldID, Body: empty.ID})
		if r.Title != "" {
			r.Texts = append(r.Texts, record.Text{Field: record.FieldTitle, Body: r.Title})
		}
		for _, part := range s.Parts {
			text := record.Text{Field: record.FieldDescription, Body: part.Text}
			if part.IsCode {
				text.Field = record.FieldCode
			}
			r.Texts = append(r.Texts, text)
		}
		records = append(records, r)
	}
	if records == nil {
		return []*record.Record{empty}
	}
	return records
}
