package mcp

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/shell"
	"bd-explore/query/commands"
)

func decoded[Args any](text string) (args Args, err error) {
	schema := schemaOf(reflect.TypeFor[Args]())
	given, err := readArguments(json.RawMessage(text), schema)
	if err == nil {
		err = given.decode(schema, &args)
	}
	return args, err
}

// explored returns the command that bd_explore makes of its arguments.
func explored(text string) (commands.Command, error) {
	e := newExplorer()
	given, err := readArguments(json.RawMessage(text), e.schema)
	if err != nil {
		return nil, err
	}
	return e.command(given)
}

func TestArgumentsBecomeACommand(t *testing.T) {
	t.Parallel()
	const blanks = `"show":"","blast":null,"similar":" ","history":0,"diff":[],"triage":false,"limit":0,"budget":"","offset":null`
	for text, want := range map[string]commands.Command{
		`{"query":"a",` + blanks + `}`:                 &commands.Search{Question: []string{"a"}},
		`{"query":"0"}`:                                &commands.Search{Question: []string{"0"}},
		`{"limit":"7","budget":500.0,"triage":true}`:   &commands.Triage{Asked: true, Options: commands.Options{Limit: new(7), Budget: new(500)}},
		`{"triage":true,"query":"type:bug"}`:           &commands.Triage{Asked: true, Filters: []string{"type:bug"}},
		`{"show":"a b,c,, mem:two words ","offset":3}`: &commands.Show{IDs: []string{"a", "b", "c", "mem:two words"}, Offset: 3},
		`{"show":["a","b c"]}`:                         &commands.Show{IDs: []string{"a", "b", "c"}},
		`{"diff":"a..","at":"b"}`:                      &commands.Diff{From: "a..", Options: commands.Options{At: "b"}},
	} {
		if got, err := explored(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestEveryArgumentIsDescribed(t *testing.T) {
	t.Parallel()
	for name, property := range newExplorer().schema.Properties {
		if property.Description == "" || name != strings.ToLower(name) {
			t.Errorf(`%s needs json and jsonschema tags, or json:"-"`, name)
		}
	}
}

func TestPriorityZeroIsAPriority(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{`0`: "0", `"0"`: "0", `3`: "3", `"P1"`: "P1", `""`: "", `null`: ""} {
		got, err := decoded[createArgs](`{"title":"t","priority":` + value + `}`)
		if err != nil || !reflect.DeepEqual(got, createArgs{Title: "t", Priority: want}) {
			t.Errorf("%s: got %+v, %v; want priority %q", value, got, err, want)
		}
	}
}

func TestBadArguments(t *testing.T) {
	t.Parallel()
	explore := func(text string) error {
		_, err := explored(text)
		return err
	}
	create := func(text string) error {
		_, err := decoded[createArgs](text)
		return err
	}
	for _, c := range []struct {
		err  error
		want string
	}{
		{explore(`"x"`), "must be a JSON object"},
		{explore(`{"q":""}`), `unknown argument "q"; the arguments are query, or, list, count, show,`},
		{explore(`{"Query":"a"}`), `unknown argument "Query"`},
		{explore(`{"query":"a","limit":"many"}`), `limit must be a whole number, not "many"`},
		{explore(`{"query":"a","limit":1.5}`), "limit must be a whole number, not 1.5"},
		{explore(`{"triage":"yes"}`), "triage must be true or false"},
		{explore(`{"show":[1]}`), "show must be a string"},
		{explore(``), "nothing was asked"},
		{explore(`null`), "nothing was asked"},
		{explore(`{"limit":3}`), "nothing was asked"},
		{explore(`{"query":"a","blast":"b"}`), "query and blast ask different things"},
		{explore(`{"query":"a","triage":true,"diff":"b"}`), "triage and diff ask different things"},
		{explore(`{"query":"a","offset":5}`), "offset goes with show"},
		{explore(`{"diff":"a..b","at":"c"}`), "leave at out"},
		{create(`{"title":" "}`), "title is required"},
		{create(`{"title":"t","labels":[1]}`), "labels must be a list of strings, not [1]"},
		{create(`{"title":"t","workspace_root":1}`), "workspace_root must be a string, not 1"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want %q", c.err, c.want)
		}
	}
}

func TestValuesCannotBecomeOptions(t *testing.T) {
	t.Parallel()
	got := shell.New("dep add", "--db=x", "-f").With("title", "--force").With("notes", "").
		With("labels", csvList([]string{"a,b", "", `"c`, "d"})).With("deps", csvList(nil)).Args()
	want := []string{"dep", "add", "--title=--force", `--labels="a,b","""c",d`, "--", "--db=x", "-f"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
