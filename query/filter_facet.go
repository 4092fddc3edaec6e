package query

import (
	"regexp"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/syntax"
)

var statusFilter = Filter{
	Name: "status", Example: "open", Help: "Has that status; all is any",
	apply: func(v *view, f syntax.Filter, s *selection) error {
		if !f.Negated && hasKey(f.Values, bead.Tombstone) {
			s.wantedTombstones.InPlaceUnion(v.snap.Tombstones())
		}
		return anyOf(withStatus)(v, f, s)
	},
}

var typeFilter = Filter{
	Name: "type", Example: "bug", Help: "Has that type",
	apply: func(v *view, f syntax.Filter, s *selection) error {
		for _, value := range f.Values {
			if !f.Negated && isChatterType(value) {
				s.wantedTypes.InPlaceUnion(v.snap.Having(snapshot.Type, value))
			}
		}
		return anyOf(withType)(v, f, s)
	},
}

func withType(v *view, value string) (*snapshot.Set, error) {
	return v.known("type", snapshot.Type, value, bead.Types())
}

var labelFilter = Filter{Name: "label", Example: "area:*", Help: "Has that label, in which * is any text", apply: anyOf(withLabel)}

var assigneeFilter = Filter{
	Name: "assignee", Example: "NAME", Help: "Is assigned to that name",
	apply: anyOf(func(v *view, value string) (*snapshot.Set, error) {
		return v.snap.Having(snapshot.Assignee, value), nil
	}),
}

// isChatterType reports whether all beads of a type are left out of an export. A
// wisp has an ordinary type, so to ask for tasks is not to ask for wisps.
func isChatterType(value string) bool {
	return (&bead.Bead{Card: bead.Card{Type: bead.Key(value)}}).Unexported()
}

func withLabel(v *view, value string) (*snapshot.Set, error) {
	if !strings.Contains(value, "*") {
		return v.snap.Having(snapshot.Label, value), nil
	}
	glob, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(bead.Key(value)), `\*`, ".*") + "$")
	if err != nil {
		return nil, Usagef("label:%.40s cannot be matched: %v", value, err)
	}
	docs := v.snap.NewSet()
	for _, label := range v.snap.Values(snapshot.Label) {
		if glob.MatchString(label) {
			docs.InPlaceUnion(v.snap.Having(snapshot.Label, label))
		}
	}
	return docs, nil
}

func withStatus(v *view, value string) (*snapshot.Set, error) {
	if bead.Key(value) == "all" {
		return v.snap.All(), nil
	}
	return v.known("status", snapshot.Status, value, append(bead.Statuses(), "all"))
}

// known selects by a facet whose value must be one that bd or the store knows.
func (v *view) known(name string, facet snapshot.Facet, value string, builtIn []string) (*snapshot.Set, error) {
	docs := v.snap.Having(facet, value)
	if docs.Any() || hasKey(builtIn, value) {
		return docs, nil
	}
	for _, own := range v.snap.Values(facet) {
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
