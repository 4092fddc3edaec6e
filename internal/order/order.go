// Package order has what sorting and ordered lists need beyond packages cmp and slices.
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
