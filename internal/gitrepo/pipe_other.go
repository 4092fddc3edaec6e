//go:build !linux

package gitrepo

import "os"

// growPipe does nothing: only Linux can resize a pipe.
func growPipe(*os.File) {}
