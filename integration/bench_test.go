package integration

// These benchmarks time whole processes, since every hook and question pays for
// a start. With no flags they run on a generated store. To compare:
//
//	go test ./integration -run '^$' -bench . -benchtime 21x \
//		-store /abs/issues.jsonl -questions /abs/questions.txt -baseline /abs/program -history /abs/repository

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var (
	storesFlag    = flag.String("store", "", "exports to benchmark on, separated as in PATH (default: a generated one)")
	questionsFlag = flag.String("questions", "", "a `file` of questions to benchmark with, one a line")
	baselineFlag  = flag.String("baseline", "", "the `command` to compare with: it takes a question, --blast ID or --mcp, and indexes into XDG_CACHE_HOME")
)

func BenchmarkStore(b *testing.B) {
	paths := filepath.SplitList(*storesFlag)
	if len(paths) == 0 {
		b.Run("generated", func(b *testing.B) { benchmarkStore(b, generatedExport(3000)) })
	}
	for _, path := range paths {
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
		call(questions[0])
		return lane{p.name, func(round int) time.Duration { return call(questions[round%len(questions)]) }}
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
	b.Run("hook", func(b *testing.B) {
		ours := programs[0]
		ours.warm(b, questions[0])
		sideBySide(b, lane{"hook", func(round int) time.Duration {
			s.write("code.txt", fmt.Appendln(nil, round))
			s.git("add", "code.txt")
			s.git("commit", "-q", "--allow-empty", "-m", "Change no bead")
			return ours.time(b, "hooks", "run", "post-commit", "--store=.beads")
		}}, lane{"version", func(int) time.Duration { return ours.time(b, "--version") }})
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
func startServer(b *testing.B, p contender) func(question string) time.Duration {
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
	return func(question string) time.Duration {
		quoted, err := json.Marshal(question)
		check(b, err)
		return request("tools/call", fmt.Sprintf(`{"name":"bd_explore","arguments":{"query":%s}}`, quoted))
	}
}

// busiestBlocker returns the bead that blocks most others directly.
func busiestBlocker(export []byte) (id string) {
	blocks := map[string]int{}
	var ids []string
	for line := range bytes.Lines(export) {
		var i struct {
			ID, Status   string
			Dependencies []dependency
		}
		if json.Unmarshal(line, &i) != nil || i.ID == "" || i.Status == "tombstone" {
			continue
		}
		ids = append(ids, i.ID)
		for _, d := range i.Dependencies {
			if d.Type == "blocks" {
				blocks[d.To]++
			}
		}
	}
	for _, candidate := range ids {
		if id == "" || blocks[candidate] > blocks[id] {
			id = candidate
		}
	}
	return id
}

// retitled returns export with the number of an edition in three of its titles.
func retitled(export []byte, edition int) []byte {
	title := regexp.MustCompile(`"title": ?"`)
	var out []byte
	from := 0
	for quarter := 1; quarter <= 3; quarter++ {
		at := max(from, len(export)*quarter/4)
		at += title.FindIndex(export[at:])[1]
		out = fmt.Appendf(append(out, export[from:at]...), "Edition %d: ", edition)
		from = at
	}
	return append(out, export[from:]...)
}

// generatedExport returns n beads, the same each time, whose words are
// distributed as in prose and include those of the default questions.
func generatedExport(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the a of after does why too daemon sync import changes database hook path pull conflict socket timeout slow large long lose")
	for len(words) < 8000 {
		var word []byte
		for range 2 + random.IntN(3) {
			word = append(word, "bdfgklmnprstvz"[random.IntN(14)], "aeiou"[random.IntN(5)])
		}
		words = append(words, string(word))
	}
	zipf := rand.NewZipf(random, 1.1, 4, uint64(len(words)-1))
	prose := func(length int) string {
		var text strings.Builder
		for i := 1; i <= length; i++ {
			text.WriteString(words[zipf.Uint64()])
			if i%14 == 0 {
				text.WriteString(".\n")
			} else {
				text.WriteByte(' ')
			}
		}
		return strings.TrimSpace(text.String())
	}
	issues := make([]issue, n)
	for k := range issues {
		i := issue{
			ID: fmt.Sprint("gen-", k), Title: prose(7), Description: prose(10 + random.IntN(150)),
			Priority: random.IntN(5), Type: []string{"task", "bug", "feature"}[random.IntN(3)],
		}
		if random.IntN(4) > 0 {
			i.Status, i.CloseReason = "closed", prose(12)
		}
		if k > 0 && random.IntN(3) == 0 {
			i.Dependencies = []dependency{{To: fmt.Sprint("gen-", random.IntN(k)), Type: "blocks"}}
		}
		issues[k] = i
	}
	return jsonl(issues...)
}
