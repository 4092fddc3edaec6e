package render

import (
	"cmp"
	"fmt"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

func indexedText(a *answer.Indexed) styled.Lines {
	text := fmt.Sprintf("%s · %d newly analysed", plain.Count(a.Beads, "bead", "beads"), a.Analysed)
	if a.Commits > 0 {
		text += " · history of " + plain.Count(a.Commits, "commit", "commits")
	}
	line := styled.Format("indexed %s", text)
	if a.Snapshot != nil {
		line = styled.Format("%s · %s", line, reflects(a.Snapshot))
	}
	return styled.Lines{{Text: line}}
}

func statusText(a *answer.Status) styled.Lines {
	var p page
	named := func(role styled.Role, name, value string) {
		const nameWidth = 12
		p.linef("", "%s%s%s", styled.As(role, name+":"), strings.Repeat(" ", nameWidth-len(name)), value)
	}
	row := func(name, format string, args ...any) { named(styled.Heading, name, fmt.Sprintf(format, args...)) }
	row("store", "%s", a.Store)
	if a.Project != "" {
		row("project", "%s; %s", a.Project, strings.Replace(a.Via, " there", " to the store above", 1))
	}
	if a.Head != nil {
		row("head", "%s", short(*a.Head))
	}
	if a.DoltHead != nil {
		row("dolt head", "%s", commitName(nil, a.DoltHead))
	}
	row("reads", "%s", map[answer.Source]string{
		answer.FromCommit: "the export committed at HEAD", answer.FromFile: "the export file", answer.FromDatabase: "bd's database",
		answer.FromDolt: "the Dolt database that was fetched with git",
	}[a.Reads])
	switch index := a.Index; {
	case index == nil:
		row("index", "none yet")
	case index.Commit == nil && index.DoltCommit != nil:
		row("index", "%s at %s", plain.Count(index.Beads, "bead", "beads"), commitName(nil, index.DoltCommit))
	case index.Commit == nil:
		row("index", "%s, as they now are", plain.Count(index.Beads, "bead", "beads"))
	default:
		row("index", "%s at commit %s", plain.Count(index.Beads, "bead", "beads"), short(*index.Commit))
	}
	var tips []string
	if a.Index != nil && a.Index.History != nil {
		tips = append(tips, "commit "+short(*a.Index.History))
	}
	if a.Index != nil && a.Index.DoltHistory != nil {
		tips = append(tips, commitName(nil, a.Index.DoltHistory))
	}
	if tips != nil {
		row("history", "indexed up to %s", strings.Join(tips, " and "))
	}
	if a.Uncommitted == nil {
		row("uncommitted", "not counted yet")
	} else if a.Reads == answer.FromCommit {
		row("uncommitted", "%s", plain.Count(*a.Uncommitted, "bead", "beads"))
	}
	row("hooks", "%s", a.Hooks.State)
	row("recall", "%s", cmp.Or(strings.Join(convert(a.Recall, recallHook), ", "), "not set up"))
	if a.Cache == "" {
		row("cache", "none: set HOME or XDG_CACHE_HOME to keep an index")
	} else {
		row("cache", "%.1f MB in %s", float64(a.CacheBytes)/1e6, a.Cache)
	}
	for _, other := range a.Reach {
		if other.Error == "" { // the others are among the problems
			row("in reach", "%s (%s)", other.Store, other.Why)
		}
	}
	for _, problem := range a.Problems {
		named(styled.Bad, "to fix", problem)
	}
	return p.lines
}

func recallHook(hook answer.RecallHook) string {
	var notes []string
	if hook.Project {
		notes = append(notes, "this project")
	}
	if hook.Untrusted {
		notes = append(notes, "skipped until you trust it in /hooks")
	}
	return hook.Client + aside(notes...)
}
