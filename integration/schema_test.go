package integration

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"bd-explore/query/answer"
)

// jsonDocuments has each type that is printed as JSON, with commands that print it in the sample project.
var jsonDocuments = []struct {
	value    any
	commands []string
}{
	{answer.HitsDocument{}, []string{
		"why did we turn off retries --explain", `'"no such phrase"' retreis zebra status:open`, "redis --at all", "zebra",
		"retries --store . --store ../other", "show shop-e1 mem:gateway-sandbox commit:$(git rev-parse HEAD~4) doc:docs/retries.md", "similar shop-9xm",
	}},
	{answer.ListDocument{}, []string{"status:open --list"}},
	{answer.CountDocument{}, []string{"status:open --count"}},
	{answer.BlameDocument{}, []string{"blame pay/charge.go:3", "blame pay"}},
	{answer.BriefDocument{}, []string{"brief shop-7fq", "brief shop-e1", "brief shop-w1z"}},
	{answer.Blast{}, []string{"blast shop-7fq", "blast shop-x1 --at now"}},
	{answer.Triage{}, []string{"triage"}},
	{answer.Audit{}, []string{"audit"}},
	{answer.History{}, []string{"history shop-p8n", "history shop-4k2"}},
	{answer.Diff{}, []string{"diff HEAD~1 now", "diff 2020-01-01 --store . --store ../other"}},
	{answer.RobotNext{}, []string{"--robot-next"}},
	{answer.RobotNoPick{}, []string{"--robot-next --label none"}},
	{answer.RobotTriage{}, []string{"--robot-triage"}},
	{answer.RobotInsights{}, []string{"--robot-insights"}},
	{answer.Status{}, []string{"status"}},
	{answer.Indexed{}, []string{"index --all"}},
}

// The schema is made from the types of package answer and their comments. Rewrite it with -update.
func TestTheManualsSchemaIsThatOfTheAnswers(t *testing.T) {
	t.Parallel()
	text, err := json.MarshalIndent(outputSchema(t), "", "  ")
	check(t, err)
	wantFile(t, filepath.Join("..", "docs", "output.schema.json"), string(text)+"\n")
}

func TestTheManualsSchemaHoldsForRealOutput(t *testing.T) {
	t.Parallel()
	s := untidyProject(t)
	for _, document := range jsonDocuments {
		name := reflect.TypeOf(document.value).Name()
		whole := validator(t, name)
		cut := validator(t, name, "Truncated")
		takesBudget := name != "Status" && name != "Indexed"
		for _, command := range document.commands {
			wantValid(s, command, whole)
			if takesBudget {
				wantValid(s, command+" --budget 900", cut)
			}
		}
	}
}

// untidyProject returns the sample project with something for most lists of an answer, and a second store beside it.
func untidyProject(t *testing.T) *sandbox {
	t.Helper()
	s := sampleProject(t)
	s.write("../other/"+exportPath, jsonl(issue{ID: "o-1", Title: "Count the retries"}))
	slip := func(id string, blockers ...string) issue {
		i := issue{ID: id, Title: "Print the packing slip", Description: "One page for each parcel, with its barcode."}
		for _, blocker := range blockers {
			i.Dependencies = append(i.Dependencies, dependency{To: blocker, Type: "blocks"})
		}
		return i
	}
	export := s.read(exportPath)
	s.write("resize.go", []byte("package shop\n"))
	s.commit(nil, "Read AVIF\n\nFixes shop-w1z")
	export = strings.Replace(export, "Not needed.", "Dropped.", 1)
	s.write(exportPath, append([]byte(export), jsonl(slip("shop-x1", "shop-x2", "gone-1"), slip("shop-x2", "shop-x1"), slip("shop-x3"))...))
	return s
}

// validator accepts what fits one of the named definitions.
func validator(t testing.TB, names ...string) *jsonschema.Resolved {
	t.Helper()
	schema := outputSchema(t)
	schema.AnyOf = nil
	for _, name := range names {
		schema.AnyOf = append(schema.AnyOf, definitionNamed(name))
	}
	// These beads have no keys of their own, so one that is unknown is ours.
	schema.Defs["FullBead"].AdditionalProperties = nothing()
	resolved, err := schema.Resolve(nil)
	check(t, err)
	return resolved
}

// wantValid checks what a command prints with --json.
func wantValid(s *sandbox, command string, schema *jsonschema.Resolved) {
	s.t.Helper()
	printed := s.must("sh", "-c", "bd-explore "+command+" --json")
	var document any
	check(s.t, json.Unmarshal([]byte(printed), &document))
	if err := schema.Validate(document); err != nil {
		s.t.Errorf("%s: %v\n%s", command, err, printed)
	}
}

func outputSchema(t testing.TB) *jsonschema.Schema {
	t.Helper()
	maker := schemaMaker{source: readAnswerSource(t), definitions: map[string]*jsonschema.Schema{}}
	root := &jsonschema.Schema{
		Schema:      "https://json-schema.org/draft/2020-12/schema",
		Title:       "What bd-explore prints with --json and --robot-*",
		Description: "output.md says which command prints which definition. Descriptions call a key by its title, if it has one.",
		Defs:        maker.definitions,
	}
	for _, document := range jsonDocuments {
		root.AnyOf = append(root.AnyOf, maker.schemaOf(reflect.TypeOf(document.value)))
	}
	root.AnyOf = append(root.AnyOf, definitionNamed("Truncated"))
	root.Defs["Truncated"] = &jsonschema.Schema{
		Description: "Truncated is any document that has lost keys to a budget.",
		Type:        "object",
		Properties:  map[string]*jsonschema.Schema{"truncated": {Enum: []any{true}}},
		Required:    []string{"truncated"},
	}
	root.Defs["FullBead"].AdditionalProperties = nil // it passes on whatever else the export has
	return root
}

func definitionNamed(name string) *jsonschema.Schema {
	return &jsonschema.Schema{Ref: "#/$defs/" + name}
}

// nothing returns the schema that no value fits.
func nothing() *jsonschema.Schema { return &jsonschema.Schema{Not: &jsonschema.Schema{}} }

// schemaMaker gives each struct a definition. jsonschema.For would repeat it at each use,
// let lists be null, and miss a key whose field has the name of the struct that is embedded.
type schemaMaker struct {
	source      answerSource
	definitions map[string]*jsonschema.Schema
}

func (m schemaMaker) schemaOf(t reflect.Type) *jsonschema.Schema {
	if t == reflect.TypeFor[time.Time]() {
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return m.schemaOf(t.Elem())
	case reflect.Slice, reflect.Array:
		return &jsonschema.Schema{Type: "array", Items: m.schemaOf(t.Elem())}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: m.schemaOf(t.Elem())}
	case reflect.Struct:
		m.define(t)
		return definitionNamed(t.Name())
	case reflect.String:
		return &jsonschema.Schema{Type: "string", Enum: m.source.constants[t.Name()]}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	default:
		return &jsonschema.Schema{Type: "integer"}
	}
}

func (m schemaMaker) define(t reflect.Type) {
	if m.definitions[t.Name()] != nil {
		return
	}
	object := &jsonschema.Schema{
		Description:          m.source.comments[t.Name()],
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		PatternProperties:    map[string]*jsonschema.Schema{"_omitted$": {Type: "integer"}},
		AdditionalProperties: nothing(),
	}
	m.definitions[t.Name()] = object
	m.addKeys(object, t, false)
}

// addKeys adds those of a struct to an object. They are all optional if the struct is.
func (m schemaMaker) addKeys(object *jsonschema.Schema, t reflect.Type, optional bool) {
	for field := range t.Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		isPointer := field.Type.Kind() == reflect.Pointer
		switch {
		case key == "-":
		case field.Anonymous && isPointer:
			m.addKeys(object, field.Type.Elem(), true)
		case field.Anonymous:
			m.addKeys(object, field.Type, optional)
		default:
			value := m.schemaOf(field.Type)
			mayBeOmitted := option != ""
			if isPointer && !mayBeOmitted {
				value = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{value, {Type: "null"}}}
			}
			if !strings.EqualFold(field.Name, strings.ReplaceAll(key, "_", "")) {
				value.Title = field.Name
			}
			value.Description = m.source.comments[t.Name()+"."+field.Name]
			hidesAnother := object.Properties[key] != nil
			object.Properties[key] = value
			if hidesAnother {
				continue
			}
			object.PropertyOrder = append(object.PropertyOrder, key)
			if !optional && !mayBeOmitted {
				object.Required = append(object.Required, key)
			}
		}
	}
}

// answerSource is what reflection cannot tell of package answer.
type answerSource struct {
	// comments is by "Type" and "Type.Field".
	comments map[string]string
	// constants holds the values of each type of string.
	constants map[string][]any
}

func readAnswerSource(t testing.TB) answerSource {
	t.Helper()
	source := answerSource{map[string]string{}, map[string][]any{}}
	paths, err := filepath.Glob("../query/answer/*.go")
	check(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		check(t, err)
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				source.add(group)
			}
		}
	}
	return source
}

func (s answerSource) add(group *ast.GenDecl) {
	oneLine := func(comment *ast.CommentGroup) string { return strings.Join(strings.Fields(comment.Text()), " ") }
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.comments[spec.Name.Name] = oneLine(group.Doc)
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						s.comments[spec.Name.Name+"."+name.Name] = oneLine(field.Doc)
					}
				}
			}
		case *ast.ValueSpec:
			typeName, isTyped := spec.Type.(*ast.Ident)
			if !isTyped || group.Tok != token.CONST {
				continue
			}
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
				value, _ := strconv.Unquote(literal.Value)
				s.constants[typeName.Name] = append(s.constants[typeName.Name], value)
			}
		}
	}
}
