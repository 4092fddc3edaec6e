package commits

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/checked"
	"bd-explore/internal/gitrepo"
)

// Index is the ancestry of one commit. It is not safe for concurrent use.
//
// A method that meets damage builds the index again and carries on. If that
// fails, methods find nothing from then on, and Err says why.
type Index struct {
	// ExactRenames is set in a partial clone, where a rename is seen only if the content stayed the same.
	ExactRenames bool

	layers stack
	// rebuild makes the index again, as one layer.
	rebuild func() (stack, error)
	close   func()
	err     error

	decoded map[Row]*Commit
	reverts map[Row]*Commit
	mailmap gitrepo.Mailmap // nil until needed
}

// newIndex returns an index that fails when it meets damage.
func newIndex(layers stack) *Index {
	return &Index{
		layers: layers, rebuild: func() (stack, error) { return nil, checked.ErrDamaged },
		decoded: map[Row]*Commit{}, reverts: map[Row]*Commit{},
	}
}

// Err reports whether what the index has returned is incomplete.
func (ix *Index) Err() error { return ix.err }

// mostLayers is how tall a stack may be before Check folds it.
const mostLayers = 6

// Check reads the whole index, and so mends any damage. It also folds a tall
// stack, which takes too long to be done for a question.
func (ix *Index) Check() error {
	isDamaged := func(l *layer) bool { return !l.Intact() }
	if len(ix.layers) > mostLayers || slices.ContainsFunc(ix.layers, isDamaged) {
		ix.layers, ix.err = ix.rebuild()
	}
	return ix.err
}

// Close releases the index's files.
func (ix *Index) Close() error {
	ix.close()
	return nil
}

// read returns what look finds in the layers, which are rebuilt if it meets damage.
func read[T any](ix *Index, look func(stack) ([]T, error)) []T {
	for ix.err == nil {
		found, err := look(ix.layers)
		if err == nil {
			return found
		}
		ix.layers, ix.err = ix.rebuild()
	}
	return nil
}

// between returns the lists whose keys are from first to last.
func (ix *Index) between(first, last string) []list {
	return read(ix, func(s stack) ([]list, error) { return s.lists(first, last) })
}

func (ix *Index) under(prefix string) []list { return ix.between(prefix, prefix+afterAll) }

// items yields those of a key's list in every layer, in the order of their rows.
func (ix *Index) items(key string) iter.Seq2[Row, []byte] {
	return func(yield func(Row, []byte) bool) {
		for _, l := range ix.between(key, key) {
			for row, data := range l.items() {
				if !yield(row, data) {
					return
				}
			}
		}
	}
}

// ofRow returns the value that a row has under one kind of key.
func (ix *Index) ofRow(kind string, row Row) []byte {
	key := rowKey(kind, row)
	found := read(ix, func(s stack) ([]checked.Entry, error) { return s.downFrom(row).top().Between(key, key) })
	if len(found) == 0 {
		return nil
	}
	return found[0].Value
}

// rowsOf returns the rows of some lists, in order and each once.
func rowsOf(lists []list) (rows []Row) {
	for _, l := range lists {
		for row := range l.items() {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func (ix *Index) rows(key string) []Row { return rowsOf(ix.between(key, key)) }

// Len returns the number of commits. Their rows start at 0, and the tip has the last.
func (ix *Index) Len() int {
	if ix.err != nil {
		return 0
	}
	return int(ix.layers.top().end)
}

// Tip returns the commit whose ancestry the index is.
func (ix *Index) Tip() *Commit { return ix.Commit(Row(ix.Len() - 1)) }

// Commit returns the commit in a row.
func (ix *Index) Commit(row Row) *Commit {
	if ix.decoded[row] != nil {
		return ix.decoded[row]
	}
	if ix.mailmap == nil && ix.err == nil {
		ix.mailmap = gitrepo.ParseMailmap(ix.layers.top().mailmap)
	}
	c := decodeCommit(row, ix.ofRow(byCommit, row))
	c.Author = ix.mailmap.Name(c.author)
	ix.decoded[row] = c
	return c
}

// Message returns a commit's whole message.
func (ix *Index) Message(row Row) string { return string(ix.ofRow(byMessage, row)) }

// Changes returns what a commit changed against its first parent.
func (ix *Index) Changes(row Row) []Change { return decodeChanges(ix.ofRow(byFiles, row)) }

// Find returns the one commit whose hash starts with prefix, or nil.
func (ix *Index) Find(prefix string) *Commit {
	rows := rowsOf(ix.under(byHash + prefix))
	if len(rows) != 1 {
		return nil
	}
	return ix.Commit(rows[0])
}

// Mentioning returns the commits with a mention that has the same analysis.IDTerm as id.
func (ix *Index) Mentioning(id string) []Row { return ix.rows(byTerm + analysis.IDTerm(id)) }

// Titled returns the commits that have a title among their Titles, but for case and spacing.
func (ix *Index) Titled(title string) []Row { return ix.rows(bySubject + titleKey(title)) }

// OfPullRequest returns the commits whose PullRequest is number.
func (ix *Index) OfPullRequest(number string) []Row { return ix.rows(byRequest + number) }

// During returns the commits that were written or committed from one time to another.
func (ix *Index) During(from, to time.Time) []Row {
	return rowsOf(ix.between(numberKey(byDate, from.Unix()), numberKey(byDate, to.Unix())))
}

// Unread returns the commits whose changes the clone lacks the objects for.
func (ix *Index) Unread() []Row { return ix.rows(unreadKey) }

// RevertedBy returns the latest commit that says it reverts the one in a row, and
// that has not been reverted itself. It returns nil if there is none.
func (ix *Index) RevertedBy(row Row) *Commit {
	standing, known := ix.reverts[row]
	if known {
		return standing
	}
	id := ix.Commit(row).ID
	for revert, hash := range ix.items(byRevert + gitrepo.ID(id).Short()) {
		if revert > row && strings.HasPrefix(id, string(hash)) && ix.RevertedBy(revert) == nil {
			standing = ix.Commit(revert)
		}
	}
	ix.reverts[row] = standing
	return standing
}

// Since returns tip and its ancestors, without excluded and theirs, newest first.
func (ix *Index) Since(tip Row, excluded []Row) (rows []Row) {
	// A parent's row is below its child's, so going down settles each row before it is met.
	wanted := map[Row]bool{tip: true}
	unwanted := map[Row]bool{}
	start := tip
	for _, row := range excluded {
		unwanted[row] = true
		start = max(start, row)
	}
	for row := start; len(wanted) > 0; row-- {
		marks := wanted
		if unwanted[row] {
			marks = unwanted
		} else if wanted[row] {
			rows = append(rows, row)
		} else {
			continue
		}
		delete(wanted, row)
		for _, parent := range ix.Commit(row).Parents {
			marks[parent] = true
		}
	}
	return rows
}

// Apart returns those of a commit and its ancestors that the index lacks. The others are shared, or its ancestors.
func (ix *Index) Apart(ctx context.Context, repo *gitrepo.Repo, id gitrepo.ID) (apart []gitrepo.Commit, shared []Row, err error) {
	if known := ix.Find(string(id)); known != nil {
		return nil, []Row{known.Row}, nil
	}
	if apart, err = repo.Log(ctx, id, []gitrepo.ID{gitrepo.ID(ix.Tip().ID)}); err != nil {
		return nil, nil, err
	}
	for _, commit := range apart {
		for _, parent := range commit.Parents {
			if known := ix.Find(string(parent)); known != nil {
				shared = append(shared, known.Row)
			}
		}
	}
	return apart, shared, nil
}
