package stdio

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// calls holds the requests that await their reply, and knows their order.
type calls struct {
	mu      sync.Mutex
	pending map[jsonrpc.ID]*call
	// started counts the calls read.
	started int
}

type call struct {
	reply *reply
	// extra reaches the call's handler, and so identifies the call to Turn.
	extra  *sdk.RequestExtra
	serial int
	// endless is set for a subscription, which is answered only when it is ended.
	endless bool
	// readOnly is closed if the call turns out to change nothing; done, when it is answered.
	readOnly, done chan struct{}
}

// start notes that r owes req an answer. It returns false if req's id is in use.
func (cs *calls) start(req *jsonrpc.Request, r *reply) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.pending[req.ID] != nil {
		return false
	}
	cs.started++
	k := &call{
		reply: r, extra: new(sdk.RequestExtra), serial: cs.started, endless: req.Method == "subscriptions/listen",
		readOnly: make(chan struct{}), done: make(chan struct{}),
	}
	req.Extra = k.extra
	cs.pending[req.ID] = k
	return true
}

// finish removes and returns the call that msg answers, or nil.
func (cs *calls) finish(msg jsonrpc.Message) *call {
	response, ok := msg.(*jsonrpc.Response)
	if !ok {
		return nil
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	answered := cs.pending[response.ID]
	delete(cs.pending, response.ID)
	return answered
}

// running returns the calls that have no reply yet and will get one.
func (cs *calls) running() []*call {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(cs.pending)), func(k *call) bool { return k.endless })
}

// Turn makes calls take effect in the order they were sent, though the SDK
// starts them all at once. The handler of req calls it first, and once. If the
// call changes something, Turn waits for all earlier calls; if not, only for the
// earlier ones that do.
func (c *Conn) Turn(ctx context.Context, req sdk.Request, changes bool) error {
	running := c.calls.running()
	self := running[slices.IndexFunc(running, func(k *call) bool { return k.extra == req.GetExtra() })]
	if !changes {
		close(self.readOnly)
	}
	for _, k := range running {
		if k.serial >= self.serial {
			continue
		}
		mayOverlap := k.readOnly
		if changes {
			mayOverlap = nil
		}
		select {
		case <-mayOverlap:
		case <-k.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
