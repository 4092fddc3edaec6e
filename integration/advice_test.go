package integration

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	adviceCommand = regexp.MustCompile("`((?:\\(cd|git|bd|bd-explore) [^`]+)`")
	adviceAt      = regexp.MustCompile(`--at ([^\s;,)]+)`)
)

// follow runs the first command that a message advises, which has to succeed.
func (s *sandbox) follow(message string) {
	s.t.Helper()
	advice := adviceCommand.FindStringSubmatch(message)
	if advice == nil {
		s.t.Fatalf("no command in %q", message)
	}
	s.must("sh", "-c", advice[1])
}

// In each of these stores `show a-1` fails, with advice.
func troubledStores() map[string]func(*sandbox) *sandbox {
	export := jsonl(issue{ID: "a-1", Title: "Kiln"})
	other := jsonl(issue{ID: "a-2", Title: "Glaze"})
	return map[string]func(*sandbox) *sandbox{
		"a deleted bead": func(s *sandbox) *sandbox {
			s.commit(export, "Add")
			s.commit(other, "Replace")
			return s
		},
		"a deleted export": func(s *sandbox) *sandbox {
			s.write(".beads/config.yaml", nil)
			s.commit(export, "Add")
			s.git("rm", "-q", exportPath)
			s.commit(nil, "Remove")
			return s
		},
		"a sync branch": func(s *sandbox) *sandbox {
			s.write(".beads/config.yaml", []byte("sync-branch: beads-sync\n"))
			s.commit(nil, "Code")
			s.git("checkout", "-q", "-b", "beads-sync")
			s.commit(export, "Sync")
			s.git("checkout", "-q", "main")
			s.git("clone", "-q", ".", "../clone")
			return s.in("../clone")
		},
		"a sync branch beside an old export": func(s *sandbox) *sandbox {
			s.write(".beads/config.yaml", []byte("sync-branch: beads-sync\n"))
			s.on("2026-01-01").commit(other, "Code")
			s.git("checkout", "-q", "-b", "beads-sync")
			s.commit(export, "Sync")
			s.git("checkout", "-q", "main")
			return s
		},
		"an emptied export": func(s *sandbox) *sandbox {
			s.commit(export, "Add")
			s.commit([]byte{}, "Oops")
			return s
		},
	}
}

func TestAdviceToAskElsewhereWorks(t *testing.T) {
	t.Parallel()
	for name, arrange := range troubledStores() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := arrange(newSandbox(t))
			message := s.wantStatus(1, "show", "a-1").stderr
			advised := adviceAt.FindAllStringSubmatch(message, -1)
			for _, at := range advised {
				wantEqual(t, at[0], s.ids("show", "a-1", "--at", at[1]), "a-1")
			}

			client := s.mcp(mcpSetup{})
			refusal := client.refusal("bd_explore", toolArgs{"show": "a-1"})
			advisedInMCP := adviceAt.FindAllStringSubmatch(refusal, -1)
			for _, at := range advisedInMCP {
				wantEqual(t, at[0], client.hits("bd_explore", toolArgs{"show": "a-1", "at": at[1]}), "a-1")
			}
			if len(advised) == 0 || len(advisedInMCP) != len(advised) {
				t.Errorf("want the same advice in both of:\n%s%s", message, refusal)
			}
		})
	}
}

func TestAdviceToFetchWorks(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--depth=1", "--filter=blob:none"} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.git("config", "uploadpack.allowFilter", "true")
			s.commit(jsonl(issue{ID: "a-1", Title: "Kiln"}), "Add")
			s.commit(jsonl(issue{ID: "a-2", Title: "Glaze"}), "Replace")
			s.git("clone", "-q", flag, "file://"+s.dir, "../clone")
			clone := s.in("../clone")
			clone.follow(clone.wantStatus(1, "history", "a-1").stderr)
			wantEqual(t, "history", clone.story("a-1"), "created git tester", "deleted git tester")
		})
	}
}

func TestNoHistoryIsAdvisedWhereThereIsNone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	file := filepath.Join(s.home, "issues.jsonl")
	s.write(file, jsonl(issue{ID: "a-2", Title: "Glaze"}))
	wantNoText(t, s.wantStatus(1, "show", "a-1", "--store", file).stderr, "--at", "history")
}

func TestEachCutNamesTheCommandThatShowsTheRest(t *testing.T) {
	t.Parallel()
	long := issue{ID: "a-1", Title: "Kiln", Description: strings.Repeat("The pelican wording goes on.\n", 100)}
	s := stocked(t, jsonl(long))
	first := s.git("rev-parse", "HEAD")
	s.write(exportPath, jsonl(issue{ID: "a-2", Title: "Glaze"}))
	for _, flags := range [][]string{nil, {"--at", first}, {"--at", "all"}} {
		mark := omittedLine.FindStringSubmatch(s.text(append([]string{"pelican", "--budget", "500"}, flags...)...))
		wantText(t, s.text(strings.Fields(mark[2])...), strings.Repeat("    The pelican wording goes on.\n", 100))
	}
}
