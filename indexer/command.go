package indexer

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/shell"
)

// BdLine returns a line that has bd act on this store from any directory. It is ""
// for a store that bd would not find: a lone export, or one that only git has.
func (s *Store) BdLine(command shell.Command) string {
	if _, err := os.Stat(s.found.Dir); err != nil || s.found.File != "" {
		return ""
	}
	return bdcli.Line(s.config.Env, s.found.Dir, command)
}

// BdLacks reports whether the bd that is installed does not know a command, or a flag of it.
func (s *Store) BdLacks(ctx context.Context, args ...string) bool {
	client, err := bdcli.Find(s.config.Env)
	return err == nil && client.Lacks(ctx, args...)
}

// HasHistory reports whether the store has commits that can be asked about.
func (s *Store) HasHistory(ctx context.Context) bool {
	s.choose(ctx)
	return s.sources.HasHistory()
}

// Path returns the value of --store that names the store from any directory.
func (s *Store) Path() string {
	if s.found.File == "" && filepath.Base(s.found.Dir) == ".beads" {
		return s.found.Root()
	}
	return cmp.Or(s.found.File, s.found.Dir)
}
