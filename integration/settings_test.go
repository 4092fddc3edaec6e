package integration

import (
	"strings"
	"testing"
)

func TestStoresBelowAreNamed(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("web/"+exportPath, titled("dial"))
	s.write("services/my api/"+exportPath, titled("gauge"))
	s.write("web/node_modules/dep/"+exportPath, titled("foreign"))
	s.commit(nil, "Two stores")
	advice := s.wantStatus(1, "dial").stderr
	_, flags, _ := strings.Cut(strings.TrimSpace(advice), "several: ")
	wantEqual(t, "following "+advice, hitIDs(s.must("sh", "-c", "bd-explore dial gauge foreign sort:id "+flags)), "t-dial", "t-gauge")
	s.write("docs/index", nil)
	wantText(t, s.in("docs").wantStatus(1, "dial").stderr, "bd init")
}

func TestSettingsThatDoNotParseAreNamed(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".beads/config.yaml", []byte("# Ours\n\nexport:\n\tpath: other.jsonl\n"))
	s.commit(titled("ant"), "Start")
	for _, question := range []string{"ant", "triage", "history t-ant"} {
		wantText(t, s.run(strings.Fields(question)...).stderr, "config.yaml are ignored", "line 4")
	}
	wantText(t, s.text("status"), "config.yaml are ignored")
}

func TestHistoryNamesAuthorsAsTheMailmapDoes(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(titled("ant"), "Start")
	wantEqual(t, "without one", s.story("t-ant"), "created git tester")
	for _, name := range []string{"Ada", "Ada Quill"} {
		s.write(".mailmap", []byte(name+" <tester@example.com>\n"))
		s.commit(nil, "Name the author")
		wantEqual(t, "with one", s.story("t-ant"), "created git "+name)
	}
}
