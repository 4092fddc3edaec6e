package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaOf describes the fields of Args in the subset of JSON Schema that every
// client takes: one flat object, with one type for each property.
func schemaOf[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // Args is one of this package's structs
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 { // a slice is inferred as "null or array"
			property.Type, property.Types = "array", nil
		}
	}
	return schema
}

// decodeArguments fills args, which schema describes. Some models give every
// argument, the unused ones blank; those count as not given.
func decodeArguments(raw json.RawMessage, schema *jsonschema.Schema, args any) error {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property, value := schema.Properties[name], given[name]
		switch {
		case property == nil:
			return fmt.Errorf("unknown argument %.40q; the arguments are %s", name, strings.Join(schema.PropertyOrder, ", "))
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
			return fmt.Errorf("%s is required", name)
		}
	}
	kept, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(kept, args)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The field is named with the structs that embed it.
		name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return fmt.Errorf("%s must be %s, not %.40s", name, expected(schema.Properties[name]), given[name])
	}
	return err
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
