package setback

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/wire"
)

// Report is the setbacks of a history that its end has not made good.
type Report struct {
	// Basis and Warnings are the caller's, and are stored with the rest.
	Basis    timeline.Basis
	Warnings []string
	// Setbacks is in the order of their commits.
	Setbacks []Setback

	// tips are the commits in which the history ends.
	tips []string
}

// Encode returns the report as bytes.
func (r *Report) Encode() []byte {
	var w wire.Writer
	w.Text(r.Basis.Tips)
	w.Text(r.Basis.Ancestry)
	w.Texts(r.Warnings)
	w.Texts(r.tips)
	w.Int(len(r.Setbacks))
	for _, s := range r.Setbacks {
		w.Text(s.ID)
		w.Text(s.Subject)
		w.Bool(s.IsMerge)
		w.Bool(s.MayBeRevert)
		w.Bool(s.backwards)
		for _, doc := range [...]snapshot.Doc{s.Lost, s.Left, s.base} {
			w.Uint(uint64(doc))
		}
		timeline.WritePoint(&w, s.Commit)
		w.Int(len(s.witnesses))
		for _, doc := range s.witnesses {
			w.Uint(uint64(doc))
		}
	}
	return w
}

// Decode is the inverse of Report.Encode. It returns nil if data is no report.
func Decode(data []byte) *Report {
	r := wire.NewReader(data)
	doc := func() snapshot.Doc { return snapshot.Doc(r.Uint()) }
	report := &Report{Basis: timeline.Basis{Tips: r.Text(), Ancestry: r.Text()}, Warnings: r.Texts(), tips: r.Texts()}
	for range r.Len() {
		s := Setback{
			ID: r.Text(), Subject: r.Text(), IsMerge: r.Bool(), MayBeRevert: r.Bool(), backwards: r.Bool(),
			Lost: doc(), Left: doc(), base: doc(), Commit: timeline.ReadPoint(&r),
		}
		for range r.Len() {
			s.witnesses = append(s.witnesses, doc())
		}
		report.Setbacks = append(report.Setbacks, s)
	}
	if r.Err() != nil {
		return nil
	}
	return report
}
