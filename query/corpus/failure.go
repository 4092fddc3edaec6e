package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// failure is why a store cannot be read. store is its name, unless that goes without saying.
type failure struct {
	store string
	err   error
}

type failures []failure

func (f failure) named() error {
	if f.store == "" {
		return f.err
	}
	return fmt.Errorf("%s: %w", f.store, f.err)
}

func (list failures) warnings() (warnings []string) {
	for _, f := range list {
		warnings = withNew(warnings, "a store is left out: "+f.named().Error())
	}
	return warnings
}

// asError says why no store can be read. A cause that they share is the request's, and is told once.
func (list failures) asError() error {
	first := list[0].err
	if !slices.ContainsFunc(list, func(f failure) bool { return f.err.Error() != first.Error() }) {
		return first
	}
	var errs []error
	for _, f := range list {
		if errors.Is(f.err, context.Canceled) {
			return f.err
		}
		errs = append(errs, f.named())
	}
	return fmt.Errorf("none of the stores can be read:\n%w", errors.Join(errs...))
}

// ExplainUnknown adds to an error for an unknown id that a store was left out, if one was.
func (s *Session) ExplainUnknown(err error) error {
	if IsUnknownID(err) && len(s.leftOut) > 0 {
		return fmt.Errorf("%w; %s", err, s.leftOut.warnings()[0])
	}
	return err
}

// withNew returns list with those of texts that it lacks. It leaves list as it is.
func withNew(list []string, texts ...string) []string {
	for _, text := range texts {
		if !slices.Contains(list, text) {
			list = append(slices.Clip(list), text)
		}
	}
	return list
}
