package main

import (
	"io"

	"bd-explore/internal/styled"
	"bd-explore/internal/terminal"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// show draws an answer and prints it. If mayPage is set, long prose goes to a pager.
func (a *app) show(found answer.Answer, options render.Options, mayPage bool) error {
	lines, err := render.Draw(found, options)
	if err != nil {
		return err
	}
	screen := terminal.ScreenOf(a.stdout, a.env)
	if mayPage && options.IsProse() && a.page(screen, lines, found) {
		return nil
	}
	return a.print(screen.Show(lines), found)
}

// print writes the text of an answer to stdout, and its notes to stderr.
func (a *app) print(text string, found answer.Answer) error {
	a.bar.clear()
	_, err := io.WriteString(a.stdout, text)
	a.notes(render.Notes(found))
	return err
}

// page shows an answer in a pager if it is too long for the screen, and reports whether it did.
func (a *app) page(screen terminal.Screen, lines styled.Lines, found answer.Answer) bool {
	if !screen.Overflows(lines) {
		return false
	}
	a.bar.clear()
	text := screen.Show(lines)
	notes := render.Notes(found)
	if terminal.Is(a.stderr) {
		// The pager would cover them, and the reader may never reach its end.
		return terminal.Page(screen.Show(notes)+text, a.env, a.stdout, a.stderr)
	}
	paged := terminal.Page(text, a.env, a.stdout, a.stderr)
	if paged {
		a.notes(notes)
	}
	return paged
}

// notes writes lines to stderr.
func (a *app) notes(lines styled.Lines) {
	if len(lines) > 0 {
		_, _ = io.WriteString(a.stderr, terminal.ScreenOf(a.stderr, a.env).Show(lines))
	}
}
