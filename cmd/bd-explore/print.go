package main

import (
	"io"
	"strings"

	"bd-explore/internal/styled"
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
		lines, err := render.Draw(found, options)
		if err != nil {
			return err
		}
		if a.pages && options.IsProse() && a.page(screen, lines, found) {
			return nil
		}
		return a.print(screen.Show(lines), found)
	}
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

// note writes one line to stderr.
func (a *app) note(line string) {
	a.notes(styled.Lines{{Text: styled.As(styled.Plain, strings.TrimSuffix(line, "\n"))}})
}

// notes writes lines to stderr.
func (a *app) notes(lines styled.Lines) {
	if len(lines) > 0 {
		_, _ = io.WriteString(a.stderr, terminal.ScreenOf(a.stderr, a.env).Show(lines))
	}
}
