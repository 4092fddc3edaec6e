package main

import (
	"fmt"
	"io"
)

const examples = `Examples:
  bd-explore "why did the daemon lose changes after git pull status:closed"
  bd-explore 'retry "connection reset" type:bug -label:wontfix'
  bd-explore is:ready epic:a1f          what can be started under an epic
  bd-explore "socket path" --at all     search deleted and compacted beads too
  bd-explore blast a1f --format mermaid
  bd-explore diff ORIG_HEAD             what did that pull bring?
  bd-explore -- --force                 a question that begins with a dash

Filters (a comma means or, a leading dash means not):
  status:open,in_progress  type:bug  label:x  assignee:x  priority:<=1
  epic:ID  id:TEXT  mentions:ID  is:ready|blocked|stale  in:notes
  created:>2026-01-01  updated:7d  closed:<2026-02
`

const description = "Ask a beads store a question, at any commit."

// usage writes the help for the whole program.
func usage(w io.Writer) {
	fmt.Fprint(w, "Usage: bd-explore QUESTION... [flags]\n       bd-explore COMMAND ... [flags]\n\n"+description+"\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-13s %s\n", c.name, c.help)
	}
	fmt.Fprint(w, `
Flags of the reading commands:
  --at WHEN       a git revision, a date (2026-01-14, 3d), now, or all
  --store PATH    a repository, a .beads directory or a .jsonl file
  -n, --limit N   hits to show (5)
  --budget CHARS  cap on the output (24000)
  --json          print one JSON document
  --explain       say why each hit ranks where it does
  --rebuild       throw the store's index away first

--blast ID and --mcp stand for blast and serve. --robot-triage, --robot-next and
--robot-insights print triage in bv's JSON, and take --label.

`+examples+"\nSee bd-explore COMMAND --help for the rest, and --version for the version.\n")
}
