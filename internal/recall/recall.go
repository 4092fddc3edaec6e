// Package recall is the hook that agent clients run after a tool's call. Like MCP it is
// an adapter: it reads what the agent did from the client's event, asks the core what
// the project's record has to say to that, and replies in the client's format.
//
// It must never hurt. It runs nothing of the agent's, and whatever goes wrong or takes
// too long ends in silence. Most events concern no bead and no store, and those
// open no index and start no program.
package recall

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/cache"
	"bd-explore/indexer/store"
	"bd-explore/internal/plain"
	"bd-explore/query"
	"bd-explore/query/render"
)

// Patience is how long an agent may be kept waiting.
const Patience = 300 * time.Millisecond

// Answer returns the reply to the event in r, which is usually "". Once patience has run out it
// leaves indexing to the background, as a git hook does, and its own work to end with the process.
func Answer(ctx context.Context, r io.Reader, config indexer.Config, patience time.Duration) string {
	// The context has no deadline, since that would kill a bd that holds its database.
	deadline := time.After(patience)
	q, _ := await(deadline, func() *question { return questionOf(ctx, r, config) })
	if q == nil {
		return ""
	}
	found, inTime := await(deadline, func() remark { return q.ask(ctx) })
	if !inTime {
		// If this fails too, the next question does the indexing.
		_, _ = await(time.After(patience), func() error { return indexer.NewPool(q.config).CatchUp(ctx, q.store) })
		return ""
	}
	return q.reply(found)
}

// await returns what f does or, if it panics or is late, nothing.
func await[T any](deadline <-chan time.Time, f func() T) (result T, inTime bool) {
	done := make(chan T, 1)
	go func() {
		var result T
		defer func() {
			_ = recover()
			done <- result
		}()
		result = f()
	}()
	select {
	case result = <-done:
		return result, true
	case <-deadline:
		return result, false
	}
}

// question is an event that the core has to be asked about.
type question struct {
	client Client
	deeds  query.Deeds
	config indexer.Config
	store  *store.Store
	told   told
}

// questionOf returns nil for an event to which there can be nothing to say.
func questionOf(ctx context.Context, r io.Reader, config indexer.Config) *question {
	e, err := readEvent(r, config.Env)
	if err != nil {
		return nil
	}
	client, known := clientOf(e)
	session := cmp.Or(e.Session, e.Conversation)
	root := cache.Root(config.Env)
	if !known || session == "" || root == "" {
		return nil
	}
	done := client.tools[e.Tool](e)
	if len(done.Edited)+len(done.Filed)+len(done.Claimed) == 0 {
		return nil
	}
	// Recall is about the present, whatever state the user has pinned for questions.
	config.Env = config.Env.With(done.env...).Without("BD_EXPLORE_AT")
	// Claude Code gives the directory in which a command ended, so its cd may lead nowhere from there.
	dirs := []string{done.dir, e.dir()}
	i := slices.IndexFunc(dirs, func(dir string) bool { return filepath.IsAbs(dir) && store.Near(dir, config.Env) })
	if i < 0 {
		return nil
	}
	config.Dir = dirs[i]
	st, err := store.Find(store.Options{Dir: config.Dir, Env: config.Env})
	if err != nil {
		return nil
	}
	if st.NeedsBd(ctx) {
		return nil
	}
	return &question{client, done.Deeds, config, st, told{filepath.Join(root, "recall"), session + "\n" + e.Subagent}}
}

// remark is a text, and the topics that it settles.
type remark struct {
	text   string
	topics []string
}

func (q *question) ask(ctx context.Context) remark {
	pool := indexer.NewPool(q.config)
	defer pool.Close()
	found, err := query.New(pool).Recall(ctx, query.RecallRequest{Deeds: q.deeds, Told: q.told.has})
	if err != nil || len(found.Topics) == 0 {
		return remark{}
	}
	return remark{render.Recall(found).String(), found.Topics}
}

// reply notes a remark as told and encodes it, unless another hook has made it meanwhile.
func (q *question) reply(r remark) string {
	if r.text == "" || !q.told.add(r.topics[0]) {
		return ""
	}
	for _, topic := range r.topics[1:] {
		q.told.add(topic)
	}
	q.told.tidy(q.config.Now())
	encoded, _ := plain.JSON(q.client.reply(r.text)) // strings always encode
	return encoded
}
