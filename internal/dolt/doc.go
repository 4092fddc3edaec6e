// Package dolt reads a Dolt database from its files, or through its server.
//
// It takes no lock and writes nothing there, so it can neither delay nor harm
// a running Dolt. A DB shows the database as it was when it was opened.
//
// The files, from the bottom up:
//
//   - A chunk is a string of bytes whose address is its hash. Chunks lie in an
//     append-only journal, in table files and in archives. The manifest lists
//     those files.
//   - Each chunk is a flatbuffer message that holds the addresses of others.
//     The store's root maps names to commits and working sets. Each of those
//     has a root value, which maps names to tables.
//   - A table's rows and each of its indexes are a prolly tree: a B-tree whose
//     shape follows from its content, so that two versions share every node
//     that did not change.
//
// Every chunk is checked against its address. What is damaged gives an error
// that matches [ErrDamaged], and what a later Dolt may have changed gives one
// that matches [ErrUnsupported]. Neither gives a wrong answer.
package dolt

import (
	"errors"
	"fmt"
)

var (
	// ErrUnsupported means a version, encoding or field that this package does not know.
	ErrUnsupported = errors.New("unsupported Dolt format")
	// ErrDamaged means bytes that contradict the format, a checksum or an address.
	ErrDamaged = errors.New("damaged Dolt database")
	// ErrNotFound means that the database has no such branch, commit or root value.
	ErrNotFound = errors.New("not in the Dolt database")
)

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}
