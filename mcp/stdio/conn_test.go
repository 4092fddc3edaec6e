package stdio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"

func ping(id any) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%#v,"method":"ping"}`, id) }

// work calls a tool that takes some seconds.
func work(id, seconds int, changes bool) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"work","arguments":{"ID":%d,"Seconds":%d,"Changes":%t}}}`, id, id, seconds, changes)
}

// serve runs a session to its end. It returns the second at which each piece of work began.
func serve(ctx context.Context, in io.Reader, out io.Writer) (map[int]int, error) {
	conn := New(in, out)
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	var mu sync.Mutex
	start, began := time.Now(), map[int]int{}
	type args struct {
		ID, Seconds int
		Changes     bool
	}
	sdk.AddTool(server, &sdk.Tool{Name: "work"}, func(ctx context.Context, req *sdk.CallToolRequest, a args) (*sdk.CallToolResult, any, error) {
		if err := conn.Turn(ctx, req, a.Changes); err != nil {
			return nil, nil, err
		}
		mu.Lock()
		began[a.ID] = int(time.Since(start).Seconds())
		mu.Unlock()
		time.Sleep(time.Duration(a.Seconds) * time.Second)
		return nil, nil, ctx.Err()
	})
	return began, server.Run(ctx, conn)
}

// summary reduces a reply to "ID:ok" or "ID:CODE", and a batch to a sorted list of those.
func summary(t *testing.T, body string) string {
	t.Helper()
	var batch []json.RawMessage
	if json.Unmarshal([]byte(body), &batch) == nil {
		var parts []string
		for _, part := range batch {
			parts = append(parts, summary(t, string(part)))
		}
		slices.Sort(parts)
		return fmt.Sprint(parts)
	}
	var reply struct {
		ID     json.RawMessage
		Method string
		Error  *struct{ Code int }
		Result struct{ IsError bool }
	}
	switch err := json.Unmarshal([]byte(body), &reply); {
	case err != nil:
		t.Fatalf("%v in %s", err, body)
	case reply.Method != "":
		return reply.Method
	case reply.Error != nil:
		return fmt.Sprintf("%s:%d", reply.ID, reply.Error.Code)
	case reply.Result.IsError:
		return string(reply.ID) + ":failed"
	}
	return string(reply.ID) + ":ok"
}

func TestReplies(t *testing.T) {
	t.Parallel()
	const notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"in kind":       {headed(work(1, 1, false)) + ping("b") + "\n" + headed("{no"), []string{"header 1:ok", `line "b":ok`, "header :-32700"}},
		"work at EOF":   {work(1, 60, false) + "\n" + work(2, 1, false), []string{"line 1:ok", "line 2:ok"}},
		"no version":    {`{"id":7,"method":"ping"}` + "\n" + ping(8), []string{"line 7:-32600", "line 8:ok"}},
		"no method":     {`{"jsonrpc":"2.0","id":"x"}`, []string{`line "x":-32600`}},
		"odd id":        {`{"jsonrpc":"2.0","id":{},"method":"ping"}`, []string{"line :-32600"}},
		"not an object": {"null\n5\n", []string{"line :-32600", "line :-32600"}},
		"stray reply":   {`{"jsonrpc":"2.0","id":9,"result":null}`, nil},
		"id in use":     {work(1, 1, false) + "\n" + ping(1), []string{"line 1:ok", "line :-32600"}},
		"oversize":      {`{"id":3,"params":` + object(MaxMessage) + "}\n" + ping(4), []string{"line 3:-32600", "line 4:ok"}},
		"batch":         {"[" + work(1, 1, false) + "," + notice + ",5," + ping(2) + "]", []string{"line [1:ok 2:ok :-32600]"}},
		"silent batch":  {"[" + notice + "]", nil},
		"empty batch":   {headed("[]"), []string{"header :-32600"}},
		"huge batch":    {"[" + strings.Repeat("1,", maxBatch) + "1]", []string{"line :-32600"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				var out bytes.Buffer
				if _, err := serve(t.Context(), strings.NewReader(hello+c.input), &out); err != nil {
					t.Fatal(err)
				}
				var got []string
				for _, frame := range scan(t, &out) {
					kind, body, _ := strings.Cut(frame, " ")
					got = append(got, kind+" "+summary(t, body))
				}
				want := append([]string{"line 0:ok"}, c.want...)
				slices.Sort(got)
				slices.Sort(want)
				if !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		})
	}
}

func TestSubscriptionDoesNotHoldTheSessionOpen(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		listen := `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},"_meta":{` +
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n"
		var out bytes.Buffer
		if _, err := serve(t.Context(), strings.NewReader(listen+work(2, 1, true)), &out); err != nil {
			t.Fatal(err)
		}
		if got := out.String(); !strings.Contains(got, "subscriptions/acknowledged") || !strings.Contains(got, `"id":2,"result"`) {
			t.Errorf("got %s", got)
		}
	})
}

func TestTurns(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		input := strings.Join([]string{
			work(1, 10, false), work(2, 5, false), // together
			work(3, 10, true),
			work(4, 10, true), `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}}`,
			work(5, 10, false), work(6, 10, false),
		}, "\n")
		began, err := serve(t.Context(), strings.NewReader(hello+input), io.Discard)
		if got, want := fmt.Sprint(began), "map[1:0 2:0 3:10 5:20 6:20]"; err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	})
}

func TestEndsWhileInputIsOpen(t *testing.T) {
	t.Parallel()
	gone := errors.New("the client is gone")
	for _, want := range []error{gone, context.DeadlineExceeded} {
		synctest.Test(t, func(t *testing.T) {
			silent, input := io.Pipe()
			defer func() { _ = input.Close() }()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			out := io.Discard
			if errors.Is(want, gone) {
				r, w := io.Pipe()
				r.CloseWithError(gone)
				out = w
			}
			if _, err := serve(ctx, io.MultiReader(strings.NewReader(hello+work(1, 1, false)+"\n"), silent), out); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		})
	}
}
