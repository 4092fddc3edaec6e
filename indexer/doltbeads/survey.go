package doltbeads

import (
	"strings"

	"bd-explore/internal/dolt"
)

// Survey is what a database has besides its lines. It can be stored as JSON.
type Survey struct {
	// Migration is the last that it has had.
	Migration int64
	// KeepsDeferred is set if its bd leaves a bead deferred past its date.
	KeepsDeferred bool
	// Unread names the columns and tables that hold data which no line has.
	Unread []string
	// MemoriesAt is the migration of the last commit up to Head that had memories.
	// Both are set only if a later bd has migrated the database.
	MemoriesAt int64
	Head       string
}

// LostMemories reports whether a later bd has taken the memories from where we read them.
func (s Survey) LostMemories() bool { return s.MemoriesAt > 0 && s.MemoriesAt < s.Migration }

// Survey examines a working set, given the commit that it rests on. An earlier
// survey, which may be zero, spares reading the commits that it covers.
func (r *Reader) Survey(root, head dolt.Hash, earlier Survey) (survey Survey, err error) {
	s, err := r.state(root)
	if err != nil {
		return survey, err
	}
	if survey.Unread, err = s.unread(); err != nil {
		return survey, err
	}
	survey.Migration, err = s.migration()
	survey.KeepsDeferred = survey.Migration <= lastOf122
	if survey.Migration <= lastKnown {
		return survey, err
	}
	survey.Head = head.String()
	survey.MemoriesAt, err = r.memoriesAt(head, earlier)
	return survey, err
}

// memoriesAt looks along the first parents, as far as the last commit of a bd that we know.
func (r *Reader) memoriesAt(head dolt.Hash, earlier Survey) (int64, error) {
	for head.String() != earlier.Head {
		commit, err := r.db.Commit(head)
		if err != nil {
			return 0, err
		}
		s, err := r.state(commit.Root)
		if err != nil {
			return 0, err
		}
		migration, err := s.migration()
		if err != nil {
			return 0, err
		}
		if has, err := s.hasMemories(); has || err != nil {
			return migration, err
		}
		if migration <= lastKnown || len(commit.Parents) == 0 {
			return 0, nil
		}
		head = commit.Parents[0]
	}
	return earlier.MemoriesAt, nil
}

func (s *state) hasMemories() (has bool, err error) {
	err = s.rows(config, configKey, selection{all: true}, func(row dolt.Row, l *layout) error {
		key, err := l.value(row, configKey)
		has = has || strings.HasPrefix(string(key.Bytes), memoryConfigPrefix)
		return err
	})
	return has, err
}
