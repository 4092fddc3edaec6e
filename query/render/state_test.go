package render

import (
	"testing"

	"bd-explore/query/answer"
)

func TestTheFooterOfSeveralStores(t *testing.T) {
	t.Parallel()
	file := func(name string) answer.Snapshot { return answer.Snapshot{Store: name, Source: answer.FromFile} }
	alike := []answer.Snapshot{file("glaze"), file("kiln"), file("studio")}
	mixed := []answer.Snapshot{file("glaze"), {Store: "kiln", Source: answer.FromDatabase}, file("studio")}
	for _, c := range []struct {
		stores []answer.Snapshot
		budget int
		want   string
	}{
		{mixed, 1000, "3 stores · glaze, studio: now (the export file); kiln: now (bd's database)"},
		{mixed, 220, "3 stores · glaze: now (the export file); … 2 more"},
		{mixed, 100, "3 stores"},
		{alike, 100, "3 stores, each now (the export file)"},
	} {
		if got := reflectsAll(&answer.Meta{Stores: c.stores}, c.budget).String(); got != c.want {
			t.Errorf("within %d: got %q, want %q", c.budget, got, c.want)
		}
	}
}

func TestAListThatIsCutTwiceHasOneCount(t *testing.T) {
	t.Parallel()
	list := struct {
		List    []string `json:"list"`
		Omitted int      `json:"list_omitted"`
	}{[]string{"first", "second", "third"}, 4}
	lines, err := fitJSON(40, func() any { return list })
	got := lines.String()
	if want := `{"list":["first"],"list_omitted":6}` + "\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
