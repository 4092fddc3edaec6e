package integration

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// lane is one side of a comparison. turn does a round's work and returns how
// long the part that counts took.
type lane struct {
	name string
	turn func(round int) time.Duration
}

// after returns the lane with prepare before each turn.
func (l lane) after(prepare func()) lane {
	return lane{l.name, func(round int) time.Duration {
		prepare()
		return l.turn(round)
	}}
}

// reportMedians runs the lanes and returns their medians by name, in milliseconds.
// They take turns to go first, so that a busy machine and a warm processor cache
// treat them alike.
func reportMedians(b *testing.B, lanes ...lane) map[string]float64 {
	samples := make([][]time.Duration, len(lanes))
	for round := 0; b.Loop(); round++ {
		for k := range lanes {
			k = (k + round) % len(lanes)
			samples[k] = append(samples[k], lanes[k].turn(round))
		}
	}
	medians := map[string]float64{}
	for k, times := range samples {
		slices.Sort(times)
		median := (times[len(times)/2] + times[(len(times)-1)/2]) / 2
		name := lanes[k].name
		medians[name] = median.Seconds() * 1000
		b.ReportMetric(medians[name], name+"-ms")
	}
	b.ReportMetric(0, "ns/op") // It would add up the lanes and their preparation.
	return medians
}

// contender is a program under measurement, with a cache of its own.
type contender struct {
	name  string
	argv  []string
	cache string
	s     *sandbox
}

func (s *sandbox) contender(name string, argv ...string) contender {
	// Looked up now, or each run would pay for env(1).
	program, err := exec.LookPath(argv[0])
	check(s.t, err)
	program, err = filepath.Abs(program)
	check(s.t, err)
	cache := filepath.Join(s.cache, name)
	return contender{name, append([]string{program}, argv[1:]...), cache, s.with("XDG_CACHE_HOME=" + cache)}
}

func (c contender) command(args ...string) *exec.Cmd {
	return c.s.command(c.argv[0], slices.Concat(c.argv[1:], args)...)
}

// time runs the program, which has to succeed. Its output is discarded.
func (c contender) time(b *testing.B, args ...string) time.Duration {
	b.Helper()
	var stderr strings.Builder
	cmd := c.command(args...)
	cmd.Stdout, cmd.Stderr = io.Discard, &stderr // through a pipe, as a caller reads it
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s %q: %v: %s", c.name, args, err, &stderr)
	}
	return time.Since(start)
}

// lane runs the program with the same arguments in each round.
func (c contender) lane(b *testing.B, args ...string) lane {
	return lane{c.name, func(int) time.Duration { return c.time(b, args...) }}
}

// warm leaves the index built and in the page cache.
func (c contender) warm(b *testing.B, args ...string) {
	b.Helper()
	c.time(b, args...)
	c.time(b, args...)
}

func (c contender) dropIndex(b *testing.B) { check(b, os.RemoveAll(c.cache)) }

const gnuTime = "/usr/bin/time"

// peak runs the program once and returns its greatest resident size in MB. It
// takes GNU time: Linux would charge a child of ours with our own peak.
func (c contender) peak(b *testing.B, args ...string) float64 {
	report := filepath.Join(c.s.root, "peak")
	c.argv = append([]string{gnuTime, "-f", "%M", "-o", report}, c.argv...)
	c.time(b, args...)
	kib, err := strconv.ParseFloat(strings.TrimSpace(c.s.read(report)), 64)
	check(b, err)
	return kib * 1024 / 1e6
}

// indexSize returns the size of the program's cache in MB.
func (c contender) indexSize(b *testing.B) float64 {
	var size int64
	check(b, filepath.WalkDir(c.cache, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	}))
	return float64(size) / 1e6
}

// reportFootprint reports, for each of programs, the peak memory of a first
// run and of a second, and the size of the index they leave: the worst of
// all rounds.
func reportFootprint(b *testing.B, programs []contender, first, second []string) {
	if exec.Command(gnuTime, "-f", "%M", "true").Run() != nil {
		b.Skip("needs GNU time at " + gnuTime)
	}
	worst := map[string]float64{}
	note := func(unit string, size float64) { worst[unit] = max(worst[unit], size) }
	for b.Loop() {
		for _, p := range programs {
			p.dropIndex(b)
			note(p.name+"-build-MB", p.peak(b, first...))
			note(p.name+"-query-MB", p.peak(b, second...))
			note(p.name+"-index-MB", p.indexSize(b))
		}
	}
	for unit, size := range worst {
		b.ReportMetric(size, unit)
	}
	b.ReportMetric(0, "ns/op")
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
