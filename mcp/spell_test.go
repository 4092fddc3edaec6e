package mcp

import "testing"

func TestAdviceIsSpelledAsArguments(t *testing.T) {
	for text, want := range map[string]string{
		"try --at 1a2b3c4 or --at all":                       "try at: 1a2b3c4 or at: all",
		"2 beads uncommitted (see --at now)\n":               "2 beads uncommitted (see at: now)\n",
		"name a store with --store":                          "name a store with store",
		"    … 9 characters omitted (show a --offset 70)\n":  "    … 9 characters omitted (show a offset: 70)\n",
		"    … 9 characters omitted (raise --budget)\n":      "    … 9 characters omitted (raise budget)\n",
		"    Run it with --at noon, says the bead.\n":        "    Run it with --at noon, says the bead.\n",
		"history of a-1: Add --budget\n":                     "history of a-1: Add --budget\n",
		`no bead has the id "--at all"`:                      `no bead has the id "--at all"`,
		"run `bd-explore index --store x`, or use --at HEAD": "run `bd-explore index --store x`, or use at: HEAD",
		"run git fetch --unshallow; --attic a--at":           "run git fetch --unshallow; --attic a--at",
	} {
		if got := adviceAsArguments(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
