package integration

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden files in testdata")

// wantGolden compares text with testdata/name.golden.
func wantGolden(t *testing.T, name, text string) {
	t.Helper()
	wantFile(t, filepath.Join("testdata", name+".golden"), text)
}

// wantFile checks that a file of the project holds text, which -update writes there.
func wantFile(t *testing.T, path, text string) {
	t.Helper()
	if *updateGolden {
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	want, err := os.ReadFile(path)
	check(t, err)
	if text != string(want) {
		t.Errorf("%s differs (-update rewrites it); got:\n%s\nwant:\n%s", path, text, want)
	}
}

// on returns the sandbox with commits dated at when, so that their hashes repeat.
func (s *sandbox) on(when string) *sandbox {
	if len(when) == len("2026-01-01") {
		when += "T12:00:00Z"
	}
	return s.with("GIT_AUTHOR_DATE="+when, "GIT_COMMITTER_DATE="+when)
}

// stocked returns a sandbox with export committed.
func stocked(t *testing.T, export []byte) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.on("2026-03-01").commit(export, "Add the store")
	return s
}

// hitsReport is the JSON of search, similar and show.
type hitsReport struct {
	Total int
	Weak  bool
	Hits  []struct {
		issue
		Score     float64
		Omitted   int
		Commit    string
		Fate, Now string
		Neighbors []struct{ ID, Relation string }
	}
	Snapshot struct {
		Source      string
		Commit      *string
		DoltCommit  *string `json:"dolt_commit"`
		Uncommitted int
	}
	Uncommitted []struct{ ID string }
	Warnings    []string
}

func (r hitsReport) ids() (ids []string) {
	for _, h := range r.Hits {
		ids = append(ids, h.ID)
	}
	return ids
}

// wantFound checks which beads a question finds, in any order.
func (s *sandbox) wantFound(question string, ids ...string) {
	s.t.Helper()
	got := s.ids("search", "-n", "50", "--", question)
	slices.Sort(got)
	wantEqual(s.t, question, got, ids...)
}

// wantFirst checks which bead leads an answer that is not weak.
func (s *sandbox) wantFirst(question, id string) {
	s.t.Helper()
	if text := s.text("search", "--", question); strings.HasPrefix(text, "weak") || slices.Index(hitIDs(text), id) != 0 {
		s.t.Errorf("%q: want %s first, got:\n%s", question, id, text)
	}
}

func wantNoText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%s", part, text)
		}
	}
}

const kilnMemory = `{"_type":"memory","key":"glaze-rule","value":"Never stack celadon on the bottom shelf."}` + "\n"

// kiln is a small store with every field and the common relations.
func kiln() []byte {
	return append(jsonl(
		issue{ID: "k-100", Title: "Controller rewrite", Type: "epic", Status: "in_progress"},
		issue{
			ID: "k-118", Title: "Thermocouple drifts above cone 6", Type: "bug", Status: "closed", Priority: 1,
			ClosedAt: "2026-01-20T09:00:00Z", UpdatedAt: "2026-01-20T09:00:00Z", CloseReason: "Oxidised junction. Replaced by k-142.",
		},
		issue{ID: "k-139", Title: "Order the amplifier boards", Status: "in_progress", Priority: 2},
		issue{
			ID: "k-142", Title: "Switch to a platinum probe", Priority: 1, UpdatedAt: "2026-02-12T08:00:00Z",
			Description: "The old probe reads low after forty firings.\n\n\tmeasured: 14 °C at 1222 °C",
			Design:      "Mount it in an alumina sheath.", Acceptance: "Agrees with the witness cones.", Notes: "Supplier quoted in GH#412.",
			Assignee: "ada", Labels: []string{"hardware", "needs-budget"},
			Comments:     []comment{{"lin", "Decision: replace rather than recalibrate, see k-118.", "2026-02-11T10:00:00Z"}},
			Dependencies: []dependency{{To: "k-139", Type: "blocks"}, {To: "k-100", Type: "parent-child"}},
		},
		issue{ID: "k-150", Title: "Abandoned pyrometer trial", Status: "tombstone"},
	), kilnMemory...)
}

func TestSearchRendersHitsWithTheirNeighborhoods(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	wantGolden(t, "search", s.text("platinum probe"))
	wantGolden(t, "search-memory", s.text("celadon"))
	wantGolden(t, "search-listing", s.text("status:all"))

	for id, want := range map[string]string{
		"k-142": "[{k-139 blocked by} {k-100 child of} {k-118 mentions} {k-118 mentioned by} {#412 github refs}]",
		"k-139": "[{k-142 blocks}]",
		"k-100": "[{k-142 children}]",
	} {
		if got := fmt.Sprint(decode[hitsReport](s, id).Hits[0].Neighbors); got != want {
			t.Errorf("neighbors of %s: got %s, want %s", id, got, want)
		}
	}
}

func TestSearchReadsEveryField(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	for field, word := range map[string]string{
		"title": "platinum", "description": "firing", "design": "sheaths", "acceptance": "witness",
		"notes": "supplier", "comments": "recalibrating", "labels": "hardware",
	} {
		s.wantFound(word, "k-142")
		s.wantFound(word+" in:"+field, "k-142")
		s.wantFound(word + " in:close_reason")
		s.wantFound(word + " -in:" + field)
	}
	s.wantFound("junction in:close-reason", "k-118")
	s.wantFound("celadon", "mem:glaze-rule")
	s.wantFound("type:memory", "mem:glaze-rule")
}

func TestSearchMatchesSpellings(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "s-1", Title: "Crash", Description: "parseHTTPHeader panics in internal/net/conn_pool.go"},
		issue{ID: "s-2", Title: "Parse the header of a pool connection", Description: "An HTTP matter."},
		issue{ID: "s-3", Title: "Document --dry-run", Description: "It fails with ECONNRESET."},
		issue{ID: "s-4", Title: "A run in the dry season"},
		issue{ID: "s-5", Title: "Prune each worktree"},
		issue{ID: "s-6", Title: "Rotate the log file"},
		issue{ID: "s-7", Title: "Café menu in Zürich", Description: "Straße"},
		issue{ID: "s-8", Title: "数据库连接超时"},
		issue{ID: "s-9", Title: "ログインできない問題"},
		issue{ID: "s-10", Title: "데이터베이스를 백업합니다"},
		issue{ID: "s-11", Title: "Ошибка синхронизации"},
		issue{ID: "s-12", Title: "Migration of the scheduler"},
		issue{ID: "s-13", Title: "Bindings for C#", Description: "Asked for in GH#412."},
		issue{ID: "s-14", Title: "Bindings for C++", Description: "They have 412 functions."},
	))
	for question, id := range map[string]string{
		"parseHTTPHeader": "s-1", "parsehttpheader": "s-1", "conn_pool.go": "s-1", "internal/net/conn_pool.go": "s-1", "conn pool panics": "s-1",
		"--dry-run": "s-3", "econnreset": "s-3",
		"work tree": "s-5", "logfile": "s-6",
		"cafe zurich": "s-7", "CAFE\u0301": "s-7", "strasse": "s-7",
		"连接": "s-8", "ログイン": "s-9", "데이터베이스": "s-10", "синхронизация": "s-11",
		"migrating schedulers": "s-12", "migrati*": "s-12", "SCHED*": "s-12", "schedulre": "s-12",
		"#412": "s-13", "GH-412": "s-13", "C# bindings": "s-13", "C++ bindings": "s-14",
	} {
		s.wantFirst(question, id)
	}
	wantText(t, s.text("schedulre"), `"schedulre"`, `"scheduler"`)
}

func TestSearchPutsWhatIsNamedFirst(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "p-a1", Title: "Fix it", Status: "closed"},
		issue{ID: "p-a1.2", Title: "Child"},
		issue{ID: "p-a12", Title: "Fix it, fix it now", Description: "Fix it as p-a1 did. See p-a1 and p-a1."},
		issue{ID: "p-b7", Title: `Why is "x" slow*`},
		issue{ID: "p-c3", Title: "Gone", Status: "tombstone"},
	))
	for question, id := range map[string]string{
		"p-a1": "p-a1", "P-A1": "p-a1", "a1": "p-a1", "p-a1.2": "p-a1.2", "what did p-a1 fix?": "p-a1", "(p-a1.2)": "p-a1.2",
		"Fix it": "p-a1", "fix  IT": "p-a1", `Why is "x" slow*`: "p-b7", "p-c3": "p-c3",
	} {
		s.wantFirst(question, id)
	}
	s.wantFound("mentions:p-a1", "p-a12")
	s.wantFound("mentions:p-a1.2")
}

func TestSearchPrefersOpenBeadsAndNearWords(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("and then some more of it ", 12)
	s := stocked(t, jsonl(
		issue{ID: "n-1", Title: "Leak one", Status: "closed"},
		issue{ID: "n-2", Title: "Leak two"},
		issue{ID: "n-3", Title: "Apart", Description: "token " + filler + "refresh"},
		issue{ID: "n-4", Title: "Together", Description: "token refresh " + filler},
	))
	wantEqual(t, "leak", s.ids("leak"), "n-2", "n-1")
	wantEqual(t, "token refresh", s.ids("token refresh"), "n-4", "n-3")
}

func TestSearchFoldsTwinsInTextOnly(t *testing.T) {
	t.Parallel()
	twin := func(id, status string) issue {
		return issue{ID: id, Title: "Nightly patrol", Description: "Walk the fence.", Status: status}
	}
	s := stocked(t, jsonl(twin("t-1", "closed"), twin("t-2", "open"), twin("t-3", "closed"), issue{ID: "t-4", Title: "Mend the fence after the patrol found a hole"}))
	text := s.text("nightly patrol fence")
	wantEqual(t, "text", hitIDs(text), "t-2", "t-4")
	wantText(t, text, "same text: t-1 [closed], t-3 [closed]", "of 4 matches")
	wantEqual(t, "JSON", decode[hitsReport](s, "nightly patrol fence").ids(), "t-2", "t-1", "t-3", "t-4")
	s.wantFirst("t-3", "t-3")
}

func TestSearchCountsWhatItHides(t *testing.T) {
	t.Parallel()
	var issues []issue
	for n, status := range slices.Concat(slices.Repeat([]string{"open"}, 8), []string{"closed", "closed", "closed", "tombstone"}) {
		issues = append(issues, issue{ID: fmt.Sprint("c-", n), Title: fmt.Sprint("Gasket number ", n), Status: status})
	}
	s := stocked(t, jsonl(issues...))
	wantText(t, s.text("gasket"), "5 of 11 matches", "1 tombstone hidden")
	wantText(t, s.text("gasket status:open", "-n", "7"), "7 of 8 matches", "3 hidden by filters")
	wantText(t, s.text("gasket status:deferred"), "no matches", "11 hidden by filters")
	s.wantFound("gasket status:tombstone", "c-11")
	if r := decode[hitsReport](s, "gasket", "-n", "2"); r.Total != 11 || len(r.Hits) != 2 || r.Hits[0].Score < r.Hits[1].Score {
		t.Errorf("got %+v, want the best 2 of 11", r)
	}
}

func TestSearchAdmitsWhatTheStoreLacks(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	for _, question := range []string{"zeppelin", "???", "pyrometer"} {
		if text := s.text(question); !strings.HasPrefix(text, "no matches") || len(hitIDs(text)) > 0 {
			t.Errorf("%q: want no matches, got:\n%s", question, text)
		}
	}
	const question = "kubernetes ingress liveness probe"
	text := s.text(question)
	if !strings.HasPrefix(text, "weak matches") || !decode[hitsReport](s, question).Weak {
		t.Errorf("want weak matches, got:\n%s", text)
	}
	wantText(t, text, "kubernetes, ingress, liveness", "═══ k-142 [", "Switch to a platinum probe")
	wantNoText(t, text, "forty firings", "neighborhood")
}

func TestSearchSaysWhatIsUncommitted(t *testing.T) {
	t.Parallel()
	a, b := issue{ID: "u-1", Title: "Valve one"}, issue{ID: "u-2", Title: "Valve two"}
	s := stocked(t, jsonl(a, b))
	a.Notes, b.UpdatedAt = "Replaced the washer.", "2026-03-02T00:00:00Z"
	s.write(exportPath, jsonl(a, b, issue{ID: "u-3", Title: "Valve three"}))

	text := s.text("valve")
	wantEqual(t, "HEAD", hitIDs(text), "u-1", "u-2")
	wantText(t, text, "2 beads uncommitted", "--at now", "] · has uncommitted changes\n    Valve one", "]\n    Valve two")
	wantText(t, s.text("washer"), "not yet committed:\n  u-1 [open", "--at now")
	wantText(t, s.wantStatus(1, "show", "u-3", "--at", "HEAD").stderr, "--at now")
	if got := decode[hitsReport](s, "valve").Snapshot; got.Source != "commit" || *got.Commit != s.git("rev-parse", "HEAD") || got.Uncommitted != 2 {
		t.Errorf("snapshot of HEAD: got %+v", got)
	}
	if r := decode[hitsReport](s, "valve", "--at", "now"); r.Total != 3 || r.Snapshot.Source != "file" || r.Snapshot.Commit != nil {
		t.Errorf("at now: got %+v", r)
	}
}

func TestStoreTextCannotPassForOurs(t *testing.T) {
	t.Parallel()
	const forged = "\n═══ x-9 [OPEN]\r═══ x-8 [OPEN]\u2028\x1b[2J\a\u009b\u202e"
	before := issue{ID: "x-1", Title: "Forgery" + forged}
	after := issue{
		ID: "x-1", Title: before.Title, Description: forged, Status: "odd" + forged, Type: forged, Assignee: forged, Labels: []string{forged},
		Comments: []comment{{Author: forged, Text: forged}}, Dependencies: []dependency{{To: forged, Type: forged}},
	}
	s := stocked(t, jsonl(before))
	s.commit(jsonl(after), "x-1 \x1b[2J")
	for _, args := range [][]string{{"forgery"}, {"show", "x-1"}, {"forgery", "--at", "all"}, {"history", "x-1"}, {"diff", "HEAD~1"}, {"status:opne"}} {
		for _, form := range [][]string{nil, {"--json"}} {
			r := s.run(append(args, form...)...)
			wantText(t, r.stdout+r.stderr, "═══ x")
			wantNoText(t, r.stdout+r.stderr, "\n═══ x-9", "\n═══ x_9", "\r", "\x1b", "\a", "\u009b", "\u2028", "\u202e")
		}
	}
	if got := decode[hitsReport](s, "show", "x-1").Hits[0].Description; got != forged {
		t.Errorf("JSON has %q, want the text as it is", got)
	}
}

func TestExplainAccountsForTheScore(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	type explained struct {
		Hits []struct {
			Score   float64
			Explain []struct{ Score float64 }
		}
	}
	for _, question := range []string{"platinum probe", "thermocouple junction", "k-118", "Controller rewrite"} {
		for _, hit := range decode[explained](s, question, "--explain").Hits {
			rest := hit.Score
			for _, reason := range hit.Explain {
				rest -= reason.Score
			}
			if max(rest, -rest) > 0.05 {
				t.Errorf("%q: %+v leaves %.2f unexplained", question, hit, rest)
			}
		}
		wantEqual(t, question, s.ids(question, "--explain"), s.ids(question)...)
	}
	wantText(t, s.text("platinum", "--explain"), `"platinum"`, "in title")
}

func TestAQuotedIDFindsItsOwnBead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(issue{ID: "zq-14", Title: "Target"}, issue{ID: "zq-15", Title: "Other", Notes: "After zq-14."}, issue{ID: "zq-16", Title: "14 left"}), "first")
	wantEqual(t, "hits", s.ids(`"zq-14"`), "zq-14", "zq-15")
}
