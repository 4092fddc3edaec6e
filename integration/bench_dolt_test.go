package integration

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

var doltFlag = flag.String("dolt", "", "a `repository` with an embedded Dolt store, to benchmark beside bd; it is copied (default: one is made, which takes minutes)")

// newBenchDolt returns a sandbox with a default store of 3,000 beads and about
// 1,000 Dolt commits, and the id of a bead in it.
func newBenchDolt(b *testing.B) (s *sandbox, id string) {
	s = newSandbox(b).withBd(doltBd)
	if *doltFlag != "" {
		check(b, os.CopyFS(s.path(".beads"), os.DirFS(filepath.Join(*doltFlag, ".beads"))))
		check(b, os.Chmod(s.path(".beads"), 0o700))
		s.git("config", "beads.role", "maintainer")
		s.commit(nil, "Add the store")
		return s, busiestBlocker([]byte(s.bd("export")))
	}
	const beads, writes = 3000, 920 // bd init makes the other commits
	export := generatedExport(beads)
	s.bd("init", "-p", "gen", "-q", "--skip-agents", "--skip-hooks")
	s.write("../seed.jsonl", export)
	s.bd("import", "../seed.jsonl")
	for n := range writes {
		s.bd("update", fmt.Sprint("gen-", n*7%beads), "--notes", fmt.Sprint("Write ", n))
	}
	return s, busiestBlocker(export)
}

// BenchmarkDolt compares us with bd's own commands on the store that bd makes by default.
func BenchmarkDolt(b *testing.B) {
	s, id := newBenchDolt(b)
	b.Run("journal", func(b *testing.B) { benchmarkDolt(b, s, id) })
	s.bd("gc", "--force", "--skip-decay")
	b.Run("collected", func(b *testing.B) { benchmarkDolt(b, s, id) })
}

func benchmarkDolt(b *testing.B, s *sandbox, id string) {
	ours, bd := s.contender("ours", binary), s.contender("bd", os.Getenv(doltBd))
	var status struct{ Commit string }
	check(b, json.Unmarshal([]byte(s.bd("vc", "status", "--json")), &status))
	word := strings.Fields(benchQuestions(b)[0])[3]
	for _, c := range []struct{ name, ours, bds string }{
		{"search", word, "search " + word},
		{"list", "status:open", "list"},
		{"ready", "is:ready", "ready"},
		{"blocked", "is:blocked", "blocked"},
		{"show", "show " + id, "show " + id},
		{"history", "history " + id, "history " + id},
		{"diff", "diff dolt:" + status.Commit, "diff " + status.Commit + " main"},
	} {
		b.Run(c.name+" after a write", func(b *testing.B) {
			ours.warm(b, strings.Fields(c.ours)...)
			// Each turn has a write of its own before it.
			afterWrite := func(p contender, line string) lane {
				return lane{p.name, func(int) time.Duration {
					s.bd("update", id, "--notes", strconv.FormatInt(time.Now().UnixNano(), 36))
					return p.time(b, strings.Fields(line)...)
				}}
			}
			sideBySide(b, afterWrite(ours, c.ours), afterWrite(bd, c.bds))
		})
	}
	for name, args := range map[string][]string{"first answer": {word}, "whole history": {"index", "--all"}} {
		b.Run(name, func(b *testing.B) {
			sideBySide(b, lane{"ours", func(int) time.Duration {
				ours.dropIndex(b)
				return ours.time(b, args...)
			}}, lane{"export", func(int) time.Duration { return bd.time(b, "export", "--all") }})
		})
	}
	b.Run("footprint", func(b *testing.B) {
		reportFootprint(b, []contender{ours}, []string{"index", "--all"}, []string{word})
	})
}
