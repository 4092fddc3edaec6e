package store

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// trueCase returns path as the file system spells it. macOS accepts any case,
// and keeps the one that was typed in $PWD.
func trueCase(path string) string {
	fd, err := unix.Open(path, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return path
	}
	defer func() { _ = unix.Close(fd) }()

	buffer := make([]byte, unix.PathMax)
	var pinner runtime.Pinner // fcntl takes the address as a number
	pinner.Pin(&buffer[0])
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(&buffer[0])))); err != nil {
		return path
	}
	if spelt := unix.ByteSliceToString(buffer); strings.EqualFold(spelt, path) {
		return spelt
	}
	return path
}
