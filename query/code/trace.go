package code

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bd-explore/indexer"
	"bd-explore/indexer/commits"
	"bd-explore/query/link"
	"bd-explore/query/usage"
)

// trace gathers the commits behind some code.
type trace struct {
	*Code
	steps map[string]*step // by hash
	// names holds the paths by which a bead may name the code.
	names []string
	// lines counts those that git blamed, and uncommitted those that it blamed on no commit.
	lines, uncommitted int
	// onlyLines is set if all that was asked about is lines of files.
	onlyLines bool
	isDiff    bool
	// unchanged is the revision of a diff that is empty.
	unchanged string
}

// step is a commit of a trace.
type step struct {
	linker *link.Linker
	commit *commits.Commit
	// files are those asked about that it changed, as they were called then.
	files []string
	// lines counts those asked about that it wrote.
	lines int
	// onlyIfLive is set if it changed a file of a diff, but none of the diff's lines.
	onlyIfLive bool
}

func newTrace(c *Code) *trace { return &trace{Code: c, steps: map[string]*step{}} }

// links returns the commit's links. Git blames the commit at the edge of a shallow
// clone for all that came before it, so that one explains nothing.
func (s *step) links() []link.Link {
	if s.commit.Cut {
		return nil
	}
	return s.linker.OfCommit(s.commit)
}

// compareAge orders steps from the newest.
func compareAge(a, b *step) int {
	return cmp.Or(b.commit.Time.Compare(a.commit.Time), cmp.Compare(b.commit.Row, a.commit.Row), strings.Compare(a.commit.ID, b.commit.ID))
}

// sortedSteps returns the steps, those with the most lines first or, where lines were asked about, the newest.
func (t *trace) sortedSteps() []*step {
	return slices.SortedFunc(maps.Values(t.steps), func(a, b *step) int {
		if t.onlyLines {
			return compareAge(a, b)
		}
		return cmp.Or(cmp.Compare(b.lines, a.lines), cmp.Compare(len(b.files), len(a.files)), compareAge(a, b))
	})
}

func (t *trace) step(linker *link.Linker, commit *commits.Commit, file string) *step {
	s := t.steps[commit.ID]
	if s == nil {
		s = &step{linker: linker, commit: commit, onlyIfLive: t.isDiff}
		t.steps[commit.ID] = s
	}
	if i, found := slices.BinarySearch(s.files, file); !found {
		s.files = slices.Insert(s.files, i, file)
	}
	return s
}

// follow adds every commit that changed a file, and every name that it had.
func (t *trace) follow(file string) {
	t.names = append(t.names, file)
	for _, touch := range t.head.Commits.Follow(file) {
		t.step(t.head, t.head.Commits.Commit(touch.Row), touch.Path)
		if touch.Path != file {
			t.names = append(t.names, touch.Path)
		}
	}
}

// mostBlamed is the most files of a directory or a glob that git is asked about, at
// a process each. Beyond that, beads are ordered by the files that they changed and not their lines.
const mostBlamed = 24

// addPaths adds the commits behind files, directories and lines.
func (t *trace) addPaths(texts []string, fromRoot bool) error {
	t.onlyLines = true
	asked := map[string][]indexer.Lines{}
	var whole []string
	for _, text := range texts {
		p, lines, err := t.findLines(text, fromRoot)
		if err != nil {
			return err
		}
		if lines != nil {
			asked[p.files[0]] = append(asked[p.files[0]], lines...)
			continue
		}
		t.onlyLines = false
		t.names = append(t.names, p.names()...)
		for _, file := range p.files {
			t.follow(file)
		}
		if files := t.present(p.files); len(files) <= mostBlamed {
			whole = append(whole, files...)
		}
	}
	for _, file := range whole {
		asked[file] = nil
	}
	return t.blame(t.head, "", asked)
}

// present returns those of files that HEAD has.
func (t *trace) present(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !t.head.Commits.Exists(file) })
}

// findLines reads PATH, PATH:LINE or PATH:FROM-TO. With lines, the place is one file.
func (t *trace) findLines(text string, fromRoot bool) (place, []indexer.Lines, error) {
	path, lines, hasLines := cutLines(text)
	if !hasLines || t.repo.OnDisk(t.repo.Locate(text, fromRoot)) {
		p, err := t.findPlace(text, fromRoot)
		return p, nil, err
	}
	if lines.First < 1 || lines.Last < lines.First {
		return place{}, nil, usage.Errorf("%q: lines count from 1, and FROM may not be after TO", text)
	}
	p, err := t.findPlace(path, fromRoot)
	if err == nil && (p.dir != "" || len(p.files) != 1) {
		err = &PathError{path, "is not one file, and so has no lines"}
	}
	return p, []indexer.Lines{lines}, err
}

// cutLines cuts ":LINE" or ":FROM-TO" from the end of text. A compiler's ":LINE:COLUMN:" is the line.
func cutLines(text string) (path string, lines indexer.Lines, found bool) {
	text = strings.TrimSuffix(text, ":")
	colon := strings.LastIndexByte(text, ':')
	if colon <= 0 {
		return "", lines, false
	}
	path = text[:colon]
	from, to, isRange := strings.Cut(text[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, err := strconv.Atoi(from)
	if err != nil {
		return "", lines, false
	}
	last, err := strconv.Atoi(to)
	if err != nil {
		return "", lines, false
	}
	if shorter, line, found := cutLines(path); found {
		return shorter, line, true
	}
	return path, indexer.Lines{First: first, Last: last}, true
}

// addDiff adds the commits behind the lines that have changed since a revision,
// and those to the same files, which count only for live beads.
func (t *trace) addDiff(rev string) error {
	index, base, err := t.repo.Find(t.ctx(), rev)
	if err != nil {
		return err
	}
	edits, err := t.repo.Edits(t.ctx(), base.ID)
	if err != nil {
		return err
	}
	t.isDiff = true
	t.unchanged = rev
	asked := map[string][]indexer.Lines{}
	for _, edit := range edits {
		if !commits.IsCode(cmp.Or(edit.New, edit.Old)) {
			continue
		}
		t.unchanged = ""
		for _, file := range slices.Compact([]string{edit.Old, edit.New}) {
			if file != "" {
				t.follow(file)
			}
		}
		if len(edit.Lines) > 0 {
			asked[edit.Old] = edit.Lines
		}
	}
	return t.blame(t.linker(index), base.ID, asked)
}

// blame adds the commits that wrote some lines of each file or, given none, all of it.
// The files are read at the commit with that hash or, if it is "", in the work tree.
func (t *trace) blame(linker *link.Linker, hash string, asked map[string][]indexer.Lines) error {
	files := slices.Sorted(maps.Keys(asked))
	origins := make([][]indexer.Origin, len(files))
	failures := make([]error, len(files))
	var blaming sync.WaitGroup
	room := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, file := range files {
		blaming.Go(func() {
			room <- struct{}{}
			origins[i], failures[i] = t.repo.Blame(t.ctx(), hash, file, asked[file])
			<-room
		})
	}
	for _, s := range t.steps {
		s.links() // while git works; the linker remembers them
	}
	blaming.Wait()

	for i, file := range files {
		if failures[i] != nil {
			if err := t.withoutLines(file, asked[file] != nil, failures[i]); err != nil {
				return err
			}
		}
		for _, origin := range origins[i] {
			t.lines += origin.Lines
			commit := linker.Commits.Find(cmp.Or(string(origin.Commit), "none"))
			if commit == nil {
				t.uncommitted += origin.Lines
				continue
			}
			s := t.step(linker, commit, origin.Path)
			s.lines += origin.Lines
			s.onlyIfLive = false
		}
	}
	return t.ctx().Err()
}

// withoutLines makes do for a file that git could not blame. If some of its lines
// were asked about and the clone is not the cause, it returns the cause.
func (t *trace) withoutLines(file string, someLines bool, cause error) error {
	switch {
	case t.repo.Partial():
		t.beads.Store.Warn("this partial clone lacks what git blame needs, so the answer is about whole files; run `git fetch --refetch --no-filter`")
	case someLines:
		return cause
	default:
		t.beads.Store.Warn("the order does not take the lines of some files into account: " + cause.Error())
		return nil
	}
	t.onlyLines = false
	t.follow(file)
	for _, touch := range t.head.Commits.Follow(file) {
		t.steps[t.head.Commits.Commit(touch.Row).ID].onlyIfLive = false
	}
	return nil
}
