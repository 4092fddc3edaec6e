package terminal

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"bd-explore/internal/environ"
	"bd-explore/internal/styled"
)

// Overflows reports whether the start of lines would scroll off the screen.
func (s Screen) Overflows(lines styled.Lines) bool {
	if s.Width == 0 || s.Height == 0 {
		return false
	}
	rows := 1 // the prompt that follows
	for _, line := range lines {
		for _, row := range wrap(line, s.Width) {
			rows += 1 + max(0, widthOf(cellsOf(row))-1)/s.Width // the terminal breaks what we do not
		}
		if rows > s.Height {
			return true
		}
	}
	return false
}

// pagerOf returns the command line of the pager that env asks for, or "" for none.
func pagerOf(env environ.Env) string {
	if pager, set := env.Lookup("BD_EXPLORE_PAGER"); set {
		return pager
	}
	// Whoever runs commands in a terminal that nobody watches turns off git's pager, if no other.
	gitPager, set := env.Lookup("GIT_PAGER")
	if set && isNoPager(gitPager) || env.Get("BD_NO_PAGER") != "" || env.Get("CI") != "" {
		return ""
	}
	if pager, set := env.Lookup("PAGER"); set {
		return pager
	}
	return "less"
}

func isNoPager(pager string) bool {
	pager = strings.TrimSpace(pager)
	return pager == "" || pager == "cat"
}

// Page shows text in the user's pager, and waits until that ends. It returns false
// if there is none or it failed, and then the text has still to be printed.
func Page(text string, env environ.Env, stdout, stderr io.Writer) bool {
	pager := pagerOf(env)
	if isNoPager(pager) {
		return false
	}
	args := strings.Fields(pager)
	if strings.ContainsAny(pager, "|&;<>()$`\\\"'*?[#~=%") {
		args = []string{"sh", "-c", pager}
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = strings.NewReader(text)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	// R passes colour. Unless the user has chosen, F and X leave the text on the screen, as with git.
	cmd.Env = env.With("LESS=-R "+cmp.Or(env.Get("LESS"), "-FX"), "LESSCHARSET="+cmp.Or(env.Get("LESSCHARSET"), "utf-8"))

	// Ctrl-C reaches the pager too, which may live on. If we ended first, it and
	// the shell would both read the keyboard.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGQUIT)
	err := cmd.Run()
	signal.Stop(interrupts)

	killed := cmd.ProcessState != nil && !cmd.ProcessState.Exited()
	return err == nil || killed || len(interrupts) > 0
}
