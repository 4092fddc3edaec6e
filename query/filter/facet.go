package filter

import (
	"regexp"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/corpus"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

var statusFilter = Filter{
	Name: "status", Example: "open", Help: "Has that status; all is any",
	apply: func(s *Selection, f syntax.Filter) error {
		if !f.Negated && hasKey(f.Values, bead.Tombstone) {
			s.wantedTombstones.InPlaceUnion(s.corpus.Snapshot.Tombstones())
		}
		return anyOf(withStatus)(s, f)
	},
}

var typeFilter = Filter{
	Name: "type", Example: "bug", Help: "Has that type",
	apply: func(s *Selection, f syntax.Filter) error {
		for _, value := range f.Values {
			if !f.Negated && isChatterType(value) {
				s.wantedTypes.InPlaceUnion(s.corpus.Snapshot.Having(snapshot.Type, value))
			}
		}
		return anyOf(withType)(s, f)
	},
}

func withType(c *corpus.Corpus, value string) (*snapshot.Set, error) {
	return known(c.Snapshot, "type", snapshot.Type, value, bead.Types())
}

var labelFilter = Filter{Name: "label", Example: "area:*", Help: "Has that label, in which * is any text", apply: anyOf(withLabel)}

var assigneeFilter = Filter{
	Name: "assignee", Example: "NAME", Help: "Is assigned to that name",
	apply: anyOf(func(c *corpus.Corpus, value string) (*snapshot.Set, error) {
		return c.Snapshot.Having(snapshot.Assignee, value), nil
	}),
}

// isChatterType reports whether all beads of a type are left out of an export. A
// wisp has an ordinary type, so to ask for tasks is not to ask for wisps.
func isChatterType(value string) bool {
	return (&bead.Bead{Card: bead.Card{Type: bead.Key(value)}}).Unexported()
}

func withLabel(c *corpus.Corpus, value string) (*snapshot.Set, error) {
	if !strings.Contains(value, "*") {
		return c.Snapshot.Having(snapshot.Label, value), nil
	}
	glob, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(bead.Key(value)), `\*`, ".*") + "$")
	if err != nil {
		return nil, usage.Errorf("label:%.40s cannot be matched: %v", value, err)
	}
	docs := c.Snapshot.NewSet()
	for _, label := range c.Snapshot.Values(snapshot.Label) {
		if glob.MatchString(label) {
			docs.InPlaceUnion(c.Snapshot.Having(snapshot.Label, label))
		}
	}
	return docs, nil
}

func withStatus(c *corpus.Corpus, value string) (*snapshot.Set, error) {
	if bead.Key(value) == "all" {
		return c.Snapshot.All(), nil
	}
	return known(c.Snapshot, "status", snapshot.Status, value, append(bead.Statuses(), "all"))
}

// known selects by a facet whose value must be one that bd or the store knows.
func known(snap *snapshot.Snapshot, name string, facet snapshot.Facet, value string, builtIn []string) (*snapshot.Set, error) {
	docs := snap.Having(facet, value)
	if docs.Any() || hasKey(builtIn, value) {
		return docs, nil
	}
	for _, own := range snap.Values(facet) {
		if own != "" && !hasKey(builtIn, own) {
			builtIn = append(builtIn, own)
		}
	}
	return nil, badValue(name, value, builtIn)
}

// hasKey reports whether value, however it is spelled, is among values.
func hasKey(values []string, value string) bool {
	return slices.ContainsFunc(values, func(other string) bool { return bead.Key(other) == bead.Key(value) })
}
