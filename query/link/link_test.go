package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/snapshot/snapshottest"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
	"bd-explore/query/answer"
)

// workday is when the tests' commits are made.
const workday = "2026-03-01T12:00:00Z"

// line returns a bead as an export has it: open and older than the commits, unless more says otherwise.
func line(id, title, description string, more ...string) string {
	fields := slices.Concat([]string{fmt.Sprintf(`"id":%q,"title":%q,"description":%q`, id, title, description)}, more)
	text := strings.Join(fields, ",")
	if !strings.Contains(text, `"created_at"`) {
		text += `,"created_at":"2026-01-01T00:00:00Z"`
	}
	return "{" + text + "}\n"
}

func closedAt(date string) string { return fmt.Sprintf(`"status":"closed","closed_at":%q`, date) }

// renames maps former ids to current ones.
type renames map[string]string

func (r renames) Absent(word string) []Name {
	if r[word] == "" {
		return nil
	}
	return []Name{{ID: word}}
}

func (r renames) Current(id string) string { return cmp.Or(r[id], id) }

func indexOf(t *testing.T, g gittest.Repo) *commits.Index {
	t.Helper()
	repo, err := gitrepo.Find(g.Dir, g.Env)
	g.Check(err)
	t.Cleanup(func() { _ = repo.Close() })
	index, err := commits.NewCache(repo, "").Open(t.Context(), gitrepo.ID(g.Git("rev-parse", "HEAD")))
	g.Check(err)
	return index
}

// withLinker calls f with the links between g's commits and an export, in which old-1 has become k-1.
func withLinker(t *testing.T, g gittest.Repo, export string, f func(l *Linker)) {
	t.Helper()
	index := indexOf(t, g)
	snapshottest.With(t, []string{export}, func(snaps []*snapshot.Snapshot) { f(New(index, snaps[0], renames{"old-1": "k-1"})) })
}

func describe(links []Link) string {
	var all []string
	for _, l := range links {
		text := fmt.Sprint(l.Bead, " ", l.How)
		if l.Via != nil {
			text += " via merge"
		}
		if l.Fixes {
			text += " fixes"
		}
		if l.Passing {
			text += " passing"
		}
		if l.Later {
			text += " later"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

// wantLinks checks the links of some commits, given by hash, and that each bead has the same ones.
func wantLinks(t *testing.T, g gittest.Repo, export string, want map[string]string) {
	t.Helper()
	withLinker(t, g, export, func(l *Linker) {
		for hash, links := range want {
			c := l.Commits.Find(hash)
			if got := describe(l.OfCommit(c)); got != links {
				t.Errorf("%q: got %q, want %q", c.Subject, got, links)
			}
		}
		ofCommits := map[string][]Link{}
		for row := range commits.Row(l.Commits.Len()) {
			for _, link := range l.OfCommit(l.Commits.Commit(row)) {
				ofCommits[link.Bead] = append(ofCommits[link.Bead], link)
			}
		}
		former := map[string][]string{"k-1": {"old-1"}}
		for id, links := range ofCommits {
			if got := l.OfBead(id, former[id]); !slices.Equal(got, links) {
				t.Errorf("%s has %q, but the commits give it %q", id, describe(got), describe(links))
			}
		}
	})
}

func TestAMessageCitesBeads(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	export := line("k-1", "Kiln", "") + line("k-12", "Glaze", "") + line("k-1.2", "Shelf", "")
	wantLinks(t, g, export, map[string]string{
		g.Commit("Heat (k-1)"):                        "k-1 cited",
		g.Commit("Fixes K-12 and k-1.2"):              "k-12 cited fixes, k-1.2 cited fixes",
		g.Commit("See k-1\n\nCloses old-1."):          "k-1 cited fixes",
		g.Commit("Before the rename (old-1)"):         "k-1 cited",
		g.Commit("Heat\n\nUnlike k-12.\n\nBead: k-1"): "k-12 cited passing, k-1 cited",
		g.Commit("Not k-123, nor a work-item"):        "",
	})
}

func TestOnlyANoteCitesALaterBead(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	byMessage := g.Commit("Heat (k-1)")
	byNote := g.Commit("Cool")
	withLinker(t, g, line("k-1", "Kiln", "", `"created_at":"2026-04-01T00:00:00Z"`), func(l *Linker) {
		l.AddNote(byNote, "Bead: k-1")
		links := l.OfBead("k-1", nil)
		if describe(links) != "k-1 cited" || links[0].Commit.ID != byNote || l.OfCommit(l.Commits.Find(byMessage)) != nil {
			t.Errorf("k-1 has %q", describe(links))
		}
	})
}

func TestAnExternalReferenceNamesAPullRequest(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	var export string
	for i, ref := range []string{"gh-11", "GH-12", "#13", "https://github.com/ann/kiln/pull/14", "jira-15"} {
		export += line(fmt.Sprint("k-", i+1), "Kiln", "", fmt.Sprintf(`"external_ref":%q`, ref))
	}
	wantLinks(t, g, export, map[string]string{
		g.Commit("A (#11)"): "k-1 named", g.Commit("B (#12)"): "k-2 named", g.Commit("C (#13)"): "k-3 named",
		g.Commit("D (#14)"): "k-4 named", g.Commit("E (#15)"): "", g.Commit("F (#1)"): "",
	})
}

func TestABeadNamesCommits(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	byHash := g.Commit("One")
	byRequest := g.Commit("Two (#7)")
	byNumber := g.Commit("Three (#8)")
	export := line("k-1", "Kiln", "Done in "+byHash[:8]) +
		line("k-2", "Glaze", "Landed in #7; see also point #8.") +
		line("k-3", "Crack", "Broken by "+byHash, `"created_at":"2026-04-01T00:00:00Z"`) +
		line("k-4", "Colour", "Too short: "+byNumber[:6])
	wantLinks(t, g, export, map[string]string{byHash: "k-1 named, k-3 named later", byRequest: "k-2 named", byNumber: ""})
}

func TestAMergeSpeaksForItsCommitsIfItIsAboutOneThing(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	g.Commit("Start")
	merge := func(message string, subjects ...string) (hashes []string) {
		g.Git("checkout", "-qB", "side")
		for _, subject := range subjects {
			hashes = append(hashes, g.Commit(subject))
		}
		g.Git("checkout", "-q", "main")
		g.Git("merge", "-q", "--no-ff", "-m", message, "side")
		return hashes
	}
	feature := merge("Merge branch 'k-1-heat' into k-2", "Silent", "For k-3")
	release := merge("Release k-1, k-2, k-3 and k-4", "Silent too")
	export := line("k-1", "A", "") + line("k-2", "B", "") + line("k-3", "C", "") + line("k-4", "D", "")
	wantLinks(t, g, export, map[string]string{feature[0]: "k-1 cited via merge", feature[1]: "k-3 cited", release[0]: ""})
}

func TestACommitIsTakenForALikeBeadThatWasClosedAroundThen(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	export := line("k-1", "Calibrate the thermocouple", "", closedAt("2026-03-01T12:05:00Z")) +
		line("k-2", "Sieve the cobalt glaze", "", closedAt("2026-03-05T12:00:00Z")) +
		line("k-3", "Wedge the porcelain", "") +
		line("k-4", "Sweep the chimney", "", closedAt("2026-03-01T14:00:00Z"), `"created_at":"2026-03-01T13:00:00Z"`)
	wantLinks(t, g, export, map[string]string{
		g.Commit("fix(kiln): calibrate thermocouple", "a", "1"):     "k-1 inferred",
		g.Commit("Calibrate the thermocouple (k-3)", "a", "2"):      "k-3 cited",
		g.Commit("Calibrate the thermocouple", ".beads/notes", "1"): "",
		g.Commit("Sieve cobalt glaze", "a", "3"):                    "",
		g.Commit("Wedge porcelain", "a", "4"):                       "",
		g.Commit("Sweep the chimney", "a", "5"):                     "",
	})
}

func TestACommitIsTakenForTheBeadWhoseTitleIsItsSubject(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	export := line("k-1", "Wedge the porcelain", "") +
		line("k-2", "fix: Sieve the glaze", "", closedAt("2026-03-09T12:00:00Z")) +
		line("k-3", "Sweep the chimney", "", closedAt("2026-02-01T12:00:00Z")) +
		line("k-4", "Order clay", "") +
		line("k-5", "Order clay", "", `"created_at":"2026-02-01T00:00:00Z"`) +
		line("k-6", "Order clay", "", `"created_at":"2026-04-01T00:00:00Z"`)
	wantLinks(t, g, export, map[string]string{
		g.Commit("feat(clay): wedge the porcelain (#3)", "a", "1"): "k-1 inferred",
		g.Commit("Wedge the porcelain\n\nAs k-1 asks.", "a", "2"):  "k-1 cited",
		g.Commit("Wedge the porcelain", ".beads/notes", "1"):       "",
		g.Commit("fix: sieve the glaze", "a", "3"):                 "k-2 inferred",
		g.Commit("Sweep the chimney", "a", "4"):                    "",
		g.Commit("Order clay", "a", "5"):                           "k-5 inferred",
	})
}

func TestABeadNamesAFileByAnEndThatNoOtherHas(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	g.Commit("Start", "src/kiln.c", "1", "src/oven.c", "2", "lib/oven.c", "3", "Makefile", "4", ".beads/config.yaml", "5")
	for text, want := range map[string][]string{
		"See `kiln.c`.":                           {"src/kiln.c"},
		"./lib/oven.c:12 and src/kiln.c":          {"lib/oven.c", "src/kiln.c"},
		"At /home/ann/pottery/src/oven.c":         {"src/oven.c"},
		"oven.c, attic/kiln.c or the Makefile":    nil,
		"The settings are in .beads/config.yaml.": nil,
	} {
		withLinker(t, g, line("k-1", "Kiln", text), func(l *Linker) {
			if got := l.FilesNamedBy(l.snap.Bead(l.snap.Versions("k-1")[0])); !slices.Equal(got, want) {
				t.Errorf("%q names %v, want %v", text, got, want)
			}
			if got := l.Naming([]string{"src/kiln.c", "src/oven.c", "lib/oven.c", "Makefile"})["k-1"]; !slices.Equal(got, want) {
				t.Errorf("%q is found for %v, want %v", text, got, want)
			}
		})
	}
}

func TestAFixStandsUntilItIsReverted(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	for _, step := range []struct{ message, want string }{
		{"Will fix k-1", ""},
		{"Fixes k-12", ""},
		{"Fixes k-1", "Fixes k-1"},
		{"Document k-1", "Fixes k-1"},
		{`Revert "Fixes k-1"`, ""},
		{"Closes old-1", "Closes old-1"},
	} {
		g.Commit(step.message)
		got := ""
		withLinker(t, g, line("k-1", "Kiln", ""), func(l *Linker) {
			if fix, found := l.Fixing("k-1", []string{"old-1"}); found {
				got = fix.Commit.Subject
			}
		})
		if got != step.want {
			t.Errorf("after %q: got %q, want %q", step.message, got, step.want)
		}
	}
}

func TestNoCommitFixesABeadThatCameAfterIt(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).At(workday)
	g.Commit("Fixes k-1")
	withLinker(t, g, line("k-1", "Kiln", "", `"created_at":"2026-04-01T00:00:00Z"`), func(l *Linker) {
		if fix, found := l.Fixing("k-1", nil); found {
			t.Errorf("got %q", fix.Commit.Subject)
		}
	})
}

func TestSurerAndNarrowerLinksAreWorthMore(t *testing.T) {
	small := &commits.Commit{CodeFiles: 3}
	descending := []Link{
		{Commit: small, How: answer.Cited},
		{Commit: small, How: answer.Named},
		{Commit: small, How: answer.Inferred},
		{Commit: small, How: answer.Named, Later: true},
		{Commit: &commits.Commit{CodeFiles: 400}, How: answer.Cited},
	}
	for i := 1; i < len(descending); i++ {
		if descending[i].Worth() >= descending[i-1].Worth() {
			t.Errorf("link %d is worth %g, and the one before it %g", i, descending[i].Worth(), descending[i-1].Worth())
		}
	}
}
