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
func (d *Draft) resolve(segments segmentList) *manifest {
	var found problems
	rows := cursor{segments: segments}
	updated := func(doc Doc) int64 {
		seg, row := rows.at(doc)
		return int64(seg.number(colUpdated, row))
	}
	most := min(len(d.lines), int(segments.count())) // lines may repeat
	winners := make([]draftLine, 0, most)
	slots := make(map[uint64]int32, most)
	for _, line := range d.lines {
		seg, row := rows.at(line.doc)
		if !found.checkLine(line.number, seg, row) {
			continue
		}
		id := seg.value(colIDs, row)
		key := xxhash.Sum64(id)
		slot, seen := slots[key]
		if !seen {
			slots[key] = int32(len(winners))
			winners = append(winners, line)
			continue
		}
		other := winners[slot]
		if updated(line.doc) >= updated(other.doc) {
			winners[slot] = line
		}
		found.add(duplicate, line.number, func() string {
			return fmt.Sprintf("%.80s is also on line %d; using line %d, the latest by updated_at", id, other.number, winners[slot].number)
		})
	}

	docs := make([]Doc, len(winners))
	for i, line := range winners {
		docs[i] = line.doc
	}
	slices.Sort(docs)
	m := segments.manifest(DocsOf(docs...), found.warnings())
	if len(winners) == 0 && len(m.warnings) > 0 {
		first := m.warnings[:min(2, len(m.warnings))]
		m.unreadable = "no line is a bead (" + strings.Join(first, "; ") + ")"
	}
	return m
}

// The kinds of problem.
const (
	skipped = iota
	marker
	mangled
	duplicate
	numProblems
)

// maxShown is how many problems of each kind are spelled out, so that a bad
// merge cannot bury an answer.
var maxShown = [numProblems]int{skipped: 10, marker: 1, mangled: 3, duplicate: 3}

type problems [numProblems]struct {
	shown []string
	total int
}

// checkLine adds what is wrong with a line, and reports whether it is a bead.
func (p *problems) checkLine(number uint32, seg *segment, row int) bool {
	shape := seg.shape(row)
	switch {
	case shape&isMarker != 0:
		p.add(marker, number, func() string { return export.ErrConflictMarker.Error() + "; both sides were read" })
	case shape&isBroken != 0:
		p.add(skipped, number, func() string {
			_, err := new(export.Decoder).Decode(seg.line(row, nil))
			return fmt.Sprint("skipped: ", err)
		})
	case shape&isMangled != 0:
		p.add(mangled, number, func() string { return "not UTF-8; the odd bytes are shown as \ufffd" })
	}
	return shape&isBroken == 0
}

// add counts a problem, and calls describe if it is to be spelled out.
func (p *problems) add(kind int, number uint32, describe func() string) {
	p[kind].total++
	if p[kind].total <= maxShown[kind] {
		p[kind].shown = append(p[kind].shown, fmt.Sprintf("line %d: %s", number, describe()))
	}
}

func (p *problems) warnings() (list []string) {
	for _, kind := range p {
		list = append(list, kind.shown...)
		if more := kind.total - len(kind.shown); more > 0 {
			list[len(list)-1] += fmt.Sprintf(" (and %d more like it)", more)
		}
	}
	return list
}
