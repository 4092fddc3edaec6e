package render

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"bd-explore/internal/plain"
)

// jsonText returns value as one line of JSON. With a budget, every list loses its end.
func jsonText(value any, budget int) (string, error) {
	text, err := plain.JSON(value)
	if err != nil || budget == 0 || size(text) <= budget {
		return text, err
	}
	tree, err := hujson.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	text, fits := fit(budget, len(text), func(n int) string {
		var out strings.Builder
		writeCapped(&out, tree.Value, n)
		return out.String() + "\n"
	})
	if fits {
		return text, nil
	}
	// Not even the keys fit. Those that do are kept, and they are declared in order of importance.
	text = `{"truncated":true`
	for _, member := range tree.Value.(*hujson.Object).Members {
		var out strings.Builder
		fmt.Fprintf(&out, ",%s:", []byte(member.Name.Value.(hujson.Literal)))
		writeCapped(&out, member.Value.Value, 0)
		if size(text)+size(out.String())+len("}\n") <= budget {
			text += out.String()
		}
	}
	return text + "}\n", nil
}

// writeCapped writes a value with at most n entries in each list. Beside a list
// "x" that was cut, "x_omitted" counts what it lost.
func writeCapped(out *strings.Builder, value hujson.ValueTrimmed, n int) {
	separate := func(i int) {
		if i > 0 {
			out.WriteByte(',')
		}
	}
	switch value := value.(type) {
	case hujson.Literal:
		out.Write(value)
	case *hujson.Array:
		out.WriteByte('[')
		for i, element := range first(value.Elements, n) {
			separate(i)
			if inner, ok := element.Value.(*hujson.Array); ok {
				out.Write(hujson.Value{Value: inner}.Pack()) // a cycle is one entry
			} else {
				writeCapped(out, element.Value, n)
			}
		}
		out.WriteByte(']')
	case *hujson.Object:
		out.WriteByte('{')
		for i, member := range value.Members {
			name := member.Name.Value.(hujson.Literal)
			separate(i)
			out.Write(name)
			out.WriteByte(':')
			writeCapped(out, member.Value.Value, n)
			if list, ok := member.Value.Value.(*hujson.Array); ok && len(list.Elements) > n {
				fmt.Fprintf(out, `,%s_omitted":%d`, name[:len(name)-1], len(list.Elements)-n)
			}
		}
		out.WriteByte('}')
	}
}
