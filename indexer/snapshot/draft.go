package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/export"
)

// Draft is an export as it was read: the version on each of its lines.
type Draft struct{ lines []draftLine }

type draftLine struct {
	doc    Doc
	number uint32
}

// resolve decides which version stands for each id, and what to warn of.
func (d *Draft) resolve(ix *Index) *record {
	segments := ix.segments
	rows, problems := cursor{segments: segments}, problems{}
	updated := func(doc Doc) int64 {
		seg, row := rows.at(doc)
		return int64(seg.number(colUpdated, row))
	}
	most := min(len(d.lines), int(ix.count())) // lines may repeat
	winners, slots := make([]draftLine, 0, most), make(map[uint64]int32, most)
	for _, line := range d.lines {
		seg, row := rows.at(line.doc)
		if shape := seg.shape(row); shape&isBroken != 0 {
			problems.broken(line.number, seg.card(row).Title)
			continue
		} else if shape&isMangled != 0 {
			problems.add(mangled, line.number, "not UTF-8; the odd bytes are shown as \ufffd")
		}
		id := seg.value(colIDs, row)
		key := xxhash.Sum64(id)
		slot, seen := slots[key]
		if !seen {
			slots[key], winners = int32(len(winners)), append(winners, line)
			continue
		}
		other := winners[slot]
		if updated(line.doc) >= updated(other.doc) {
			winners[slot] = line
		}
		if problems.wants(duplicate) {
			problems.add(duplicate, line.number, fmt.Sprintf("%.80s is also on line %d; using line %d, the latest by updated_at", id, other.number, winners[slot].number))
		}
	}
	docs := make([]Doc, len(winners))
	for i, line := range winners {
		docs[i] = line.doc
	}
	slices.Sort(docs) // a bitmap is built much faster in order
	r := ix.newRecord(DocsOf(docs...))
	if r.warnings = problems.warnings(); len(winners) == 0 && len(r.warnings) > 0 {
		r.unreadable = "no line is a bead (" + strings.Join(r.warnings[:min(2, len(r.warnings))], "; ") + ")"
	}
	return r
}

// The kinds of problem. Only the first few of each are spelled out, so that a
// bad merge cannot bury an answer.
const (
	skipped = iota
	marker
	mangled
	duplicate
	numProblems
)

type problems [numProblems]struct {
	shown []string
	total int
}

// wants reports whether the next problem of the kind would be spelled out. If
// not, it is counted.
func (p *problems) wants(kind int) bool {
	if p[kind].total < [numProblems]int{skipped: 10, marker: 1, mangled: 3, duplicate: 3}[kind] {
		return true
	}
	p[kind].total++
	return false
}

func (p *problems) add(kind int, number uint32, text string) {
	if p.wants(kind) {
		p[kind].shown = append(p[kind].shown, fmt.Sprintf("line %d: %s", number, text))
		p[kind].total++
	}
}

func (p *problems) broken(number uint32, reason string) {
	if reason == export.ErrConflictMarker.Error() {
		p.add(marker, number, reason+"; both sides were read")
	} else {
		p.add(skipped, number, "skipped: "+reason)
	}
}

func (p *problems) warnings() (list []string) {
	for _, kind := range p {
		if list = append(list, kind.shown...); kind.total > len(kind.shown) {
			list[len(list)-1] += fmt.Sprintf(" (and %d more like it)", kind.total-len(kind.shown))
		}
	}
	return list
}
