package blame

import (
	"fmt"
	"slices"
	"strings"
)

// command is a run of git that says who changed some lines.
type command struct {
	args  []string
	parse func(out string) []clue
}

// clue is something that git has said of a commit and a file.
type clue struct {
	commit, path string
	// The commit was the last to change count lines, which it had from line first on. git blame gives that.
	first, count int
	// edit is what the commit did to the lines. git log gives that.
	edit Edit
}

// blameCommand returns the git blame of a stretch. It takes the lines of the ignored commits for those that they replaced.
func blameCommand(s Stretch, ignored []string, options ...string) command {
	// Git sees a move only of a few lines or more, so it is also asked about those around.
	const around = 2
	args := append([]string{"blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"}, options...)
	for _, hash := range ignored {
		args = append(args, "--ignore-rev="+hash)
	}
	asked := joined(s.Lines)
	for _, l := range asked {
		args = append(args, fmt.Sprintf("-L%d,%d", max(1, l.First-around), l.Last+around))
	}
	return command{append(args, s.Commit.ID, "--", s.Path), func(out string) []clue { return parseBlame(out, asked) }}
}

// parseBlame reads entries that open with "HASH THEN NOW COUNT" and end with "filename PATH",
// and keeps what they say of the lines that were asked about.
func parseBlame(out string, asked []Lines) (clues []clue) {
	var commit string
	var then, now, count int
	for line := range strings.SplitSeq(out, "\n") {
		if commit == "" {
			_, _ = fmt.Sscan(line, &commit, &then, &now, &count) // as git wrote them
			continue
		}
		path, ends := strings.CutPrefix(line, "filename ")
		if !ends {
			continue
		}
		for _, l := range asked {
			if run := l.within(Lines{now, now + count - 1}); run.Len() > 0 {
				clues = append(clues, clue{commit: commit, path: unquotePath(path), first: run.First + then - now, count: run.Len()})
			}
		}
		commit = ""
	}
	return clues
}

// logCommand returns the git log -L of a stretch. It finds no merge, since git gives those no patch.
func logCommand(s Stretch) command {
	args := append([]string{"log", "--format=%ncommit %H", "--encoding=none", "--no-show-signature", "--no-notes", "--root"}, plainPatch...)
	for _, l := range joined(s.Lines) {
		args = append(args, fmt.Sprintf("-L%d,%d:%s", l.First, l.Last, s.Path))
	}
	return command{append(args, s.Commit.ID), parseLog}
}

func parseLog(out string) (clues []clue) {
	for _, entry := range strings.Split(out, "\ncommit ")[1:] {
		hash, patches, _ := strings.Cut(entry, "\n")
		for _, edit := range parseEdits(patches) {
			clues = append(clues, clue{commit: hash, path: edit.New, edit: edit})
		}
	}
	return clues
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
