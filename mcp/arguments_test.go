package mcp

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func decoded[Args any](text string) (args Args, err error) {
	err = decodeArguments(json.RawMessage(text), schemaOf[Args](), &args)
	return args, err
}

func TestBlankArgumentsAreNotGiven(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]exploreArgs{
		``:     {},
		`null`: {},
		`{"query":"a","show":"","blast":null,"similar":" ","history":0,"diff":[],"triage":false,"limit":0,"budget":"","offset":null}`: {Query: "a"},
		`{"limit":"7","budget":500.0,"triage":true}`: {Limit: 7, Budget: 500, Triage: true},
		`{"query":"0"}`: {Query: "0"},
	} {
		if got, err := decoded[exploreArgs](text); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", text, got, err, want)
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
		args, err := decoded[exploreArgs](text)
		if err != nil {
			return err
		}
		return args.check()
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
		{explore(`{"q":""}`), `unknown argument "q"; the arguments are query, show,`},
		{explore(`{"Query":"a"}`), `unknown argument "Query"`},
		{explore(`{"limit":"many"}`), `limit must be a whole number, not "many"`},
		{explore(`{"limit":1.5}`), "limit must be a whole number, not 1.5"},
		{explore(`{"triage":"yes"}`), "triage must be true or false"},
		{explore(`{"show":["a"]}`), "show must be a string"},
		{explore(`{"limit":3}`), "nothing was asked"},
		{explore(`{"query":"a","blast":"b"}`), "query and blast ask different things"},
		{explore(`{"query":"a","triage":true,"diff":"b"}`), "diff and triage ask different things"},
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

func TestSplitIDs(t *testing.T) {
	t.Parallel()
	if got, want := splitIDs("a b,c,, mem:two words "), []string{"a", "b", "c", "mem:two words"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValuesCannotBecomeOptions(t *testing.T) {
	t.Parallel()
	got := bd("dep add", "--db=x", "-f").with("title", "--force").with("notes", "").
		with("labels", csvList([]string{"a,b", "", `"c`, "d"})).with("deps", csvList(nil)).args()
	want := []string{"dep", "add", "--title=--force", `--labels="a,b","""c",d`, "--", "--db=x", "-f"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
