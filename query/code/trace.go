package code

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"bd-explore/indexer/blame"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/document"
	"bd-explore/query/link"
)

// Trace is the commits and the beads behind some code.
type Trace struct {
	// Words is the text of the lines that were asked about or that a diff changes, with the names of their files, which are at Paths.
	Words string
	Paths []string
	// OnlyLines is set if all that was asked about is lines of files.
	OnlyLines bool
	// Lines counts those that git was asked about, and Uncommitted those of them that no commit has.
	Lines, Uncommitted int
	// Unchanged is set for a diff that is empty.
	Unchanged bool
	// Steps and Suspects each have the weightiest first.
	Steps    []*Step
	Suspects []*Suspect
}

// Step is a commit behind some code.
type Step struct {
	Commit *commits.Commit
	Links  []link.Link
	// Lines counts those asked about that it was the last to change.
	Lines int
	// Weight is how far it accounts for the code, from 0 to 1.
	Weight float64
	// Documents holds those that it changed, if it wrote some of the lines.
	Documents []string

	// files are those asked about that it changed, as they were called then.
	files []string
	// removed and added are what it did to the lines, if their whole history was read.
	removed, added string
	// onlyIfLive is set if it changed a file of a diff, but none of the diff's lines.
	onlyIfLive bool
}

// Git takes a process or more for each file. These bound them however many files are asked about.
const (
	// mostTraced is the most files whose lines are followed through moves and earlier changes.
	mostTraced = 4
	// mostBlamed is the most whose lines are told apart at all. Of others, every change counts alike.
	mostBlamed = 24
)

// tracer makes a Trace.
type tracer struct {
	*Code
	Trace
	steps map[commits.Row]*Step
	// text is that of the lines.
	text string
	// names holds the paths by which a bead may name the code.
	names  []string
	isDiff bool
}

func (c *Code) newTracer() *tracer { return &tracer{Code: c, steps: map[commits.Row]*Step{}} }

// addText adds some lines of a file to what is asked about.
func (t *tracer) addText(file, text string) {
	t.text += text
	t.Words += strings.TrimSuffix(path.Base(file), path.Ext(file)) + "\n" + text
	t.Paths = append(t.Paths, file)
}

func count(ranges []blame.Lines) (n int) {
	for _, lines := range ranges {
		n += lines.Len()
	}
	return n
}

// step returns that of a commit, which has changed a file.
func (t *tracer) step(commit *commits.Commit, file string) *Step {
	s := t.steps[commit.Row]
	if s == nil {
		s = &Step{Commit: commit, onlyIfLive: t.isDiff}
		t.steps[commit.Row] = s
	}
	if i, found := slices.BinarySearch(s.files, file); !found {
		s.files = slices.Insert(s.files, i, file)
	}
	return s
}

// follow adds every commit that changed a file, and every name that it had. It returns those commits.
func (t *tracer) follow(file string) (steps []*Step) {
	t.names = append(t.names, file)
	for _, touch := range t.head.Commits.Follow(file) {
		steps = append(steps, t.step(t.head.Commits.Commit(touch.Row), touch.Path))
		if touch.Path != file {
			t.names = append(t.names, touch.Path)
		}
	}
	return steps
}

// takeWhole has every commit to a file count, in place of those to some of its lines.
func (t *tracer) takeWhole(file string) {
	t.OnlyLines = false
	for _, s := range t.follow(file) {
		s.onlyIfLive = false
	}
}

// finish adds the commits behind some lines of each file, as a commit has them, and weighs all that was found.
func (t *tracer) finish(at *commits.Commit, asked map[string][]blame.Lines) (*Trace, error) {
	if len(t.head.Commits.Unread()) > 0 {
		if err := t.repo.Refusal(); err != nil {
			return nil, err
		}
	}
	var stretches []blame.Stretch
	for _, file := range slices.Sorted(maps.Keys(asked)) {
		if len(asked[file]) > 0 {
			stretches = append(stretches, blame.Stretch{Commit: at, Path: file, Lines: asked[file]})
		}
	}
	if err := t.addOrigins(stretches); err != nil {
		return nil, err
	}
	t.weigh()
	for _, s := range t.Steps {
		if t.text != "" && (s.Lines > 0 || s.added != "") {
			s.Documents = slices.DeleteFunc(codeFiles(t.head.Commits, s.Commit), func(file string) bool { return !document.Is(file) })
		}
	}
	t.Suspects = t.suspects()
	t.Steps = slices.DeleteFunc(t.Steps, func(s *Step) bool { return s.onlyIfLive })
	return &t.Trace, t.Err()
}

// addOrigins adds the commits that git finds behind some stretches.
func (t *tracer) addOrigins(stretches []blame.Stretch) (err error) {
	start := t.git.Last
	if len(stretches) <= mostTraced && t.text != "" {
		start = t.git.Trace
	}
	var pending []blame.Pending
	for _, s := range stretches {
		pending = append(pending, start(t.ctx(), s))
	}
	// What needs no git is done while that runs.
	for _, s := range t.steps {
		t.head.OfCommit(s.Commit)
	}
	for i, wait := range pending {
		origins, failure := wait()
		err = cmp.Or(err, t.makeDo(stretches[i], len(origins) > 0, failure))
		for _, origin := range origins {
			step := t.step(origin.Commit, origin.Path)
			step.Lines += origin.Lines
			step.removed += origin.Removed
			step.added += origin.Added
			step.onlyIfLive = false
		}
	}
	return cmp.Or(err, t.ctx().Err())
}

// makeDo deals with git's failure for a stretch, if it can be done without what is missing. Otherwise it returns it.
func (t *tracer) makeDo(s blame.Stretch, hasOrigins bool, failure error) error {
	switch {
	case failure == nil:
	case errors.Is(failure, blame.ErrUncommitted):
		t.Uncommitted += count(s.Lines)
	case hasOrigins:
		t.beads.Store.Warn("earlier changes to the lines may be missing: " + failure.Error())
	case t.repo.Partial():
		t.beads.Store.Warn("this partial clone lacks what git blame needs, so the answer is about whole files; run " + t.repo.Advise("fetch", "--refetch", "--no-filter"))
		t.takeWhole(s.Path)
	default:
		return failure
	}
	return nil
}
