// Package health says when a store's sources cannot be taken at their word, and
// what to do about it. It words the warnings and the advice; it mends nothing.
package health

import (
	"slices"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// Checker examines one store.
type Checker struct {
	store   *store.Store
	sources *source.Sources
	cache   *cache.Cache
	// env is the one in which the advice will be run.
	env environ.Env
}

// New returns the checker of a store.
func New(st *store.Store, sources *source.Sources, c *cache.Cache, env environ.Env) *Checker {
	return &Checker{store: st, sources: sources, cache: c, env: env}
}

// OfHistory returns the warnings of a history, given the gaps in its timeline.
func (c *Checker) OfHistory(gaps []string) []string {
	if c.sources.WhyNoDolt == nil {
		return gaps
	}
	return append(slices.Clip(gaps), c.sources.ErrNoDolt().Error())
}

// OfCommit returns the warnings of any commit that was asked for.
func (c *Checker) OfCommit() []string {
	if c.sources.WhyNoDolt == nil || c.sources.ExportIsCurrent {
		return nil
	}
	return []string{"this is the export that git has, which bd does not keep current; " + c.sources.ErrNoDolt().Error()}
}

// day writes a time as a date.
func day(t time.Time) string { return t.Format(time.DateOnly) }
