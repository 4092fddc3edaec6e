package integration

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

var historyFlag = flag.String("history", "", "a `repository` whose export has a history, to benchmark beside git; it is cloned")

// BenchmarkHistory compares us with the git commands that a user would
// otherwise reach for.
func BenchmarkHistory(b *testing.B) {
	if *historyFlag == "" {
		b.Skip("needs -history")
	}
	s := newSandbox(b)
	s.git("clone", "-q", *historyFlag, "../clone")
	s = s.in("../clone")
	questions := benchQuestions(b)
	question := func(round int) string { return questions[round%len(questions)] }
	ours, git := s.contender("ours", binary), s.contender("git", "git")
	// Every name that the export can have had.
	const exports = ".beads/*.jsonl"

	b.Run("index", func(b *testing.B) {
		batch := s.fed(exportBlobs(s)).contender("git", "git")
		sideBySide(b, lane{"ours", func(int) time.Duration {
			ours.dropIndex(b)
			return ours.time(b, "index", "--all")
		}}, lane{"git", func(int) time.Duration { return batch.time(b, "cat-file", "--batch") }})
	})
	b.Run("footprint", func(b *testing.B) {
		reportFootprint(b, []contender{ours}, []string{"index", "--all"}, []string{questions[0], "--at", "all"})
	})
	b.Run("all", func(b *testing.B) {
		ours.warm(b, questions[0], "--at", "all")
		sideBySide(b,
			lane{"ours", func(round int) time.Duration { return ours.time(b, question(round), "--at", "all") }},
			lane{"git", func(round int) time.Duration {
				return git.time(b, "log", "--oneline", "-S"+question(round), "--", exports)
			}})
	})
	b.Run("history", func(b *testing.B) {
		id := busiestBlocker([]byte(s.read(exportPath)))
		ours.warm(b, "history", id)
		sideBySide(b,
			lane{"ours", func(int) time.Duration { return ours.time(b, "history", id) }},
			lane{"git", func(int) time.Duration {
				return git.time(b, "log", "--oneline", `-G"id": ?"`+regexp.QuoteMeta(id)+`"`, "--", exports)
			}})
	})
	b.Run("head", func(b *testing.B) {
		before := s.contender("before", binary)
		ours.time(b, "index", "--all")
		ours.warm(b, questions[0])
		before.warm(b, questions[0])
		sideBySide(b,
			lane{"after", func(round int) time.Duration { return ours.time(b, question(round)) }},
			lane{"before", func(round int) time.Duration { return before.time(b, question(round)) }})
	})
}

// exportBlobs lists the hash of every version of the export, one a line.
func exportBlobs(s *sandbox) []byte {
	var list []byte
	for line := range strings.Lines(s.must("git", "rev-list", "--objects", "HEAD")) {
		hash, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if path == exportPath || path == ".beads/beads.jsonl" || path == ".beads/bd.jsonl" {
			list = fmt.Appendln(list, hash)
		}
	}
	return list
}
