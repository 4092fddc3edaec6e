package code

import (
	"maps"
	"slices"

	"bd-explore/indexer/blame"
)

// TracePaths traces files, directories and lines of the work tree. Paths start at the repository's root if fromRoot is set.
func (c *Code) TracePaths(paths []string, fromRoot bool) (*Trace, error) {
	t := c.newTracer()
	t.OnlyLines = true
	asked := map[string][]blame.Lines{}
	var whole []string
	for _, text := range paths {
		e, err := t.findExcerpt(text, fromRoot)
		if err != nil {
			return nil, err
		}
		if e != nil {
			asked[e.file] = append(asked[e.file], e.lines)
			t.addText(e.file, e.text)
			continue
		}
		p, err := t.findPlace(text, fromRoot)
		if err != nil {
			return nil, err
		}
		whole = append(whole, t.addPlace(p)...)
	}
	if len(whole) > mostBlamed {
		whole = nil
	}
	for _, file := range whole {
		all, err := t.linesOf(file)
		if err != nil {
			return nil, err
		}
		asked[file] = []blame.Lines{{First: 1, Last: len(all)}}
	}
	committed, err := t.asCommitted(asked)
	if err != nil {
		return nil, err
	}
	return t.finish(t.head.Commits.Tip(), committed)
}

// addPlace adds every commit that changed a file or a directory, and returns those of its files that still exist.
func (t *tracer) addPlace(p place) (present []string) {
	t.OnlyLines = false
	t.names = append(t.names, p.names()...)
	for _, file := range p.files {
		t.follow(file)
		if t.head.Commits.Exists(file) || !t.head.Commits.Has(file) {
			present = append(present, file)
		}
	}
	return present
}

// asCommitted returns the lines of HEAD that some lines of the work tree were, or took the place of.
func (t *tracer) asCommitted(asked map[string][]blame.Lines) (map[string][]blame.Lines, error) {
	edits, err := t.editsOf(slices.Collect(maps.Keys(asked)))
	if err != nil && !t.repo.Partial() {
		return nil, err
	}
	committed := map[string][]blame.Lines{}
	for file, ranges := range asked {
		edit := blame.Edit{Old: file}
		if i := slices.IndexFunc(edits, func(e blame.Edit) bool { return e.New == file }); i >= 0 {
			edit = edits[i]
		}
		if edit.Old != file && edit.Old != "" && !t.OnlyLines {
			t.follow(edit.Old)
		}
		for _, lines := range ranges {
			old, written := edit.Before(lines)
			committed[edit.Old] = append(committed[edit.Old], old...)
			t.Lines += lines.Len()
			t.Uncommitted += written
		}
	}
	return committed, nil
}

// editsOf returns how some files of the work tree differ from HEAD.
func (t *tracer) editsOf(files []string) ([]blame.Edit, error) {
	files = slices.DeleteFunc(files, func(file string) bool { return !t.repo.OnDisk(file) })
	if len(files) == 0 {
		return nil, nil
	}
	if slices.ContainsFunc(files, func(file string) bool { return !t.head.Commits.Exists(file) }) {
		files = nil // it may have been renamed from any other
	}
	return t.git.Edits(t.ctx(), t.head.Commits.Tip(), files...)
}
