// Package terminal suits output to a person at a terminal: it tells whether there
// is one, breaks lines at the edge of the screen, and pages what is longer than it.
package terminal

import (
	"os"
	"slices"

	"golang.org/x/term"

	"bd-explore/internal/environ"
)

// Screen is what a person reads from. Its zero value stands for any other reader.
type Screen struct {
	// Width and Height are 0 if the terminal does not say.
	Width, Height int
	Color         bool
}

// ScreenOf returns the screen that shows out.
func ScreenOf(out any, env environ.Env) Screen {
	if !Is(out) || env.Get("TERM") == "dumb" || underAgent(env) {
		return Screen{}
	}
	width, height, _ := term.GetSize(int(out.(*os.File).Fd()))
	return Screen{Width: width, Height: height, Color: env.Get("NO_COLOR") == ""}
}

// Is reports whether stream is a terminal.
func Is(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// underAgent reports whether a coding agent runs this process. Many give their
// commands a terminal, but a model pays for colour codes and cannot leave a pager.
func underAgent(env environ.Env) bool {
	marks := []string{
		"AI_AGENT", "ANTIGRAVITY_AGENT", "AUGMENT_AGENT", "BD_AGENT_MODE", "CLAUDECODE", "CLAUDE_CODE", "CLINE_ACTIVE",
		"CODEX_CI", "CODEX_SANDBOX", "CODEX_THREAD_ID", "COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI", "OPENCODE",
	}
	return slices.ContainsFunc(marks, func(name string) bool { return env.Get(name) != "" && env.Get(name) != "0" })
}
