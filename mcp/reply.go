package mcp

import (
	"context"
	"math"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/query"
	"bd-explore/query/answer"
	"bd-explore/query/render"
)

// now is the snapshot that includes what is not committed.
const now = "now"

// question makes one request of the core.
type question func(scope query.Scope, budget int) (answer.Answer, error)

// ask puts a question to the store of the call, and writes the answer within
// budget, or if that is 0 within what the client shows.
func (c *call) ask(ctx context.Context, named, at string, budget int, put question) (string, error) {
	size := math.MaxInt
	if budget == 0 {
		budget, size = shown(c.req.ClientInfo())
	}
	found, err := inStore(ctx, c, named, func(path string) (answer.Answer, error) {
		return put(query.Scope{Store: path, At: at, Progress: c.progress(ctx)}, budget)
	})
	if err != nil {
		return "", err
	}
	about := found.About()
	about.Hints = append(about.Hints, c.notes...)
	for {
		text, err := render.WithNotes(found, budget)
		if err != nil || len(text) <= size {
			return text, err
		}
		budget = min(budget*size/len(text), budget*19/20)
	}
}

// shown returns how many characters and bytes of a reply a client puts before
// its model. It cuts a longer one, or replaces it with the name of a file.
func shown(client *sdk.Implementation) (characters, bytes int) {
	var name string
	if client != nil {
		name = strings.ToLower(client.Name)
	}
	switch {
	case strings.Contains(name, "visual studio code"), name == "code - oss", name == "vscodium":
		return 8000, math.MaxInt // its 8,192 counts an emoji twice
	case strings.Contains(name, "copilot"):
		return 9000, math.MaxInt
	case strings.Contains(name, "antigravity"):
		return 10000, 10000
	}
	return render.DefaultBudget, math.MaxInt
}

// progressInterval is the least time before a progress notification, and between two.
const progressInterval = 200 * time.Millisecond

// progress returns a function that tells the client how far indexing has come,
// or nil if it has not asked to be told.
func (c *call) progress(ctx context.Context) func(done, total int64) {
	token := c.req.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	m := meter{last: time.Now()}
	var mu sync.Mutex
	return func(done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		if done, total, due := m.advance(time.Now(), done, total); due {
			// If the client is gone, the reply will find that out.
			_ = c.req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
				ProgressToken: token, Progress: float64(done), Total: float64(total), Message: "indexing beads",
			})
		}
	}
}

// meter turns the counts of successive jobs into one that only grows, as the
// protocol requires: after 7 of 10, 2 of 5 becomes 12 of 15.
type meter struct {
	last time.Time
	// before sums the totals of the earlier jobs.
	before, total, sent int64
}

func (m *meter) advance(at time.Time, done, total int64) (allDone, all int64, due bool) {
	if total != m.total {
		m.before, m.total = m.before+m.total, total
	}
	if m.before+done <= m.sent || at.Sub(m.last) < progressInterval {
		return 0, 0, false
	}
	m.last, m.sent = at, m.before+done
	return m.sent, m.before + total, true
}
