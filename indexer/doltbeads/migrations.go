package doltbeads

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/dolt"
)

// migrations is the table in which bd numbers the changes to its schema.
var migrations = &shape{table: "schema_migrations", fields: []field{{"version", number}}}

// lastKnown is the last migration of bd 1.3.0. What could not be read is
// cached, so raising it takes a new snapshot.Format.
const lastKnown = 66

// lastOf122 is the last migration of bd 1.2.2. A later bd migrates a store when it first runs there.
const lastOf122 = 53

// unexportedTables are the tables of bd, up to 1.3.0, that hold nothing of an export.
var unexportedTables = []string{
	"bd_events_journal", "bd_events_seq", "child_counters", "compaction_snapshots", "custom_statuses",
	"custom_types", "events", "federation_peers", "ignored_schema_migrations", "interactions",
	"issue_counter", "issue_snapshots", "local_metadata", "metadata", "provenance_events",
	"repo_mtimes", "routes", "schema_migrations", "wisp_child_counters", "wisp_events",
}

// migration gives the last one that a state has had, or 0 if its bd did not number them.
func (s *state) migration() (int64, error) {
	return remembered(s.versions, s.root.TableAddress(migrations.table), func() (last int64, err error) {
		err = s.read(migrations, 0, selection{all: true}, func(values []dolt.Value) error {
			last = max(last, values[0].Int)
			return nil
		})
		return last, err
	})
}

// lacking names something that a shape needs and its table has not, or is "".
func (s *state) lacking(sh *shape) (string, error) {
	table, err := s.root.Table(sh.table)
	if err != nil {
		return "", err
	}
	return s.layout(sh, table.Schema).lacking, nil
}

// checkNeeded refuses a state whose beads lack something that answers rest on.
func (s *state) checkNeeded() error {
	migration, err := s.migration()
	if err != nil {
		return err
	}
	for _, p := range planes {
		beads, err := s.table(p.beads)
		if err != nil {
			return err
		}
		// bd init makes the tables one by one, and no commit has those of wisps.
		mustBeThere := p == issues && migration >= lastKnown
		if beads.IsEmpty() && !mustBeThere {
			continue
		}
		for _, sh := range []*shape{p.beads, p.labels, p.comments, p.edges} {
			lacking, err := s.lacking(sh)
			if err != nil {
				return err
			}
			if lacking != "" {
				return fmt.Errorf("%w: %s is gone, or has another type", dolt.ErrUnsupported, lacking)
			}
		}
	}
	return nil
}

// unread names the columns and tables that hold data which no line has.
func (s *state) unread() ([]string, error) {
	var names []string
	for _, sh := range lineShapes {
		table, err := s.table(sh)
		if err != nil {
			return nil, err
		}
		for _, column := range s.layout(sh, table.Schema).unknown {
			if hasData(table, column) {
				names = append(names, sh.table+"."+column.Name)
			}
		}
	}
	// People keep tables of their own beside bd's, so only a migration makes one suspect.
	if migration, err := s.migration(); migration <= lastKnown {
		return names, err
	}
	for _, name := range s.root.TableNames() {
		if isKnownTable(name) {
			continue
		}
		if table, err := s.root.Table(name); err != nil || !table.IsEmpty() {
			names = append(names, name)
		}
	}
	return names, nil
}

func isKnownTable(name string) bool {
	isRead := name == config.table || slices.ContainsFunc(lineShapes, func(sh *shape) bool { return sh.table == name })
	return isRead || slices.Contains(unexportedTables, name) || strings.HasPrefix(name, "dolt_")
}

// errEnough ends a scan early, and never leaves the package.
var errEnough = errors.New("seen enough rows")

// hasData reports whether a row has a value other than zero or empty in a column, or one that we cannot read.
func hasData(table *dolt.Table, column dolt.Column) bool {
	return table.Scan(func(row dolt.Row) error {
		value, err := row.Value(column)
		if value.Int != 0 || len(value.Bytes) > 0 && !isEmptyDocument(value) {
			return errEnough
		}
		return err
	}) != nil
}
