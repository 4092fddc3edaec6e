// Package environ is a process environment as a value, so that nothing below
// main has to read or change the real one.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// Env is a list of NAME=value entries in the form of os.Environ.
type Env []string

// Get returns the value of name, or "" if it is not set. The last entry wins.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Lookup is Get for a variable that means something when it is set but empty.
func (e Env) Lookup(name string) (value string, set bool) {
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		if sameName(key, name) {
			return value, true
		}
	}
	return "", false
}

// With returns a copy of e with the NAME=value entries added.
func (e Env) With(entries ...string) Env {
	return slices.Concat(e, entries)
}

// Without returns a copy of e that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}

// Home returns the user's home directory, or "" if e does not name one.
func (e Env) Home() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

func sameName(a, b string) bool {
	if runtime.GOOS == "windows" {
		return strings.EqualFold(a, b)
	}
	return a == b
}
