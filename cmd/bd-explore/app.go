package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/store"
	"bd-explore/installer"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
	"bd-explore/query"
)

// app is what a command knows of its process.
type app struct {
	dir            string
	env            environ.Env
	stdin          io.Reader
	stdout, stderr io.Writer
	bar            *progressBar
	// importingHook is the process of the git hook that runs this one, if it may go on to write beads.
	importingHook int
}

// pool returns the indexes, set up for this process.
func (a *app) pool() *indexer.Pool { return indexer.NewPool(a.indexing()) }

func (a *app) indexing() indexer.Config {
	return indexer.Config{Dir: a.dir, Env: a.env, Now: time.Now, Detach: a.detach}
}

// service returns the core.
func (a *app) service() *query.Service { return query.New(a.pool()) }

// installerHost returns this machine, as the installer sees it.
func (a *app) installerHost() installer.Host {
	return installer.Host{OS: runtime.GOOS, Env: a.env, Dir: a.dir}
}

// detach indexes st in a process that outlives this one. It has none of our
// streams, since whoever reads those would wait for it.
func (a *app) detach(st *store.Store) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "index", "--detached", "--store="+cmp.Or(st.File, st.Dir))
	if db, _ := st.Database(); db != nil && a.importingHook != 0 {
		cmd.Args = append(cmd.Args, fmt.Sprint("--after=", a.importingHook))
	}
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
