package snapshot

import (
	"fmt"
	"runtime/debug"
)

// damage is the panic for a file of the index that is missing or wrong.
type damage struct{ error }

// outdated is the panic for something that another process has removed, which
// says nothing against the index.
type outdated string

// caught is a panic that was recovered, with the stack of its goroutine.
type caught struct {
	cause any
	stack []byte
}

func (c *caught) Error() string { return fmt.Sprintf("%v\n\n%s", c.cause, c.stack) }

// catch calls f and returns its panic, if any. A fault on mapped memory is one.
// To pass a panic on, from one goroutine to another too, panic with the result.
func catch(f func()) (c *caught) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *caught:
			c = cause
		default:
			c = &caught{cause, debug.Stack()}
		}
	}()
	f()
	return nil
}

// isDamage reports whether nothing but a damaged file can have caused the panic.
func (c *caught) isDamage() bool {
	type memoryFault interface{ Addr() uintptr }
	switch c.cause.(type) {
	case damage, memoryFault:
		return true
	}
	return false
}

// Check reads every segment, sealed or not. Like any method, it panics if it meets damage.
func (ix *Index) Check() {
	for _, files := range ix.directories {
		for _, s := range files.loaded {
			s.check()
		}
	}
}

// must panics on an error that only a damaged segment or a bug can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
