package doltbeads

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/dolt"
)

// migrationLogs are the tables in which bd numbers its migrations, with the last of bd 1.3.0.
// The second is for the tables that are only in the working set.
var migrationLogs = []struct {
	shape *shape
	known int64
}{
	{&shape{table: "schema_migrations", fields: []field{{"version", number}}}, 66},
	{&shape{table: "ignored_schema_migrations", fields: []field{{"version", number}}}, 26},
}

// unexportedTables are the tables of bd 1.3.0 that hold nothing of an export.
var unexportedTables = []string{
	"bd_events_journal", "bd_events_seq", "child_counters", "compaction_snapshots", "custom_statuses",
	"custom_types", "events", "federation_peers", "ignored_schema_migrations", "interactions",
	"issue_counter", "issue_snapshots", "local_metadata", "metadata", "provenance_events",
	"repo_mtimes", "routes", "schema_migrations", "wisp_child_counters", "wisp_events",
}

// checkMigrations refuses a state in which a later bd may have moved data out of our sight.
func (s *state) checkMigrations() error {
	for _, log := range migrationLogs {
		version, err := s.lastMigration(log.shape)
		if err != nil {
			return err
		}
		if version <= log.known {
			continue
		}
		if err := s.checkTables(); err != nil {
			return fmt.Errorf("%s is at version %d, and the last known is %d: %w", log.shape.table, version, log.known, err)
		}
	}
	return nil
}

func (s *state) lastMigration(log *shape) (int64, error) {
	address := s.root.TableAddress(log.table)
	last, ok := s.versions[address]
	if ok {
		return last, nil
	}
	err := s.rows(log, 0, selection{all: true}, func(row dolt.Row, l *layout) error {
		version, err := l.value(row, 0)
		last = max(last, version.Int)
		return err
	})
	if err != nil {
		return 0, err
	}
	if len(s.versions) >= maxRemembered {
		clear(s.versions)
	}
	s.versions[address] = last
	return last, nil
}

// checkTables makes sure that all we read is still there, and that nothing else has rows.
func (s *state) checkTables() error {
	// A commit has none of the tables that are only in the working set.
	required := []*shape{issues.beads, issues.labels, issues.comments, issues.edges, config}
	if !s.root.TableAddress("ignored_schema_migrations").IsZero() {
		required = append(slices.Clone(lineShapes), config)
	}
	for _, sh := range required {
		table, err := s.root.Table(sh.table)
		if err != nil {
			return err
		}
		for _, f := range sh.fields {
			if f.column != "depends_on_id" && table.Schema.Column(f.column) == (dolt.Column{}) {
				return fmt.Errorf("%w: %s.%s is gone", dolt.ErrUnsupported, sh.table, f.column)
			}
		}
	}

	for _, name := range s.root.TableNames() {
		read := name == config.table || slices.ContainsFunc(lineShapes, func(sh *shape) bool { return sh.table == name })
		if read || slices.Contains(unexportedTables, name) || strings.HasPrefix(name, "dolt_") {
			continue
		}
		table, err := s.root.Table(name)
		if err != nil {
			return err
		}
		if !table.IsEmpty() {
			return fmt.Errorf("%w: the unknown table %q has rows", dolt.ErrUnsupported, name)
		}
	}
	return nil
}
