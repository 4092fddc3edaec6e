package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaOf describes the fields of a struct in the subset of JSON Schema that
// every client takes: one flat object, with one type for each property.
func schemaOf(args reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(args, nil)
	if err != nil {
		panic(err) // args is one of our structs
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 { // a slice or a pointer is inferred as "null or" its type
			property.Type = property.Types[1]
			property.Types = nil
		}
	}
	for _, field := range reflect.VisibleFields(args) {
		if offered := field.Tag.Get("mcp"); offered != "" {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			schema.Properties[name].Type = offered
			schema.Properties[name].Items = nil
		}
	}
	return schema
}

// arguments are those that a call gives, by name.
type arguments map[string]json.RawMessage

func (given arguments) names() []string { return slices.Sorted(maps.Keys(given)) }

// readArguments reads the arguments that schema describes. Some models give
// every argument, the unused ones blank; those count as not given.
func readArguments(raw json.RawMessage, schema *jsonschema.Schema) (arguments, error) {
	var given arguments
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	for _, name := range given.names() {
		property := schema.Properties[name]
		value := given[name]
		switch {
		case name == "wait_for_previous": // Gemini CLI adds it to every tool, for its own use
			delete(given, name)
		case property == nil:
			return nil, fmt.Errorf("unknown argument %.40q; the arguments are %s", name, strings.Join(schema.PropertyOrder, ", "))
		case name == "priority" && isDigit(value):
			// Its type is string so that its blank is "", for 0 is the highest priority.
			given[name] = fmt.Appendf(nil, "%q", value)
		case isBlank(value):
			delete(given, name)
		case property.Type == "integer":
			// Models also write 5 as "5" and as 5.0.
			if bare := bytes.TrimSuffix(bytes.Trim(value, `"`), []byte(".0")); json.Valid(bare) {
				given[name] = bare
			}
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return nil, fmt.Errorf("%s is required", name)
		}
	}
	return given, nil
}

// decode fills the struct that args points to. One string will do for a list.
func (given arguments) decode(schema *jsonschema.Schema, args any) error {
	for _, name := range given.names() {
		fits := func(format string) bool {
			return json.Unmarshal(fmt.Appendf(nil, format, name, given[name]), args) == nil
		}
		if !fits("{%q:%s}") && !fits("{%q:[%s]}") {
			return fmt.Errorf("%s must be %s, not %.40s", name, expected(schema.Properties[name]), given[name])
		}
	}
	return nil
}

func isDigit(value json.RawMessage) bool {
	return len(value) == 1 && '0' <= value[0] && value[0] <= '9'
}

func isBlank(value json.RawMessage) bool {
	var text string
	if json.Unmarshal(value, &text) == nil { // a string, or null
		return strings.TrimSpace(text) == ""
	}
	return slices.Contains([]string{"0", "false", "[]"}, string(value))
}

func expected(property *jsonschema.Schema) string {
	switch property.Type {
	case "integer":
		return "a whole number"
	case "boolean":
		return "true or false"
	case "array":
		return "a list of strings"
	}
	return "a string"
}

// filled returns the entries of a list that are not blank.
func filled(list ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return strings.TrimSpace(entry) == "" })
}
