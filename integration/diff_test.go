package integration

import (
	"strings"
	"testing"
)

type diffLists struct {
	Added, Removed, Changed, Closed []struct{ ID string }
}

func (d diffLists) String() string {
	var lists []string
	for _, list := range [][]struct{ ID string }{d.Added, d.Removed, d.Changed, d.Closed} {
		var ids []string
		for _, entry := range list {
			ids = append(ids, entry.ID)
		}
		lists = append(lists, strings.Join(ids, " "))
	}
	return strings.Join(lists, " | ")
}

func TestDiffAsReleaseNotes(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	on := func(day int) *sandbox {
		return s.with("GIT_AUTHOR_DATE="+inJanuary(day), "GIT_COMMITTER_DATE="+inJanuary(day))
	}
	old := closedOn(1, issue{ID: "t-old", Title: "Sweep"})
	quick := closedOn(5, issue{ID: "t-quick", Title: "Leak", Type: "bug"})
	quick.CloseReason = "A walrus\ndid it"
	renamed := shelfTask
	renamed.ID = "u-shelf"
	first := on(2).commit(jsonl(kilnTask, glazeTask, shelfTask, old), "first")
	on(6).commit(jsonl(closedOn(5, kilnTask), closedOn(5, glazeTask), renamed, quick, closedOn(5, wheelTask), old), "work")
	on(7).commit(jsonl(closedOn(5, kilnTask), renamed, quick), "prune")

	// Each is added | removed | changed | closed.
	for args, want := range map[string]string{
		"":                     "t-quick | t-glaze t-old | t-kiln u-shelf | t-glaze t-kiln t-quick t-wheel",
		"type:bug":             "t-quick |  |  | t-quick",
		"HEAD~1 -type:task":    "t-quick |  |  | t-quick",
		"HEAD id:glaze":        " | t-glaze |  | t-glaze",
		first + " status:open": " |  |  | ",
	} {
		got := decode[diffLists](s, append([]string{"diff", first}, strings.Fields(args)...)...)
		wantEqual(t, args, []string{got.String()}, want)
	}
	wantText(t, s.text("diff", first), "1 added · 4 closed", "close_reason: A walrus did it", "t-wheel [closed, now deleted", "id: t-shelf → u-shelf")
	wantText(t, s.run("diff", first, "HEAD", "walrus").stderr, "not by words")
}

func TestALineLeavesOutWhatItsBeadLacks(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(kilnTask), "first")
	s.commit([]byte(`{"id":"t-bare","title":"No type","status":"open","priority":2}
{"_type":"memory","key":"cone","value":"Fire to cone 6."}
`), "second")
	wantText(t, s.text("diff", "HEAD~1"), "t-bare [open · P2] No type\n", "mem:cone [memory]\n")
}
