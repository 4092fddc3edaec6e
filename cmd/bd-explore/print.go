package main

import (
	"io"

	"bd-explore/internal/terminal"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// printer returns a function that prints an answer, or passes on the error that came instead.
func (a *app) printer(options render.Options) func(answer.Answer, error) error {
	return func(found answer.Answer, err error) error {
		if err != nil {
			return err
		}
		screen := terminal.ScreenOf(a.stdout, a.env)
		options.Color = screen.Color
		options.Width = screen.Width
		text, err := render.Write(found, options)
		if err != nil {
			return err
		}
		if a.pages && options.IsProse() && a.page(screen, text, found) {
			return nil
		}
		return a.print(text, found)
	}
}

// print writes the text of an answer to stdout, and its notes to stderr.
func (a *app) print(text string, found answer.Answer) error {
	a.bar.clear()
	_, err := io.WriteString(a.stdout, text)
	a.note(render.Notes(found))
	return err
}

// page shows an answer in a pager if it is too long for the screen, and reports whether it did.
func (a *app) page(screen terminal.Screen, text string, found answer.Answer) bool {
	if !screen.Overflows(text) {
		return false
	}
	a.bar.clear()
	notes := render.Notes(found)
	if terminal.Is(a.stderr) {
		// The pager would cover them, and the reader may never reach its end.
		return terminal.Page(render.Wrap(notes, screen.Width)+text, a.env, a.stdout, a.stderr)
	}
	paged := terminal.Page(text, a.env, a.stdout, a.stderr)
	if paged {
		a.note(notes)
	}
	return paged
}

// note writes lines to stderr.
func (a *app) note(lines string) {
	if lines == "" {
		return
	}
	if width := terminal.ScreenOf(a.stderr, a.env).Width; width > 0 {
		lines = render.Wrap(lines, width)
	}
	_, _ = io.WriteString(a.stderr, lines)
}
