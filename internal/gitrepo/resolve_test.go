package gitrepo

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

func TestResolveAgreesWithGit(t *testing.T) {
	t.Parallel()
	for _, init := range []string{"--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"} {
		t.Run(init, func(t *testing.T) {
			t.Parallel()
			g := history(t, init)
			first := g.Git("rev-parse", "HEAD~3")
			for _, command := range []string{
				"tag -a -m one v1 HEAD~2", "tag -a -m nested v2 v1", "tag tree HEAD^{tree}",
				"tag both HEAD~1", "branch both HEAD~2", "branch config HEAD~1", "branch " + first[:4] + " HEAD~1",
				"update-ref refs/remotes/origin/main HEAD~2", "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main",
				"remote add origin nowhere", "branch -q -u origin/main", "pack-refs --all",
				"checkout -qb a HEAD~1", "commit -q --allow-empty -m a", "checkout -qb feature/b HEAD~2",
				"commit -q --allow-empty -m b", "checkout -q main", "merge -q --no-ff -m octopus a feature/b",
			} {
				g.Git(strings.Fields(command)...)
			}
			inProcess := strings.Fields(`HEAD @ main heads/main refs/heads/main HEAD~ HEAD~2 HEAD^ HEAD^0 HEAD~0 HEAD^2 HEAD^3 HEAD^4
				HEAD^3~1^ @~2 HEAD~4 HEAD~5 v1 v2 v2~1 tree both config feature feature/b origin origin/main ORIG_HEAD
				MERGE_HEAD index nothing ab ` + first + " " + first + "^ " + first[:4] + " " + strings.Repeat("0", len(first)) + " " + strings.Repeat("z", 300))
			others := strings.Fields(`HEAD@{1} main@{2} main@{u} @{u} @{-1} @{1} main@{1}~1 HEAD@{99} main@{2026-01-02T23:00:00Z} a@{u}
				HEAD^{tree} HEAD:dir/file HEAD:missing :other0 HEAD^{commit} v1^{}~1 HEAD^{/step} :/octo HEAD~1..HEAD HEAD^@ HEAD~x HEAD~999
				HEAD~99999999999999999999 ../HEAD main.lock main-worktree/HEAD ` + first[:3] + " " + first[:7] + " " + strings.ToUpper(first) + " " + g.Git("describe", "HEAD~1"))

			check := func(r *Repo, revs []string) {
				for _, rev := range revs {
					want, err := g.Try("", "rev-parse", "--verify", "--quiet", rev)
					if err == nil {
						want, err = g.Try("", "rev-parse", "--verify", "--quiet", want+"^{commit}")
					}
					switch got, gotErr := r.Resolve(t.Context(), rev); {
					case err != nil && !errors.Is(gotErr, ErrUnknownRevision):
						t.Errorf("%s: got %q, %v; git knows no such commit", rev, got, gotErr)
					case err == nil && got != ID(want):
						t.Errorf("%s: got %q, %v; want %s", rev, got, gotErr, want)
					}
				}
			}
			r := find(t, g)
			check(r, append(others, inProcess...))
			if !r.HasRef(t.Context(), first[:4]) || r.HasRef(t.Context(), first[:7]) || r.HasRef(t.Context(), "main~1") {
				t.Error("HasRef confuses refs with hashes or expressions")
			}
			if init == "--object-format=sha1" {
				alone := find(t, g.With(noGit))
				check(alone, inProcess)
				if _, err := alone.Resolve(t.Context(), "HEAD@{1}"); !errors.Is(err, ErrNoGit) {
					t.Errorf("a reflog without git: got %v, want ErrNoGit", err)
				}
			}
		})
	}
}

func TestNoTextBecomesAnOption(t *testing.T) {
	t.Parallel()
	g := history(t)
	r := find(t, g)
	for _, text := range []string{"", "--all", "--git-dir", "-h", "--output=" + g.Path("written"), "^HEAD", "HEAD\n--all", "HEAD\x00"} {
		if id, err := r.Resolve(t.Context(), text); !errors.Is(err, ErrUnknownRevision) {
			t.Errorf("Resolve(%q) = %q, %v", text, id, err)
		}
		if _, err := r.Log(t.Context(), must(r.Head(t.Context())), []ID{ID(text)}); err == nil {
			t.Errorf("Log accepts %q as an id", text)
		}
		if _, _, err := r.Blob(t.Context(), ID(text)); err == nil {
			t.Errorf("Blob accepts %q as an id", text)
		}
	}
	if _, err := os.Stat(g.Path("written")); err == nil {
		t.Error("git wrote a file")
	}
}

func TestUnbornAndDamagedHead(t *testing.T) {
	t.Parallel()
	for _, init := range []string{"--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"} {
		t.Run(init, func(t *testing.T) {
			t.Parallel()
			if _, err := find(t, gittest.New(t, init)).Head(t.Context()); !errors.Is(err, ErrUnborn) {
				t.Errorf("got %v, want ErrUnborn", err)
			}
		})
	}
	g := history(t)
	g.Write(".git/refs/heads/main", "")
	if _, err := find(t, g).Head(t.Context()); err == nil || !strings.Contains(err.Error(), "refs/heads/main is damaged") {
		t.Errorf("an emptied branch: got %v", err)
	}
}

func TestBeyondTheEdgeOfAShallowClone(t *testing.T) {
	t.Parallel()
	full := history(t)
	r := find(t, full.Clone("--depth=2"))
	old := full.Git("rev-parse", "HEAD~3")
	for rev, missing := range map[string]bool{"HEAD~2": true, "HEAD~500": true, old: true, old[:8]: true, "typo": false} {
		if _, err := r.Resolve(t.Context(), rev); !errors.Is(err, ErrUnknownRevision) || errors.As(err, new(*MissingError)) != missing {
			t.Errorf("%s: got %v", rev, err)
		}
	}
	if _, err := r.Commit(t.Context(), ID(old)); err == nil || !strings.Contains(err.Error(), "--unshallow") {
		t.Errorf("a commit beyond the edge: got %v", err)
	}
	edge := must(r.Resolve(t.Context(), "HEAD~1"))
	files, err := r.Files(t.Context(), edge)
	if !must(r.Commit(t.Context(), edge)).Cut || len(files) != 0 || !errors.As(err, new(*MissingError)) {
		t.Errorf("at the edge: files %v, %v", files, err)
	}
}

// manyRefs adds n packed branches, each with a packed annotated tag, whose names vary in length.
func manyRefs(g gittest.Repo, n int) (names []string) {
	g.Git("tag", "-a", "-m", "tag", "annotated")
	commit, tag := g.Git("rev-parse", "HEAD"), g.Git("rev-parse", "annotated")
	var branches, tags strings.Builder
	for i := range n {
		name := fmt.Sprintf("b%06d%s", i, strings.Repeat("x", i%37))
		names = append(names, "heads/"+name, "tags/"+name)
		fmt.Fprintf(&branches, "%s refs/heads/%s\n", commit, name)
		fmt.Fprintf(&tags, "%s refs/tags/%s\n^%s\n", tag, name, commit)
	}
	g.Write(".git/packed-refs", "# pack-refs with: peeled fully-peeled sorted \n"+branches.String()+tags.String())
	g.Git("pack-refs", "--all")
	return names
}

func TestPackedRefsAreBisected(t *testing.T) {
	t.Parallel()
	g := history(t)
	names := manyRefs(g, 400)
	r := find(t, g.With(noGit))
	for _, name := range append(names, "main", "annotated") {
		if !r.HasRef(t.Context(), name) || r.HasRef(t.Context(), name+"y") || r.HasRef(t.Context(), name[:len(name)-1]) {
			t.Fatalf("wrong answer about %s or a near miss", name)
		}
	}

	head := g.Git("rev-parse", "HEAD")
	g.Write(".git/packed-refs", head+" refs/tags/z\n"+head+" refs/heads/main\n")
	if got := must(r.Head(t.Context())); got != ID(head) || !r.HasRef(t.Context(), "z") {
		t.Errorf("in an unsorted file HEAD is %s, want %s", got, head)
	}
}
