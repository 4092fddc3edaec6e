package hooks

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// facts are the beads, labels and edges that this clone's database has held at
// any commit. They tell what was removed here from what has yet to be imported,
// which bd does not record in full. Losing them only makes the export keep more.
type facts map[string]bool

func beadFact(id string) string         { return fmt.Sprintf("%q\n", id) }
func labelFact(id, label string) string { return fmt.Sprintf("%q label %q\n", id, label) }
func edgeFact(id string, e edge) string { return fmt.Sprintf("%q edge %q\n", id, e.To) }

func (s site) factsFile() string { return filepath.Join(s.Repo.CommonDir, "info", "bd-explore-held") }

func parseFacts(text []byte) facts {
	f := facts{}
	for line := range strings.Lines(string(text)) {
		f[line] = true
	}
	return f
}

func (f facts) learn(v *version) {
	f[beadFact(v.ID)] = true
	for _, label := range v.Labels {
		f[labelFact(v.ID, label)] = true
	}
	for _, e := range v.Edges {
		f[edgeFact(v.ID, e)] = true
	}
}

func (f facts) text() []byte {
	return []byte(strings.Join(slices.Sorted(maps.Keys(f)), ""))
}
