package audit

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
)

const (
	// leastSimilarity makes a pair worth reporting, and leastTitleOverlap worth reading.
	leastSimilarity   = 0.5
	leastTitleOverlap = 0.4
	// leastShared is how many words two beads must share, unless their titles have the same.
	// "Test bead" is half of a great many titles.
	leastShared = 4
	// The work for one live bead is bounded, so the whole grows with the store. Of the
	// beads that share one of its title's rarest words, it meets the nearest in
	// age, and is compared in full with those whose titles are closest.
	rareWords    = 4
	metPerWord   = 24
	mostCompared = 3
)

// titled is a bead that may have a duplicate.
type titled struct {
	doc     snapshot.Doc
	card    *bead.Card
	wording rank.Wording
}

// Home is where a bead is, in an answer about several stores. Otherwise it is empty.
type Home struct {
	// Store is as in an answer.Ref, and Dir is where bd has to run.
	Store, Dir string
}

// Duplicates returns the likeliest duplicate of each live bead, most similar first.
// One bead of each pair is in allowed.
func Duplicates(snap *snapshot.Snapshot, allowed *snapshot.Set, homeOf func(snapshot.Doc) Home) []answer.Duplicate {
	beads := titles(snap)
	pairs := candidates(beads, allowed)
	wordings, texts := read(snap, beads, pairs)

	type scored struct {
		pair       [2]int
		similarity float64
	}
	best := map[int]scored{}
	for _, pair := range pairs {
		a, b := pair[0], pair[1]
		similarity := rank.Similarity(wordings[a], wordings[b])
		if similarity < leastSimilarity || similarity <= best[a].similarity {
			continue
		}
		isTelling := rank.Shared(wordings[a], wordings[b]) >= leastShared || rank.TitleOverlap(wordings[a], wordings[b]) == 1
		if isTelling && !knowEachOther(texts[a], texts[b]) {
			best[a] = scored{pair, similarity}
		}
	}
	found := []answer.Duplicate{}
	for _, s := range best {
		found = append(found, describeDuplicate(beads[s.pair[0]], beads[s.pair[1]], s.similarity, homeOf))
	}
	slices.SortFunc(found, func(a, b answer.Duplicate) int {
		return cmp.Or(
			cmp.Compare(b.Similarity, a.Similarity), slices.Compare(a.IDs[:], b.IDs[:]),
			strings.Compare(a.Beads[0].Store, b.Beads[0].Store), strings.Compare(a.Beads[1].Store, b.Beads[1].Store),
		)
	})
	// One bead can be closed only once.
	type key struct{ store, id string }
	closed := map[key]bool{}
	return slices.DeleteFunc(found, func(d answer.Duplicate) bool {
		dropped := key{d.Beads[0].Store, d.IDs[0]}
		repeats := closed[dropped]
		closed[dropped] = true
		return repeats
	})
}

// titles returns the beads that are work, oldest first.
func titles(snap *snapshot.Snapshot) []titled {
	beads := make([]titled, 0, snap.Size())
	var worder rank.Worder
	for doc := range snap.Docs().All() {
		if shape := snap.Shape(doc); shape.Tombstone() || shape.Memory() || shape.Unexported() {
			continue
		}
		card := snap.Card(doc)
		if isWork(card) && !slices.ContainsFunc(card.Edges, retires) {
			beads = append(beads, titled{doc, card, worder.Title(card.Title)})
		}
	}
	slices.SortFunc(beads, func(a, b titled) int { return compareAges(a.card, b.card) })
	return beads
}

// isWork is false for the records that bd's own machinery files, many alike.
func isWork(c *bead.Card) bool {
	return !slices.Contains([]string{"event", "gate", "molecule", "merge-request", "convoy"}, c.Type)
}

// retires reports whether an edge says that another bead stands for the one that has it.
func retires(e bead.Edge) bool { return e.Type == "duplicates" || e.Type == "supersedes" }

func compareAges(a, b *bead.Card) int {
	if order := a.Created.Compare(b.Created); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// candidates returns the pairs that are worth reading, as places in beads. The first of each is live.
func candidates(beads []titled, allowed *snapshot.Set) (pairs [][2]int) {
	having := map[uint64][]int{}
	for i, b := range beads {
		for n, word := range b.wording.Title {
			if !slices.Contains(b.wording.Title[:n], word) {
				having[word] = append(having[word], i)
			}
		}
	}
	type near struct {
		place   int
		overlap float64
	}
	// metBy has, for each bead, 1 more than the place of the last one that met it.
	metBy := make([]int, len(beads))
	for i, b := range beads {
		if !b.card.Live() {
			continue
		}
		metBy[i] = i + 1
		var nearest []near
		for _, list := range rarest(b.wording.Title, having) {
			for _, j := range around(list, i) {
				if metBy[j] == i+1 {
					continue
				}
				metBy[j] = i + 1
				overlap := rank.TitleOverlap(b.wording, beads[j].wording)
				isAllowed := allowed.Test(uint(b.doc)) || allowed.Test(uint(beads[j].doc))
				if overlap >= leastTitleOverlap && isAllowed && !areKin(b, beads[j]) {
					nearest = append(nearest, near{j, overlap})
				}
			}
		}
		slices.SortFunc(nearest, func(x, y near) int { return cmp.Or(cmp.Compare(y.overlap, x.overlap), x.place-y.place) })
		for _, n := range nearest[:min(len(nearest), mostCompared)] {
			pairs = append(pairs, [2]int{i, n.place})
		}
	}
	return pairs
}

// rarest returns the lists of the rarest words that another bead has too.
func rarest(words []uint64, having map[uint64][]int) (lists [][]int) {
	for _, word := range words {
		if list := having[word]; len(list) > 1 {
			lists = append(lists, list)
		}
	}
	slices.SortStableFunc(lists, func(a, b []int) int { return len(a) - len(b) })
	return lists[:min(len(lists), rareWords)]
}

// around returns the metPerWord entries of a sorted list that are nearest to one of them.
func around(list []int, entry int) []int {
	at, _ := slices.BinarySearch(list, entry)
	start := max(0, min(at-metPerWord/2, len(list)-metPerWord))
	return list[start:min(len(list), start+metPerWord)]
}

// read returns the wordings and the whole texts of the beads that are in pairs, by place.
func read(snap *snapshot.Snapshot, beads []titled, pairs [][2]int) ([]rank.Wording, []*bead.Bead) {
	var places []int
	for _, pair := range pairs {
		places = append(places, pair[:]...)
	}
	slices.Sort(places)
	places = slices.Compact(places)
	docs := make([]snapshot.Doc, len(places))
	for i, place := range places {
		docs[i] = beads[place].doc
	}
	wordings := make([]rank.Wording, len(beads))
	texts := make([]*bead.Bead, len(beads))
	snap.Beads(docs, func() func(int, *bead.Bead) {
		var worder rank.Worder
		return func(i int, b *bead.Bead) {
			wordings[places[i]] = worder.Bead(b)
			texts[places[i]] = b
		}
	})
	return wordings, texts
}

// describeDuplicate keeps the bead that is closed, else one that is being worked on, else the older.
// Being alike is a guess, so the command only shows the two.
func describeDuplicate(drop, keep titled, similarity float64, homeOf func(snapshot.Doc) Home) answer.Duplicate {
	if ratherKeep(drop.card, keep.card) {
		drop, keep = keep, drop
	}
	d := answer.Duplicate{
		IDs: [2]string{drop.card.ID, keep.card.ID}, Similarity: similarity,
		Beads: [2]answer.Ref{answer.RefOf(drop.card), answer.RefOf(keep.card)},
	}
	home := homeOf(drop.doc)
	d.Beads[0].Store = home.Store
	d.Beads[1].Store = homeOf(keep.doc).Store
	show := command{name: "bd-explore show", operands: d.IDs[:]}
	for _, dir := range slices.Compact([]string{home.Dir, homeOf(keep.doc).Dir}) {
		if dir != "" {
			show = show.with("store", dir)
		}
	}
	d.Command = show.String()
	return d
}

// ratherKeep reports whether live is to be kept, and other closed.
func ratherKeep(live, other *bead.Card) bool {
	isTaken := func(c *bead.Card) bool { return c.Status == bead.InProgress }
	switch {
	case !other.Live():
		return false
	case isTaken(live) != isTaken(other):
		return isTaken(live)
	}
	return compareAges(live, other) < 0
}
