package integration

// These benchmarks time whole processes, since every hook and question pays for
// a start. With no flags they run on generated stores. For the whole table:
//
//	go test ./integration -run '^$' -timeout 0 -bench Commands -benchtime 11x -dolt /abs/repository
//
// To compare with another program, with git, or on stores of your own:
//
//	go test ./integration -run '^$' -timeout 0 -bench 'Store$|History' -benchtime 21x \
//		-store /abs/issues.jsonl -questions /abs/questions.txt -baseline /abs/program -history /abs/repository

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	storesFlag    = flag.String("store", "", "exports to benchmark on, separated as in PATH (default: generated ones)")
	questionsFlag = flag.String("questions", "", "a `file` of questions to benchmark with, one a line")
	baselineFlag  = flag.String("baseline", "", "the `command` to compare with: it takes a question, --blast ID or --mcp, and indexes into XDG_CACHE_HOME")
)

// BenchmarkStore compares us with the baseline, and times a first build.
func BenchmarkStore(b *testing.B) { eachExport(b, []int{3000}, benchmarkStore) }

// eachExport runs a benchmark on the exports that -store names, or else on
// generated ones with the given numbers of beads.
func eachExport(b *testing.B, sizes []int, run func(*testing.B, []byte)) {
	paths := filepath.SplitList(*storesFlag)
	if len(paths) == 0 {
		for _, size := range sizes {
			b.Run(fmt.Sprint(size, "-beads"), func(b *testing.B) { run(b, generatedExport(size)) })
		}
	}
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".jsonl"), func(b *testing.B) {
			export, err := os.ReadFile(path)
			check(b, err)
			run(b, export)
		})
	}
}

func benchmarkStore(b *testing.B, export []byte) {
	s := newSandbox(b)
	s.git("config", "gc.auto", "0")
	s.commit(export, "Add the store")
	questions := benchQuestions(b)
	programs := []contender{s.contender("ours", binary)}
	if *baselineFlag != "" {
		programs = append(programs, s.contender("baseline", strings.Fields(*baselineFlag)...))
	}
	// compare gives each program a lane. They start warm unless the lane sees to it.
	compare := func(name string, laneOf func(*testing.B, contender) lane) {
		b.Run(name, func(b *testing.B) {
			var lanes []lane
			for _, p := range programs {
				lanes = append(lanes, laneOf(b, p))
			}
			sideBySide(b, lanes...)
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

func benchQuestions(b *testing.B) []string {
	text := "why does the daemon lose changes after a pull\nsync conflict status:closed\nslow import of a large database\nsocket path too long\nhook timeout type:bug"
	if *questionsFlag != "" {
		data, err := os.ReadFile(*questionsFlag)
		check(b, err)
		text = string(data)
	}
	return strings.Split(strings.TrimSpace(text), "\n")
}

// startServer starts p's MCP server and returns a function that times a call.
// It speaks the protocol itself, so that no client library's time is counted.
func startServer(b *testing.B, p contender) func(toolArgs) time.Duration {
	cmd := p.command("--mcp")
	stdin, err := cmd.StdinPipe()
	check(b, err)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	replies, id := bufio.NewReaderSize(stdout, 1<<20), 0
	request := func(method, params string) time.Duration {
		id++
		line := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		start := time.Now()
		_, err := io.WriteString(stdin, line)
		check(b, err)
		reply, err := replies.ReadBytes('\n')
		took := time.Since(start)
		check(b, err)
		var parsed struct{ Result *struct{ IsError bool } }
		if json.Unmarshal(reply, &parsed) != nil || parsed.Result == nil || parsed.Result.IsError {
			b.Fatalf("%s answered %s with %s", p.name, line, reply)
		}
		return took
	}
	request("initialize", `{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)
	_, err = io.WriteString(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	check(b, err)
	return func(args toolArgs) time.Duration {
		encoded, err := json.Marshal(args)
		check(b, err)
		return request("tools/call", fmt.Sprintf(`{"name":"bd_explore","arguments":%s}`, encoded))
	}
}
