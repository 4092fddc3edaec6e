package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"bd-explore/internal/disk"
)

// ErrChanged means that a file is no longer as it was when its edit was planned.
var ErrChanged = errors.New("changed since it was read; run the command again")

// Edit is a planned change to one file. A nil Before or After means that the
// file does not exist, which is not the same as being empty.
type Edit struct {
	Path          string
	Before, After []byte
	Perm          fs.FileMode // for a file that has to be created
}

// Plan reads the file at path and asks change what it should become. It writes
// nothing. change gets nil for a missing file and returns nil to have none.
func Plan(path string, perm fs.FileMode, change func(before []byte) (after []byte, err error)) (Edit, error) {
	before, err := read(path)
	if err != nil {
		return Edit{}, err
	}
	after, err := change(bytes.Clone(before))
	if err != nil {
		return Edit{}, fmt.Errorf("%s: %w", path, err)
	}
	return Edit{Path: path, Before: before, After: after, Perm: perm}, nil
}

// Changed reports whether applying e would do anything.
func (e Edit) Changed() bool {
	return !same(e.Before, e.After)
}

// Apply writes or removes the file, unless it has changed since it was read.
func (e Edit) Apply() error {
	if !e.Changed() {
		return nil
	}
	now, err := read(e.Path)
	if err != nil {
		return err
	}
	if !same(now, e.Before) {
		return fmt.Errorf("%s: %w", e.Path, ErrChanged)
	}
	if e.After != nil {
		return Write(e.Path, e.After, e.Perm)
	}
	// Removal undoes Write, which went through any link and left it in place.
	target, err := resolve(e.Path)
	if err != nil {
		return err
	}
	return disk.Remove(target)
}

func read(path string) ([]byte, error) {
	data, err := disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func same(a, b []byte) bool {
	return (a == nil) == (b == nil) && bytes.Equal(a, b)
}
