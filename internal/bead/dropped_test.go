package bead

import "testing"

func TestDropped(t *testing.T) {
	for reason, want := range map[string]bool{
		"Won't do: too costly": true, "wontfix": true, "Closed as not planned": true, "Duplicate of k-1": true, "Duplicate": true,
		"Superseded by the redesign": true, "No longer needed": true, "Could not reproduce": true, "Obsolete.": true, "Dropped - see k-2": true,
		"": false, "Done": false, "Fixed; it won't do that again": false, "Duplicate rows are now merged": false,
		"Dropped the unused column": false, "Invalid input is now refused": false, "Cancelled requests no longer leak": false,
		"Rejected uploads are retried": false, "Obsolete flags removed": false,
	} {
		b := Bead{Card: Card{Status: Closed}, CloseReason: reason}
		if b.Dropped() != want {
			t.Errorf("%q: got %t", reason, !want)
		}
	}
	if b := (Bead{Card: Card{Status: Closed, Edges: []Edge{{To: "k-1", Type: "duplicates"}}}}); !b.Dropped() {
		t.Error("a duplicate was taken for done")
	}
}
