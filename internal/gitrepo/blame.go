package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Stretch is some lines of a file as a commit has it.
type Stretch struct {
	Commit ID
	Path   string
	Lines  []Lines
	// Ignored holds commits that only restyled the file. Their lines are taken for those that they replaced.
	Ignored []ID
}

// Origin is a commit that had a hand in a stretch.
type Origin struct {
	Commit ID
	// Path is the one that the lines were in then.
	Path string
	// Lines counts those that it was the last to change, in more than white space and place.
	Lines int
	// Removed and Added are what it did to the stretch, if Trace found that.
	Removed, Added string
}

// ErrUncommitted means that a commit has no such file.
var ErrUncommitted = errors.New("the file is not committed")

// Blame returns the commits that were the last to change the lines of a stretch, within its file.
func (r *Repo) Blame(ctx context.Context, s Stretch) ([]Origin, error) {
	runs, err := r.blame(ctx, s)
	return originsOf(runs, nil), err
}

// Trace returns every commit that changed the lines of a stretch, wherever they were then.
// With an error it returns those that it did find.
//
// git blame follows lines from file to file, but stops at their last change. git log -L
// goes on to their first, but takes a move for that. So the two run side by side, and
// where blame has found a commit that the log has not, another log starts from there.
func (r *Repo) Trace(ctx context.Context, s Stretch) ([]Origin, error) {
	var changes []Origin
	var logErr error
	var logging sync.WaitGroup
	logging.Go(func() { changes, logErr = r.lineLog(ctx, s) })
	runs, err := r.blame(ctx, s, "-C")
	logging.Wait()
	if err != nil || logErr != nil {
		return originsOf(runs, nil), cmp.Or(err, logErr)
	}

	moved := movedFrom(runs, changes)
	earlier := make([][]Origin, len(moved))
	failures := make([]error, len(moved))
	for i, from := range moved {
		logging.Go(func() { earlier[i], failures[i] = r.lineLog(ctx, from) })
	}
	logging.Wait()
	origins := originsOf(runs, slices.Concat(changes, slices.Concat(earlier...)))
	isIgnored := func(o Origin) bool { return o.Lines == 0 && slices.Contains(s.Ignored, o.Commit) }
	return slices.DeleteFunc(origins, isIgnored), cmp.Or(failures...)
}

// movedFrom returns where the longest runs were written, of those whose commits are not among changes.
func movedFrom(runs []blamed, changes []Origin) (places []Stretch) {
	const most = 2
	for _, run := range slices.SortedStableFunc(slices.Values(runs), func(a, b blamed) int { return b.then.Len() - a.then.Len() }) {
		if slices.ContainsFunc(changes, func(o Origin) bool { return o.Commit == run.commit }) {
			continue
		}
		i := slices.IndexFunc(places, func(s Stretch) bool { return s.Commit == run.commit && s.Path == run.path })
		if i >= 0 {
			places[i].Lines = append(places[i].Lines, run.then)
		} else if len(places) < most {
			places = append(places, Stretch{Commit: run.commit, Path: run.path, Lines: []Lines{run.then}})
		}
	}
	return places
}

// originsOf makes one origin of all that is known of a commit and a path.
func originsOf(runs []blamed, changes []Origin) (origins []Origin) {
	places := map[Origin]int{}
	origin := func(commit ID, path string) *Origin {
		key := Origin{Commit: commit, Path: path}
		if _, seen := places[key]; !seen {
			places[key] = len(origins)
			origins = append(origins, key)
		}
		return &origins[places[key]]
	}
	for _, run := range runs {
		origin(run.commit, run.path).Lines += run.then.Len()
	}
	for _, change := range changes {
		o := origin(change.Commit, change.Path)
		o.Removed += change.Removed
		o.Added += change.Added
	}
	return origins
}

// blamed is a run of lines that one commit wrote, with their place then and now.
type blamed struct {
	commit    ID
	path      string
	then, now Lines
}

// blame returns the runs of a stretch.
func (r *Repo) blame(ctx context.Context, s Stretch, options ...string) (runs []blamed, err error) {
	// Git sees a move only of a few lines or more, so it is also asked about those around.
	const around = 2
	args := append([]string{"blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"}, options...)
	for _, id := range s.Ignored {
		args = append(args, "--ignore-rev="+string(id))
	}
	asked := joined(s.Lines)
	for _, l := range asked {
		args = append(args, fmt.Sprintf("-L%d,%d", max(1, l.First-around), l.Last+around))
	}
	out, err := r.program.compare(ctx, append(args, string(s.Commit), "--", s.Path)...)
	if failed, ok := errors.AsType[*CommandError](err); ok && strings.Contains(failed.Stderr, "no such path") {
		return nil, ErrUncommitted
	}
	for _, run := range parseBlame(out) {
		for _, l := range asked {
			if now := run.now.within(l); now.Len() > 0 {
				runs = append(runs, blamed{run.commit, run.path, now.shifted(run.then.First - run.now.First), now})
			}
		}
	}
	return runs, err
}

// joined returns the same lines in order, each once, and in so few ranges that any
// command line holds them. To that end it may take in the smallest gaps.
func joined(lines []Lines) []Lines {
	const most = 200
	lines = slices.SortedFunc(slices.Values(lines), func(a, b Lines) int { return a.First - b.First })
	for gap := 1; ; gap *= 2 {
		var ranges []Lines
		for _, l := range lines {
			if n := len(ranges); n > 0 && l.First <= ranges[n-1].Last+gap {
				ranges[n-1].Last = max(ranges[n-1].Last, l.Last)
			} else {
				ranges = append(ranges, l)
			}
		}
		if len(ranges) <= most {
			return ranges
		}
	}
}

// parseBlame reads entries that open with "HASH OLD NEW COUNT" and end with "filename PATH".
func parseBlame(out string) (runs []blamed) {
	var run blamed
	for line := range strings.SplitSeq(out, "\n") {
		if run.commit == "" {
			var count int
			_, _ = fmt.Sscan(line, &run.commit, &run.then.First, &run.now.First, &count) // as git wrote them
			run.then.Last = run.then.First + count - 1
			run.now.Last = run.now.First + count - 1
		} else if path, ends := strings.CutPrefix(line, "filename "); ends {
			run.path = unquotePath(path)
			runs = append(runs, run)
			run = blamed{}
		}
	}
	return runs
}

// lineLog returns the commits that git log -L finds for a stretch, but for merges, which it gives no patch.
func (r *Repo) lineLog(ctx context.Context, s Stretch) (changes []Origin, err error) {
	args := append([]string{"log", "--format=%ncommit %H", "--encoding=none", "--no-show-signature", "--no-notes", "--root"}, plainPatch...)
	for _, l := range joined(s.Lines) {
		args = append(args, fmt.Sprintf("-L%d,%d:%s", l.First, l.Last, s.Path))
	}
	out, err := r.program.compare(ctx, append(args, string(s.Commit))...)
	for _, entry := range strings.Split(out, "\ncommit ")[1:] {
		hash, patches, _ := strings.Cut(entry, "\n")
		for _, edit := range parseEdits(patches) {
			changes = append(changes, Origin{Commit: ID(hash), Path: edit.New, Removed: edit.Removed, Added: edit.Added})
		}
	}
	return changes, err
}

// IgnoreRevsFile is where, by a convention that forges follow, a project lists the commits that only restyled code.
const IgnoreRevsFile = ".git-blame-ignore-revs"

// IgnoredRevs returns the hashes that a commit's IgnoreRevsFile has. They need not be those of commits.
func (r *Repo) IgnoredRevs(ctx context.Context, at ID) (ids []ID, err error) {
	text, err := r.TextAt(ctx, at, IgnoreRevsFile)
	for line := range strings.Lines(text) {
		hash, _, _ := strings.Cut(line, "#")
		if id := ID(strings.ToLower(strings.TrimSpace(hash))); id.valid() {
			ids = append(ids, id)
		}
	}
	return ids, err
}
