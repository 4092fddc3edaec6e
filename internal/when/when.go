// Package when reads the dates that people type, for --at and for the date
// filters alike.
package when

import (
	"strconv"
	"strings"
	"time"
)

// Span is the stretch of time that a date names, both ends included. For an
// instant they are equal.
type Span struct {
	Start, End time.Time
	// Relative is set for an age such as 3d, which counts back from now.
	Relative bool
}

// Parse reads a day (2026-01-14), a month (2026-01), an RFC 3339 instant, or
// an age in hours, days or weeks (12h, 3d, 2w). A date without a zone is in
// the zone of now.
func Parse(text string, now time.Time) (Span, bool) {
	if t, ok := age(text, now); ok {
		return Span{Start: t, End: t, Relative: true}, true
	}
	for _, form := range []struct {
		layout       string
		months, days int
	}{
		{time.DateOnly, 0, 1},
		{"2006-01", 1, 0},
		{time.RFC3339, 0, 0},
		{"2006-01-02T15:04:05", 0, 0},
		{"2006-01-02T15:04", 0, 0},
		{time.DateTime, 0, 0},
		{"2006-01-02 15:04", 0, 0},
	} {
		start, err := time.ParseInLocation(form.layout, strings.ToUpper(text), now.Location())
		if err != nil {
			continue
		}
		end := start.AddDate(0, form.months, form.days)
		if end.After(start) {
			end = end.Add(-time.Nanosecond)
		}
		return Span{Start: start, End: end}, true
	}
	return Span{}, false
}

func age(text string, now time.Time) (time.Time, bool) {
	if text == "" {
		return time.Time{}, false
	}
	// Sixteen bits keep a hash prefix such as 123456d from passing for an age.
	n, err := strconv.ParseUint(text[:len(text)-1], 10, 16)
	if err != nil {
		return time.Time{}, false
	}
	switch text[len(text)-1] {
	case 'h':
		return now.Add(-time.Duration(n) * time.Hour), true
	case 'd':
		return now.AddDate(0, 0, -int(n)), true
	case 'w':
		return now.AddDate(0, 0, -7*int(n)), true
	}
	return time.Time{}, false
}
