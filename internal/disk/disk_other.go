//go:build !windows

package disk

import (
	"io"
	"os"
)

// Open opens a file for reading. Others may rename or remove it meanwhile.
func Open(path string) (*os.File, error) { return os.Open(path) }

// ReadFile returns the content of a file.
func ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }

// Stream opens a file that is read slowly. Others may replace it meanwhile.
func Stream(path string) (io.ReadCloser, error) { return os.Open(path) }

// Rename gives a file another name in its directory, replacing any file of that name.
func Rename(from, to string) error { return os.Rename(from, to) }

// Remove removes a file.
func Remove(path string) error { return os.Remove(path) }
