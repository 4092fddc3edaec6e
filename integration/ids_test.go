package integration

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"bd-explore/query/answer"
)

func (s *sandbox) eventKinds(args ...string) (kinds []answer.Kind) {
	s.t.Helper()
	for _, e := range decode[answer.History](s, append([]string{"history"}, args...)...).Events {
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

// firing is an epic, a bead under it, and one that waits for that and cites it as cited.
func firing(prefix, cited, probeText string) []byte {
	return jsonl(
		issue{ID: prefix + "e1", Title: "Reliable firing", Type: "epic"},
		issue{ID: prefix + "a1", Title: "Read the probe", Description: probeText, Dependencies: []dependency{{To: prefix + "e1", Type: "parent-child"}}},
		issue{ID: prefix + "b2", Title: "Log it", Comments: []comment{{Text: "See " + cited}}, Dependencies: []dependency{{To: prefix + "a1", Type: "blocks"}}},
	)
}

func TestARenamedBeadIsOneBead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	start := s.commit(firing("c-", "c-a1", "Type K thermocouple"), "Add a sensor (c-a1)")
	before := s.commit(firing("c-", "c-a1", "Platinum"), "Change the sensor")
	s.commit(firing("pot-", "c-a1", "Platinum"), "New prefix")

	// Each answer is the same from an empty cache as from a full one.
	for question, want := range map[string]string{
		"show c-a1":                       "renamed from c-a1",
		"show pot-a1":                     "mentioned by: pot-b2",
		"show pot-b2":                     "mentions: pot-a1",
		"show a1 --at all":                "═══ pot-a1",
		"show pot-a1 --at " + before:      "═══ c-a1",
		"history pot-a1 --at " + before:   "history of c-a1",
		"history c-a1":                    "Add a sensor (c-a1)",
		"blast c-b2":                      "pot-b2 waits for pot-a1",
		"blast c-b2 --at all":             "pot-b2 waits for pot-a1",
		"thermocouple --at all":           "renamed from c-a1",
		"c-a1 -n 1":                       "═══ pot-a1",
		"mentions:c-a1":                   "pot-b2",
		"mentions:pot-a1":                 "pot-b2",
		"thermocouple epic:c-e1 --at all": "═══ pot-a1",
	} {
		cold := s.with("XDG_CACHE_HOME=" + t.TempDir()).run(strings.Fields(question)...)
		wantText(t, cold.stdout, want)
		wantEqual(t, question, []string{s.run(strings.Fields(question)...).stdout}, cold.stdout)
	}
	wantEqual(t, "platinum", s.ids("platinum", "--at", "all"), "pot-a1")
	wantEqual(t, "events", s.eventKinds("pot-a1"), answer.KindCreated, answer.KindChanged, answer.KindRenamed)
	if total := decode[answer.HitsDocument](s, "status:open", "--at", "all").Total; total != 3 {
		t.Errorf("the history has %d beads, want 3", total)
	}

	// Only the commits between them show that these two versions are of one bead.
	for _, text := range []string{"Platinum", "Rhodium"} {
		s.commit(bytes.ReplaceAll(firing("pot-", "c-a1", text), []byte("pot-a1"), []byte("pot-probe")), "Rename, then rewrite")
	}
	diff := decode[answer.Diff](s, "diff", start)
	wantEqual(t, "added, removed and changed", []int{len(diff.Added), len(diff.Removed), len(diff.Changed)}, 0, 0, 3)
}

func TestARenameCountsBeforeItIsCommitted(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(firing("c-", "c-a1", "Platinum"), "Start")
	s.write(exportPath, firing("pot-", "c-a1", "Platinum"))
	wantEqual(t, "show", s.ids("show", "c-a1"), "pot-a1")
	wantEqual(t, "--at all", s.ids("platinum", "--at", "all"), "pot-a1")
	wantEqual(t, "events", s.eventKinds("pot-a1"), answer.KindCreated, answer.KindRenamed)
	wantText(t, s.text("platinum"), "now renamed to pot-a1")
	wantText(t, s.text("blast", "c-b2"), "pot-b2 waits for pot-a1", "renamed from c-b2")
}

func TestAReusedIDStandsForItsLastBead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	renamed := issue{ID: "t-probe", Title: "Read the probe"}
	s.commit(jsonl(issue{ID: "t-1", Title: renamed.Title}), "Start")
	s.commit(jsonl(renamed), "Rename")
	s.commit(jsonl(renamed, issue{ID: "t-1", Title: "Order glaze", CreatedAt: "2026-02-01T00:00:00Z"}), "Use the id again")
	wantText(t, s.text("show", "t-1"), "Order glaze")
	s.commit(jsonl(renamed), "Delete that")
	wantText(t, s.run("show", "t-1").stderr, "no bead has the id")
	wantEqual(t, "events", s.eventKinds("t-1"), answer.KindCreated, answer.KindDeleted)
	wantEqual(t, "--at all", s.ids("probe", "--at", "all"), "t-probe")
}

func TestBdRenames(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withBd(doltBd)
	s.bdInit("--skip-hooks")
	s.bd("create", "Read the probe", "--id", "t-a1", "-d", "Platinum")
	s.bd("create", "Log it", "--id", "t-b2", "-d", "After t-a1", "--deps", "t-a1")
	exported := newSandbox(t)
	export := func() { exported.commit([]byte(s.bd("export")+"\n"), "Work on t-a1") }
	export()
	s.bd("rename", "t-a1", "t-probe", "--actor", "ann")
	export()
	s.bd("rename-prefix", "pot")
	export()

	for _, store := range []*sandbox{s, exported} {
		wantEqual(t, "the renamed bead", store.eventKinds("t-a1"), answer.KindCreated, answer.KindRenamed, answer.KindRenamed)
		wantEqual(t, "the bead that bd edited", store.eventKinds("pot-b2"), answer.KindCreated, answer.KindRenamed)
		wantEqual(t, "--at all", store.ids("platinum", "--at", "all"), "pot-probe")
		wantText(t, store.text("show", "t-probe"), "═══ pot-probe", "mentioned by: pot-b2")
	}
	wantText(t, s.text("history", "pot-probe"), "ann: renamed")
}

func TestAnIDNeverMeansASimilarOne(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var kept []issue
	for _, id := range []string{"mill-31", "mill-3.1", "saw-mill-3", "mill-47", "mill-a", "old-kiln-5"} {
		kept = append(kept, issue{ID: id, Title: "Kept"})
	}
	s.commit(jsonl(append(kept, issue{ID: "mill-3"}, issue{ID: "mill-7"}, issue{ID: "mill-A"}, issue{ID: "kiln-5"})...), "All")
	s.commit(jsonl(kept...), "Delete some")

	refusal := func(args ...string) string { return s.run(args...).stderr }
	for _, id := range []string{"mill-3", "MILL-3", "7", "mill-A", "kiln-5", "mill-4"} {
		for _, form := range []string{"show %s", "blast %s", "epic:%s", "triage epic:%s"} {
			wantText(t, refusal(strings.Fields(fmt.Sprintf(form, id))...), "no bead has the id")
		}
	}
	wantText(t, refusal("show", "mill-3"), "similar ids: mill-3.1, mill-31, saw-mill-3")
	wantText(t, refusal("history", "mill-4"), "no bead has the id")
	wantText(t, s.text("history", "7"), "history of mill-7")
	for text, id := range map[string]string{"31": "mill-31", "MILL-47": "mill-47", "4": "mill-47", "ill-47": "mill-47"} {
		wantEqual(t, text, s.ids("show", text), id)
	}
}

func TestBlastNamesBlockersOutsideTheStore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(
		issue{ID: "t-1", Dependencies: []dependency{{To: "external:auth:login", Type: "blocks"}, {To: "t-9", Type: "related"}, {To: "t-2", Type: "parent-child"}}},
		issue{ID: "t-2", Dependencies: []dependency{{To: "api-7", Type: "blocks"}}},
	), "Start")
	blast := decode[answer.Blast](s, "blast", "t-1")
	wantEqual(t, "outside", blast.Outside,
		answer.Outside{ID: "external:auth:login", Via: "t-1", Edge: "blocks"}, answer.Outside{ID: "api-7", Via: "t-2", Edge: "blocks"})
	wantText(t, s.text("blast", "t-1"), "ready: t-1", "bd does not count", "t-1 blocked by external:auth:login")
	wantText(t, s.text("blast", "t-1", "--format", "dot"), "api-7")
}

func TestReferencesAndDataAreSearchedAndDrownNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	blob := `"` + strings.Repeat(`glaze cracks on cooling\n`, 20000) + `"`
	s.commit([]byte(`{"id":"t-1","title":"Log","description":"Keep the pyrometer readings.","metadata":{"log":`+blob+`}}
{"id":"t-2","title":"Crazing","description":"The glaze cracks on cooling.","external_ref":"OPS-7731","metadata":{"team":"walrus"}}
{"id":"t-3","title":"Event","spec_id":"specs/firing.md","payload":"{\"by\":\"heron\"}"}
`), "Start")
	for question, id := range map[string]string{"OPS-7731": "t-2", "walrus": "t-2", "firing.md": "t-3", "heron": "t-3", "pyrometer": "t-1"} {
		wantEqual(t, question, s.ids(question), id)
	}
	wantEqual(t, "prose comes before data", s.ids("glaze cracks"), "t-2", "t-1")
	wantText(t, s.text("glaze cracks", "--budget", "1500"), "The glaze cracks on cooling.", "OPS-7731")
	wantText(t, s.text("show", "t-1", "--budget", "1000"), "Keep the pyrometer readings.", "METADATA:", "characters omitted")
	wantText(t, s.text("show", "t-3", "--json"), `{\"by\":\"heron\"}`)
	wantText(t, s.text("show", "t-2", "t-1", "--json", "--budget", "3000"), `"walrus"`, `"OPS-7731"`, "pyrometer")
}
