package store

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

// exportAt returns the export of one commit, with ErrNoExport if it has none.
func exportAt(t testing.TB, s *Store, id gitrepo.ID) (Export, error) {
	commit, err := s.Repo.Commit(t.Context(), id)
	if err != nil {
		return Export{}, err
	}
	exports, err := s.History().ExportsAt(t.Context(), []gitrepo.Commit{commit})
	if err != nil {
		return Export{}, err
	}
	if exports[0].Blob == "" {
		err = ErrNoExport
	}
	return exports[0], err
}

// committed returns the content of the export at a revision, or the error.
func committed(t *testing.T, s *Store, rev string) (string, error) {
	t.Helper()
	id, err := s.History().ResolveRevision(t.Context(), rev)
	if err != nil {
		return "", err
	}
	export, err := exportAt(t, s, id)
	if err != nil {
		return "", err
	}
	blob, _, err := s.Repo.Blob(t.Context(), export.Blob)
	if err != nil {
		return "", err
	}
	defer func() { _ = blob.Close() }()
	data, err := io.ReadAll(blob)
	return string(data), err
}

// Each layout is a commit of one history, so the three ways of asking must agree.
func TestWhichFileIsTheExport(t *testing.T) {
	t.Parallel()
	const (
		beads, metadata, config = ".beads/beads.jsonl", ".beads/metadata.json", ".beads/config.yaml"
		none                    = "no export"
	)
	layouts := []struct {
		name, want string
		files      []string
	}{
		{"usual", "a", []string{issues, "a", beads, "b", ".beads/bd.jsonl", "c"}},
		{"older", "b", []string{beads, "b", ".beads/bd.jsonl", "c"}},
		{"oldest", "c", []string{".beads/bd.jsonl", "c"}},
		{"empty first", "b", []string{issues, "", beads, "b"}},
		{"blank first", "c", []string{issues, "\n", beads, "\uFEFF\r\n", ".beads/bd.jsonl", "c"}},
		{"all empty", "\n", []string{issues, "\n", beads, ""}},
		{"only neighbours", none, []string{metadata, "{}", ".beads/deletions.jsonl", "d", ".beads/beads.left.jsonl", "l"}},
		{"a directory", "b", []string{issues + "/x", "x", beads, "b"}},
		{"named in metadata", "b", []string{metadata, `{"jsonl_export":"beads.jsonl"}`, issues, "a", beads, "b"}},
		{"named wrongly", "a", []string{metadata, `{"jsonl_export":"beads.jsonl"}`, issues, "a"}},
		{"a neighbour named", "a", []string{metadata, `{"jsonl_export":"interactions.jsonl"}`, issues, "a", ".beads/interactions.jsonl", "i"}},
		{"named in config", "o", []string{config, "export:\n  path: out/o.jsonl\n", issues, "a", ".beads/out/o.jsonl", "o"}},
		{"named under a file", "a", []string{config, "export.path: out/o.jsonl\n", issues, "a", ".beads/out", "file"}},
		{"beside .beads", "o", []string{config, "export.path: ../o.jsonl\n", "o.jsonl", "o"}},
		{"beside .beads, changed", "p", []string{config, "export.path: ../o.jsonl\n", "o.jsonl", "p"}},
		{"named outside", "a", []string{config, "export.path: ../../private/issues.jsonl\n", issues, "a"}},
		{"named in .git", "a", []string{config, "export.path: ../.git/config\n", issues, "a"}},
		{"link inside", "d", []string{issues, "-> ../data", "data", "d"}},
		{"link inside, changed", "e", []string{issues, "-> ../data", "data", "e"}},
		{"linked directory", "d", []string{".beads", "-> tracker", "tracker/issues.jsonl", "d"}},
		{"link outside", none, []string{issues, "-> ../../private/issues.jsonl"}},
		{"link into .git", none, []string{issues, "-> ../.git/config"}},
		{"link outside, then a file", "b", []string{issues, "-> ../../private/issues.jsonl", beads, "b"}},
		{"chain outside", none, []string{issues, "-> ../out/issues.jsonl", "out", "-> ../private"}},
		{"named through a link", none, []string{config, "export.path: out/issues.jsonl\n", ".beads/out", "-> ../../private"}},
		{"directory outside", none, []string{".beads", "-> ../private"}},
		{"link to itself", "b", []string{issues, "-> issues.jsonl", beads, "b"}},
	}
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			g := gittest.New(t, "--object-format="+format)
			g.Write("../private/issues.jsonl", "private")
			for _, layout := range layouts {
				g.Git("rm", "-rq", "--ignore-unmatch", ".")
				g.Commit(layout.name, layout.files...)
				s := find(t, g, "")
				onDisk, diskErr := working(s)
				inGit, gitErr := committed(t, s, "HEAD")
				if layout.want == none && (!errors.Is(diskErr, ErrNoExport) || !errors.Is(gitErr, ErrNoExport)) ||
					layout.want != none && (onDisk != layout.want || inGit != layout.want) {
					t.Errorf("%s: on disk %q (%v), in git %q (%v); want %q", layout.name, onDisk, diskErr, inGit, gitErr, layout.want)
				}
			}

			s := find(t, g, "")
			commits, err := s.Repo.Log(t.Context(), gitrepo.ID(g.Git("rev-parse", "HEAD")), nil)
			g.Check(err)
			exports, err := s.History().ExportsAt(t.Context(), commits)
			g.Check(err)
			for i, c := range commits {
				if want, _ := exportAt(t, s, c.ID); exports[i] != want {
					t.Errorf("%s: in bulk %v, alone %v", c.Subject(), exports[i], want)
				} else if want.Blob != "" && g.Git("rev-parse", string(c.ID)+":"+want.Path) != string(want.Blob) {
					t.Errorf("%s: %s is not the path of %s", c.Subject(), want.Path, want.Blob)
				}
			}
		})
	}
}

func TestASymlinkIsFollowedUntilGitTracksIt(t *testing.T) {
	t.Parallel()
	for link, target := range map[string]string{".beads": "../mine", issues: "../../mine/issues.jsonl"} {
		g := gittest.New(t)
		g.Write("../mine/issues.jsonl", "mine", "../mine/"+strings.TrimPrefix(manifest, ".beads/"), "1", link, "-> "+target)
		if got, err := working(find(t, g, "")); got != "mine" {
			t.Errorf("untracked %s: got %q, %v", link, got, err)
		}
		for _, command := range []string{"add -A", "commit -qm link"} {
			g.Git(strings.Fields(command)...)
			for _, path := range []string{"", ".", ".beads"} {
				s := find(t, g, path)
				db, _ := s.Database()
				if got, err := working(s); !errors.Is(err, gitrepo.ErrEscapes) || db != nil {
					t.Errorf("%s after git %s, --store %q: got %q, %v", link, command, path, got, err)
				}
			}
		}
	}
}

func TestAPartialCloneNeverClaimsThereWasNoExport(t *testing.T) {
	t.Parallel()
	for _, filter := range []string{"blob:none", "tree:0"} {
		g := gittest.New(t)
		g.Commit("old", issues, "old")
		g.Commit("new", issues, "new")
		s := find(t, g.Clone("--filter="+filter), "")
		if _, err := committed(t, s, "HEAD~1"); !errors.As(err, new(*gitrepo.MissingError)) || errors.Is(err, ErrNoExport) {
			t.Errorf("%s: got %v, want a MissingError", filter, err)
		}
	}
}

func TestAStoreOutsideGitHasNoHistory(t *testing.T) {
	t.Parallel()
	g := gittest.Scratch(t)
	g.Write(issues, "x")
	s := find(t, g, "")
	if _, err := committed(t, s, "HEAD"); !errors.Is(err, gitrepo.ErrNoRepository) {
		t.Errorf("got %v, want ErrNoRepository", err)
	}
	if _, err := os.Stat(s.Checkout()); err != nil {
		t.Error(err)
	}
}
