package integration

import (
	"strings"
	"testing"
)

func TestMCPSpellsOurAdviceAndNothingOfTheStores(t *testing.T) {
	t.Parallel()
	const quotedMark = "… 9 characters omitted (show f-1 --offset 70)"
	kept := issue{ID: "f-1", Title: "Flags", Labels: []string{"--budget"}, Description: quotedMark + strings.Repeat("\nOne more line.", 200)}
	s := stocked(t, jsonl(kept, issue{ID: "f-2", Title: "Remove the --budget flag"}))
	s.commit(jsonl(kept), "Drop f-2")
	s.text("index", "--all")
	client := s.mcp(mcpSetup{})
	wantText(t, client.call("bd_explore", toolArgs{"query": "remove"}), "Remove the --budget flag")
	wantText(t, client.call("bd_explore", toolArgs{"history": "f-1"}), "labels --budget")
	wantText(t, client.call("bd_explore", toolArgs{"show": "f-1", "budget": 500}), quotedMark, " omitted (show f-1 offset: ")
}
