package link

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
)

// A commit is taken for the work on the bead whose title is its subject. Failing that, it is
// the bead that it is most like, among those closed around its time.
// Likeness is the mean of two shares, in which rare words count more: that of the bead's
// title which the message has, and that of the subject which the bead has.
// docs/contributing/ranking.md says how well that does.
const (
	// guessWindow is how far from the commit the bead may have been closed.
	guessWindow = 24 * time.Hour
	// Likeness loses fading each time the distance grows tenfold, from sameSitting on.
	fading      = 0.1
	sameSitting = 10 * time.Minute
	// leastLikeness is what a guess needs after that.
	leastLikeness = 0.5
	// clockSlack is how much later than a commit its bead may seem to have been created.
	clockSlack = time.Minute
)

// guesser infers links. It remembers what it has read of the snapshot.
type guesser struct {
	snap  *snapshot.Snapshot
	index *commits.Index
	// closings is in the order of time. It is nil until the first guess.
	closings []closing
	words    map[string]word
	// terms holds the term of each token that has been met.
	terms map[string]string
	// messages holds the terms of each commit's message that has been read.
	messages map[commits.Row][]string
}

type closing struct {
	doc snapshot.Doc
	at  int64
	// title holds the terms of the title, once they are needed.
	title []string
}

func newGuesser(snap *snapshot.Snapshot, index *commits.Index) *guesser {
	return &guesser{snap: snap, index: index, words: map[string]word{}, terms: map[string]string{}, messages: map[commits.Row][]string{}}
}

// isWork reports whether a commit is one to guess at.
func isWork(c *commits.Commit) bool { return c.CodeFiles > 0 && !c.IsMerge() }

// faded is what the likeness of a commit and a version loses by the time between them.
func faded(c *commits.Commit, candidate *closing) float64 {
	closed := time.Unix(candidate.at, 0)
	distance := min(closed.Sub(c.AuthorTime).Abs(), closed.Sub(c.Time).Abs())
	return fading * math.Log10(1+float64(distance)/float64(sameSitting))
}

// commitsLike returns those for which mostLike could be a version, going by its title alone.
func (g *guesser) commitsLike(doc snapshot.Doc) []commits.Row {
	closed := g.snap.Closed(doc)
	if closed.IsZero() {
		return nil
	}
	candidate := &closing{doc: doc, at: closed.Unix()}
	return slices.DeleteFunc(g.index.During(closed.Add(-guessWindow), closed.Add(guessWindow)), func(row commits.Row) bool {
		c := g.index.Commit(row)
		if !isWork(c) {
			return true
		}
		needed := shareNeeded(0.5-faded(c, candidate), leastLikeness)
		// To rule most messages out by their letters is much cheaper than to analyse them.
		return g.shareOfTitle(candidate, mayHave(g.index.Message(row)), needed) < needed ||
			g.shareOfTitle(candidate, g.inMessage(row), needed) < needed
	})
}

// shareNeeded is the share of its title that a version needs to get from one
// likeness to another. It errs low, so that rounding rules nothing out.
func shareNeeded(likeness, goal float64) float64 { return 2*(goal-likeness) - 1e-9 }

// bead returns the id of the bead that a commit seems to be the work on, or "".
func (g *guesser) bead(c *commits.Commit) string {
	if id := g.titled(c); id != "" || !isWork(c) {
		return id
	}
	return g.mostLike(c)
}

// titled returns the id of the bead whose title is a commit's subject, or "". A title may
// recur, so it is the latest to be created before the commit, unless that was long closed.
func (g *guesser) titled(c *commits.Commit) string {
	if c.OnlyBeads() || c.IsMerge() {
		return ""
	}
	var docs []snapshot.Doc
	for _, title := range c.Titles() {
		docs = append(docs, g.snap.Titled(title)...)
	}
	docs = slices.DeleteFunc(docs, func(doc snapshot.Doc) bool {
		closed := g.snap.Closed(doc)
		wasLongClosed := !closed.IsZero() && c.AuthorTime.Sub(closed) > guessWindow
		return !g.snap.Shape(doc).IsBead() || isLater(g.snap.Created(doc), c) || wasLongClosed
	})
	if len(docs) == 0 {
		return ""
	}
	return g.snap.ID(slices.MaxFunc(docs, func(a, b snapshot.Doc) int {
		return cmp.Or(g.snap.Created(a).Compare(g.snap.Created(b)), g.snap.CompareIDs(a, b))
	}))
}

// isLater reports whether a bead that was created at some time came after a commit.
func isLater(created time.Time, c *commits.Commit) bool { return created.After(c.Time.Add(clockSlack)) }

func (g *guesser) mostLike(c *commits.Commit) string {
	near := g.closedAround(c.AuthorTime)
	if !c.Time.Equal(c.AuthorTime) {
		near = slices.Concat(near, g.closedAround(c.Time))
	}
	if len(near) == 0 {
		return ""
	}
	subject := g.termsOf(commits.WithoutType(c.Subject))
	best := ""
	bestLikeness := leastLikeness
	for _, candidate := range near {
		if isLater(g.snap.Created(candidate.doc), c) {
			continue
		}
		likeness := g.shareInBead(subject, candidate.doc)/2 - faded(c, candidate)
		if likeness+0.5 < bestLikeness {
			continue // not even the whole title would do
		}
		likeness += g.shareOfTitle(candidate, g.inMessage(c.Row), shareNeeded(likeness, bestLikeness)) / 2
		id := g.snap.ID(candidate.doc)
		if likeness > bestLikeness || likeness == bestLikeness && id < best {
			best = id
			bestLikeness = likeness
		}
	}
	return best
}

// closedAround returns the versions that were closed within guessWindow of a time.
func (g *guesser) closedAround(t time.Time) []*closing {
	if g.closings == nil {
		g.load()
	}
	from := sort.Search(len(g.closings), func(i int) bool { return g.closings[i].at >= t.Add(-guessWindow).Unix() })
	var near []*closing
	for i := from; i < len(g.closings) && g.closings[i].at <= t.Add(guessWindow).Unix(); i++ {
		near = append(near, &g.closings[i])
	}
	return near
}

func (g *guesser) load() {
	g.closings = make([]closing, 0, g.snap.Size())
	snapshot.Each(g.snap.All(), func(doc snapshot.Doc) {
		if closed := g.snap.Closed(doc); !closed.IsZero() && !g.snap.Shape(doc).Tombstone() {
			g.closings = append(g.closings, closing{doc: doc, at: closed.Unix()})
		}
	})
	slices.SortFunc(g.closings, func(a, b closing) int { return cmp.Compare(a.at, b.at) })
}
