package bead

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
)

// IDError reports text that names no bead, or several.
type IDError struct {
	Text       string
	Candidates []string
}

func (e *IDError) Error() string {
	const shown = 10
	n := len(e.Candidates)
	if n == 0 {
		return fmt.Sprintf("no bead has the id %q", e.Text)
	}
	list := plain.Line(strings.Join(e.Candidates[:min(n, shown)], ", "))
	if n > shown {
		list += fmt.Sprintf(" and %d more", n-shown)
	}
	return fmt.Sprintf("%q matches %s; type more of the id", e.Text, list)
}

// Resolve picks the id that text names from those that contain it in any case:
// the exact id, else a unique suffix, else a unique substring. A suffix that is
// a whole part of the id (12 in bd-12) beats one that is not (bd-112), and the
// typed case beats another.
func Resolve(text string, ids []string) (string, error) {
	rules := []func(id, text string) bool{
		func(id, text string) bool { return id == text },
		func(id, text string) bool { return strings.HasSuffix(id, "-"+text) },
		strings.HasSuffix,
		strings.Contains,
	}
	for _, rule := range rules {
		for _, fold := range []func(string) string{strings.Clone, strings.ToLower} {
			want := fold(text)
			found := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !rule(fold(id), want) })
			slices.Sort(found)
			found = slices.Compact(found)
			if len(found) == 1 {
				return found[0], nil
			}
			if len(found) > 1 {
				return "", &IDError{Text: text, Candidates: found}
			}
		}
	}
	return "", &IDError{Text: text}
}
