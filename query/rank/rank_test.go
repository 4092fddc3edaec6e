package rank

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/syntax"
)

// line is a bead as an export has it.
type line struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Status      string `json:"status"`
}

// open is a bead with a title and a description.
func open(id, title, description string) line { return line{id, title, description, bead.Open} }

// indexed calls f with a real snapshot of lines.
func indexed(t *testing.T, lines []line, f func(*snapshot.Snapshot)) {
	t.Helper()
	var export strings.Builder
	for _, l := range lines {
		if err := json.NewEncoder(&export).Encode(l); err != nil {
			t.Fatal(err)
		}
	}
	ix := snapshot.New("")
	defer ix.Close()
	err := ix.Use(func() error {
		err := ix.Write(snapshot.Hurry, func(w *snapshot.Writer) error {
			size := int64(export.Len())
			draft, err := w.Read(strings.NewReader(export.String()), size, size)
			w.Keep("test", draft)
			return err
		})
		if err == nil {
			f(ix.Snapshot("test"))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// asking returns the query for a question that nothing narrows.
func asking(snap *snapshot.Snapshot, question string) Query {
	return Query{
		Question: syntax.Parse(question, nil), Places: In(record.AllFields),
		Allowed: snap.All(), WantedTombstones: snap.NewSet(), Limit: 10,
	}
}

// summary lists the hits, each with its twins, and then the caveats.
func summary(snap *snapshot.Snapshot, r *Result) string {
	var words []string
	for _, h := range r.Hits {
		word := h.Record.ID
		for _, twin := range h.Twins {
			word += "=" + snap.ID(twin)
		}
		words = append(words, word)
	}
	for _, repair := range r.Repairs {
		words = append(words, repair.From+"→"+repair.To)
	}
	for _, word := range r.Unknown {
		words = append(words, word+"?")
	}
	if r.Weak {
		words = append(words, "weak")
	}
	if r.Filtered > 0 {
		words = append(words, fmt.Sprint("filtered:", r.Filtered))
	}
	if r.Tombstones > 0 {
		words = append(words, fmt.Sprint("tombstones:", r.Tombstones))
	}
	return strings.Join(words, " ")
}

func TestOrder(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("lorem ", 40)
	// In each store the better bead is t-2, so that the order of ids cannot help.
	for _, c := range []struct {
		name, question string
		worse, better  line
	}{
		{"a title beats a body", "cache", open("t-1", "Slow start", "cache misses "+padding), open("t-2", "Cache misses", "slow start "+padding)},
		{"a short body beats a long one", "cache", open("t-1", "One", "cache "+padding), open("t-2", "Two", "cache lorem")},
		{"repeats count", "cache", open("t-1", "One", "cache lorem lorem"), open("t-2", "Two", "cache cache lorem")},
		{"all the words beat repeats of one", "cache lock", open("t-1", "One", "cache cache cache cache"), open("t-2", "Two", "cache lorem lorem lock")},
		{"a rare word beats a common one", "common rare", open("t-1", "One", "common"), open("t-2", "Two", "rare")},
		{"near beats far", "cache lock", open("t-1", "One", "lock "+padding+"cache"), open("t-2", "Two", padding+"lock cache")},
		{"the question's order beats another", "cache lock", open("t-1", "One", "lock cache"), open("t-2", "Two", "cache lock")},
		{"open beats closed", "cache", line{"t-1", "One", "cache", bead.Closed}, open("t-2", "Two", "cache")},
		{"relevant beats open", "cache", open("t-1", "One", "cache "+padding), line{"t-2", "Two", "cache", bead.Closed}},
		{"an id beats its mentions", "t-2", open("t-1", "After t-2", "t-2 and t-2"), open("t-2", "Two", "")},
		{"an id among words beats the words", "cache lock t-2", open("t-1", "Cache lock", "cache lock"), open("t-2", "Two", "")},
		{"a whole title beats a better score", "cache lock", open("t-1", "Cache lock twice", "cache lock"), open("t-2", "Cache Lock", padding)},
		{"the very title beats another case", "Cache lock", open("t-1", "cache LOCK", "cache lock"), open("t-2", "Cache lock", padding)},
	} {
		others := []line{open("t-8", "Eight", "common "+padding), open("t-9", "Nine", "common "+padding)}
		indexed(t, append(others, c.worse, c.better), func(snap *snapshot.Snapshot) {
			got := summary(snap, Search(snap, asking(snap, c.question)))
			if !strings.HasPrefix(got, "t-2 t-1") {
				t.Errorf("%s: got %s", c.name, got)
			}
		})
	}
}

func shop() []line {
	return []line{
		open("s-a1", "Database migration fails", "The migration stops when the ledger is locked."),
		open("s-b2", "Migrate the invoices", "Each worktree has a copy. See WriteLedger."),
		open("s-c3", "Clean the work tree", "A locked, ledger-like file stays behind."),
		open("s-d4", "Nightly patrol", "Nothing to report."),
		open("s-e5", "Nightly patrol", "Nothing to report."),
		open("s-f6", "Brown button", "Hash it with sha 256."),
		{"s-g7", "Obsolete invoices", "", bead.Tombstone},
	}
}

func TestQuestions(t *testing.T) {
	t.Parallel()
	indexed(t, shop(), func(snap *snapshot.Snapshot) {
		for _, c := range []struct{ name, question, want string }{
			{"stems", "failing", "s-a1"},
			{"stop words are dropped", "what is the button for", "s-f6"},
			{"stop words alone are kept", "when", "s-a1"},
			{"the end of an id", "c3", "s-c3"},
			{"an id that no bead has", "s-z9", "s-z9?"},
			{"twins share a hit", "patrol", "s-d4=s-e5"},
			{"a tombstone is hidden", "invoices", "s-b2 tombstones:1"},
			{"a tombstone answers to its id", "s-g7", "s-g7 s-g7?"},

			{"joined in the store", "work tree", "s-c3 s-b2"},
			{"split in the store", "worktree", "s-c3 s-b2"},
			{"run together in the question", "sha256", "s-f6"},
			{"a whole identifier", "WriteLedger", "s-b2 s-c3 s-a1"},
			{"the parts of an unknown identifier", "BrownButton", "s-f6"},

			{"a dropped letter", "databse", "s-a1 databse→database"},
			{"swapped letters", "buttno", "s-f6 buttno→button"},
			{"a doubled letter", "browwn", "s-f6 browwn→brown"},
			{"a wrong letter", "datebase", "s-a1 datebase→database"},
			{"a wrong letter in a short word", "brawn", "brawn?"},
			{"a wrong first letter", "tatabase", "tatabase?"},
			{"a word too short to repair", "tere", "tere?"},
			{"a made-up word with a real stem", "browsing", "browsing?"},

			{"most of the question is unknown", "kubernetes ingress certificate button", "s-f6 kubernetes? ingress? certificate? weak"},
			{"a little of it is", "brown button kubernetes", "s-f6 kubernetes?"},
			{"a repair in a weak answer is doubted", "kubernetes ingress certificate buttno", "s-f6 buttno→button kubernetes? ingress? certificate? buttno? weak"},
			{"a named bead is never weak", "kubernetes ingress certificate s-f6", "s-f6 kubernetes? ingress? certificate?"},

			{"a phrase", `"ledger is locked"`, "s-a1"},
			{"a phrase ignores case and punctuation", `"LOCKED ledger"`, "s-c3"},
			{"a phrase is not stemmed", `"migration fail"`, ""},
			{"a phrase stays in one text", `"fails the migration"`, ""},
			{"an exclusion", `locked -"file"`, "s-a1"},

			{"a prefix", "datab*", "s-a1"},
			{"a prefix of several words", "migr*", "s-a1 s-b2"},
			{"a prefix longer than the stem", "migrati*", "s-a1"},
			{"a prefix of nothing", "zebr*", "zebr*?"},
		} {
			got := summary(snap, Search(snap, asking(snap, c.question)))
			if got != c.want {
				t.Errorf("%s: %s gives %q, want %q", c.name, c.question, got, c.want)
			}
		}
	})
}

// oneBead takes every version of a snapshot to be of the same bead.
type oneBead struct{ snap *snapshot.Snapshot }

func (oneBead) Identity(snapshot.Doc) int      { return 0 }
func (o oneBead) Prefer(a, b snapshot.Doc) int { return o.snap.CompareIDs(a, b) }

func TestOptions(t *testing.T) {
	t.Parallel()
	indexed(t, shop(), func(snap *snapshot.Snapshot) {
		asVersions := func(q *Query) {
			q.Versions = oneBead{snap}
		}
		for _, c := range []struct {
			name, question string
			set            func(*Query)
			want           string
		}{
			{"a limit", "migration", func(q *Query) { q.Limit = 1 }, "s-a1"},
			{"separate twins", "patrol", func(q *Query) { q.SeparateTwins = true }, "s-d4 s-e5"},
			{"wanted tombstones", "invoices", func(q *Query) { q.WantedTombstones = snap.Tombstones() }, "s-b2 s-g7"},
			{"filters", "migration", func(q *Query) { q.Allowed = snap.Containing("b2") }, "s-b2 filtered:1"},
			{"fields", "worktree", func(q *Query) { q.Places = In(record.FieldTitle.Set()) }, "s-c3"},
			{"the version with most of the question", "database migration", asVersions, "s-a1"},
			{"the preferred of equal versions", "patrol", asVersions, "s-e5"},
		} {
			q := asking(snap, c.question)
			c.set(&q)
			got := summary(snap, Search(snap, q))
			if got != c.want {
				t.Errorf("%s: got %q, want %q", c.name, got, c.want)
			}
		}
	})
}

func TestReasonsAddUpToFallingScores(t *testing.T) {
	t.Parallel()
	indexed(t, shop(), func(snap *snapshot.Snapshot) {
		q := asking(snap, "locked ledger migration s-f6")
		q.Explain = true
		var scores []float64
		for _, h := range Search(snap, q).Hits {
			sum := 0.0
			for _, reason := range h.Why {
				sum += reason.Score
			}
			if math.Abs(sum-h.Score) > 0.01 {
				t.Errorf("%s scores %v, but its reasons are %v", h.Record.ID, h.Score, h.Why)
			}
			scores = append(scores, -h.Score)
		}
		if len(scores) != 4 || !slices.IsSorted(scores) {
			t.Errorf("the negated scores are %v, want four that rise", scores)
		}
	})
}
