package integration

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShowResolvesIDs(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(
		issue{ID: "r-12", Title: "A"}, issue{ID: "r-112", Title: "B"}, issue{ID: "r-12.1", Title: "C"},
		issue{ID: "r-xyz9", Title: "D"}, issue{ID: "r-dead", Title: "E", Status: "tombstone"},
	))
	for text, id := range map[string]string{"r-12": "r-12", "12": "r-12", "112": "r-112", ".1": "r-12.1", "xy": "r-xyz9", "R-XYZ9": "r-xyz9", "r-dead": "r-dead"} {
		wantEqual(t, text, s.ids("show", text), id)
	}
	wantEqual(t, "several", s.ids("show", "xyz9", "r-12", "r-xyz9", "112"), "r-xyz9", "r-12", "r-112")
	for _, command := range []string{"show", "blast", "history"} {
		wantText(t, s.wantStatus(1, command, "r-1").stderr, "r-112, r-12, r-12.1")
		wantText(t, s.wantStatus(1, command, "r-404").stderr, `"r-404"`)
	}
}

func TestShowGivesAllOfABead(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	wantGolden(t, "show", s.text("show", "k-100", "k-118", "mem:glaze-rule"))

	var want issue
	check(t, json.Unmarshal([]byte(strings.Split(string(kiln()), "\n")[3]), &want))
	got := decode[hitsReport](s, "show", want.ID).Hits[0].issue
	wantEqual(t, "JSON", []string{string(jsonl(got))}, string(jsonl(want)))
}

func TestShowKeepsKeysThatItDoesNotKnow(t *testing.T) {
	t.Parallel()
	s := stocked(t, []byte(`{"id":"e-1","title":"Extra","external_ref":"JIRA-7","metadata":{"a":[1]},"score":"theirs"}`+"\n"))
	wantText(t, s.text("show", "e-1", "--json"), `"external_ref":"JIRA-7"`, `"metadata":{"a":[1]}`)
	wantEqual(t, "a score that is ours", decode[hitsReport](s, "show", "e-1").ids(), "e-1")
}

func TestShowOffsetWalksAWholeBead(t *testing.T) {
	t.Parallel()
	long := wordy(4)[11]
	long.Title = "Long"
	s := stocked(t, jsonl(long))
	whole := strings.Join(long.fields(), "")
	for _, budget := range []int{330, 701, 2500} {
		var read strings.Builder
		var page string
		for next := "show w-11"; next != ""; {
			page = s.text(append(strings.Fields(next), "--budget", strconv.Itoa(budget))...)
			for _, line := range quotations(page) {
				if !strings.HasPrefix(line, "…") {
					read.WriteString(line)
				}
			}
			mark := omittedLine.FindStringSubmatch(page)
			if mark == nil {
				break
			} else if mark[2] == next {
				t.Fatalf("budget %d: %q makes no progress:\n%s", budget, next, page)
			}
			next = mark[2]
			offset, _ := strconv.Atoi(next[strings.LastIndexByte(next, ' ')+1:])
			wantEqual(t, "characters left", mark[1:2], strconv.Itoa(utf8.RuneCountInString(whole)-offset))
		}
		// A page ends its last line whether or not the bead does.
		if got, want := read.String(), strings.ReplaceAll(whole, "\n", ""); got != want {
			t.Errorf("budget %d: read %d bytes, which are not the bead's %d; the last page:\n%s", budget, len(got), len(want), page)
		}
	}

	var read string
	for omitted := 1; omitted > 0; {
		r := decode[hitsReport](s, "show", "w-11", "--budget", "1200", "--offset", strconv.Itoa(utf8.RuneCountInString(read)))
		page := strings.ReplaceAll(strings.Join(r.Hits[0].fields(), ""), "…", "")
		if page == "" {
			t.Fatalf("no progress in JSON after %d bytes", len(read))
		}
		read += page
		omitted = len(whole) - len(read)
	}
	wantEqual(t, "JSON", []string{read}, whole)
}
