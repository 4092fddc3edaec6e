package syntax

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func parse(question string) Question {
	return Parse(question, []string{"status", "type", "label", "assignee", "priority", "id", "is"})
}

func TestParse(t *testing.T) {
	t.Parallel()
	filter := func(name string, values ...string) []Filter { return []Filter{{Name: name, Values: values}} }
	for question, want := range map[string]Question{
		"  ":                     {},
		"status:open,closed":     {Filters: filter("status", "open", "closed")},
		"Status:Open,,closed,":   {Filters: filter("status", "Open", "closed")},
		"label:area:net":         {Filters: filter("label", "area:net")},
		`assignee:"Ann ""A"" B"`: {Filters: filter("assignee", `Ann "A" B`)},
		`label:"open`:            {Filters: filter("label", `"open`)},
		"priority:<=1":           {Filters: filter("priority", "<=1")},
		"why type:bug?":          {Plain: "why", Text: "why", Filters: filter("type", "bug")},
		"a  id:x.1  b":           {Plain: "a  b", Text: "a b", Filters: filter("id", "x.1")},
		"-is:ready":              {Filters: []Filter{{"is", []string{"ready"}, true}}},
		`a "b c" d`:              {Plain: `a "b c" d`, Text: "a b c d", Phrases: []string{"b c"}},
		`“b c”`:                  {Plain: `“b c”`, Text: "b c", Phrases: []string{"b c"}},
		`"status:open"`:          {Plain: `"status:open"`, Text: "status:open", Phrases: []string{"status:open"}},
		`a -"b c"`:               {Plain: `a -"b c"`, Text: "a", Excluded: []string{"b c"}},
		"x a|b* y":               {Plain: "x a|b* y", Text: "x y", Choices: []Choice{{[]string{"a", "b*"}, 2}}},
		`("a b"|c|"d")`:          {Plain: `("a b"|c|"d")`, Text: ")", Choices: []Choice{{[]string{"a b", "c", "d"}, 0}}},
		"a|b?":                   {Plain: "a|b?", Choices: []Choice{{[]string{"a", "b"}, 0}}},
		`"x a|b"`:                {Plain: `"x a|b"`, Text: "x", Phrases: []string{"x a|b"}, Choices: []Choice{{[]string{"a", "b"}, 2}}},
		"tomb* ü*":               {Plain: "tomb* ü*", Prefixes: []string{"tomb", "ü"}},
	} {
		if got := parse(question); !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %+v, want %+v", question, got, want)
		}
	}
}

func TestWhatIsNotSyntaxIsProse(t *testing.T) {
	t.Parallel()
	for _, prose := range []string{
		"why: (again", "go test -race", "foo:bar", "status:", "status: open", "xstatus:open", "--status:open", "status:,",
		`"unclosed`, `""`, `-"`, `5" nail`, "*", "*bold*", "a*b", "a**", "-", "-word", "http://x/y",
		"ps | grep x", "a || b", "a||b", "ls -l|wc", "|a|b|", "a|", "a |b", "x|=1",
	} {
		if got := parse(prose); !reflect.DeepEqual(got, Question{Plain: prose, Text: prose}) {
			t.Errorf("Parse(%q) = %+v", prose, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`why "pool size" -status:closed tomb*`, `label:"a ""b",c`, "-“x” id:", "\xff\"", `""`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q := parse(text)
		for _, part := range slices.Concat(q.Phrases, q.Excluded, q.Prefixes, strings.Fields(q.Text)) {
			if strings.TrimSpace(part) == "" || !strings.Contains(text, part) {
				t.Errorf("Parse(%q) made up %q", text, part)
			}
		}
		if utf8.ValidString(text) && !utf8.ValidString(q.Plain+q.Text) {
			t.Errorf("Parse(%q) cut a character: %+v", text, q)
		}
		if q := parse(Literal(text)); len(q.Filters)+len(q.Phrases)+len(q.Excluded)+len(q.Prefixes)+len(q.Choices) > 0 {
			t.Errorf("Literal(%q) has syntax: %+v", text, q)
		}
		want := Question{Filters: []Filter{{Name: "label", Values: []string{text, "b"}}}}
		if got := parse(FilterText("label", text, "b")); text != "" && !reflect.DeepEqual(got, want) {
			t.Errorf("the value %q came back as %+v", text, got)
		}
	})
}
