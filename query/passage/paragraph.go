package passage

import (
	"strings"

	"bd-explore/internal/record"
)

// form is what sort of text a unit is of.
type form int

const (
	prose form = iota
	// item is an entry of a list, or a row of a table.
	item
	heading
	// listing is code.
	listing
)

// fullParagraph is the size at which a unit of whole sentences takes no more of them.
const fullParagraph = 200

// paragraphs gives the units of a text their forms, and joins the short ones with
// what continues them. A reason seldom fits in one sentence.
func paragraphs(units []unit, text Text) (joined []unit) {
	isFenced := false
	for _, u := range units {
		start := strings.TrimSpace(text.Body[u.Start:u.End])
		isFence := u.opensLine && strings.HasPrefix(start, "```")
		switch {
		case isFence || isFenced || text.Field == record.FieldCode:
			u.form = listing
		case u.opensLine:
			u.form = formOf(start)
		}
		isFenced = isFenced != isFence
		if n := len(joined); n > 0 && joined[n-1].size < fullParagraph && continues(joined[n-1], u, text.Body) {
			joined[n-1].End = u.End
			joined[n-1].size += u.size
		} else {
			joined = append(joined, u)
		}
	}
	return joined
}

// formOf returns the form of what a line opens.
func formOf(line string) form {
	mark, _, _ := strings.Cut(line, " ")
	switch strings.TrimLeft(mark, "0123456789") {
	case "-", "*", "+", "|", ".", ")":
		return item
	case "#", "##", "###", "####":
		return heading
	}
	return prose
}

// continues reports whether a unit is of the same paragraph, item or listing as the one before it.
func continues(before, u unit, body string) bool {
	if u.form == listing || before.form == listing {
		return u.form == before.form
	}
	return u.form == prose && before.form != heading && (!u.opensLine || wraps(body[max(0, u.Start-1-wrapColumn):u.Start-1], body[u.Start:]))
}
