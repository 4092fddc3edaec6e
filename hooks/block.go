// Package hooks installs our git hooks and handles their events.
//
// A hook is a marked block in a shell script that may be someone else's. The
// block holds no path of this machine, never exits the script, leaves its input
// unread and succeeds whatever happens. Removing it restores the file exactly.
// A file that cannot take a block without a change in what it does is left
// alone, and the user is told what to add.
//
// The hooks only make answers fast: a query catches up by itself.
package hooks

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"bd-explore/internal/fence"
	"bd-explore/internal/plain"
)

const (
	program    = "bd-explore"
	defaultRel = ".beads"

	postCommit   = "post-commit"
	postMerge    = "post-merge"
	postCheckout = "post-checkout"
	postRewrite  = "post-rewrite"
	preCommit    = "pre-commit" // see leftover.go

	shebang = "#!/bin/sh\n"
	// createdLine tells a file that we made from one that held only a #! line before.
	createdLine = "# This file was created for this block and goes with it.\n"
	// fallbackPath serves graphical git clients, which start with a bare PATH.
	fallbackPath = "${HOME-}/.local/bin:${HOME-}/go/bin:/usr/local/bin:/opt/homebrew/bin"
)

func indexEvents() []string { return []string{postCommit, postMerge, postCheckout, postRewrite} }

// blocks writes the text for one store, named by its path in the work tree.
// Each store of a repository has blocks of its own.
type blocks string

func (b blocks) markers() fence.Markers {
	name := program
	if b != defaultRel {
		name += " " + string(b)
	}
	return fence.Markers{Start: "# >>> " + name + " >>>", End: "# <<< " + name + " <<<"}
}

// hasMarker reports whether script holds our block, or what is left of one.
func (b blocks) hasMarker(script []byte) bool {
	markers := b.markers()
	return bytes.Contains(script, []byte(markers.Start)) || bytes.Contains(script, []byte(markers.End))
}

// arguments names the store, so that neither BEADS_DIR nor a store further up can stand in for it.
func (b blocks) arguments(event string) string {
	return fmt.Sprintf("hooks run %s --store=%s", event, plain.ShellWord(string(b)))
}

// command is the line that runs us. Its subshell keeps PATH from leaking and
// becomes our process, so the line costs one fork.
func (b blocks) command(event string) string {
	return fmt.Sprintf(`(PATH="$PATH:%s"; command -v %s && exec %[2]s %s "$@") </dev/null >/dev/null || :`,
		fallbackPath, program, b.arguments(event))
}

// put returns a hook with our block in it. The block goes first, because hooks
// often end in exit or exec. A nil script is a file that does not exist.
func (b blocks) put(script []byte, event string) ([]byte, error) {
	body := "# Keeps the beads index current. Undo: bd-explore hooks uninstall\n"
	if script == nil || bytes.Contains(script, []byte(createdLine)) {
		body += createdLine
	}
	if script == nil {
		script = []byte(shebang)
	}
	return b.markers().Put(script, []byte(body+b.command(event)), fence.AfterShebang)
}

// remove undoes put.
func (b blocks) remove(script []byte) ([]byte, error) {
	rest, err := b.markers().Remove(script)
	if string(rest) == shebang && bytes.Contains(script, []byte(createdLine)) {
		return nil, nil
	}
	return rest, err
}

// isShell reports whether our block would be valid in script. Git gives a text
// with no #! line to sh.
func isShell(script []byte) bool {
	line, _, _ := bytes.Cut(script, []byte("\n"))
	interpreter, ok := strings.CutPrefix(string(line), "#!")
	if !ok {
		return bytes.IndexByte(script, 0) < 0
	}
	for word := range strings.FieldsSeq(interpreter) {
		name := path.Base(word)
		if name != "env" && !strings.HasPrefix(word, "-") {
			return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"}, name)
		}
	}
	return false
}
