package order

// BestOfEach keeps, of the items that have one key, the one that compare puts last, in the place of the first. It overwrites items.
func BestOfEach[T any, K comparable](items []T, keyOf func(T) K, compare func(a, b T) int) []T {
	best := items[:0]
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if place, seen := places[key]; !seen {
			places[key] = len(best)
			best = append(best, item)
		} else if compare(item, best[place]) > 0 {
			best[place] = item
		}
	}
	return best
}
