package order

import "iter"

// Lazily yields items in the order of compare, rearranging them as it goes. It
// takes linear time to start and logarithmic time for each item, so a caller who
// wants the first few of many does not pay for a sort.
func Lazily[T any](items []T, compare func(a, b T) int) iter.Seq[T] {
	sink := func(heap []T, i int) {
		for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
			if child+1 < len(heap) && compare(heap[child+1], heap[child]) < 0 {
				child++
			}
			if compare(heap[child], heap[i]) >= 0 {
				return
			}
			heap[i], heap[child] = heap[child], heap[i]
			i = child
		}
	}
	return func(yield func(T) bool) {
		for i := len(items)/2 - 1; i >= 0; i-- {
			sink(items, i)
		}
		for n := len(items) - 1; n >= 0 && yield(items[0]); n-- {
			items[0], items[n] = items[n], items[0]
			sink(items[:n], 0)
		}
	}
}
