package integration

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	storesFlag   = flag.String("store", "", "`exports` to compare with the baseline on, separated as in PATH")
	baselineFlag = flag.String("baseline", "", "the `command` to compare with: it takes a question, --blast ID or --mcp, and indexes into XDG_CACHE_HOME")
)

// BenchmarkBaseline compares us with another program, in a repository that has only a store.
func BenchmarkBaseline(b *testing.B) {
	if *storesFlag == "" || *baselineFlag == "" {
		b.Skip("needs -store and -baseline")
	}
	for _, path := range filepath.SplitList(*storesFlag) {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".jsonl"), func(b *testing.B) {
			export, err := os.ReadFile(path)
			check(b, err)
			benchmarkStore(b, export)
		})
	}
}

func benchmarkStore(b *testing.B, export []byte) {
	s := newSandbox(b)
	s.git("config", "gc.auto", "0")
	s.commit(export, "Add the store")
	questions := benchQuestions
	programs := []contender{s.contender("ours", binary), s.contender("baseline", strings.Fields(*baselineFlag)...)}
	// compare gives each program a lane. They start warm unless the lane sees to it.
	compare := func(name string, laneOf func(*testing.B, contender) lane) {
		b.Run(name, func(b *testing.B) {
			var lanes []lane
			for _, p := range programs {
				lanes = append(lanes, laneOf(b, p))
			}
			medians := reportMedians(b, lanes...)
			b.ReportMetric(medians["baseline"]/medians["ours"], "times-faster")
		})
	}
	ask := func(b *testing.B, p contender, round int) time.Duration {
		return p.time(b, questions[round%len(questions)])
	}

	compare("question", func(b *testing.B, p contender) lane {
		p.warm(b, questions[0])
		return lane{p.name, func(round int) time.Duration { return ask(b, p, round) }}
	})
	compare("blast", func(b *testing.B, p contender) lane {
		id := busiestBlocker(export)
		p.warm(b, "--blast", id)
		return lane{p.name, func(int) time.Duration { return p.time(b, "--blast", id) }}
	})
	compare("mcp", func(b *testing.B, p contender) lane {
		p.warm(b, questions[0])
		call := startServer(b, p)
		call(toolArgs{"query": questions[0]})
		return lane{p.name, func(round int) time.Duration {
			return call(toolArgs{"query": questions[round%len(questions)]})
		}}
	})
	compare("build", func(b *testing.B, p contender) lane {
		return lane{p.name, func(round int) time.Duration {
			p.dropIndex(b)
			return ask(b, p, round)
		}}
	})
	b.Run("footprint", func(b *testing.B) { reportFootprint(b, programs, questions[:1], questions[:1]) })
	editions := 0
	compare("commit", func(b *testing.B, p contender) lane {
		p.warm(b, questions[0])
		// Each turn has a commit of its own, so that every program meets an
		// export just written. It is always the same three beads that differ.
		return lane{p.name, func(round int) time.Duration {
			editions++
			s.commit(retitled(export, editions), "Edit three beads")
			return ask(b, p, round)
		}}
	})
}
