package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"bd-explore/indexer"
	"bd-explore/internal/environ"
	"bd-explore/mcp/stdio"
	"bd-explore/query"
)

const (
	hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"roots":{}},"clientInfo":{"name":"t","version":"1"}}}` + "\n"
	// stateless stands in for hello, in each request.
	stateless = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"t","version":"1"}`
)

// request calls a tool, with meta as the members of its _meta.
func request(id int, name, meta string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"query":"x"},"_meta":{%s}}}`+"\n", id, name, meta)
}

type probeArgs struct {
	Query string `json:"query"`
}

// probe runs a session with one more tool, named probe.
func probe(tb testing.TB, log io.Writer, in io.Reader, out io.Writer, run func(*call, context.Context, probeArgs) (string, error)) {
	s := newServer(Config{Log: log}, stdio.New(in, out))
	add(s, tool{name: "probe"}, run)
	if err := s.sdk.Run(tb.Context(), s.conn); err != nil {
		tb.Error(err)
	}
}

func TestPanicCostsOneReply(t *testing.T) {
	t.Parallel()
	var out, log bytes.Buffer
	input := hello + request(1, "probe", `"boom":true`) + request(2, "probe", "")
	probe(t, &log, strings.NewReader(input), &out, func(c *call, _ context.Context, _ probeArgs) (string, error) {
		if c.req.Params.Meta["boom"] != nil {
			panic("boom")
		}
		return "fine", nil
	})
	for _, want := range []string{`"id":1,"error":{"code":-32603,"message":"bd-explore has a bug (boom)`, `"id":2,"result":{"content":[{"type":"text","text":"fine"}]`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("missing %s in:\n%s", want, &out)
		}
	}
	if !strings.Contains(log.String(), "server_test.go") {
		t.Errorf("the log has no stack:\n%s", &log)
	}
}

func TestProgress(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		input := hello + request(1, "probe", `"progressToken":"p"`) + request(2, "probe", "")
		probe(t, io.Discard, strings.NewReader(input), &out, func(c *call, ctx context.Context, _ probeArgs) (string, error) {
			report := c.progress(ctx)
			if report == nil {
				return "", nil
			}
			for _, step := range [][2]int64{{1, 10}, {3, 10}, {5, 10}, {7, 10}, {7, 10}, {7, 15}, {12, 15}} {
				time.Sleep(progressInterval / 2)
				report(step[0], step[1])
			}
			return "", nil
		})
		var got []string
		for line := range strings.Lines(out.String()) {
			var msg struct {
				Params *struct {
					ProgressToken   string
					Progress, Total int
				}
			}
			if err := json.Unmarshal([]byte(line), &msg); err != nil {
				t.Fatal(err)
			}
			if msg.Params != nil {
				got = append(got, fmt.Sprint(*msg.Params))
			}
		}
		if want := []string{"{p 3 10}", "{p 7 10}", "{p 12 15}"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestClientThatNeverGivesItsRoots(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		probe(t, io.Discard, strings.NewReader(hello+request(1, "probe", "")+request(2, "probe", stateless)), &out, func(c *call, ctx context.Context, _ probeArgs) (string, error) {
			return c.storeInRoots(ctx)
		})
		if got := out.String(); !strings.Contains(got, `"roots/list"`) || strings.Count(got, "absolute path as workspace_root") != 2 {
			t.Errorf("got %s", got)
		}
	})
}

func TestLocalPath(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ uri, goos, want string }{
		{"file:///my%20repo", "linux", "/my repo"},
		{"file://localhost/a", "darwin", "/a"},
		{"file:///c%3A/work", "windows", "c:/work"},
		{"file://elsewhere/a", "linux", ""},
		{"vscode-vfs:///a", "linux", ""},
		{"file:///%", "linux", ""},
	} {
		if got := localPath(c.uri, c.goos); got != c.want {
			t.Errorf("localPath(%q, %s) = %q, want %q", c.uri, c.goos, got, c.want)
		}
	}
}

// FuzzSession checks that no message ends a session or is answered with anything but JSON.
func FuzzSession(f *testing.F) {
	for _, seed := range []string{
		hello, request(1, "bd_explore", strings.Replace(stateless, "roots", "other", 1)), "[" + strings.TrimSpace(request(1, "bd_explore", `"progressToken":1`)) + ",5]",
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":null}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"cursor":"AA=="}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":{}}}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"bd_explore","arguments":{"query":"x"},"inputResponses":{"roots":null}}}`,
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	env := environ.Env{"HOME=" + dir}
	f.Fuzz(func(t *testing.T, message string) {
		if lower := strings.ToLower(message); strings.Contains(lower, "content-") || strings.Contains(lower, "store") {
			t.Skip("framing has its own target, and a store would be a real path")
		}
		var out, log bytes.Buffer
		config := Config{Service: query.New(indexer.NewPool(indexer.Config{Dir: dir, Env: env, Now: time.Now})), Dir: dir, Env: env, Log: &log}
		input := strings.Replace(hello, `"roots":{}`, "", 1) + message + "\n" + `{"jsonrpc":"2.0","id":"last","method":"ping"}`
		if err := Serve(t.Context(), config, strings.NewReader(input), &out); err != nil || log.Len() > 0 {
			t.Fatal(err, log.String())
		}
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("wrote %q", line)
			}
		}
		if !strings.Contains(out.String(), `"id":"last"`) {
			t.Errorf("the last call has no reply:\n%s", &out)
		}
	})
}

// BenchmarkCall times a round trip through pipes to a tool that does no work.
func BenchmarkCall(b *testing.B) {
	const line = "    The daemon kept its socket open after \"git pull\" ── see bd-a1f.\n"
	for _, c := range []struct {
		name, hello, meta string
		size              int
	}{
		{"2025-11-25/2kB", hello, "", 2000}, {"2025-11-25/24kB", hello, "", 24000},
		{"2026-07-28/2kB", "", stateless, 2000}, {"2026-07-28/24kB", "", stateless, 24000},
	} {
		b.Run(c.name, func(b *testing.B) {
			in, toServer, _ := os.Pipe()
			fromServer, out, _ := os.Pipe()
			var serving sync.WaitGroup
			defer serving.Wait()
			defer func() { _ = toServer.Close() }()
			text := strings.Repeat(line, c.size/len(line))
			serving.Go(func() {
				probe(b, io.Discard, in, out, func(c *call, _ context.Context, _ probeArgs) (string, error) {
					shownBytes(c.req.ClientInfo())
					return text, nil
				})
			})
			replies := bufio.NewReaderSize(fromServer, 1<<16)
			roundTrip := func(message string) int {
				_, _ = toServer.WriteString(message)
				reply, _ := replies.ReadSlice('\n')
				return len(reply)
			}
			if c.hello != "" {
				roundTrip(c.hello)
			}
			b.ReportAllocs()
			for message := request(1, "probe", c.meta); b.Loop(); {
				if n := roundTrip(message); n < len(text) {
					b.Fatalf("a reply of %d bytes", n)
				}
			}
		})
	}
}
