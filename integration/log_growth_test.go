//go:build unix

package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/internal/bdtest"
)

// logEntries has Dolt add the comments from to to of t-log, each in a commit as bd
// makes it, but much sooner. Every tenth commit is followed by one about another bead.
func logEntries(store bdtest.Store, from, to int) {
	var script strings.Builder
	prose := newTeam(1)
	for n := from; n <= to; n++ {
		fmt.Fprintf(&script, "INSERT INTO comments (id, issue_id, author, text, created_at) VALUES (MD5('%d'), 't-log', 'ann', 'entry%[1]dx %.400s', NOW() + INTERVAL %[1]d SECOND);\n",
			n, prose.prose(400))
		script.WriteString("CALL DOLT_COMMIT('-am', 'bd: comment t-log');\n")
		if n%10 == 0 {
			fmt.Fprintf(&script, "UPDATE issues SET notes = '%d' WHERE id = 't-other'; CALL DOLT_COMMIT('-am', 'bd: update t-other');\n", n)
		}
	}
	store.Write("../entries.sql", script.String())
	store.Dolt("sql", "--file", store.Path("../entries.sql"))
}

func TestABeadUsedAsALogCostsInProportion(t *testing.T) {
	t.Parallel()
	store := bdtest.New(t)
	s := newSandbox(t).in(store.Dir)
	store.Bd("create", "Log", "--id", "t-log")
	store.Bd("create", "Other", "--id", "t-other")
	questions := [][]string{{"triage"}, {"history", "t-log"}, {"entry7x", "--at", "all"}}
	measure := func() (times []time.Duration) {
		for _, q := range questions {
			times = append(times, s.uncached().cost("sh", capped(300, q...)...))
		}
		return times
	}
	n := sized(600, 2000)
	logEntries(store, 1, n/10)
	small := measure()
	s.text("index", "--all")
	logEntries(store, n/10+1, n)
	for i, large := range measure() {
		t.Logf("%q: %v at %d, %v at %d", questions[i], small[i].Round(time.Millisecond), n/10, large.Round(time.Millisecond), n)
		if large > 12*small[i]+100*time.Millisecond {
			t.Errorf("%q took %.0f times as long on ten times the input", questions[i], float64(large)/float64(small[i]))
		}
	}

	// A commit of git's has the entries that another clone had made by then.
	elsewhere := func(word string) {
		store.Dolt("--branch", "side", "sql", "-q", fmt.Sprintf(
			"INSERT INTO comments (id, issue_id, author, text) VALUES ('%s', 't-log', 'bo', '%[1]s'); CALL DOLT_COMMIT('-am', 'bd: comment')", word))
	}
	store.Dolt("branch", "side")
	elsewhere("narwhal")
	store.Bd("update", "t-other", "--notes", "here")
	committed := s.commit(nil, "Between two entries")
	nextSecond()
	elsewhere("ocelot")
	store.Dolt("merge", "side", "-m", "pull")
	wantEqual(t, "the other clone's", s.ids("narwhal", "--at", committed), "t-log")
	wantEqual(t, "its later one", s.ids("ocelot", "--at", committed))

	// bd's own comments are entries too. An edit comes between them, and then the bead goes.
	store.Bd("comment", "t-log", "pelican")
	afterPelican := "dolt:" + store.Dolt("sql", "-r", "csv", "-q", "SELECT HASHOF('HEAD') AS h")[len("h\n"):]
	store.Bd("comment", "t-log", "heron")
	store.Bd("update", "t-log", "--notes", "walrus")
	store.Bd("comment", "t-log", "egret")
	store.Bd("comment", "t-log", "ibis")
	store.Bd("delete", "t-log", "--force")

	history := []string{"history", "t-log", "--json", "--budget", "9000000"}
	for _, q := range [][]string{history, {"ibis", "--at", "all"}, {"entry7x", "--at", "all"}} {
		wantEqual(t, "a fresh index", []bool{s.uncached().text(q...) == s.text(q...)}, true)
	}
	wantEqual(t, "the last entry", s.ids("ibis", "--at", "all"), "t-log")
	wantEqual(t, "inside a run", s.ids("pelican", "--at", afterPelican), "t-log")
	wantEqual(t, "later in that run", s.ids("heron", "--at", afterPelican))
	var told []string
	for _, event := range decode[historyReport](s, history...).Events {
		for _, change := range event.Changes {
			if change.Field == "comments" {
				told = append(told, fmt.Sprint(change.New))
				wantEqual(t, "changes in one event", []int{len(event.Changes)}, 1)
				wantText(t, fmt.Sprint(change.New), event.Author+": ")
			}
		}
	}
	slices.Sort(told)
	wantEqual(t, "comments, and different ones", []int{len(told), len(slices.Compact(told))}, n+6, n+6)
	if versions := s.uncached().analysed("--all"); versions > n/10+60 {
		t.Errorf("%d versions were indexed", versions)
	}
}
