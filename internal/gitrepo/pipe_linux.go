package gitrepo

import (
	"os"

	"golang.org/x/sys/unix"
)

// growPipe lets git write a whole export ahead of its reader. A refusal only costs speed.
func growPipe(pipe *os.File) { _, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 1<<20) }
