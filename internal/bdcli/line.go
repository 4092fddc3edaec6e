package bdcli

import (
	"fmt"
	"strings"

	"bd-explore/internal/environ"
	"bd-explore/internal/shell"
)

// Line returns a line for a POSIX shell that runs a command of bd's as [Client.At]
// would: on the store at beadsDir, whatever the directory and the store that env names.
// It leaves the shell as it was.
func Line(env environ.Env, beadsDir string, command shell.Command) string {
	at := newClient("", env).At(beadsDir)
	var words []string
	for _, name := range []string{"BEADS_DIR", "BEADS_DB", "BD_DB", "BEADS_JSONL"} {
		if value := at.env.Get(name); value != "" || env.Get(name) != "" {
			words = append(words, name+"="+shell.Quote(value))
		}
	}
	words = append(words, command.String())
	return fmt.Sprintf("(cd %s && %s)", shell.Quote(at.dir), strings.Join(words, " "))
}
