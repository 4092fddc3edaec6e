package passage

import (
	"strings"
	"testing"
	"unicode/utf8"

	"bd-explore/internal/record"
)

// matched returns a text in which every occurrence of word is a match.
func matched(body, word string) Text {
	text := Text{Text: record.Text{Body: body}}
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

func TestOrder(t *testing.T) {
	t.Parallel()
	const answer = "The needle was in the last bale of all.\n"
	hay := strings.Repeat("Here is one more line of ordinary hay.\n", 600)
	stack := []Text{matched(hay+answer+hay, "needle")}
	best, poor := Document{Score: 1, Texts: stack}, Document{Score: 0.1, Texts: []Text{matched(hay+"A needle.\n", "needle")}}
	for _, c := range []struct {
		name  string
		aim   Aim
		units int
		docs  []Document
		want  []string
	}{
		{"the match of the likelier document is first", Spend, 1, []Document{poor, best}, []string{"", answer}},
		{"a marginal document has only its matches", Spend, 1e6, []Document{best, poor}, []string{stack[0].Body, "A needle.\n"}},
		{"what is named is whole", Thrift, 1e6, []Document{{Named: true, Texts: stack}}, []string{stack[0].Body}},
	} {
		for d, spans := range NewOrder(c.docs, []float64{1}, c.aim).First(c.units) {
			if got := quoted(c.docs[d].Texts[0], spans[0]); got != c.want[d] {
				t.Errorf("%s: document %d shows %.80q, want %.80q", c.name, d, got, c.want[d])
			}
		}
	}
	thrifty := NewOrder([]Document{best}, []float64{1}, Thrift)
	if got := quoted(stack[0], thrifty.First(thrifty.Len())[0][0]); !strings.Contains(got, answer) || len(got) > len(hay) {
		t.Errorf("with thrift: got %d bytes, want the match and little hay", len(got))
	}
}

func addTexts(f *testing.F) {
	f.Add("One line.\n\nAnd a second, which is long enough to be a unit. And then a third, of some length too.", "a note", uint16(70))
	f.Add(strings.Repeat("灯笼a", 300), strings.Repeat("word ", 200), uint16(500))
	f.Add("\r\n\n", `a\nb`, uint16(0))
}

func FuzzOrder(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, first, second string, n uint16) {
		texts := []Text{matched(first+".", "a"), matched(second+".", "a")} // a record has no empty texts
		order := NewOrder([]Document{{Texts: texts}}, []float64{1}, Spend)
		shown := func(units int) (all string) {
			for at, spans := range order.First(units)[0] {
				body := texts[at].Body
				for i, s := range spans {
					if s.Start >= s.End || i > 0 && s.Start <= spans[i-1].End || utf8.ValidString(body) && !utf8.ValidString(body[s.Start:s.End]) {
						t.Fatalf("the spans %v of %q are not whole, apart and in order", spans, body)
					}
				}
				all += quoted(texts[at], spans)
			}
			return all
		}
		if units := int(n) % order.Len(); len(shown(units)) >= len(shown(units+1)) {
			t.Errorf("unit %d adds nothing", units+1)
		}
		if got := shown(order.Len()); got != first+"."+second+"." {
			t.Errorf("all the units make %q", got)
		}
	})
}

func FuzzFrom(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, first, second string, spare uint16) {
		texts := []Text{{Text: record.Text{Body: first}}, {Text: record.Text{Body: second}, Heading: 9}}
		const perLine = 5
		room := 9 + perLine + 1 + int(spare)
		var read string
		for offset := 0; len(read) < len(first+second); {
			spans, left := From(texts, offset, room, perLine)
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
