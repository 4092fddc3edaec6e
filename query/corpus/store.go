package corpus

import (
	"context"

	"bd-explore/indexer"
	"bd-explore/indexer/timeline"
)

// Store is one store within a request.
type Store struct {
	Index *indexer.Store
	// Label is the store's name if the answer is to say which store its beads are from, and otherwise "".
	Label   string
	session *Session
	// opened holds what has been read, and failed why something could not be.
	opened map[indexer.At]*Beads
	failed map[indexer.At]error
	// warnings and hints are what the request has found to say, beyond those of the state.
	warnings, hints []string
	// askedAs holds the former ids that the request has used, under the current ones.
	askedAs map[string]string
}

func newStore(s *Session, index *indexer.Store) *Store {
	return &Store{
		Index: index, Label: index.Name(), session: s,
		opened: map[indexer.At]*Beads{}, failed: map[indexer.At]error{}, askedAs: map[string]string{},
	}
}

// Context returns the request's context.
func (st *Store) Context() context.Context { return st.session.ctx }

// Open returns the beads that at names.
func (st *Store) Open(at indexer.At) (*Beads, error) {
	if st.opened[at] == nil && st.failed[at] == nil {
		if state, err := st.Index.Open(st.Context(), at); err != nil {
			st.failed[at] = err
		} else {
			st.opened[at] = st.Beads(state)
		}
	}
	return st.opened[at], st.failed[at]
}

// Beads returns the beads of one of the store's states.
func (st *Store) Beads(state *indexer.State) *Beads {
	b := &Beads{Snapshot: state.Snapshot, State: state, Store: st}
	b.Graph = b.graphOf(graphSource{b})
	b.Since = newSince(b)
	if state.Past == nil {
		b.era = moment{b}
	} else {
		b.era = newAllTime(b)
	}
	return b
}

// Ever returns all that the store has ever held, or nil if it has no history.
// It indexes the history if need be, so a plain question must not come this way.
func (st *Store) Ever() *Beads {
	all, _ := st.Open(indexer.All) // where there is no history to read, nothing was renamed or deleted
	return all
}

// Names returns the renames, which only the history knows. See Ever.
func (st *Store) Names() timeline.Names {
	if ever := st.Ever(); ever != nil {
		return ever.State.Past.Names
	}
	return timeline.Names{}
}

// KnownHistory returns Ever if that is indexed already, and otherwise nil. It depends
// on the cache, so it may serve only a hint, and what is warned of in it goes nowhere.
func (st *Store) KnownHistory() *Beads {
	state := st.Index.KnownPast(st.Context())
	if state == nil {
		return nil
	}
	quiet := newStore(st.session, st.Index)
	quiet.opened[indexer.All] = quiet.Beads(state)
	return quiet.opened[indexer.All]
}

// Warn has the answer give some warnings, each once.
func (st *Store) Warn(warnings ...string) { st.warnings = withNew(st.warnings, warnings...) }

// Hint has the answer give a hint.
func (st *Store) Hint(hint string) { st.hints = append(st.hints, hint) }

// entry is a pointer to an entry of a list that has an answer.Ref.
type entry[T any] interface {
	*T
	SetStore(string)
}

// Label has the entries of a list name their store, if the answer is to. It returns the list.
func Label[T any, P entry[T]](st *Store, list []T) []T {
	for i := range list {
		P(&list[i]).SetStore(st.Label)
	}
	return list
}
