package commits

import (
	"context"
	"slices"

	"bd-explore/internal/gitrepo"
)

// record is all that is known of a commit, apart from any index.
type record struct {
	Commit
	parents []string
	message string
	changes []Change
}

func newRecord(c gitrepo.Commit) *record {
	subject := c.Subject()
	r := &record{message: c.Message, Commit: Commit{
		ID: string(c.ID), author: gitrepo.Person{Name: c.Author, Email: c.AuthorEmail},
		AuthorTime: c.AuthorTime, Time: c.Time, Subject: subject,
		Mentions: mentionsIn(c.Message, len(c.Parents) > 1), PullRequest: pullRequestOf(subject),
		Cut: c.Cut, Unread: !c.Cut,
	}}
	for _, parent := range c.Parents {
		r.parents = append(r.parents, string(parent))
	}
	return r
}

// record returns that of one of the index's commits.
func (ix *Index) record(c *Commit) *record {
	r := &record{Commit: *c, message: ix.Message(c.Row), changes: ix.Changes(c.Row)}
	for _, parent := range c.Parents {
		r.parents = append(r.parents, ix.Commit(parent).ID)
	}
	return r
}

func (r *record) setChanges(changes []Change) {
	r.changes = changes
	r.Unread = false
	r.Files = len(changes)
	for _, change := range changes {
		if IsCode(change.Path) {
			r.CodeFiles++
		}
	}
}

// builder makes the layer of one tip. It asks git only for the commits that no stored index has.
type builder struct {
	*Cache
	shelf   *shelf
	stored  []*Index
	records map[string]*record
	// asked counts the commits that git was asked for singly, and ahead holds those whose ancestry was read in one go.
	asked int
	ahead []gitrepo.ID
}

func (c *Cache) newBuilder(s *shelf) *builder {
	b := &builder{Cache: c, shelf: s, records: map[string]*record{}}
	for _, file := range s.files() {
		if layers := s.stackIn(file); layers != nil {
			b.stored = append(b.stored, newIndex(layers))
		}
	}
	return b
}

func (b *builder) record(ctx context.Context, id string) (*record, error) {
	if b.records[id] == nil {
		b.records[id] = b.storedRecord(id)
	}
	if b.records[id] == nil {
		b.readAhead(ctx, gitrepo.ID(id))
	}
	if b.records[id] == nil {
		commit, err := b.repo.Commit(ctx, gitrepo.ID(id))
		if err != nil {
			return nil, err
		}
		b.records[id] = newRecord(commit)
	}
	return b.records[id], nil
}

// readAhead reads at once all that is unknown of a commit's ancestry, if the walk has turned
// out to be long. What fails here is met again when the commit is read by itself.
func (b *builder) readAhead(ctx context.Context, id gitrepo.ID) {
	const longWalk = 64
	b.asked++
	if b.asked%longWalk != 0 || b.repo.Refusal() != nil {
		return
	}
	known := slices.Clone(b.ahead)
	for _, ix := range b.stored {
		for _, end := range ix.ends() {
			known = append(known, gitrepo.ID(end.ID))
		}
	}
	commits, _ := b.repo.Log(ctx, id, known)
	for _, c := range commits {
		if b.records[string(c.ID)] == nil {
			b.records[string(c.ID)] = newRecord(c)
		}
	}
	b.ahead = append(b.ahead, id)
}

// storedRecord returns nil if no stored index has the commit undamaged.
func (b *builder) storedRecord(id string) *record {
	for _, ix := range b.stored {
		c := ix.Find(id)
		if c == nil {
			continue
		}
		if r := ix.record(c); ix.Err() == nil {
			return r
		}
	}
	return nil
}

// footing is the rows that a new layer leaves to stored ones: those before end.
type footing struct {
	index *Index
	end   Row
}

// row returns that of a commit, and whether the footing has it.
func (f footing) row(id string) (Row, bool) {
	if f.index == nil {
		return 0, false
	}
	c := f.index.Find(id)
	if c == nil || c.Row >= f.end {
		return 0, false
	}
	return c.Row, true
}

// footingOf follows first parents from tip to a commit that is on the main line
// of a full layer. The rows up to that one are the same in both indexes.
func (b *builder) footingOf(ctx context.Context, tip string) (footing, error) {
	for id := tip; ; {
		for _, ix := range b.stored {
			c := ix.Find(id)
			if c == nil || c.MergedBy != 0 || ix.Err() != nil {
				continue
			}
			// The file of some branches keeps its name when it is made to go on from another commit.
			if layers := ix.layers.downFrom(c.Row); layers.top().Size() >= b.fullLayer && !isImagined(layers.top().tip) {
				return footing{newIndex(layers), c.Row + 1}, nil
			}
		}
		r, err := b.record(ctx, id)
		if err != nil || len(r.parents) == 0 {
			return footing{}, err
		}
		id = r.parents[0]
	}
}

// whole builds the index of a tip as one layer.
func (b *builder) whole(ctx context.Context, tip gitrepo.ID) (stack, error) {
	return b.build(ctx, tip, footing{})
}

// onTop builds the index of a tip on as much of a stored one as the two share.
func (b *builder) onTop(ctx context.Context, tip gitrepo.ID) (stack, error) {
	base, err := b.footingOf(ctx, string(tip))
	if err != nil {
		return nil, err
	}
	return b.build(ctx, tip, base)
}

func (b *builder) build(ctx context.Context, tip gitrepo.ID, base footing) (stack, error) {
	records, err := b.arrange(ctx, string(tip), base)
	if err != nil {
		return nil, err
	}
	header := layerHeader{first: base.end, end: base.end + Row(len(records))}
	var layers stack
	if base.index != nil {
		if base.index.Err() != nil {
			return b.whole(ctx, tip) // the damage may have hidden commits that the footing has
		}
		layers = base.index.layers
		header.below = layers.top().tip
	}
	if err := b.readChanges(ctx, records); err != nil {
		return nil, err
	}
	if !isImagined(tip) {
		if header.mailmap, err = b.repo.TextAt(ctx, tip, gitrepo.MailmapFile); err != nil {
			return nil, err
		}
	}
	table, content := tableOf(records).Finish(header.encode())
	layers = slices.Concat(layers, stack{{table, header, tip}})
	b.shelf.store(layers, content)
	return layers, nil
}

// arrange gives their rows to the commits of tip's ancestry that base lacks.
func (b *builder) arrange(ctx context.Context, tip string, base footing) (ordered []*record, err error) {
	rows := map[string]Row{}
	var place func(id string) (Row, error)
	place = func(id string) (Row, error) {
		if row, placed := rows[id]; placed {
			return row, nil
		}
		if row, placed := base.row(id); placed {
			return row, nil
		}
		r, err := b.record(ctx, id)
		if err != nil {
			return 0, err
		}
		r.Parents = make([]Row, len(r.parents))
		firstMerged := len(ordered)
		for i, parent := range r.parents {
			if r.Parents[i], err = place(parent); err != nil {
				return 0, err
			}
			if i == 0 {
				firstMerged = len(ordered)
			}
		}
		r.Row = base.end + Row(len(ordered))
		r.Merged = len(ordered) - firstMerged
		r.MergedBy = 0
		// What an inner merge brought in is that one's.
		for i := len(ordered) - 1; i >= firstMerged; i -= ordered[i].Merged + 1 {
			ordered[i].MergedBy = r.Row
		}
		rows[id] = r.Row
		ordered = append(ordered, r)
		return r.Row, nil
	}
	_, err = place(tip)
	return ordered, err
}
