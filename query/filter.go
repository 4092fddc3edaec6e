package query

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/when"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// selection is what a question's filters come to in one view.
type selection struct {
	// allowed holds the versions that pass, and unburied the tombstones that were asked for.
	allowed, unburied *snapshot.Set
	// fields are those to match in.
	fields bead.Fields
	// order, if set, lists ids in the order that a listing has to follow.
	order []string
}

// filter applies filters. The values of one are alternatives, and all must pass.
func (v *view) filter(filters []syntax.Filter) (*selection, error) {
	s := &selection{allowed: v.snap.All(), unburied: v.snap.NewSet(), fields: bead.AllFields}
	var in, notIn bead.Fields
	for _, f := range filters {
		passed, restricts := v.snap.NewSet(), false
		for _, value := range f.Values {
			if f.Name == "in" && !strings.HasPrefix(bead.Key(value), "memor") {
				field, err := fieldNamed(value)
				if err != nil {
					return nil, err
				} else if f.Negated {
					notIn |= field.Set()
				} else {
					in |= field.Set()
				}
				continue
			}
			docs, err := v.passing(f, value, s)
			if err != nil {
				return nil, err
			}
			passed.InPlaceUnion(docs)
			restricts = true
		}
		if f.Negated {
			s.allowed.InPlaceDifference(passed)
		} else if restricts {
			s.allowed.InPlaceIntersection(passed)
		}
	}
	if in != 0 {
		s.fields = in
	}
	s.fields &^= notIn
	return s, nil
}

// passing returns the versions that have one value of a filter.
func (v *view) passing(f syntax.Filter, value string, s *selection) (*snapshot.Set, error) {
	switch key := bead.Key(value); f.Name {
	case "status":
		if key == "all" {
			return v.snap.All(), nil
		} else if key == bead.Tombstone && !f.Negated {
			s.unburied.InPlaceUnion(v.snap.Tombstones())
		}
		return v.known(f.Name, snapshot.Status, value, append(bead.Statuses(), "all"))
	case "type":
		return v.known(f.Name, snapshot.Type, value, bead.Types())
	case "in":
		return v.snap.Having(snapshot.Type, bead.Memory), nil
	case "label":
		return v.snap.Having(snapshot.Label, value), nil
	case "assignee":
		return v.snap.Having(snapshot.Assignee, value), nil
	case "priority":
		return v.priority(value)
	case "id":
		for _, doc := range v.snap.Versions(value) {
			s.unburied.Set(uint(doc))
		}
		return v.snap.Containing(value), nil
	case "epic":
		id, err := v.resolve(value)
		if err != nil {
			return nil, err
		}
		return v.setOf(v.graph().Descendants(id)), nil
	case "is":
		ids, err := v.state(value)
		if key == "ready" && !f.Negated && len(f.Values) == 1 {
			s.order = ids
		}
		return v.setOf(ids), err
	case "mentions":
		return v.mentioning(value)
	case "created":
		return v.dated(f.Name, value, v.snap.Created)
	case "updated":
		return v.dated(f.Name, value, v.snap.Updated)
	default:
		return v.dated(f.Name, value, v.snap.Closed)
	}
}

func badValue(name, value string, values []string) error {
	return Usagef("%s:%s is not known; use one of %s. To search for it as text, put it in double quotes",
		name, plain.Line(value), plain.Line(strings.Join(values, ", ")))
}

// known selects by a facet whose value must be one that bd or the store knows.
func (v *view) known(name string, facet snapshot.Facet, value string, builtIn []string) (*snapshot.Set, error) {
	docs := v.snap.Having(facet, value)
	is := func(value string) func(string) bool {
		return func(other string) bool { return bead.Key(other) == bead.Key(value) }
	}
	if docs.Any() || slices.ContainsFunc(builtIn, is(value)) {
		return docs, nil
	}
	for _, own := range v.snap.Values(facet) {
		if own != "" && !slices.ContainsFunc(builtIn, is(own)) {
			builtIn = append(builtIn, own)
		}
	}
	return nil, badValue(name, value, builtIn)
}

func fieldNamed(value string) (bead.Field, error) {
	var names []string
	for field := range bead.NumFields {
		name := field.String()
		// Each may be singular or plural, and acceptance_criteria may be its first word.
		if key := strings.TrimSuffix(bead.Key(value), "s"); key == strings.TrimSuffix(name, "s") || key+"_criteria" == name {
			return field, nil
		}
		names = append(names, name)
	}
	return 0, badValue("in", value, append(names, "memories"))
}

// cutComparison splits "<=1" into "<=" and "1". The operator may be "".
func cutComparison(value string) (operator, operand string) {
	operand = strings.TrimLeft(value, "<>=")
	return value[:len(value)-len(operand)], operand
}

// compares reports whether order, the sign of a comparison, satisfies operator.
func compares(operator string, order int) bool {
	if order == 0 {
		return operator == "" || strings.Contains(operator, "=")
	}
	return strings.Contains(operator, "<") == (order < 0) && strings.ContainsAny(operator, "<>")
}

func isOperator(text string) bool {
	return slices.Contains([]string{"", "=", "<", "<=", ">", ">="}, text)
}

func (v *view) priority(value string) (*snapshot.Set, error) {
	operator, operand := cutComparison(value)
	want, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(operand), "p"))
	values := v.snap.Values(snapshot.Priority)
	if err != nil || !isOperator(operator) || (want < 0 || want > 4) && operator == "" && !slices.Contains(values, bead.Key(strconv.Itoa(want))) {
		return nil, badValue("priority", value, []string{"0", "1", "2", "3", "4", "P0 to P4", "or a comparison such as <=1"})
	}
	docs := v.snap.NewSet()
	for _, text := range values {
		if have, _ := strconv.Atoi(strings.ReplaceAll(text, "_", "-")); compares(operator, have-want) {
			docs.InPlaceUnion(v.snap.Having(snapshot.Priority, text))
		}
	}
	return docs, nil
}

// dated selects by a time. A bare age means "within the last"; after an
// operator it stands for the moment that long ago.
func (v *view) dated(name, value string, of func(snapshot.Doc) time.Time) (*snapshot.Set, error) {
	operator, operand := cutComparison(value)
	span, ok := when.Parse(operand, v.today)
	if !ok || !isOperator(operator) {
		return nil, badValue(name, value, []string{"2026-01-14", ">2026-01-14", "<2026-02", "or 7d for the last 7 days"})
	}
	if span.Relative && operator == "" {
		operator = ">="
	}
	docs := v.snap.NewSet()
	snapshot.Each(v.snap.All(), func(doc snapshot.Doc) {
		t, order := of(doc), 0
		if t.Before(span.Start) {
			order = -1
		} else if t.After(span.End) {
			order = 1
		}
		if !t.IsZero() && compares(operator, order) {
			docs.Set(uint(doc))
		}
	})
	return docs, nil
}

// state returns the ids for a value of is:.
func (v *view) state(value string) ([]string, error) {
	states := []string{"ready", "blocked", "stale"}
	i := slices.Index(states, bead.Key(value))
	if i < 0 {
		return nil, badValue("is", value, states)
	}
	g := v.present().graph()
	return [...]func() []string{g.Ready, g.Blocked, g.Stale}[i](), nil
}

func (v *view) mentioning(value string) (*snapshot.Set, error) {
	if refs := rank.Refs(value); len(refs) > 0 {
		return rank.Citing(v.snap, refs[0]), nil
	}
	id, err := v.resolve(value)
	if isUnknownID(err) && strings.Contains(value, "-") {
		id, err = value, nil // beads go on citing one that was deleted
	}
	if err != nil {
		return nil, err
	}
	return rank.Citing(v.snap, id).Difference(v.setOf([]string{id})), nil
}

func (v *view) setOf(ids []string) *snapshot.Set {
	docs := v.snap.NewSet()
	for _, id := range ids {
		for _, doc := range v.snap.Versions(id) {
			docs.Set(uint(doc))
		}
	}
	return docs
}

// narrow returns the test by which a triage request narrows the picks, or nil.
func (v *view) narrow(req TriageRequest) (func(id string) bool, error) {
	q := syntax.Parse(req.Filters)
	if q.Plain != "" {
		return nil, Usagef("triage is narrowed by filters such as label: and epic:, not by words (%q)", q.Plain)
	}
	for name, value := range map[string]string{"label": req.Label, "epic": req.Epic} {
		if value != "" {
			q.Filters = append(q.Filters, syntax.Filter{Name: name, Values: []string{value}})
		}
	}
	if len(q.Filters) == 0 {
		return nil, nil
	}
	s, err := v.filter(q.Filters)
	return func(id string) bool {
		doc, ok := v.find(id)
		return ok && s.allowed.Test(uint(doc))
	}, err
}
