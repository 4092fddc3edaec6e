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

// targets returns the stores that a scope names.
func (scope Scope) targets() indexer.Targets {
	return indexer.Targets{Stores: scope.Stores, Everywhere: scope.Everywhere, Rebuild: scope.Rebuild, Progress: scope.Progress}
}

// OneStore is the check of a command that cannot answer for several stores.
func (scope Scope) OneStore(command string) error {
	if scope.targets().Several() {
		return Usagef("%s reads one store, so give --store at most once and leave out --everywhere", command)
	}
	return nil
}

// at returns which state a scope asks for.
func (s *Service) at(scope Scope) string {
	return cmp.Or(scope.At, s.pool.Env.Get("BD_EXPLORE_AT"))
}
