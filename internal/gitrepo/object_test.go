package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"bd-explore/internal/gitrepo/gittest"
)

// tangle imports n commits with merges and wrong clocks, each with its own
// version of one file, and returns their ids in the order they were made.
func tangle(t testing.TB, n int, initOptions ...string) (gittest.Repo, []ID) {
	t.Helper()
	g := gittest.New(t, initOptions...)
	random := rand.New(rand.NewPCG(1, 2))
	var stream strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter c <c@example.com> %d +0000\ndata <<END\n%d\nEND\n", i, 1e9+i/2+random.IntN(9), i)
		if i > 4 {
			fmt.Fprintf(&stream, "from :%d\n", i-1-random.IntN(3))
		}
		if i > 4 && random.IntN(2) == 0 {
			fmt.Fprintf(&stream, "merge :%d\n", i-4)
		}
		fmt.Fprintf(&stream, "M 644 inline file\ndata <<END\n%sEND\nget-mark :%d\n", version(i), i)
	}
	return g, parseIDs(g.Feed(stream.String(), "fast-import", "--quiet"))
}

func version(i int) string { return strings.Repeat("the same line\n", 100) + fmt.Sprintln(i) }

func idsOf(commits []Commit) (ids []ID) {
	for _, c := range commits {
		ids = append(ids, c.ID)
	}
	return ids
}

func TestLog(t *testing.T) {
	t.Parallel()
	g, made := tangle(t, 300)
	testLog(t, g, find(t, g), made)
	testLog(t, g, find(t, g.With(noGit)), made)
}

func testLog(t *testing.T, g gittest.Repo, r *Repo, made []ID) {
	t.Helper()
	gone := ID(strings.Repeat("1", 40))
	for _, exclude := range [][]ID{nil, {made[100]}, {made[250], gone, made[251]}, {made[299]}} {
		commits := must(r.Log(t.Context(), made[299], exclude))
		got := idsOf(commits)
		for i, c := range commits {
			if slices.ContainsFunc(c.Parents, func(p ID) bool { return slices.Contains(got[i:], p) }) {
				t.Fatalf("%s comes before its parent", c.ID)
			}
		}
		args := []string{"rev-list", "--ignore-missing", string(made[299]), "--not"}
		for _, id := range exclude {
			args = append(args, string(id))
		}
		if want := parseIDs(g.Git(args...)); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("excluding %v: got %d commits, want %d", exclude, len(got), len(want))
		}
	}
	if _, err := r.Log(t.Context(), gone, nil); !errors.As(err, new(*MissingError)) {
		t.Errorf("a missing tip: got %v", err)
	}
}

func TestLogLeavesDistantHistoryUnread(t *testing.T) {
	t.Parallel()
	g, made := tangle(t, 300)
	g.Write(".git/info/grafts", string(made[0])+" "+strings.Repeat("1", 40)+"\n") // reading that far would fail
	r := find(t, g)
	if _, err := r.Log(t.Context(), made[299], nil); err == nil {
		t.Fatal("the whole history is readable")
	}
	if _, err := r.Log(t.Context(), made[299], made[290:291]); err != nil {
		t.Error(err)
	}
}

func blobsOf(t testing.TB, r *Repo, commits []ID) (blobs []ID) {
	t.Helper()
	for _, id := range commits {
		entry, _ := must(r.Dir(t.Context(), must(r.Commit(t.Context(), id)).Tree)).Entry("file")
		blobs = append(blobs, entry.ID)
	}
	return blobs
}

func TestBlobs(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]struct{ init, env string }{
		"git": {"-q", "A=b"}, "sha256": {"--object-format=sha256", "A=b"}, "no git": {"-q", noGit},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, commits := tangle(t, 150, kind.init)
			r := find(t, g.With(kind.env))
			blobs := blobsOf(t, r, commits)

			var readers sync.WaitGroup
			for range 3 {
				readers.Go(func() {
					visited := 0
					_, err := r.PresentBlobs(t.Context(), blobs, func(id ID, size int64, content io.Reader) error {
						visited++
						want := version(visited)
						got := string(must(io.ReadAll(io.LimitReader(content, int64(visited%3)*size))))
						if id != blobs[visited-1] || int(size) != len(want) || got != want && visited%3 != 0 {
							return fmt.Errorf("blob %d is wrong", visited)
						}
						_, err := r.Commit(t.Context(), commits[0]) // a visitor may use the repository
						return err
					})
					if err != nil || visited != len(blobs) {
						t.Errorf("visited %d: %v", visited, err)
					}
				})
			}
			readers.Wait()

			ctx, cancel := context.WithCancel(t.Context())
			if _, err := r.PresentBlobs(ctx, blobs, func(ID, int64, io.Reader) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
				t.Errorf("cancelled: got %v", err)
			}
			cancel()
			if _, err := r.PresentBlobs(t.Context(), blobs, func(ID, int64, io.Reader) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
				t.Errorf("the visitor's error: got %v", err)
			}
			if _, err := r.PresentBlobs(t.Context(), commits, nil); err == nil || !strings.Contains(err.Error(), "not a blob") {
				t.Errorf("commits as blobs: got %v", err)
			}
			blobs[100] = ID(strings.Repeat("1", len(blobs[0])))
			for _, list := range [][]ID{blobs, blobs[99:102]} {
				var seen []ID
				missing, err := r.PresentBlobs(t.Context(), list, func(id ID, _ int64, content io.Reader) error {
					seen = append(seen, id)
					if string(must(io.ReadAll(content))) != version(slices.Index(blobs, id)+1) {
						return fmt.Errorf("blob %s is wrong", id)
					}
					return nil
				})
				if err != nil || !slices.Equal(missing, blobs[100:101]) || len(seen) != len(list)-1 {
					t.Errorf("past a missing blob: visited %d of %d, missed %v, then %v", len(seen), len(list), missing, err)
				}
			}
		})
	}
}

func TestPresentBlobsOfAPartialCloneFetchesNothing(t *testing.T) {
	t.Parallel()
	origin, commits := tangle(t, 70)
	g := origin.Clone("--filter=blob:none")
	r := find(t, g)
	blobs := blobsOf(t, r, idsOf(must(r.Log(t.Context(), commits[69], nil))))
	blobs = slices.Concat(blobs, blobs, blobs) // long enough to be streamed
	before := fileTimes(t, g.Dir)
	visited := 0
	missing := must(r.PresentBlobs(t.Context(), blobs, func(ID, int64, io.Reader) error { visited++; return nil }))
	if visited != 3 || len(missing) != len(blobs)-3 || fileTimes(t, g.Dir) != before {
		t.Errorf("visited %d and missed %d of %d; only the checked-out blob is there", visited, len(missing), len(blobs))
	}
}

func TestLargeBlobsMayBeOpenTogetherAndClosedEarly(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	content := strings.Repeat("0123456789abcdef", 600_000)
	commit := ID(g.Commit("large", "file", content))
	for _, command := range []string{"status", "gc"} {
		g.Git(command)
		for _, r := range []*Repo{find(t, g), find(t, g.With(noGit))} {
			id := blobsOf(t, r, []ID{commit})[0]
			var open []io.ReadCloser
			for range 3 {
				blob, _, err := r.Blob(t.Context(), id)
				g.Check(err)
				open = append(open, blob)
			}
			g.Check(errors.Join(open[0].Close(), open[0].Close()))
			for _, blob := range open[1:] {
				if string(must(io.ReadAll(blob))) != content {
					t.Errorf("after git %s the content is wrong", command)
				}
				g.Check(blob.Close())
			}
		}
	}
}

func TestADamagedObjectIsAnError(t *testing.T) {
	t.Parallel()
	g := history(t)
	id := g.Git("rev-parse", "HEAD")
	g.Write(".git/objects/"+id[:2]+"/"+id[2:], "not zlib")
	for _, r := range []*Repo{find(t, g), find(t, g.With(noGit))} {
		if _, err := r.Commit(t.Context(), ID(id)); err == nil || !strings.Contains(err.Error(), id[:7]) {
			t.Errorf("got %v", err)
		}
	}
}

func TestADamagedPackNeverGivesOtherContent(t *testing.T) {
	t.Parallel()
	g, commits := tangle(t, 40)
	blobs := blobsOf(t, find(t, g), commits)
	pack := must(filepath.Rel(g.Dir, must(filepath.Glob(g.Path(".git/objects/pack/*.pack")))[0]))
	sound := must(os.ReadFile(g.Path(pack)))
	random, failures := rand.New(rand.NewPCG(3, 4)), 0
	for range 200 {
		damaged := slices.Clone(sound)
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		g.Write(pack, string(damaged))
		r := must(Find(g.Dir, g.Env.With(noGit)))
		for i, id := range blobs {
			if data, err := r.read(t.Context(), id, plumbing.BlobObject); err != nil {
				failures++
			} else if string(data) != version(i+1) {
				t.Fatalf("blob %d reads as something else", i+1)
			}
		}
		g.Check(r.Close())
	}
	if failures == 0 {
		t.Error("no damage reached a blob")
	}
}

func FuzzParsers(f *testing.F) {
	id := strings.Repeat("a", 40)
	for _, seed := range []string{"~2^^0~", "refs/heads/a.b", "100644 name\x00" + id, "tree " + id + "\nauthor a <b> 1 +0100\n\ns\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if isRefName(text) && (text[0] == '-' || path.Clean("/"+text) != "/"+text) {
			t.Errorf("%q passes for a ref", text)
		}
		if _, steps, _ := CutSteps(text); len(steps) > 0 && slices.Min(steps) < 0 {
			t.Errorf("%q has a negative step", text)
		}
		if c, err := parseCommit("", text, &lineage{}); err == nil && strings.Contains(c.Subject(), "\n") {
			t.Errorf("%q has a subject of several lines", text)
		}
		dir := Dir{[]byte(text), 20}
		for _, entry := range dir.Entries() {
			if !entry.ID.valid() {
				t.Errorf("%q has an entry with the id %q", text, entry.ID)
			}
		}
	})
}

func TestCommitText(t *testing.T) {
	t.Parallel()
	g := history(t)
	id := g.Feed("tree "+g.Git("rev-parse", "HEAD^{tree}")+"\nauthor Andr\xe9 <a@example.com> 1700000000 -0330\n"+
		"committer c <c@example.com> 1700000060 +0000\nencoding ISO-8859-1\ngpgsig begin\n parent x\n \n end\n\nCaf\xe9\nau lait\n\nbody\n",
		"hash-object", "-w", "-t", "commit", "--stdin")
	c := must(find(t, g).Commit(t.Context(), ID(id)))
	got := fmt.Sprint(c.Author, "|", c.AuthorTime.Format("15:04 -0700"), "|", c.Time.Unix(), "|", c.Subject(), "|", c.Parents)
	if want := "André|18:43 -0330|1700000060|Café au lait|[]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCommitsAreDecodedFromTheirEncoding(t *testing.T) {
	t.Parallel()
	g := history(t)
	for _, c := range []struct{ encoding, given, want string }{
		{"Shift_JIS", "\x95\x5c\x8e\xa6", "表示"},
		{"windows-1252", "\x93caf\xe9\x94", "“café”"},
		{"KOI8-R", "\xcd\xc9\xd2", "мир"},
		{"no-such-encoding", "caf\xe9", "caf\uFFFD"},
	} {
		text := fmt.Sprintf("tree %s\nauthor %s <a@example.com> 1 +0000\ncommitter c <c@example.com> 1 +0000\nencoding %s\n\n%[2]s",
			g.Git("rev-parse", "HEAD^{tree}"), c.given, c.encoding)
		id := ID(g.Feed(text, "hash-object", "-w", "-t", "commit", "--stdin"))
		g.Git("update-ref", "refs/heads/encoded", string(id))
		for _, command := range []string{"status", "gc"} {
			g.Git(command)
			for _, r := range []*Repo{find(t, g), find(t, g.With(noGit))} {
				if got := must(r.Commit(t.Context(), id)); got.Message != c.want || got.Author != c.want {
					t.Errorf("%s after git %s: %q by %q, want %q", c.encoding, command, got.Message, got.Author, c.want)
				}
			}
		}
	}
}

func TestMailmapAgreesWithGit(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	tip := g.Commit("map", ".mailmap", `# Nobody <a@example.com>
Ann Lee <a@example.com>
<new@example.com> <a@example.com>
Bo Ek <bo@example.com> <B@example.com> # a remark
Cy One <cy@example.com> cy <shared@example.com>
Anyone Else <shared@example.com>
<di@example.com> Di <shared@example.com>
First Try <e@example.com>
Second Try <e@example.com>
no address
`)
	mailmap := ParseMailmap(must(find(t, g).TextAt(t.Context(), ID(tip), MailmapFile)))
	for _, p := range []Person{
		{"ann", "A@example.com"}, {"bo", "b@example.com"}, {"bo", "bo@example.com"}, {"CY", "shared@example.com"},
		{"zed", "shared@example.com"}, {"Di", "shared@example.com"}, {"e", "e@example.com"}, {"no address", "x@example.com"},
	} {
		want, _, _ := cutPerson(g.Git("check-mailmap", p.Name+" <"+p.Email+">"))
		if got := mailmap.Name(p); got != want.Name {
			t.Errorf("%v is %q, and to git %q", p, got, want.Name)
		}
	}
}

func TestFilesAgreeWithGit(t *testing.T) {
	t.Parallel()
	g := history(t)
	g.Git("checkout", "-qb", "side", "HEAD~1")
	g.Commit("directory to file", "dir", "file now", "odd\tname é", "x", "a/b/c", "deep", "link", "-> dir")
	g.Git("checkout", "-q", "main")
	g.Git("merge", "-q", "-s", "ours", "side", "--no-commit")
	g.Git("mv", "other0", "moved")
	g.Commit("merge")
	g.Commit("empty")
	commits := parseIDs(g.Git("rev-list", "HEAD"))
	r := find(t, g.With(noGit))
	for _, id := range commits {
		listed := g.Git("show", "--format=", "--name-only", "--no-renames", "--diff-merges=first-parent", "-z", string(id))
		want := slices.Sorted(strings.FieldsFuncSeq(listed, func(c rune) bool { return c == 0 }))
		if got := must(r.Files(t.Context(), id)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

func TestFollowStaysInTheTree(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	id := g.Commit("links", "data/file", "x", "data/up", "-> ../top", "top", "y", "a/dir", "-> ../data/", "a/chain", "-> dir/up",
		"absolute", "-> "+g.Path("top"), "outside", "-> ../my repo/top", "loop", "-> loop", "dangling", "-> nothing")
	r := find(t, g)
	root := must(r.Commit(t.Context(), ID(id))).Tree
	for name, want := range map[string]string{
		"top": "top", "a/dir/file": "data/file", "a/chain": "top", "a/dir/../top": "top",
		"absolute": "", "outside": "", "loop": "", "dangling": "", "top/x": "", "../top": "",
	} {
		if entry, got, err := r.Follow(t.Context(), root, name); got != want || entry.IsFile() != (want != "") || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}
