package integration

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkStores times a warm question over 20 repositories of 1,000 beads,
// beside the same question on one repository with all of them.
func BenchmarkStores(b *testing.B) {
	const stores, each = 20, 1000
	s := newSandbox(b)
	export := generatedExport(stores * each)
	s.commit(export, "Add the store")
	var flags, paths []string
	for part := range slices.Chunk(slices.Collect(bytes.Lines(export)), each) {
		dir := fmt.Sprint("../part", len(paths))
		s.git("init", "-q", dir)
		s.in(dir).commit(bytes.Join(part, nil), "Add the store")
		flags = append(flags, "--store", dir)
		paths = append(paths, dir)
	}
	questions := benchQuestions(b)
	question := func(round int) string { return questions[round%len(questions)] }
	p := s.contender("ours", binary)
	p.warm(b, question(0))
	p.warm(b, append(flags, question(0))...)
	compare := func(b *testing.B, one, several func(round int) time.Duration) {
		medians := reportMedians(b, []lane{{"one", one}, {"several", several}})
		b.ReportMetric(medians["several"]/medians["one"], "times-one")
	}

	b.Run("question", func(b *testing.B) {
		compare(b,
			func(round int) time.Duration { return p.time(b, question(round)) },
			func(round int) time.Duration { return p.time(b, append(flags, question(round))...) })
	})
	b.Run("mcp", func(b *testing.B) {
		call := startServer(b, p)
		compare(b,
			func(round int) time.Duration { return call(toolArgs{"query": question(round)}) },
			func(round int) time.Duration { return call(toolArgs{"query": question(round), "store": paths}) })
	})
}
