// Package stdio carries an MCP session over a pair of streams. It stands in for
// the SDK's transport in order to promise that
//
//   - a message may be a line or have a Content-Length header, and is answered in kind;
//   - a bad or oversize message costs one error reply, and the session goes on;
//   - every call read before the end of the input is answered before the session ends.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Conn is both the SDK's Transport and the one Connection that it makes.
type Conn struct {
	in *scanner
	// incoming is closed, after readErr is set, once no more can come of the input.
	incoming chan jsonrpc.Message
	readErr  error
	closed   chan struct{}
	close    func()

	writing sync.Mutex
	out     io.Writer

	calls calls

	// mu guards framing and every reply.
	mu sync.Mutex
	// framing is that of the latest message. The server's own messages take it.
	framing framing
}

// reply collects what is owed for one frame: one message, or for a batch several.
type reply struct {
	framing framing
	batch   bool
	parts   [][]byte
	missing int
}

// New returns a connection that reads in and writes out. It closes neither.
func New(in io.Reader, out io.Writer) *Conn {
	c := &Conn{
		in:       &scanner{in: bufio.NewReaderSize(in, 64<<10), limit: MaxMessage},
		incoming: make(chan jsonrpc.Message),
		closed:   make(chan struct{}),
		out:      out,
		calls:    calls{pending: map[jsonrpc.ID]*call{}},
	}
	c.close = sync.OnceFunc(func() { close(c.closed) })
	return c
}

// Connect implements [sdk.Transport].
func (c *Conn) Connect(context.Context) (sdk.Connection, error) {
	// Reading has its own goroutine because Close cannot interrupt a read of stdin.
	go func() {
		for c.readErr == nil {
			c.readErr = c.receive()
		}
		// The SDK cancels its handlers and drops their replies once Read fails.
		for _, k := range c.calls.running() {
			select {
			case <-k.done:
			case <-c.closed:
			}
		}
		close(c.incoming)
	}()
	return c, nil
}

// receive reads one frame, and passes on or refuses each message in it.
func (c *Conn) receive() error {
	f, err := c.in.next()
	if err != nil {
		return err
	}
	// The frame counts as a missing part, lest a batch be answered before all of it is read.
	r := &reply{framing: f.framing, missing: 1}
	bodies := []json.RawMessage{f.body}
	if f.fault != nil {
		return c.settle(r, refusal(f.body, f.fault))
	}
	if f.body[0] == '[' {
		bodies, f.fault = split(f.body)
		if f.fault != nil {
			return c.settle(r, refusal(nil, f.fault))
		}
		r.batch = true
	}
	for _, body := range bodies {
		if msg := c.admit(r, body); msg != nil {
			select {
			case c.incoming <- msg:
			case <-c.closed:
				return io.EOF
			}
		}
	}
	return c.settle(r, nil)
}

// admit decodes a message and notes what r owes for it. It returns nil for one
// that it has refused.
func (c *Conn) admit(r *reply, body []byte) jsonrpc.Message {
	msg, fault := decode(body)
	c.mu.Lock()
	defer c.mu.Unlock()
	if fault != nil {
		r.parts = append(r.parts, refusal(body, fault))
		return nil
	}
	c.framing = r.framing
	req, ok := msg.(*jsonrpc.Request)
	if !ok || !req.IsCall() {
		return msg
	}
	if !c.calls.start(req, r) {
		// Without the id, which would pass this off as the answer to the earlier call.
		r.parts = append(r.parts, refusal(nil, invalid("the id %v belongs to a call that is still running; give each call its own", req.ID.Raw())))
		return nil
	}
	r.missing++
	return msg
}

// settle supplies one missing part of r, which may be nil, and sends r if that was the last.
func (c *Conn) settle(r *reply, part []byte) error {
	c.mu.Lock()
	if part != nil {
		r.parts = append(r.parts, part)
	}
	r.missing--
	complete := r.missing == 0 && len(r.parts) > 0
	c.mu.Unlock()
	switch {
	case !complete:
		return nil
	case r.batch:
		return c.send(r.framing, slices.Concat([]byte("["), bytes.Join(r.parts, []byte(",")), []byte("]")))
	}
	return c.send(r.framing, r.parts[0])
}

func (c *Conn) send(f framing, body []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(f.wrap(body))
	return err
}

// Read implements [sdk.Connection].
func (c *Conn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case msg, ok := <-c.incoming:
		if !ok {
			return nil, c.readErr
		}
		return msg, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write implements [sdk.Connection].
func (c *Conn) Write(_ context.Context, msg jsonrpc.Message) error {
	body, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	answered := c.calls.finish(msg)
	if answered == nil {
		c.mu.Lock()
		latest := c.framing
		c.mu.Unlock()
		return c.send(latest, body)
	}
	defer close(answered.done)
	return c.settle(answered.reply, body)
}

// Close implements [sdk.Connection].
func (c *Conn) Close() error {
	c.close()
	return nil
}

// SessionID implements [sdk.Connection]. A pair of streams needs none.
func (c *Conn) SessionID() string { return "" }
