package blame

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

func newReader(t *testing.T, g gittest.Repo) *Reader {
	t.Helper()
	repo, err := gitrepo.Find(g.Dir, g.Env)
	g.Check(err)
	t.Cleanup(func() { _ = repo.Close() })
	head, err := repo.Head(t.Context())
	g.Check(err)
	index, err := commits.NewCache(repo, "").Open(t.Context(), head)
	g.Check(err)
	return NewReader(repo, index)
}

// described waits for some origins, and lists them in order.
func described(g gittest.Repo, wait Pending) (all []string) {
	origins, err := wait()
	g.Check(err)
	for _, o := range origins {
		all = append(all, fmt.Sprintf("%s: %d of %s, -%q +%q", o.Commit.Subject, o.Lines, o.Path, o.Removed, o.Added))
	}
	slices.Sort(all)
	return all
}

// paragraph returns six lines that are long enough for git to see them move.
func paragraph(name string) (text string) {
	for i := range 6 {
		text += fmt.Sprintf("this is line %d of the paragraph that is called %s\n", i, name)
	}
	return text
}

func TestARouteChangesNoAnswer(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	random := rand.New(rand.NewPCG(1, 2))
	made := 0
	// work commits changes to the paragraphs that each of some files has on the branch.
	work := func(files ...string) {
		for range 6 {
			made++
			file := files[random.IntN(len(files))]
			lines := strings.Split(g.Git("show", "HEAD:"+file), "\n")
			lines[random.IntN(len(lines))] += fmt.Sprint(" ", made)
			g.Commit(fmt.Sprint("change ", made), file, strings.Join(lines, "\n")+"\n")
		}
	}
	g.Commit("first", "a", paragraph("a")+paragraph("b"), "c", paragraph("c"), "d", paragraph("d"), "e", paragraph("e"))
	work("a", "c", "d")
	g.Git("checkout", "-qb", "outer")
	work("d")
	g.Git("checkout", "-qb", "inner", "main")
	work("a", "c")
	g.Git("checkout", "-q", "outer")
	g.Git("merge", "-q", "--no-edit", "inner")
	work("d")
	g.Git("checkout", "-q", "main")
	work("e")
	g.Git("merge", "-q", "--no-edit", "outer")
	g.Git("mv", "a", "b")
	g.Commit("rename")
	work("b", "c", "d", "e")
	g.Commit("move", "b", g.Git("show", "HEAD:b")+"\n"+g.Git("show", "HEAD:c")+"\n", "c", "")
	work("b", "d", "e")

	r := newReader(t, g)
	if rt := r.routeOf(Stretch{Commit: r.index.Tip(), Path: "b"}); len(rt.grafts) < 5 {
		t.Fatalf("the route has %d grafts", len(rt.grafts))
	}
	answers := func(r *Reader) (all [][]string) {
		for _, lines := range []Lines{{1, 18}, {1, 3}, {4, 9}, {10, 12}, {14, 17}} {
			s := Stretch{r.index.Tip(), "b", []Lines{lines}}
			all = append(all, described(g, r.Last(t.Context(), s)), described(g, r.Trace(t.Context(), s)))
		}
		return all
	}
	got := answers(r)
	g.Write(".git/info/grafts", "# With grafts of its own, a repository gets no route.\n")
	if want := answers(newReader(t, g)); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestLinesAreFollowedThroughTheRestorationOfTheirFile(t *testing.T) {
	t.Parallel()
	for restored, want := range map[string]string{"one\nTWO\n": "capitals first restore", "one\nTWO\nthree\n": "restore"} {
		g := gittest.New(t)
		g.Commit("first", "f", "one\ntwo\n", "other", "")
		g.Commit("capitals", "f", "one\nTWO\n")
		g.Git("rm", "-q", "f")
		g.Commit("delete")
		g.Commit("restore", "f", restored)
		r := newReader(t, g)
		var subjects []string
		for _, origin := range described(g, r.Trace(t.Context(), Stretch{r.index.Tip(), "f", []Lines{{2, 2}}})) {
			subject, _, _ := strings.Cut(origin, ":")
			subjects = append(subjects, subject)
		}
		if got := strings.Join(subjects, " "); got != want {
			t.Errorf("restored as %q: got %q, want %q", restored, got, want)
		}
	}
}
