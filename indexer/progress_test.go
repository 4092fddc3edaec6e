package indexer

import (
	"fmt"
	"slices"
	"testing"
)

func TestProgressSumsOnlyTheWorkThatGoesOn(t *testing.T) {
	var got []string
	p := progress{report: func(done, total int64) { got = append(got, fmt.Sprint(done, "/", total)) }}
	first := p.part()
	second := p.part()
	first(400, 1000)
	second(1, 10)
	first(1000, 1000)
	second(2, 10)
	if want := []string{"400/1000", "401/1010", "1001/1010", "2/10"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
