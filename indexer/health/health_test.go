package health_test

import (
	"fmt"
	"strings"
	"testing"

	"bd-explore/indexer"
	"bd-explore/indexer/indexertest"
)

func TestWhatIsAmissIsNamedWithItsRemedy(t *testing.T) {
	t.Parallel()
	const usesDolt = `{"backend":"dolt"}`
	// Each case spoils a project whose one commit has two beads, and returns what a question should then say.
	for name, spoil := range map[string]func(p *indexertest.Project, first string) string{
		"nothing": func(*indexertest.Project, string) string { return "" },
		"the file was emptied": func(p *indexertest.Project, _ string) string {
			p.Write(indexertest.ExportPath, "")
			return "HEAD's (2026-01-02) has 2 beads; --at HEAD reads them"
		},
		"a commit emptied it": func(p *indexertest.Project, first string) string {
			return fmt.Sprintf("commit %s (2026-01-03) emptied the export, which had 2 beads; --at %s reads them", p.CommitOn(3)[:7], first)
		},
		"it was emptied and then removed": func(p *indexertest.Project, first string) string {
			p.CommitOn(3)
			p.Git("rm", "-q", indexertest.ExportPath)
			p.Commit("Remove it", ".beads/config.yaml", "")
			return "the last commit with an export is " + first
		},
		"the beads went on in Dolt": func(p *indexertest.Project, _ string) string {
			p.At("2026-01-12T12:00:00Z").Commit("Move", ".beads/metadata.json", usesDolt)
			return "the export was last written on 2026-01-02, 10 days before HEAD"
		},
		"they went on in a sync branch": func(p *indexertest.Project, _ string) string {
			p.At("2026-01-03T12:00:00Z").Commit("Set up", ".beads/config.yaml", "sync-branch: beads\n")
			p.Git("checkout", "-qb", "beads")
			p.CommitOn(5, "a-1 closed 5")
			p.Git("checkout", "-q", "main")
			return "the sync branch has one of 2026-01-05; --at beads reads that"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := indexertest.New(t)
			want := spoil(p, p.CommitOn(2, "a-1 open 1", "a-2 open 1")[:7])
			state, err := p.Open(indexer.Committed)
			got := fmt.Sprint(err)
			if err == nil {
				got = strings.Join(state.Warnings, "\n")
			}
			if !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAHistoryWithoutBeadsSaysWhenOneStarts(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.Commit("Code")
	p.Write(indexertest.ExportPath, indexertest.Export("a-1 open 1"))
	p.Ask(func(s *indexer.Store) {
		_, err := s.History(t.Context(), indexer.Committed)
		if err == nil || !strings.Contains(err.Error(), "starts when the export is first committed") {
			t.Errorf("got %v", err)
		}
	})
}
