// Package corpus is what a command reads. It hides which source the beads came
// from, how many stores there are, and whether they are a moment or a history.
//
//	Session  one request. It finds the stores, and holds them until the request ends
//	Store    one of those, with what the request has to say of it
//	Beads    what a store holds at a moment, or held over its whole history
//	Corpus   the Beads of one or more stores, read as one
//
// Beads and Corpus never change. To read something else is to make another.
package corpus

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/store"
)

// Stores says which stores a request is about. One that is named twice, or by two paths, counts once.
type Stores struct {
	// Paths holds repositories, .beads directories or exports. With none, one is looked for.
	Paths []string
	// Everywhere adds the stores that those name. What these name in turn is not
	// added: a setting in someone else's repository does not widen a question.
	Everywhere bool
}

// Several reports whether the request asks for more than one store, however many there turn out to be.
func (s Stores) Several() bool { return len(s.Paths) > 1 || s.Everywhere }

// Session is one request. Like an http.Request, it carries the request's context.
type Session struct {
	ctx     context.Context
	indexes *indexer.Session
	// asked holds the stores that the request names, and admitted those and the ones that ids have led to.
	asked    []*Store
	admitted map[*indexer.Store]bool
	// leftOut tells of the stores that cannot be read.
	leftOut failures
	// reading is what Open has returned.
	reading []*Beads
	// visited gives the present of the stores that edges lead to, by their directories.
	visited map[string]func() (*Beads, error)
}

// NewSession finds some stores. It is an error if there is none.
func NewSession(ctx context.Context, indexes *indexer.Session, stores Stores) (*Session, error) {
	s := &Session{ctx: ctx, indexes: indexes, admitted: map[*indexer.Store]bool{}, visited: map[string]func() (*Beads, error){}}
	paths := stores.Paths
	if len(paths) == 0 {
		paths = []string{""}
	}
	for _, path := range paths {
		found, err := indexes.Find(path)
		s.asked = s.admit(s.asked, path, found, err)
	}
	if stores.Everywhere {
		for _, st := range s.asked {
			s.asked = s.widen(s.asked, st, st.Index.Settings().Reach()...)
		}
	}
	if len(s.asked) == 0 {
		return nil, s.leftOut.asError()
	}
	if !stores.Several() {
		s.asked[0].Label = "" // it goes without saying
	}
	return s, nil
}

// admit appends to list the store that was found under a name, unless the request
// has it already or err says why there is none.
func (s *Session) admit(list []*Store, name string, found *indexer.Store, err error) []*Store {
	if err != nil {
		s.leftOut = append(s.leftOut, failure{name, err})
		return list
	}
	if s.admitted[found] {
		return list
	}
	s.admitted[found] = true
	return append(list, newStore(s, found))
}

// widen admits the stores that st leads to: the project's own, where bd lists
// another's beads for it as in a fork, and those behind some links.
func (s *Session) widen(list []*Store, st *Store, links ...store.Link) []*Store {
	list = s.admit(list, "", s.indexes.Project(st.Index), nil)
	for _, link := range links {
		found, err := s.indexes.Follow(link)
		list = s.admit(list, "", found, err)
	}
	return list
}

// Asked returns the stores that the request names.
func (s *Session) Asked() []*Store { return s.asked }

// Further returns the stores in which bd would look for an id that the asked ones lack:
// where routes.jsonl sends its prefix and, in a fork, the project's own. Their routes
// are not followed, so a loop of them ends. No store is returned twice.
func (s *Session) Further(id string) (stores []*Store) {
	for _, st := range s.asked {
		if link, isRouted := st.Index.Settings().Route(id); isRouted {
			stores = s.widen(stores, st, link)
		} else {
			stores = s.widen(stores, st)
		}
	}
	return stores
}

// IDs holds the texts by which a request names beads.
type IDs struct {
	// Wanted may each add the store that has it. Excluded add none.
	Wanted, Excluded []string
}

// Reader opens what a command reads of a store.
type Reader func(*Store) (*Beads, error)

// At returns the Reader of one state.
func At(at indexer.At) Reader { return func(st *Store) (*Beads, error) { return st.Open(at) } }

// Open returns what the request reads. That is the stores that were asked, and
// those that its ids lead to. If an id is of a bead that has yet to be committed,
// it is their present. A store that cannot be read is left out, unless all are such.
func (s *Session) Open(read Reader, ids IDs) (*Corpus, error) {
	s.read(read, s.asked)
	if len(s.reading) == 0 {
		return nil, s.leftOut.asError()
	}
	for _, text := range ids.Wanted {
		id := strings.TrimSpace(text)
		if !slices.ContainsFunc(s.reading, func(b *Beads) bool { return b.hasID(id) }) {
			s.read(read, s.Further(id))
		}
	}
	c := Join(s.reading...)
	if present := c.Present(); present != nil && slices.ContainsFunc(slices.Concat(ids.Wanted, ids.Excluded), c.isUncommitted) {
		s.reading = present.Parts
		return present, nil
	}
	return c, nil
}

// read adds the Beads of some stores to what is being read.
func (s *Session) read(read Reader, stores []*Store) {
	opened := make([]*Beads, len(stores))
	errs := s.indexes.Each(len(stores), func(i int) (err error) {
		opened[i], err = read(stores[i])
		return err
	})
	for i, err := range errs {
		if err == nil {
			s.reading = append(s.reading, opened[i])
		} else {
			s.leftOut = append(s.leftOut, failure{stores[i].Label, err})
		}
	}
}
