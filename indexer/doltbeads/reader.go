// Package doltbeads turns the tables of bd's Dolt database into export lines.
//
// A line is byte for byte what `bd export --all` of bd 1.3.0 prints, so that a
// bead is the same version whichever of the two gave it. An old commit is read
// with its own schema and printed in that same form, so a migration changes no line.
//
// A later bd will have other tables and columns. We read those that we know, and
// [Reader.Survey] names the rest. Only a state that lacks something which answers
// rest on is refused, with an error that matches [dolt.ErrUnsupported].
package doltbeads

import (
	"maps"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/dolt"
)

const memoryConfigPrefix = "kv.memory."

// Reader reads beads from a database. Like that, it is not safe for concurrent use.
type Reader struct {
	// Served says that bd reaches the database through a server. It then prints
	// JSON metadata as it is stored, and otherwise in MySQL's order and spacing.
	Served bool

	db       *dolt.DB
	layouts  map[layoutKey]*layout
	versions map[dolt.Hash]int64 // The last migration in a table of them, by the table's address.
	roots    map[dolt.Hash]*dolt.Root
	steps    map[dolt.Hash]*step // By commit.
}

// New returns a Reader of db.
func New(db *dolt.DB) *Reader {
	return &Reader{
		db: db, layouts: map[layoutKey]*layout{}, versions: map[dolt.Hash]int64{},
		roots: map[dolt.Hash]*dolt.Root{}, steps: map[dolt.Hash]*step{},
	}
}

// Changes visits, once each and in no set order, the beads and memories whose
// lines may differ between two root values. With a zero from, that is all of to.
//
// The line is the one in to, without a newline, or nil if to has none.
// It is valid only during the call.
func (r *Reader) Changes(from, to dolt.Hash, visit func(id string, line []byte) error) error {
	if from == to {
		return nil
	}
	before, after, err := r.states(from, to)
	if err != nil {
		return err
	}
	if err := after.checkNeeded(); err != nil {
		return err
	}
	if from.IsZero() {
		err = after.lines(selection{all: true}, visit)
	} else {
		err = changedBeads(before, after, visit)
	}
	if err != nil {
		return err
	}
	return changedMemories(before, after, visit)
}

// Line visits the line of one bead, if a root value has it.
func (r *Reader) Line(root dolt.Hash, id string, visit func(id string, line []byte) error) error {
	s, err := r.state(root)
	if err != nil {
		return err
	}
	return s.lines(selection{ids: []string{id}}, visit)
}

func changedBeads(before, after *state, visit func(id string, line []byte) error) error {
	pending, err := touchedIDs(before, after)
	if err != nil || len(pending) == 0 {
		return err
	}
	err = after.lines(selectionOf(pending), func(id string, line []byte) error {
		delete(pending, id)
		return visit(id, line)
	})
	if err != nil || len(pending) == 0 {
		return err
	}
	// The rest are gone, or never were: an edge may lead out of the store.
	absent := selectionOf(pending)
	for _, p := range planes {
		gone, err := before.idsIn(p.beads, absent)
		if err != nil {
			return err
		}
		for _, id := range gone {
			if !pending[id] {
				continue
			}
			delete(pending, id)
			if err := visit(id, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// touchedIDs gives the ids that any changed row names.
func touchedIDs(before, after *state) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, s := range lineShapes {
		err := diff(before, after, s, func(row dolt.Row, l *layout) error {
			for _, field := range s.idFields {
				id, err := l.value(row, field)
				if err != nil {
					return err
				}
				if id.Kind != dolt.Null {
					ids[string(id.Bytes)] = true
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func changedMemories(before, after *state, visit func(id string, line []byte) error) error {
	keys := map[string]bool{}
	err := diff(before, after, config, func(row dolt.Row, l *layout) error {
		key, err := l.value(row, configKey)
		if strings.HasPrefix(string(key.Bytes), memoryConfigPrefix) {
			keys[string(key.Bytes)] = true
		}
		return err
	})
	if err != nil || len(keys) == 0 {
		return err
	}

	var line []byte
	err = after.read(config, configKey, selectionOf(keys), func(values []dolt.Value) error {
		delete(keys, string(values[configKey].Bytes))
		key := values[configKey].Bytes[len(memoryConfigPrefix):]
		line = appendMemory(line[:0], key, values[configValue].Bytes)
		return visit(bead.MemoryPrefix+string(key), line)
	})
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if err := visit(bead.MemoryPrefix+key[len(memoryConfigPrefix):], nil); err != nil {
			return err
		}
	}
	return nil
}

// Config gives those of some settings, such as issue_prefix, that bd's config table has.
func (r *Reader) Config(root dolt.Hash, keys []string) (map[string]string, error) {
	s, err := r.state(root)
	if err != nil {
		return nil, err
	}
	settings := map[string]string{}
	err = s.read(config, configKey, selection{ids: slices.Sorted(slices.Values(keys))}, func(values []dolt.Value) error {
		settings[string(values[configKey].Bytes)] = string(values[configValue].Bytes)
		return nil
	})
	return settings, err
}
