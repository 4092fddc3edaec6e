package commits

import (
	"bytes"
	"context"
	"slices"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// extend returns the file of a tip whose first parents lead through fresh records
// to a stored tip. That one's rows stay as they are, so most of its file is copied.
// It returns nil if there is no such tip, or if that one's file is not enough.
func (c *Cache) extend(ctx context.Context, tip gitrepo.ID, fresh map[string]*record) ([]byte, error) {
	start := string(tip)
	for fresh[start] != nil && len(fresh[start].parents) > 0 {
		start = fresh[start].parents[0]
	}
	t, file := c.openFile(gitrepo.ID(start))
	if t == nil {
		return nil, nil
	}
	defer file.Close()
	base := &Index{table: t, decoded: map[Row]*Commit{}, rebuild: func() (*table, error) { return nil, errDamaged }}
	last := base.Find(start)
	if last == nil || fresh[start] != nil || len(base.Unread()) > 0 {
		return nil, nil
	}

	placed := map[string]Row{}
	for _, r := range fresh {
		for _, parent := range r.parents {
			if known := base.Find(parent); known != nil {
				placed[parent] = known.Row
			}
		}
	}
	records, complete := arrange(string(tip), last.Row+1, placed, func(id string) *record { return fresh[id] })
	if !complete {
		return nil, nil
	}
	if err := c.readChanges(ctx, records); err != nil {
		return nil, err
	}
	var added []entry
	writeEntries(records, base.Has, func(key string, value []byte) {
		added = append(added, entry{[]byte(key), bytes.Clone(value)})
	})
	if base.Err() != nil {
		return nil, nil
	}
	return t.with(added), nil
}

// with returns the file of the table with more entries, which are in order. The value
// of a key that both have is the table's and then the entry's. It returns nil on damage.
func (t *table) with(added []entry) []byte {
	var w tableWriter
	w.file = slices.Grow(w.file, int(t.size+t.size/8))
	for i := range t.blocks {
		b := &t.blocks[i]
		data, err := t.readChecked(b.offset, b.size)
		if err != nil {
			return nil
		}
		if len(added) == 0 || bytes.Compare(added[0].key, b.lastKey) > 0 {
			w.addBlock(data, b.lastKey)
			continue
		}
		for r := wire.NewReader(data); r.More(); {
			key := r.Bytes()
			value := r.Bytes()
			for ; len(added) > 0 && bytes.Compare(added[0].key, key) <= 0; added = added[1:] {
				if bytes.Equal(added[0].key, key) {
					value = slices.Concat(value, added[0].value)
				} else {
					w.add(string(added[0].key), added[0].value)
				}
			}
			w.add(string(key), value)
		}
	}
	for _, e := range added {
		w.add(string(e.key), e.value)
	}
	return w.finish()
}
