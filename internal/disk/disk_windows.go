package disk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"
)

// Open opens a file for reading. Others may rename or remove it meanwhile.
//
// os.OpenInRoot would allow them that too, but it refuses a symbolic link that
// leaves its directory.
func Open(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// ReadFile returns the content of a file.
func ReadFile(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(file)
	return content.Bytes(), err
}

// Stream opens a file that is read slowly. So that others may replace it
// meanwhile, it is copied to memory and closed at once.
func Stream(path string) (io.ReadCloser, error) {
	content, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

// Rename gives a file another name in its directory, replacing any file of that name.
//
// A Root's rename replaces a file that Open has open, if the file system is NTFS.
// Any other reader, such as a virus scanner, has two seconds to finish.
func Rename(from, to string) error {
	if renameInRoot(from, to) == nil {
		return nil
	}
	return robustio.Rename(from, to)
}

func renameInRoot(from, to string) error {
	dir, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Rename(filepath.Base(from), filepath.Base(to))
}

// Remove removes a file. A reader that does not allow that has two seconds to finish.
func Remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return robustio.RemoveAll(path)
	}
	return err
}
