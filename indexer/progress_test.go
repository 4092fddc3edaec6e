package indexer

import (
	"fmt"
	"slices"
	"testing"
)

func TestProgressOnlyGrows(t *testing.T) {
	var got []string
	p := progress{report: func(done, total int64) { got = append(got, fmt.Sprint(done, "/", total)) }}
	first := p.part()
	second := p.part()
	first(0, 0)
	first(20, 50)
	second(1, 10)
	first(50, 50)
	second(2, 10)
	second(1, 4) // which ends the job that it left unfinished
	first(5, 50)
	if want := []string{"400/1000", "500/2000", "1100/2000", "1200/2000", "2250/3000", "2350/4000"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
