package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is a JSON document, which may hold comments and trailing commas.
// Blank text counts as an empty object. In a path, a number names an element of a list.
type JSON struct {
	Text string

	// Empty holds the text of each object or list that was found empty and has
	// been added to, by its path. Nothing in the document tells such a container
	// from one that was created on the way to a value, and removal must restore
	// the first and prune the second. It must not be nil.
	Empty map[string]string
}

// Has reports whether there is a value at path.
func (d *JSON) Has(path []string) bool { return d.at(path) != nil }

// String returns the string at path, or "".
func (d *JSON) String(path []string) string {
	if value := d.at(path); value != nil && value.Value.Kind() == '"' {
		return value.Value.(hujson.Literal).String()
	}
	return ""
}

// Items returns the path of each member or element of what is at path.
func (d *JSON) Items(path []string) (paths [][]string) {
	container := d.at(path)
	if container == nil {
		return nil
	}
	for i, it := range items(container) {
		name := strconv.Itoa(i)
		if container.Value.Kind() == '{' {
			name = it.name.String()
		}
		paths = append(paths, Under(path, name))
	}
	return paths
}

// Set puts value at path, creating the objects that lead to it.
func (d *JSON) Set(path []string, value Value) error {
	if IsBlank(d.Text) {
		d.Text = "{" + sole(path, value, layout{"\n", "", "  "}) + "}\n"
		return nil
	}
	trail, err := d.walk(path)
	if err != nil {
		return err
	}
	depth := len(trail) - 1
	found := trail[depth]
	switch {
	case depth == len(path):
		if !holds(found, value) {
			d.splice(found.StartOffset, found.EndOffset, string(value))
		}
	case found.Value.Kind() == '{':
		d.insert(found, path[:depth], path[depth:], value)
	default:
		return fmt.Errorf("%s is not an object", describe(path[:depth]))
	}
	return nil
}

// Add makes the list at path contain element, creating the list if need be.
func (d *JSON) Add(path []string, element string) error {
	if d.find(path, element) != nil {
		return nil
	}
	return d.Append(path, String(element))
}

// find returns the path of element in the list at path, or nil.
func (d *JSON) find(path []string, element string) []string {
	list := d.at(path)
	if list == nil || list.Value.Kind() != '[' {
		return nil
	}
	if i := indexOf(list, element); i >= 0 {
		return Under(path, strconv.Itoa(i))
	}
	return nil
}

// Append puts value at the end of the list at path, creating the list if need be.
func (d *JSON) Append(path []string, value Value) error {
	list := d.at(path)
	if list == nil {
		return d.Set(path, "["+value+"]")
	}
	if list.Value.Kind() != '[' {
		return fmt.Errorf("%s is not a list", describe(path))
	}
	d.insert(list, path, nil, value)
	return nil
}

// Delete removes the value at path, and the containers that held nothing
// else. If that is the whole document, Text becomes "".
func (d *JSON) Delete(path []string) error {
	maps.DeleteFunc(d.Empty, func(key, _ string) bool { return strings.HasPrefix(key, pointer(path)) })
	return d.RemoveEach(func() []string {
		if d.Has(path) { // an object may have a name twice
			return path
		}
		return nil
	})
}

// Drop removes element from the list at path, and prunes as Delete does.
func (d *JSON) Drop(path []string, element string) error {
	return d.RemoveEach(func() []string { return d.find(path, element) })
}

// RemoveEach removes the item at each path that next returns, until that is nil. It prunes as Delete does.
func (d *JSON) RemoveEach(next func() []string) error {
	for {
		path := next()
		trail, err := d.walk(path)
		if path == nil || err != nil {
			return err
		}
		d.remove(trail, path)
	}
}

// remove takes the item at itemPath, to which trail leads, out of its container.
func (d *JSON) remove(trail []*hujson.Value, itemPath []string) {
	path := itemPath[:len(itemPath)-1]
	container := trail[len(path)]
	i, _ := child(container, itemPath[len(path)])
	start, end := container.StartOffset, container.EndOffset
	all := items(container)
	rest := d.Text[start+1:all[i].start] + d.Text[max(all[i].end, all[i].comma+1):end-1]
	original, wasEmpty := d.Empty[pointer(path)]
	switch {
	case !IsBlank(rest):
		d.cut(all, i)
	case wasEmpty:
		d.splice(start, end, original)
		delete(d.Empty, pointer(path))
	case len(path) > 0:
		d.remove(trail, path)
	case IsBlank(d.Text[:start] + d.Text[end:]):
		d.Text = ""
	default:
		d.splice(start, end, "{}")
	}
}

// at returns the value at path, or nil if there is none or the document does not parse.
func (d *JSON) at(path []string) *hujson.Value {
	trail, _ := d.walk(path)
	if len(trail) <= len(path) {
		return nil
	}
	return trail[len(path)]
}

// walk returns the root and then the value of each leading part of path that
// exists. A blank document has no root.
func (d *JSON) walk(path []string) ([]*hujson.Value, error) {
	if IsBlank(d.Text) {
		return nil, nil
	}
	// Spaces keep the offsets true; the final newline ends a last-line comment.
	source := d.Text + "\n"
	if rest, ok := strings.CutPrefix(source, bom); ok {
		source = strings.Repeat(" ", len(bom)) + rest
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	trail := []*hujson.Value{&root}
	for depth, name := range path {
		_, value := child(trail[depth], name)
		if value == nil {
			break
		}
		trail = append(trail, value)
	}
	return trail, nil
}

// child returns the place and value of what a part of a path names in a container, or nil.
func child(container *hujson.Value, name string) (int, *hujson.Value) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		if i := indexOf(container, name); i >= 0 {
			return i, &c.Members[i].Value
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(c.Elements) {
			return i, &c.Elements[i]
		}
	}
	return -1, nil
}

// indexOf finds a member of an object by name, or a string in a list. Of
// several it takes the last, which is the one that JSON parsers keep.
func indexOf(container *hujson.Value, name string) int {
	for i, it := range slices.Backward(items(container)) {
		if it.name.Kind() == '"' && it.name.String() == name {
			return i
		}
	}
	return -1
}

// holds reports whether v means the same as want, however it is spelled.
func holds(v *hujson.Value, want Value) bool {
	plain := v.Clone()
	plain.Minimize()
	var a, b any
	return json.Unmarshal(plain.Pack(), &a) == nil && json.Unmarshal([]byte(want), &b) == nil && reflect.DeepEqual(a, b)
}

// Under returns the path of a member or an element of what is at path.
func Under(path []string, name string) []string { return slices.Concat(path, []string{name}) }

// pointer is the key of a container in JSON.Empty.
func pointer(path []string) string {
	return strings.Join(slices.Concat([]string{""}, path, []string{""}), "/")
}

func describe(path []string) string {
	if len(path) == 0 {
		return "the document"
	}
	return string(String(strings.Join(path, ".")))
}
