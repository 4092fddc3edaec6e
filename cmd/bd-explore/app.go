package main

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"time"

	"golang.org/x/term"

	"bd-explore/indexer"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// app is what a command knows of its process.
type app struct {
	dir            string
	env            environ.Env
	stdin          io.Reader
	stdout, stderr io.Writer
	bar            *progressBar
}

// pool returns the indexes, set up for this process.
func (a *app) pool() *indexer.Pool {
	return indexer.NewPool(indexer.Config{Dir: a.dir, Env: a.env, Now: time.Now, Detach: a.detach})
}

// service returns the core.
func (a *app) service() *query.Service { return query.New(a.pool()) }

// detach indexes st in a process that outlives this one. It has none of our
// streams, since whoever reads those would wait for it.
func (a *app) detach(st *store.Store) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "index", "--detached", "--store="+cmp.Or(st.File, st.Dir))
	// Under the name bd, this program would hand the command to the real one.
	cmd.Args[0] = "bd-explore"
	cmd.Env = gitrepo.CleanEnv(a.env)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// printer returns a function that prints an answer, or passes on the error that came instead.
func (a *app) printer(options render.Options) func(answer.Answer, error) error {
	return func(found answer.Answer, err error) error {
		if err != nil {
			return err
		}
		options.Color = a.env.Get("NO_COLOR") == "" && a.env.Get("TERM") != "dumb" && isTerminal(a.stdout)
		text, err := render.Write(found, options)
		if err != nil {
			return err
		}
		return a.print(text, found)
	}
}

// print writes the text of an answer to stdout, and its notes to stderr.
func (a *app) print(text string, found answer.Answer) error {
	a.bar.clear()
	_, err := io.WriteString(a.stdout, text)
	if notes := render.Notes(found); notes != "" {
		_, _ = io.WriteString(a.stderr, notes)
	}
	return err
}

// isTerminal reports whether stream, one of the app's, is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
