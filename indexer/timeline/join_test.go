package timeline

import (
	"slices"
	"testing"
	"time"
)

func TestWithinOneSecondJoinTakesTheEarlierTimelineFirst(t *testing.T) {
	t.Parallel()
	at := func(origin Origin, id string, milliseconds int64) Commit {
		return Commit{Point: Point{Origin: origin, ID: id, Time: time.UnixMilli(milliseconds)}}
	}
	dolt := &Timeline{Commits: []Commit{at(Dolt, "write", 2400), at(Dolt, "later", 3100)}}
	git := &Timeline{Commits: []Commit{at(Git, "earlier", 1000), at(Git, "export", 2000)}}
	var got []string
	for _, c := range Join(dolt, git).Commits {
		got = append(got, c.ID)
	}
	if want := []string{"earlier", "write", "export", "later"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
