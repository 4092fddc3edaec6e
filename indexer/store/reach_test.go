package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

func TestReach(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write("../glaze/"+issues, "glaze", "../plans/"+issues, "plans", "../kiln/"+issues, "kiln",
		"../moved/.beads/redirect", "../kiln/.beads", "../lone/issues.jsonl", "no store", "../secret/issues.jsonl", "secret")
	g.Commit("store", issues, "own", "src/x", "", "trap/.beads", "-> ../../secret",
		configPath, "repos:\n  additional: [., ~/plans, 'file:///remote']\nexternal_projects:\n  Kiln: ../kiln\n",
		".beads/"+routesFile, `# a comment
{"prefix":"hq-","path":"."}
{"prefix":"hq-","path":"../glaze"}
{"prefix":"glz-","path":"../glaze"}
{"prefix":"mv-","path":"../moved"}
{"prefix":
{"prefix":"dir-","path":"../lone"}
{"prefix":"file-","path":"../lone/issues.jsonl"}
{"prefix":"up-","path":"src"}
{"prefix":"trap-","path":"trap"}
`)

	var got []string
	for _, link := range find(t, g, "").Reach() {
		leadsTo := "broken"
		if other, err := link.Open(); err == nil {
			leadsTo, _ = working(other)
			if other.Dir != link.Dir {
				t.Errorf("%s opens %s", link.Dir, other.Dir)
			}
			g.Check(other.Close())
		} else if link.Err == nil {
			t.Errorf("%s has no Err, and fails with %v", link.Dir, err)
		}
		got = append(got, fmt.Sprintf("%s%s %s: %s", link.Prefix, link.Project, leadsTo, link.Why))
	}
	want := []string{
		"glz- glaze: routes.jsonl sends glz- there",
		"mv- kiln: routes.jsonl sends mv- there",
		" broken: line 6 of routes.jsonl",
		"dir- broken: routes.jsonl sends dir- there",
		"file- broken: routes.jsonl sends file- there",
		"up- broken: routes.jsonl sends up- there",
		"trap- broken: routes.jsonl sends trap- there",
		" plans: repos.additional lists it",
		" broken: repos.additional lists it",
		"kiln kiln: external_projects calls it kiln",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestALinkedStoreKeepsItsOwnDatabase(t *testing.T) {
	t.Parallel()
	g := gittest.Scratch(t).With(databaseVariable + "=hq")
	g.Write(slices.Concat(doltAt("rig/.beads/embeddeddolt/t"), doltAt("rig/.beads/embeddeddolt/hq"))...)
	g.Write(issues, "", "rig/"+metadataPath, embeddedT, ".beads/"+routesFile, `{"prefix":"t-","path":"rig"}`)
	rig, err := find(t, g, "").Reach()[0].Open()
	g.Check(err)
	defer rig.Close()
	db, err := rig.Database()
	g.Check(err)
	if filepath.Base(db.Path) != "t" || g.Env.With(db.Env...).Get(databaseVariable) != "" {
		t.Errorf("got %+v", db)
	}
}

func TestRole(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ git, want string }{
		{"", maintainer},
		{"config beads.role contributor", contributor},
		{"config --global beads.role contributor", contributor},
		{"config beads.role maintainer; remote add origin file:///me/a", maintainer},
		{"config beads.role boss; remote add origin file:///me/a", contributor},
		{"remote add origin file://me@/me/a", maintainer},
		{"remote add origin file://me@/me/a; remote add upstream file:///me/a.git", maintainer},
		{"remote add origin file://me@/me/a; remote add upstream file:///them/a", contributor},
	} {
		g := gittest.New(t)
		g.Write(issues, "")
		for command := range strings.SplitSeq(c.git, ";") {
			if command != "" {
				g.Git(strings.Fields(command)...)
			}
		}
		u := find(t, g, "").user()
		if got := u.role(t.Context()); got != c.want {
			t.Errorf("after %q: got %s, want %s", c.git, got, c.want)
		}
		u.close()
	}
	if got := repositoryName("git@host:a/b.git"); got != "a/b" {
		t.Errorf("got the name %q", got)
	}
}

// The databases here cannot be read, and there is no bd to ask.
func TestListedNeedsTheDatabaseOnlyWhereRoutingIsLikely(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write(configPath, "routing.default: ../plans", metadataPath, embeddedT, "../plans/"+issues, "")
	listed := func() error {
		s := find(t, g.With("PATH="), "")
		got, err := s.Listed(t.Context(), "")
		if err == nil && got != s {
			return errors.New("routed to " + got.Dir)
		}
		return err
	}
	if err := listed(); err != nil {
		t.Errorf("a fresh clone: %v", err)
	}
	g.Write(append(doltAt(".beads/embeddeddolt/t"), configPath, "")...)
	if err := listed(); err != nil {
		t.Errorf("no role: %v", err)
	}
	g.Git("config", "beads.role", "contributor")
	if err := listed(); err == nil || !strings.Contains(err.Error(), "cannot tell") {
		t.Errorf("a contributor: got %v", err)
	}
}
