// Package query is the core: a request goes in and an answer comes out. The
// command line and the MCP server are adapters over it, so defaults and
// validation live here. It asks indexer for states, and knows nothing of where
// they come from.
package query

import (
	"cmp"

	"bd-explore/indexer"
)

// Service answers requests. It is safe for concurrent use.
type Service struct {
	pool *indexer.Pool
}

// New returns a Service that answers from the indexes of pool.
func New(pool *indexer.Pool) *Service { return &Service{pool} }

// with calls f with the indexer of the store that scope names.
func (s *Service) with(scope Scope, f func(*indexer.Indexer) error) error {
	return s.pool.With(indexer.Target{Store: scope.Store, Rebuild: scope.Rebuild, Progress: scope.Progress}, f)
}

// at returns which state a scope asks for.
func (s *Service) at(scope Scope) string {
	return cmp.Or(scope.At, s.pool.Env.Get("BD_EXPLORE_AT"))
}
