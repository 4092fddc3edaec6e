// Package query is the core: a request goes in and an answer comes out. The
// command line and the MCP server are adapters over it, so defaults and
// validation live here. Each command has a file, and reads a corpus.Corpus.
package query

import (
	"cmp"
	"context"

	"bd-explore/indexer"
	"bd-explore/query/corpus"
	"bd-explore/query/usage"
)

// Service answers requests. It is safe for concurrent use.
type Service struct {
	pool *indexer.Pool
}

// New returns a Service that answers from the indexes of pool.
func New(pool *indexer.Pool) *Service { return &Service{pool} }

// Scope says which state of which stores a request is about.
type Scope struct {
	// Stores holds repositories, .beads directories or exports. With none, one is looked for.
	Stores []string
	// Everywhere adds the stores that those name.
	Everywhere bool
	// At is a revision, a date, "now" or "all"; "" is the command's default.
	At string
	// Rebuild throws the stores' indexes away first.
	Rebuild bool
	// Progress, if set, is told how far a long indexing has come.
	Progress func(done, total int64)
}

func (scope Scope) stores() corpus.Stores {
	return corpus.Stores{Paths: scope.Stores, Everywhere: scope.Everywhere}
}

// OneStore is the check of a command that cannot answer for several stores.
func (scope Scope) OneStore(command string) error {
	if scope.stores().Several() {
		return usage.Errorf("%s reads one store, so give --store at most once and leave out --everywhere", command)
	}
	return nil
}

// at returns which state a scope asks for.
func (s *Service) at(scope Scope, otherwise indexer.At) indexer.At {
	return indexer.ParseAt(cmp.Or(scope.At, s.pool.Env.Get("BD_EXPLORE_AT")), otherwise)
}

// serve calls f with the session of a scope.
func serve[A any](ctx context.Context, s *Service, scope Scope, f func(*corpus.Session) (A, error)) (a A, err error) {
	err = s.pool.Serve(ctx, indexer.Options{Rebuild: scope.Rebuild, Progress: scope.Progress}, func(indexes *indexer.Session) error {
		session, err := corpus.NewSession(ctx, indexes, scope.stores())
		if err != nil {
			return err
		}
		a, err = f(session)
		return session.ExplainUnknown(err)
	})
	return a, err
}

// ask calls f with the corpus that a scope asks for. ids names the beads that the request is about.
func ask[A any](ctx context.Context, s *Service, scope Scope, otherwise indexer.At, ids corpus.IDs, f func(*corpus.Corpus) (A, error)) (A, error) {
	return askWith(ctx, s, scope, corpus.At(s.at(scope, otherwise)), ids, f)
}

// askWith is ask for a command that says itself what it reads of each store.
func askWith[A any](ctx context.Context, s *Service, scope Scope, read corpus.Reader, ids corpus.IDs, f func(*corpus.Corpus) (A, error)) (A, error) {
	return serve(ctx, s, scope, func(session *corpus.Session) (a A, err error) {
		c, err := session.Open(read, ids)
		if err != nil {
			return a, err
		}
		return f(c)
	})
}

// askAbout is ask for a command that is about one bead.
func askAbout[A any](ctx context.Context, s *Service, req BeadRequest, otherwise indexer.At, f func(corpus.Named) (A, error)) (A, error) {
	return ask(ctx, s, req.Scope, otherwise, corpus.IDs{Wanted: []string{req.ID}}, func(c *corpus.Corpus) (a A, err error) {
		found, err := c.Resolve(req.ID)
		if err != nil {
			return a, err
		}
		return f(found[0])
	})
}

// BeadRequest asks about one bead.
type BeadRequest struct {
	Scope
	ID string
}

// defaultLimit is the number of hits, picks or related beads.
const defaultLimit = 5

// checkLimit checks a request's limit, in which 0 is the default.
func checkLimit(limit int) error {
	if limit < 0 {
		return usage.Errorf("the limit must be at least 1")
	}
	return nil
}
