package doltbeads

import (
	"errors"
	"slices"

	"bd-explore/internal/bead"
	"bd-explore/internal/dolt"
)

// longLog is the number of comments from which a bead counts as a log.
const longLog = 50

// Entry is a commit that does nothing but add comments to one log. It is found
// without printing the bead, whose line has all the comments before.
type Entry struct {
	ID       string
	Comments []bead.Comment
	// From is the root value of the commit's parent.
	From dolt.Hash
	// Continues is set if the last commit to touch the bead was an entry too, with no merge since.
	Continues bool
}

// step is what a commit that has one parent did.
type step struct {
	parent   dolt.Hash
	from, to dolt.Hash
	entry    *Entry
	// touched is nil until a log's past leads here.
	touched map[string]bool
}

// Entry gives the entry that a commit is, or nil.
func (r *Reader) Entry(commit dolt.Hash) (*Entry, error) {
	s, err := r.step(commit)
	if s == nil || s.entry == nil {
		return nil, err
	}
	entry := *s.entry
	for {
		if s, err = r.step(s.parent); s == nil {
			return &entry, err
		}
		if s.touched == nil {
			if s.touched, err = r.touched(s.from, s.to); err != nil {
				return nil, err
			}
		}
		if s.touched[entry.ID] {
			entry.Continues = s.entry != nil
			return &entry, nil
		}
	}
}

// step gives nil for a merge and for a first commit.
func (r *Reader) step(hash dolt.Hash) (*step, error) {
	if s, ok := r.steps[hash]; ok {
		return s, nil
	}
	commit, err := r.db.Commit(hash)
	if err != nil || len(commit.Parents) != 1 {
		return nil, err
	}
	parent, err := r.db.Commit(commit.Parents[0])
	if err != nil {
		return nil, err
	}
	s := &step{parent: parent.Hash, from: parent.Root, to: commit.Root}
	if s.entry, err = r.entryBetween(s.from, s.to); err != nil {
		return nil, err
	}
	if s.entry != nil {
		s.touched = map[string]bool{s.entry.ID: true}
	}
	r.steps[hash] = s
	return s, nil
}

func (r *Reader) touched(from, to dolt.Hash) (map[string]bool, error) {
	before, after, err := r.states(from, to)
	if err != nil {
		return nil, err
	}
	return touchedIDs(before, after)
}

func (r *Reader) entryBetween(from, to dolt.Hash) (*Entry, error) {
	before, after, err := r.states(from, to)
	if err != nil {
		return nil, err
	}
	differs := func(sh *shape) bool {
		return sh != issues.comments && before.root.TableAddress(sh.table) != after.root.TableAddress(sh.table)
	}
	if differs(config) || slices.ContainsFunc(lineShapes, differs) {
		return nil, nil
	}
	entry, err := addedComments(before, after)
	if entry == nil {
		return nil, err
	}
	if isLog, err := before.isLog(entry.ID); !isLog {
		return nil, err
	}
	entry.From = from
	return entry, nil
}

// addedComments gives nil unless comments were added to one bead, and none went or changed.
func addedComments(before, after *state) (*Entry, error) {
	comments, err := after.table(issues.comments)
	if err != nil {
		return nil, err
	}
	old, err := before.table(issues.comments)
	if err != nil || old == comments {
		return nil, err
	}
	var entry *Entry
	l := after.layout(issues.comments, comments.Schema)
	values := make([]dolt.Value, len(commentFields))
	err = dolt.Diff(old, comments, func(row dolt.Row) error {
		if row.Table == old {
			return errEnough
		}
		if err := l.values(row, values); err != nil {
			return err
		}
		id := string(values[commentBead].Bytes)
		if entry == nil {
			entry = &Entry{ID: id}
		}
		if entry.ID != id {
			return errEnough
		}
		entry.Comments = append(entry.Comments, bead.Comment{Author: string(values[commentAuthor].Bytes), Text: string(values[commentText].Bytes)})
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return entry, nil
}

func (s *state) isLog(id string) (bool, error) {
	count := 0
	err := s.rows(issues.comments, commentBead, selection{ids: []string{id}}, func(dolt.Row, *layout) error {
		count++
		if count == longLog {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return true, nil
	}
	return false, err
}
