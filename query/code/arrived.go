package code

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
)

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
