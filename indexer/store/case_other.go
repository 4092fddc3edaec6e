//go:build !darwin

package store

// trueCase has nothing to do: case matters, or on Windows, resolving symlinks has corrected it.
func trueCase(path string) string { return path }
