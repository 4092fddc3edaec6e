package query

import (
	"bd-explore/query/code"
	"bd-explore/query/filter"
	"bd-explore/query/usage"
)

// Names that the adapters have yet to take from their new packages.
type (
	Filter     = filter.Filter
	UsageError = usage.Error
	PathError  = code.PathError
)

// Likewise.
var (
	Filters = filter.All
	Parse   = filter.Parse
	Usagef  = usage.Errorf
)
