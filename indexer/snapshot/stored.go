package snapshot

import (
	"bd-explore/internal/record"
	"bd-explore/internal/wire"
)

// A record that is no line of an export is stored as a line of our own. That starts
// with a line feed, which no line of an export has, so that none can pass for one.
const storedMark = '\n'

// stored is such a record.
type stored struct {
	*record.Record
	// origin identifies what it was made from. It is the version's Digest.
	origin uint64
}

// AddRecord is Add for a record that is no line of an export. Its Digest will be origin.
func (w *Writer) AddRecord(r *record.Record, origin uint64) Doc {
	line := wire.Writer{storedMark}
	line.Uint(origin)
	line.Uint(uint64(r.Kind))
	line.Text(r.ID)
	line.Text(r.Title)
	line.Time(r.Date)
	for _, t := range r.Texts {
		line.Uint(uint64(t.Field))
		line.Text(t.Body)
	}
	return w.Add(line)
}

func isStored(line []byte) bool { return len(line) > 0 && line[0] == storedMark }

func decodeStored(line []byte) stored {
	in := wire.NewReader(line[1:])
	origin := in.Uint()
	r := &record.Record{Kind: record.Kind(in.Uint()), ID: in.Text(), Title: in.Text(), Date: in.Time()}
	for in.More() {
		r.Texts = append(r.Texts, record.Text{Field: record.Field(in.Uint()), Body: in.Text()})
	}
	return stored{must(r, in.Err()), origin}
}
