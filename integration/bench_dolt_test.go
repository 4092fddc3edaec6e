package integration

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

var doltFlag = flag.String("dolt", "", "a `repository` with an embedded Dolt store, to benchmark beside bd; it is copied (default: one is made, which takes minutes)")

// newDoltSite returns a default store of 3,000 beads and about 1,000 Dolt commits,
// in a repository with the given number of git commits.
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
	return benchSite{sandbox: s, id: id, since: "dolt:" + head, bdSince: head, write: write}
}

func (s *sandbox) generateDolt() {
	const beads, writes = 3000, 920 // bd init makes the other commits
	s.bd("init", "-p", "gen", "-q", "--skip-agents", "--skip-hooks")
	s.write("../seed.jsonl", generatedExport(beads))
	s.bd("import", "../seed.jsonl")
	for n := range writes {
		s.bd("update", fmt.Sprint("gen-", n*7%beads), "--notes", fmt.Sprint("Write ", n))
	}
}

// BenchmarkDolt times the first reading of a database beside bd's export, in
// both of the forms that it takes on disk. BenchmarkCommands has bd's other commands.
func BenchmarkDolt(b *testing.B) {
	s := newDoltSite(b, 100)
	b.Run("journal", func(b *testing.B) { benchmarkDolt(b, s) })
	s.bd("gc", "--force", "--skip-decay")
	b.Run("collected", func(b *testing.B) { benchmarkDolt(b, s) })
}

func benchmarkDolt(b *testing.B, s benchSite) {
	ours := s.contender("ours", binary)
	bd := s.contender("bd", os.Getenv(doltBd))
	question := benchQuestions(b)[0]
	compare := func(name string, prepare func(), args ...string) {
		b.Run(name, func(b *testing.B) {
			sideBySide(b,
				lane{"ours", func(int) time.Duration { return ours.time(b, args...) }}.after(prepare),
				lane{"export", func(int) time.Duration { return bd.time(b, "export", "--all") }})
		})
	}
	dropIndex := func() { ours.dropIndex(b) }
	compare("first answer", dropIndex, question)
	compare("after a write", s.write, question)
	compare("whole history", dropIndex, "index", "--all")
	b.Run("footprint", func(b *testing.B) {
		reportFootprint(b, []contender{ours}, []string{"index", "--all"}, []string{question})
	})
}
