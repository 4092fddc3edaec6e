// Package order has what sorting needs beyond packages cmp and slices.
package order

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
