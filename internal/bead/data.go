package bead

import "strings"

// Data is a JSON value that a program has put on a bead, as the values at its leaves.
type Data []Datum

// Datum is one of those values.
type Datum struct {
	// Key is the path of keys that leads to it, joined by dots. The items of a list share one.
	Key   string
	Value string
}

// String returns the datum as it is searched and shown.
func (d Datum) String() string {
	if d.Key == "" {
		return d.Value
	}
	return strings.TrimSuffix(d.Key+": "+d.Value, " ")
}

// String returns a line for each datum.
func (data Data) String() string {
	lines := make([]string, len(data))
	for i, d := range data {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}
