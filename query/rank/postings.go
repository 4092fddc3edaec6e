package rank

import "bd-explore/indexer/snapshot"

// mergePostings returns the union of lists. A version that is in several has
// all their fields and the highest of their counts, since the terms of one
// concept often stand for the same occurrences.
func mergePostings(lists ...[]snapshot.Posting) []snapshot.Posting {
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	a, b := mergePostings(lists[:len(lists)/2]...), mergePostings(lists[len(lists)/2:]...)
	merged := make([]snapshot.Posting, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		p, q := a[0], b[0]
		switch {
		case p.Doc < q.Doc:
			merged = append(merged, p)
			a = a[1:]
		case p.Doc > q.Doc:
			merged = append(merged, q)
			b = b[1:]
		default:
			p.Fields |= q.Fields
			p.Count = max(p.Count, q.Count)
			merged = append(merged, p)
			a, b = a[1:], b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// commonPostings returns the versions that have both terms in one field, with
// the lower of their counts.
func commonPostings(a, b []snapshot.Posting) (common []snapshot.Posting) {
	for len(a) > 0 && len(b) > 0 {
		p, q := a[0], b[0]
		switch {
		case p.Doc < q.Doc:
			a = a[1:]
		case p.Doc > q.Doc:
			b = b[1:]
		default:
			p.Fields &= q.Fields
			p.Count = min(p.Count, q.Count)
			if p.Fields != 0 {
				common = append(common, p)
			}
			a, b = a[1:], b[1:]
		}
	}
	return common
}

func docsOf(snap *snapshot.Snapshot, postings []snapshot.Posting) *snapshot.Set {
	docs := snap.NewSet()
	for _, p := range postings {
		docs.Set(uint(p.Doc))
	}
	return docs
}
