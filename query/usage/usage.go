// Package usage has the error for a mistake in a request, as opposed to a failure to answer it.
package usage

import "fmt"

// Error is a mistake in a request.
type Error struct{ message string }

func (e *Error) Error() string { return e.message }

// Errorf returns an Error.
func Errorf(format string, args ...any) error { return &Error{fmt.Sprintf(format, args...)} }
