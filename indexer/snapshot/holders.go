package snapshot

import "bd-explore/internal/record"

// Holders counts the beads that have term in one of fields. It stops at most, which bounds its cost.
func (s *Snapshot) Holders(term string, fields record.Fields, most int) (count int) {
	s.postings(term, func(p Posting) bool {
		if p.Fields&fields != 0 && p.Shape.IsBead() {
			count++
		}
		return count < most
	})
	return count
}
