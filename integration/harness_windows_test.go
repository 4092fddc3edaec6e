package integration

import (
	"fmt"
	"os"
	"os/exec"
)

// init skips the package, before TestMain builds anything, on a Windows that
// lacks the sandbox's programs. The tests in ./windows need none of them.
func init() {
	for _, program := range []string{"go", "git", "sh", "env"} {
		if _, err := exec.LookPath(program); err != nil {
			fmt.Println("skipping every test: needs", program)
			os.Exit(0)
		}
	}
}
