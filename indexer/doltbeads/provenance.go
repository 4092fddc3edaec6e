package doltbeads

import "bd-explore/internal/dolt"

// The fields of provenance.
const (
	provenanceBead = iota
	provenanceKind
	provenanceRef
	provenanceRefKind
)

// provenance is what `bd provenance record` writes. No export has it.
var provenance = &shape{table: "provenance_events", fields: []field{
	provenanceBead: {"issue_id", text}, provenanceKind: {"kind", text}, provenanceRef: {"ref", text}, provenanceRefKind: {"ref_kind", text},
}}

// Binding says that a commit of git's was work on a bead.
type Binding struct{ Bead, Commit string }

// Bindings gives those that bd's provenance log has, in no set order. An event of
// another kind, such as a claim, may name a commit too, but only as where work began.
func (r *Reader) Bindings(root dolt.Hash) (bindings []Binding, err error) {
	s, err := r.state(root)
	if err != nil {
		return nil, err
	}
	err = s.read(provenance, provenanceBead, selection{all: true}, func(values []dolt.Value) error {
		value := func(field int) string { return string(values[field].Bytes) }
		isWork := value(provenanceKind) == "commit" || value(provenanceKind) == "land"
		if isWork && value(provenanceRefKind) == "git-sha" {
			bindings = append(bindings, Binding{Bead: value(provenanceBead), Commit: value(provenanceRef)})
		}
		return nil
	})
	return bindings, err
}
