package passage

import (
	"strings"
	"testing"
	"unicode/utf8"

	"bd-explore/internal/record"
)

// matched returns a text in which every occurrence of word is a match.
func matched(body, word string) Text {
	text := Text{Body: body, Prior: 1}
	for at := 0; strings.Contains(body[at:], word); at += len(word) {
		at += strings.Index(body[at:], word)
		text.Matches = append(text.Matches, record.Match{Start: at, End: at + len(word), Words: 1})
	}
	return text
}

func quoted(text Text, spans []Span) (out string) {
	for _, s := range spans {
		out += text.Body[s.Start:s.End]
	}
	return out
}

func TestChoose(t *testing.T) {
	t.Parallel()
	const answer = "The needle was in the last bale of all.\n"
	hay := strings.Repeat("Here is one more line of ordinary hay.\n", 60)
	stack := matched(hay+answer+hay, "needle")
	layout := Layout{Line: 5, Gap: 6}
	choose := func(room int, docs ...Document) (shown []string) {
		for d, spans := range Choose(docs, []float64{1}, room, layout) {
			shown = append(shown, quoted(docs[d].Texts[0], spans[0]))
		}
		return shown
	}
	doc := Document{Chance: 1, Texts: []Text{stack}}
	if got := choose(200, doc)[0]; !strings.Contains(got, answer) {
		t.Errorf("with little room: got %q, want the match", got)
	}
	if got := choose(1e6, doc)[0]; got != stack.Body {
		t.Errorf("with room for all: got %d of %d bytes", len(got), len(stack.Body))
	}
	if got := choose(1e6, Document{Chance: 1, Marginal: true, Texts: doc.Texts})[0]; got != answer {
		t.Errorf("marginal: got %q, want only the match", got)
	}
	if got := choose(60, Document{Chance: 0.01, Texts: doc.Texts}, doc); got[0] != "" || got[1] != answer {
		t.Errorf("with room for one line: got %q, want that of the likelier document", got)
	}
}

func addTexts(f *testing.F) {
	f.Add("One line.\n\nAnd a second, which is long enough to be a unit. And then a third, of some length too.", "a note", uint16(70))
	f.Add(strings.Repeat("灯笼a", 300), strings.Repeat("word ", 200), uint16(500))
	f.Add("\r\n\n", `a\nb`, uint16(0))
}

func FuzzChoose(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, first, second string, room uint16) {
		texts := []Text{matched(first+".", "a"), matched(second+".", "a")} // a bead has no empty texts
		texts[1].Heading = 9
		docs := []Document{{Chance: 1, Texts: texts, Opening: 20}, {Chance: 0.5, Texts: texts[1:], Opening: 20}}
		cost := 0
		for d, chosen := range Choose(docs, []float64{1}, int(room), Layout{Gap: 3}) {
			opening := docs[d].Opening
			for n, spans := range chosen {
				text := docs[d].Texts[n]
				end := 0
				for i, s := range spans {
					if s.Start >= s.End || i > 0 && s.Start <= end || utf8.ValidString(text.Body) && !utf8.ValidString(text.Body[s.Start:s.End]) {
						t.Fatalf("the spans %v of %q are not whole, apart and in order", spans, text.Body)
					}
					if s.Start > 0 {
						cost += 3
					}
					end = s.End
				}
				if len(spans) > 0 {
					cost = cost + opening + text.Heading + utf8.RuneCountInString(quoted(text, spans))
					opening = 0
				}
			}
		}
		if cost > int(room) {
			t.Errorf("spent %d of %d", cost, room)
		}
	})
}

func FuzzFrom(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, first, second string, spare uint16) {
		texts := []Text{{Body: first}, {Body: second, Heading: 9}}
		layout := Layout{Line: 5}
		room := 9 + layout.Line + 1 + int(spare)
		var read string
		for offset := 0; len(read) < len(first+second); {
			spans, left := From(texts, offset, room, layout)
			size := 0
			for n, text := range texts {
				part := quoted(text, spans[n])
				read += part
				size += utf8.RuneCountInString(part)
			}
			offset += size
			if size == 0 || left < 0 || size+left > room {
				t.Fatalf("up to %d: took %d and left %d of %d", offset, size, left, room)
			}
		}
		if read != first+second {
			t.Errorf("read %q, want %q", read, first+second)
		}
	})
}
