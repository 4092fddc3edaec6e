package audit

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/mention"
)

// areKin reports whether two beads are alike for a reason that is not duplication:
// someone has linked them, or they were made from one template.
func areKin(a, b titled) bool {
	if a.card.ID == b.card.ID {
		return true // one store has a copy of another's bead
	}
	if pointsAt(a.card, b.card.ID) || pointsAt(b.card, a.card.ID) {
		return true
	}
	if slices.Equal(a.wording.Title, b.wording.Title) {
		return haveOtherParents(a.card, b.card) // the same step of two plans
	}
	// Titles that differ in several places may as well be two wordings of one thing.
	const oneSitting = time.Hour
	slots := slotsFilled(a.wording.Title, b.wording.Title)
	filedTogether := a.card.Created.Sub(b.card.Created).Abs() < oneSitting
	return slots == 1 || slots > 1 && filedTogether || haveOtherNumbers(a.card.Title, b.card.Title)
}

func haveOtherParents(a, b *bead.Card) bool {
	isShared := func(e bead.Edge) bool { return e.IsParent() && pointsAt(b, e.To) }
	return slices.ContainsFunc(a.Edges, bead.Edge.IsParent) && slices.ContainsFunc(b.Edges, bead.Edge.IsParent) &&
		!slices.ContainsFunc(a.Edges, isShared)
}

// slotsFilled counts the places that each of two titles fills with words of its own, if
// they are the same otherwise. "iOS: article list" and "Android: article list" have one.
func slotsFilled(a, b []uint64) (slots int) {
	for len(a) > 0 || len(b) > 0 {
		ownA := ownWords(a, b)
		ownB := ownWords(b, a)
		switch {
		case ownA > 0 && ownB > 0:
			slots++
			a = a[ownA:]
			b = b[ownB:]
		case ownA > 0 || ownB > 0 || a[0] != b[0]:
			return 0
		default:
			a = a[1:]
			b = b[1:]
		}
	}
	return slots
}

// ownWords counts the words at the start of a title that the other lacks.
func ownWords(title, other []uint64) int {
	for i, word := range title {
		if slices.Contains(other, word) {
			return i
		}
	}
	return len(title)
}

// haveOtherNumbers reports whether both titles have numbers, and not the same:
// they are about two phases, releases or pull requests.
func haveOtherNumbers(a, b string) bool {
	numbers := func(title string) []string {
		return strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	inA := numbers(a)
	inB := numbers(b)
	return len(inA) > 0 && len(inB) > 0 && !slices.Equal(inA, inB)
}

// knowEachOther reports whether one bead's text names the other.
func knowEachOther(a, b *bead.Bead) bool {
	names := func(from, to *bead.Bead) bool {
		return from.Record().AnyText(record.ProseFields, func(text string) bool { return strings.Contains(text, to.ID) && mention.Cites(text, to.ID) })
	}
	return names(a, b) || names(b, a)
}
