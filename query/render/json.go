package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
)

// fitJSON is fit for an answer in JSON, which is one line. If not even the least
// document fits, every list in that loses its end.
func fitJSON(budget int, document func() any, dials ...dial) (styled.Lines, error) {
	lines, fits, err := fitValue(budget, document, dials...)
	if fits || err != nil {
		return lines, err
	}
	tree, err := treeOf(document())
	if err != nil {
		return nil, err
	}
	n := 0
	lines, fits = fit(budget, func(p *page) { p.json(capped(tree, n)) }, upTo(&n, budget))
	if fits {
		return lines, nil
	}
	// Not even the keys fit. Those that do are kept, and they are declared in order of importance.
	text := `{"truncated":true`
	for _, member := range tree.(*hujson.Object).Members {
		next := fmt.Sprintf(",%s:%s", []byte(member.Name.Value.(hujson.Literal)), capped(member.Value.Value, 0))
		if size(text)+size(next)+len("}\n") <= budget {
			text += next
		}
	}
	var p page
	p.json(text + "}")
	return p.lines, nil
}

// fitValue is fit for what value returns, as JSON.
func fitValue(budget int, value func() any, dials ...dial) (lines styled.Lines, fits bool, err error) {
	lines, fits = fit(budget, func(p *page) {
		text, failure := plain.JSON(value())
		err = cmp.Or(err, failure)
		p.json(text)
	}, dials...)
	return lines, fits, err
}

func (p *page) json(text string) {
	p.add(styled.Line{Shape: styled.Unbroken, Text: styled.As(styled.Plain, strings.TrimSuffix(text, "\n"))})
}

func treeOf(value any) (hujson.ValueTrimmed, error) {
	text, err := plain.JSON(value)
	if err != nil {
		return nil, err
	}
	tree, err := hujson.Parse([]byte(text))
	return tree.Value, err
}

// shortened is a value whose JSON has at most some entries in each list.
type shortened struct {
	value   any
	entries int
}

func (s shortened) MarshalJSON() ([]byte, error) {
	tree, err := treeOf(s.value)
	return []byte(capped(tree, s.entries)), err
}

func capped(value hujson.ValueTrimmed, n int) string {
	var out strings.Builder
	writeCapped(&out, value, n)
	return out.String()
}

// writeCapped writes a value with at most n entries in each list. Beside a list
// "x" that was cut, "x_omitted" counts what it lost.
func writeCapped(out *strings.Builder, value hujson.ValueTrimmed, n int) {
	switch value := value.(type) {
	case hujson.Literal:
		out.Write(value)
	case *hujson.Array:
		out.WriteByte('[')
		for i, element := range first(value.Elements, n) {
			if i > 0 {
				out.WriteByte(',')
			}
			if inner, ok := element.Value.(*hujson.Array); ok {
				out.Write(hujson.Value{Value: inner}.Pack()) // a cycle is one entry
			} else {
				writeCapped(out, element.Value, n)
			}
		}
		out.WriteByte(']')
	case *hujson.Object:
		writeCappedObject(out, value, n)
	}
}

func writeCappedObject(out *strings.Builder, object *hujson.Object, n int) {
	nameOf := func(member hujson.ObjectMember) string { return string(member.Name.Value.(hujson.Literal)) }
	has := func(name string) bool {
		return slices.ContainsFunc(object.Members, func(member hujson.ObjectMember) bool { return nameOf(member) == name })
	}
	// A list that was cut before it came here has its count already, further on. These add to those.
	alsoLost := map[string]int{}
	out.WriteByte('{')
	for i, member := range object.Members {
		name := nameOf(member)
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(name + ":")
		if count, ok := member.Value.Value.(hujson.Literal); ok && alsoLost[name] > 0 {
			fmt.Fprint(out, int(count.Int())+alsoLost[name])
			continue
		}
		writeCapped(out, member.Value.Value, n)
		list, ok := member.Value.Value.(*hujson.Array)
		if !ok || len(list.Elements) <= n {
			continue
		}
		countName := strings.TrimSuffix(name, `"`) + `_omitted"`
		if has(countName) {
			alsoLost[countName] = len(list.Elements) - n
		} else {
			fmt.Fprintf(out, ",%s:%d", countName, len(list.Elements)-n)
		}
	}
	out.WriteByte('}')
}
