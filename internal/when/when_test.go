package when

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestParse(t *testing.T) {
	t.Parallel()
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	// The clocks went forward the day before.
	now := time.Date(2026, 3, 30, 10, 0, 0, 0, berlin)
	for text, want := range map[string]struct {
		start    string
		length   time.Duration
		relative bool
	}{
		"2026-01-14":           {"2026-01-14T00:00:00+01:00", 24*time.Hour - 1, false},
		"2026-03-29":           {"2026-03-29T00:00:00+01:00", 23*time.Hour - 1, false},
		"2024-02":              {"2024-02-01T00:00:00+01:00", 29*24*time.Hour - 1, false},
		"2026-01-14t09:30:00z": {"2026-01-14T09:30:00Z", 0, false},
		"2026-01-14 09:30":     {"2026-01-14T09:30:00+01:00", 0, false},
		"0d":                   {"2026-03-30T10:00:00+02:00", 0, true},
		"48h":                  {"2026-03-28T09:00:00+01:00", 0, true},
		"2d":                   {"2026-03-28T10:00:00+01:00", 0, true},
		"2w":                   {"2026-03-16T10:00:00+01:00", 0, true},
	} {
		got, ok := Parse(text, now)
		if !ok || got.Start.Format(time.RFC3339) != want.start || got.End.Sub(got.Start) != want.length || got.Relative != want.relative {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "d", "3", "-3d", "+3d", "1.5d", "3m", "123456d", "2026", "2026-13", "2026-02-30", "HEAD~3", "main"} {
		if got, ok := Parse(text, now); ok {
			t.Errorf("Parse(%q) = %v, want no date", text, got)
		}
	}
}
