package blame

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
)

// Stretch is some lines of a file as a commit has it.
type Stretch struct {
	Commit *commits.Commit
	Path   string
	Lines  []Lines
}

// Origin is a commit that had a hand in a stretch.
type Origin struct {
	Commit *commits.Commit
	// Path is the one that the lines were in then.
	Path string
	// Lines counts those that it was the last to change, in more than white space and place.
	Lines int
	// Removed and Added are what it did to the stretch, if Trace found that.
	Removed, Added string
}

// Pending waits for the origins of a stretch, which git is finding in the background.
// With an error, which may be ErrUncommitted, it returns those that were found.
type Pending func() ([]Origin, error)

// ErrUncommitted means that a commit has no such file.
var ErrUncommitted = errors.New("the file is not committed")

// Last finds the commits that were the last to change the lines of a stretch, within its file.
func (r *Reader) Last(ctx context.Context, s Stretch) Pending {
	ignored, ignoredErr := r.ignored(ctx, s.Path)
	blame := r.start(ctx, r.routeOf(s), blameCommand(s, ignored))
	return func() ([]Origin, error) {
		runs, err := blame()
		return r.originsOf(runs, ignored, cmp.Or(ignoredErr, err))
	}
}

// Trace finds every commit that changed the lines of a stretch, wherever they were then. It takes up to four commands.
//
// git blame follows lines from file to file, but stops at their last change. git log -L goes on to their
// first, but takes a move or a file's restoration for that. So the two run side by side, and
// another log starts from where the first has stopped short.
func (r *Reader) Trace(ctx context.Context, s Stretch) Pending {
	const mostEarlier = 2
	ignored, ignoredErr := r.ignored(ctx, s.Path)
	// On a route, -C would compare the lines with every file that the skipped commits changed.
	blame := r.start(ctx, route{}, blameCommand(s, ignored, "-C"))
	log := r.start(ctx, r.routeOf(s), logCommand(s))
	return func() ([]Origin, error) {
		runs, blameErr := blame()
		changes, logErr := log()
		if err := cmp.Or(ignoredErr, blameErr, logErr); err != nil {
			return r.originsOf(runs, ignored, err)
		}
		earlier := append(r.movedFrom(runs, changes), r.restoredFrom(ctx, changes)...)
		var logs []func() ([]clue, error)
		for _, from := range earlier[:min(len(earlier), mostEarlier)] {
			logs = append(logs, r.start(ctx, r.routeOf(from), logCommand(from)))
		}
		for _, log := range logs {
			more, err := log()
			changes = append(changes, more...)
			logErr = cmp.Or(logErr, err)
		}
		return r.originsOf(append(runs, changes...), ignored, logErr)
	}
}

// movedFrom returns where those runs were written whose commits are not among changes, the longest first.
func (r *Reader) movedFrom(runs, changes []clue) (places []Stretch) {
	for _, run := range slices.SortedStableFunc(slices.Values(runs), func(a, b clue) int { return b.count - a.count }) {
		commit := r.index.Find(run.commit)
		if commit == nil || slices.ContainsFunc(changes, func(c clue) bool { return c.commit == run.commit }) {
			continue
		}
		lines := Lines{run.first, run.first + run.count - 1}
		if i := slices.IndexFunc(places, func(s Stretch) bool { return s.Commit == commit && s.Path == run.path }); i >= 0 {
			places[i].Lines = append(places[i].Lines, lines)
		} else {
			places = append(places, Stretch{commit, run.path, []Lines{lines}})
		}
	}
	return places
}

// restoredFrom returns where the lines were before their file was deleted, for each of changes that brought it back as it had been.
func (r *Reader) restoredFrom(ctx context.Context, changes []clue) (places []Stretch) {
	for _, c := range changes {
		commit := r.index.Find(c.commit)
		if commit == nil || c.edit.Old != "" {
			continue
		}
		before := r.index.BeforeDeletion(c.path, commit.Row)
		if before == nil {
			continue
		}
		// What the clone lacks is not followed.
		was, _ := r.repo.EntryAt(ctx, gitrepo.ID(before.ID), c.path)
		is, _ := r.repo.EntryAt(ctx, gitrepo.ID(commit.ID), c.path)
		if lines := c.edit.written(); was.IsFile() && was.ID == is.ID && len(lines) > 0 {
			places = append(places, Stretch{before, c.path, lines})
		}
	}
	return places
}

// originsOf makes one origin of all that is known of a commit and a path, and explains git's failure if there was one.
func (r *Reader) originsOf(clues []clue, ignored []string, failure error) (origins []Origin, err error) {
	if failed, ok := errors.AsType[*gitrepo.CommandError](failure); ok && strings.Contains(failed.Stderr, "no such path") {
		return nil, ErrUncommitted
	}
	places := map[Origin]int{}
	for _, c := range clues {
		key := Origin{Commit: r.index.Find(c.commit), Path: c.path}
		if _, seen := places[key]; !seen {
			places[key] = len(origins)
			origins = append(origins, key)
		}
		o := &origins[places[key]]
		o.Lines += c.count
		o.Removed += c.edit.Removed
		o.Added += c.edit.Added
	}
	isVoid := func(o Origin) bool { return o.Commit == nil || o.Lines == 0 && slices.Contains(ignored, o.Commit.ID) }
	return slices.DeleteFunc(origins, isVoid), r.explain(failure)
}

// ignored returns those of a file's commits that only restyled it. By a convention
// that forges follow, a project lists them in a file, which is read as the tip has it.
func (r *Reader) ignored(ctx context.Context, file string) (hashes []string, err error) {
	const list = ".git-blame-ignore-revs"
	if !r.index.Exists(list) {
		return nil, nil
	}
	text, err := r.repo.TextAt(ctx, gitrepo.ID(r.index.Tip().ID), list)
	listed := map[string]bool{}
	for line := range strings.Lines(text) {
		hash, _, _ := strings.Cut(line, "#")
		listed[strings.ToLower(strings.TrimSpace(hash))] = true
	}
	for _, touch := range r.index.Follow(file) {
		if hash := r.index.Commit(touch.Row).ID; listed[hash] {
			hashes = append(hashes, hash)
		}
	}
	return hashes, err
}
