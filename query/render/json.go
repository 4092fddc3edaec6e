package render

import (
	"fmt"
	"slices"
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
