// Package order has what sorting and ordered lists need beyond packages cmp and slices.
package order

import (
	"cmp"
	"maps"
	"slices"
)

// Bools orders false before true.
func Bools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// ByWeight returns the keys of weights, the weightiest first and equals in their own order.
func ByWeight[K cmp.Ordered](weights map[K]float64) []K {
	return slices.SortedFunc(maps.Keys(weights), func(a, b K) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
}
