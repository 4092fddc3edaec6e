package doltbeads

import (
	"bytes"
	"cmp"
	"slices"

	"bd-explore/internal/dolt"
)

// related is what the other tables hold about one bead.
type related struct {
	isWisp   bool
	lease    []dolt.Value
	labels   [][]byte
	edges    [][]dolt.Value
	comments [][]dolt.Value
	// Edges of type blocks, in either plane.
	dependencyCount, dependentCount int
}

// relations maps a bead's id to what is related to it.
type relations map[string]*related

func (rs relations) of(id []byte) *related {
	r := rs[string(id)]
	if r == nil {
		r = &related{}
		rs[string(id)] = r
	}
	return r
}

// lines visits the selected beads that exist.
func (s *state) lines(chosen selection, visit func(id string, line []byte) error) error {
	rs, err := s.gather(chosen)
	if err != nil {
		return err
	}
	w := lineWriter{served: s.Served}
	for _, p := range planes {
		err := s.read(p.beads, beadID, chosen, func(values []dolt.Value) error {
			id := values[beadID].Bytes
			r := rs.of(id)
			if r.isWisp != (p == wisps) {
				return nil
			}
			r.sort()
			line, err := w.bead(values, r)
			if err != nil {
				return err
			}
			return visit(string(id), line)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *state) gather(chosen selection) (relations, error) {
	rs := relations{}
	wispIDs, err := s.idsIn(wisps.beads, chosen)
	if err != nil {
		return nil, err
	}
	for _, id := range wispIDs {
		rs[id] = &related{isWisp: true}
	}
	if err := s.gatherLists(rs, issues, chosen); err != nil {
		return nil, err
	}
	if err := s.gatherLists(rs, wisps, selection{ids: wispIDs}); err != nil {
		return nil, err
	}
	for _, p := range planes {
		if err := s.gatherEdges(rs, p, chosen); err != nil {
			return nil, err
		}
	}
	err = s.read(leases, leaseBead, chosen, func(values []dolt.Value) error {
		rs.of(values[leaseBead].Bytes).lease = slices.Clone(values)
		return nil
	})
	return rs, err
}

// gatherLists gives the beads of one plane their labels and comments.
func (s *state) gatherLists(rs relations, p plane, chosen selection) error {
	err := s.read(p.labels, labelBead, chosen, func(values []dolt.Value) error {
		if r := rs.of(values[labelBead].Bytes); r.isWisp == (p == wisps) {
			r.labels = append(r.labels, values[labelText].Bytes)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.read(p.comments, commentBead, chosen, func(values []dolt.Value) error {
		if r := rs.of(values[commentBead].Bytes); r.isWisp == (p == wisps) {
			r.comments = append(r.comments, slices.Clone(values))
		}
		return nil
	})
}

// gatherEdges gives the beads of one plane their edges, and counts those edges at both ends.
func (s *state) gatherEdges(rs relations, p plane, chosen selection) error {
	countDependent := func(edge []dolt.Value) {
		if blocks(edge) {
			rs.of(target(edge)).dependentCount++
		}
	}
	err := s.read(p.edges, edgeBead, chosen, func(edge []dolt.Value) error {
		r := rs.of(edge[edgeBead].Bytes)
		if r.isWisp == (p == wisps) {
			r.edges = append(r.edges, slices.Clone(edge))
		}
		if blocks(edge) {
			r.dependencyCount++
		}
		if chosen.all {
			countDependent(edge)
		}
		return nil
	})
	if err != nil || chosen.all {
		return err
	}
	for _, field := range edgeTargets {
		err := s.read(p.edges, field, selection{ids: chosen.ids, blocksOnly: true}, func(edge []dolt.Value) error {
			if targetField(edge) == field {
				countDependent(edge)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const blocksType = "blocks"

func blocks(edge []dolt.Value) bool { return string(edge[edgeType].Bytes) == blocksType }

func target(edge []dolt.Value) []byte { return edge[targetField(edge)].Bytes }

func targetField(edge []dolt.Value) int {
	for _, field := range edgeTargets {
		if edge[field].Kind != dolt.Null {
			return field
		}
	}
	return edgeToAny
}

// sort puts the lists in the order of bd's queries.
func (r *related) sort() {
	slices.SortFunc(r.labels, bytes.Compare)
	slices.SortFunc(r.edges, func(a, b []dolt.Value) int {
		return cmp.Or(
			bytes.Compare(target(a), target(b)),
			bytes.Compare(a[edgeType].Bytes, b[edgeType].Bytes),
			bytes.Compare(a[edgeID].Bytes, b[edgeID].Bytes),
		)
	})
	slices.SortFunc(r.comments, func(a, b []dolt.Value) int {
		return cmp.Or(
			cmp.Compare(a[commentTime].Int, b[commentTime].Int),
			cmp.Compare(a[commentID].Int, b[commentID].Int),
			bytes.Compare(a[commentID].Bytes, b[commentID].Bytes),
		)
	})
}
