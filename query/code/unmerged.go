package code

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// Unmerged returns, by id, those of the closed beads that pass keep whose work is only on other branches.
func (b Branches) Unmerged(keep func(id string) bool) (found []answer.Unmerged, err error) {
	ids := map[string]bool{}
	index := b.others.Commits
	for row := b.base + 1; int(row) < index.Len(); row++ {
		c := index.Commit(row)
		if c.CodeFiles == 0 || b.isSetAside(index.BranchOf(c)) {
			continue
		}
		for _, l := range b.others.Declared(c) {
			ids[l.Bead] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		if !keep(id) {
			continue
		}
		closed := b.beads.Bead(id)
		work := b.workApart(closed)
		if len(work) == 0 {
			continue
		}
		merged, err := b.wasMerged(id, work)
		if err != nil {
			return found, err
		}
		if merged {
			continue
		}
		u := answer.Unmerged{Ref: answer.RefOf(&closed.Card)}
		for _, c := range slices.Backward(work) {
			u.Commits = append(u.Commits, describe(c, index.BranchOf(c).Name))
		}
		u.Branch = u.Commits[0].Branch
		found = append(found, u)
	}
	return found, b.Err()
}

// isSetAside reports whether nobody means to merge a branch: its name says that it is
// a trial or a copy, or it is a whole line of work that HEAD has long left behind.
func (b Branches) isSetAside(branch commits.Branch) bool {
	const longestTopic = 50
	if branch.Length > longestTopic && branch.Tip.Time.AddDate(0, 0, answer.StaleDays).Before(b.head.Commits.Tip().Time) {
		return true
	}
	// Only the first word tells: fix/backup-restore is meant to be merged.
	kind := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(branch.Name), "main-"), "master-")
	if end := strings.IndexAny(kind, "/-_"); end >= 0 {
		kind = kind[:end]
	}
	return slices.Contains([]string{"poc", "spike", "prototype", "experiment", "experimental", "backup", "archive", "abandoned"}, kind)
}

// workApart returns the commits of a bead that was done, oldest first, unless HEAD has some of its own.
func (b Branches) workApart(done *bead.Bead) (work []*commits.Commit) {
	if done.Status != bead.Closed || done.Dropped() {
		return nil
	}
	ours, theirs := b.declared(&done.Card)
	if slices.ContainsFunc(ours, func(l link.Link) bool { return l.Commit.CodeFiles > 0 }) {
		return nil
	}
	for _, l := range theirs {
		if l.Commit.CodeFiles > 0 && !l.Commit.IsMerge() {
			work = append(work, l.Commit)
		}
	}
	return work
}

// wasMerged reports whether a later commit of HEAD's may have brought a bead's work, as a squash,
// a rebase or a rewrite. Any sign will do, and the cheapest are looked for first.
func (b Branches) wasMerged(id string, work []*commits.Commit) (bool, error) {
	head := b.head.Commits
	mayRepeat := func(c *commits.Commit) bool { return !c.OnlyBeads() && !c.Time.Before(work[0].AuthorTime) }
	signs := link.Citing(head, append(b.beads.Graph.Descendants(id), id))
	for _, row := range head.Titled(work[0].Subject) {
		signs = append(signs, head.Commit(row))
	}
	if slices.ContainsFunc(signs, mayRepeat) {
		return true, nil
	}
	if arrived, err := b.hasArrived(work); arrived || err != nil {
		return arrived, err
	}
	return slices.ContainsFunc(b.workOn(id), func(l link.Link) bool { return mayRepeat(l.Commit) }), nil
}

// comparedFiles bounds the files that tell whether some work has arrived.
const comparedFiles = 8

// hasArrived reports whether HEAD has had the changes of some commits of other branches,
// whatever commits brought them. It has if it once had half of the lines that they added
// and that their branch has kept. Where they added none, the lines that they removed count.
// Nothing is left to merge into a file that HEAD has removed, so that counts as having them.
func (b Branches) hasArrived(work []*commits.Commit) (bool, error) {
	index := b.others.Commits
	last := work[len(work)-1]
	tip := index.BranchOf(last).Tip
	moves := b.head.Commits.Moves()
	var added, removed tally
	seen := map[string]bool{}
	for _, c := range work {
		for _, file := range codeFiles(index, c) {
			if seen[file] || len(seen) == comparedFiles {
				continue
			}
			seen[file] = true
			var parent *commits.Commit
			if len(c.Parents) > 0 {
				parent = index.Commit(c.Parents[0])
			}
			versions, err := b.linesAt(file, append([]*commits.Commit{parent, last, tip}, b.changesSince(file, c)...))
			if err != nil {
				return false, err
			}
			before, after, kept, ours := versions[0], versions[1], versions[2], versions[3:]
			if before != nil && b.head.Commits.Has(file) && moves.Latest(file, 0) == "" {
				ours = []lineSet{after}
			}
			added.count(after, ours, func(line string) bool { return !before[line] && kept[line] }, true)
			removed.count(before, ours, func(line string) bool { return !after[line] && !kept[line] }, false)
		}
	}
	if added.all == 0 {
		added = removed
	}
	return 2*added.arrived >= added.all, nil
}

// tally counts the lines that some work changed, and those that HEAD came to have changed too.
type tally struct{ all, arrived int }

// count adds those of a file's lines that were changed, and the most that one of
// HEAD's versions has, or lacks.
func (t *tally) count(lines lineSet, ours []lineSet, wasChanged func(string) bool, has bool) {
	changed := slices.DeleteFunc(slices.Collect(maps.Keys(lines)), func(line string) bool { return !wasChanged(line) })
	most := 0
	for _, version := range ours {
		same := 0
		for _, line := range changed {
			if version[line] == has {
				same++
			}
		}
		most = max(most, same)
	}
	t.all += len(changed)
	t.arrived += most
}

// changesSince returns some of HEAD's commits that changed a file since another was
// written: the first, second, fourth and so on. Lines that arrive stay for a while.
func (b Branches) changesSince(file string, since *commits.Commit) (sample []*commits.Commit) {
	n := 0
	for _, touch := range b.head.Commits.Follow(file) {
		c := b.head.Commits.Commit(touch.Row)
		if touch.Path != file || c.Time.Before(since.AuthorTime) {
			continue
		}
		n++
		if bits.OnesCount(uint(n)) == 1 {
			sample = append(sample, c)
		}
	}
	return sample
}

// lineSet holds the lines of a file without their indentation, and "" if the file exists.
type lineSet map[string]bool

// linesAt returns what each of some commits has in a file. A nil commit has nothing.
func (c *Code) linesAt(file string, at []*commits.Commit) ([]lineSet, error) {
	sets := make([]lineSet, len(at))
	byText := map[string]lineSet{} // most of the commits have the same
	for i, commit := range at {
		if commit == nil {
			continue
		}
		content, found, err := c.repo.FileAt(c.ctx(), commit.ID, file)
		if err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		text := string(content)
		if byText[text] == nil {
			byText[text] = linesIn(text)
		}
		sets[i] = byText[text]
	}
	return sets, nil
}

func linesIn(text string) lineSet {
	lines := make(lineSet, strings.Count(text, "\n"))
	lines[""] = true
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}
