package integration

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var (
	repositoriesFlag = flag.String("repository", "", "`repositories` with a committed export to benchmark on, separated as in PATH; they are cloned with their branches")
	doltFlag         = flag.String("dolt", "", "a `repository` with an embedded Dolt store, to benchmark beside bd; it is copied (default: one is made, which takes minutes)")
)

// benchSite is a store in a repository with code, on which commands are timed.
type benchSite struct {
	*sandbox
	// id is a bead that blocks others, file is often changed, and since is a point to compare with.
	id, file, since string
	// write changes a few beads, differently each time.
	write func()
	// large is set where a write or a first answer takes too long to repeat for every command.
	large bool
	// bdSince is since as bd spells it. It is empty unless bd can read the store.
	bdSince string
	// stores is empty unless several are asked as one.
	stores []string
}

// commitCode makes a commit that changes no bead.
func (s benchSite) commitCode() {
	s.sandbox.write("code.txt", fmt.Appendln(nil, time.Now()))
	s.git("add", "code.txt")
	s.git("commit", "-q", "-m", "Change the code")
}

// exportSite returns the site of a repository whose export is committed.
func exportSite(s *sandbox, file, since string) benchSite {
	s.git("config", "gc.auto", "0")
	export := []byte(s.read(exportPath))
	edition := 0
	write := func() {
		edition++
		s.commit(retitled(export, edition), "Edit three beads")
	}
	return benchSite{sandbox: s, id: busiestBlocker(export), file: file, since: since, write: write}
}

func newRealSite(b *testing.B, path string) benchSite {
	s := newSandbox(b)
	s.git("clone", "-q", path, "../clone")
	s = s.in("../clone")
	s.git("fetch", "-q", "--update-head-ok", "origin", "refs/heads/*:refs/heads/*")
	return exportSite(s, s.busiestFile(), s.git("rev-parse", "HEAD~20"))
}

// busiestFile returns the file of code that most of the latest commits changed.
func (s *sandbox) busiestFile() (file string) {
	changes := map[string]int{}
	for line := range strings.Lines(s.git("log", "-300", "--format=", "--name-only", "--", "*.go", "*.rs", "*.ts", "*.py")) {
		path := strings.TrimSpace(line)
		changes[path]++
		if _, err := os.Stat(s.path(path)); err == nil && changes[path] > changes[file] {
			file = path
		}
	}
	return file
}

func newGeneratedSite(b *testing.B, beads, commits int) benchSite {
	s := newSandbox(b)
	export := generatedExport(beads)
	s.importHistory(commits, beadIDs(export), export)
	site := exportSite(s, generatedFile, s.git("rev-parse", fmt.Sprint("HEAD~", commitsPerExport)))
	site.large = true
	return site
}

// newSiteOfStores returns repositories that are asked as one. Commits and writes go to the last.
func newSiteOfStores(b *testing.B, stores, beadsEach int) benchSite {
	s := newSandbox(b)
	var paths []string
	for part := range slices.Chunk(slices.Collect(bytes.Lines(generatedExport(stores*beadsEach))), beadsEach) {
		dir := fmt.Sprint("../part", len(paths))
		s.git("init", "-q", dir)
		s = s.in(dir)
		s.commit(bytes.Join(part, nil), "Add the store")
		paths = append(paths, dir)
	}
	site := exportSite(s, "", "")
	site.large, site.stores = true, paths
	return site
}

// newDoltSite returns a Dolt store in a repository with the given number of git commits.
func newDoltSite(b *testing.B, commits int) benchSite {
	s := newSandbox(b).withBd(doltBd)
	s.git("config", "beads.role", "maintainer")
	if *doltFlag == "" {
		s.generateDolt()
		s.git("update-ref", "-d", "HEAD") // bd init's commit gives way to the history below
		s.git("read-tree", "--empty")
	} else {
		check(b, os.CopyFS(s.path(".beads"), os.DirFS(filepath.Join(*doltFlag, ".beads"))))
		check(b, os.Chmod(s.path(".beads"), 0o700))
	}
	export := []byte(s.bd("export"))
	s.importHistory(commits, beadIDs(export), nil)
	s.commit(nil, "Add the store")
	id := busiestBlocker(export)
	head := s.doltHead()
	write := func() { s.bd("update", id, "--notes", strconv.FormatInt(time.Now().UnixNano(), 36)) }
	write()
	return benchSite{sandbox: s, id: id, file: generatedFile, since: "dolt:" + head, bdSince: head, write: write}
}

// newServerSite returns a Dolt site whose files only a server can read.
func newServerSite(b *testing.B, commits int) benchSite {
	site := newDoltSite(b, commits)
	databases, err := filepath.Glob(site.path(".beads/embeddeddolt/*/.dolt"))
	check(b, err)
	site.useServer(`"dolt_server_port":` + site.withDoltProgram().serve(filepath.Dir(databases[0]), "127.0.0.1"))
	check(b, os.RemoveAll(site.path(".beads/embeddeddolt")))
	site.large = true
	return site
}

// generateDolt makes a default store of 3,000 beads and about 1,000 Dolt commits.
func (s *sandbox) generateDolt() {
	const beads, writes = 3000, 920 // bd init makes the other commits
	s.bd("init", "-p", "gen", "-q", "--skip-agents", "--skip-hooks")
	s.write("../seed.jsonl", generatedExport(beads))
	s.bd("import", "../seed.jsonl")
	for n := range writes {
		s.bd("update", fmt.Sprint("gen-", n*7%beads), "--notes", fmt.Sprint("Write ", n))
	}
}
