package shim

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/environ"
)

func TestInvoked(t *testing.T) {
	t.Parallel()
	for argv0, want := range map[string]bool{"bd": true, "/a/bd": true, "BD.EXE": true, "bd-explore": false, "/bd/bv": false, "": false} {
		if got := Invoked(argv0); got != want {
			t.Errorf("Invoked(%q) = %v", argv0, got)
		}
	}
}

func TestRouteTranslatesExplore(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ line, args, dir string }{
		{"explore", "", ""},
		{"explore why -n 1", "why -n 1", ""},
		{"--json explore show a", "show a --json", ""},
		{"--json=false -q explore a", "a", ""},
		{"--format json explore -- -race", "--json -- -race", ""},
		{"-C a --actor explore explore b", "b", "a"},
		{"-Ca=b explore", "", "a=b"},
		{"-C=a explore", "", "a"},
		{"--directory=a --readonly explore", "", "a"},
		{"--db other.db explore a", "a --db", ""},
		{"-h explore", "-h", ""},
		{"explore a -C b --readonly c --actor=x -q", "a c", "b"},
		{"explore --sandbox show a --directory=b --json", "show a --json", "b"},
		{"explore a -C../b", "a", "../b"},
		{"explore a -Cache -label:x", "a -Cache -label:x", ""},
		{"explore blast a --format dot", "blast a --format dot", ""},
		{"explore a --format json", "a --json", ""},
		{"explore a --db other.db", "a --db", ""},
		{"explore -- --readonly -C a", "-- --readonly -C a", ""},
	} {
		call, ok := Route(strings.Fields(c.line))
		if !ok || !slices.Equal(call.Args, strings.Fields(c.args)) || call.Dir != c.dir {
			t.Errorf("%s: got %+v, %v; want %q in %q", c.line, call, ok, c.args, c.dir)
		}
	}
}

func TestNoColorCarriesOver(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{"--no-color explore a": "1", "explore a --no-color": "1", "explore a --no-color=false": ""} {
		call, _ := Route(strings.Fields(line))
		if got := environ.Env(call.Env).Get("NO_COLOR"); got != want || !slices.Equal(call.Args, []string{"a"}) {
			t.Errorf("%s: got %+v", line, call)
		}
	}
}

func TestRouteLeavesTheRestToBd(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"", "export", "create explore", "--actor explore list", "-C explore", "-- explore", "--db"} {
		if call, ok := Route(strings.Fields(line)); ok {
			t.Errorf("%q was taken as %+v", line, call)
		}
	}
}

func TestExecWithoutBd(t *testing.T) {
	t.Parallel()
	status, err := Exec([]string{"list"}, environ.Env{"PATH=" + t.TempDir()})
	if status != notFound || !errors.Is(err, bdcli.ErrNotFound) {
		t.Errorf("got %d, %v", status, err)
	}
}
