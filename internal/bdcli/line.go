package bdcli

import (
	"fmt"

	"bd-explore/internal/environ"
	"bd-explore/internal/shell"
)

// Line returns a line for a POSIX shell that runs a command of bd's as [Client.At]
// would: on the store at beadsDir, whatever the directory and the store that env names.
// It leaves the shell as it was.
func Line(env environ.Env, beadsDir string, command shell.Command) string {
	at := newClient("", env).At(beadsDir)
	settings := ""
	for _, name := range []string{"BEADS_DIR", "BEADS_DB", "BD_DB", "BEADS_JSONL"} {
		if value := at.env.Get(name); value != "" || env.Get(name) != "" {
			settings += name + "=" + shell.Quote(value) + " "
		}
	}
	return fmt.Sprintf("(cd %s && %s%s)", shell.Quote(at.dir), settings, command)
}
