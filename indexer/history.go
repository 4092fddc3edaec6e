package indexer

import (
	"context"
	"fmt"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// History is every commit up to some point, with what it did to the beads.
type History struct {
	*timeline.Timeline
	// All has every version of every bead.
	All *State
	// Latest is the state in which the history ends, if that is HEAD or the present.
	Latest *State
	// Pending is set if Latest may differ from the last commit.
	Pending bool
}

// strand is the ancestry of one commit of an archive.
type strand struct {
	archive
	tip string
}

// History returns what led to the point that at names. At AtNow that includes
// what is not committed.
func (x *Indexer) History(ctx context.Context, at string) (*History, error) {
	strands, err := x.strands(ctx, at)
	if err != nil {
		return nil, err
	}
	t, warnings, err := x.weave(ctx, strands)
	if err != nil {
		return nil, err
	}
	docs := t.Docs()
	if docs.IsEmpty() {
		return nil, x.errNoHistory(warnings)
	}
	h := &History{Timeline: t, Pending: at == AtNow}
	about := describe(t.Tip())
	switch tip := t.Tip(); {
	case h.Pending:
		h.Latest, err = x.Present(ctx)
	case tip.Key != "" && x.git.isHead(ctx, tip.ID):
		h.Latest, err = x.openCommit(ctx, tip)
	}
	if err != nil {
		return nil, err
	}
	if h.Latest != nil {
		about = h.Latest.About
		docs = snapshot.Union(docs, h.Latest.Snapshot.Docs())
	}
	h.All = x.newState(x.Index.Compose(docs, warnings), about)
	return h, nil
}

// strands returns the ancestries that lead to the point that at names.
func (x *Indexer) strands(ctx context.Context, at string) ([]strand, error) {
	var tip gitrepo.ID
	var err error
	switch {
	case at != "" && at != AtNow && at != AtAll:
		tip, err = x.Store.ResolveCommit(ctx, at, x.Now)
	case x.git == nil:
		tip, err = x.Store.ResolveCommit(ctx, "HEAD", x.Now) // which says why there is none
	default:
		tip, err = x.git.repo.Head(ctx)
	}
	return []strand{{x.git, string(tip)}}, err
}

// weave returns one timeline of the strands, and what it is known to lack.
func (x *Indexer) weave(ctx context.Context, strands []strand) (*timeline.Timeline, []string, error) {
	var timelines []*timeline.Timeline
	var warnings []string
	for _, s := range strands {
		t, err := x.timeline(ctx, s)
		if err != nil {
			return nil, nil, fmt.Errorf("read the history: %w", err)
		}
		timelines = append(timelines, t)
		warnings = append(warnings, s.gaps(t)...)
	}
	return timeline.Join(timelines...), warnings, nil
}

// timeline reads the commits that the stored timeline lacks, and stores the
// result if it ends at the archive's head.
func (x *Indexer) timeline(ctx context.Context, s strand) (*timeline.Timeline, error) {
	t := x.knownTimeline(s.archive)
	if t.Tip().ID == s.tip {
		return t, nil
	}
	// The head may have moved on by the end, and then the next run starts from here.
	keep := s.isHead(ctx, s.tip)
	fresh, err := s.log(ctx, t, s.tip)
	if err != nil {
		return nil, err
	}
	err = x.write(func(w *snapshot.Writer) error {
		differ, err := s.differ(ctx, w, fresh)
		if err != nil {
			return err
		}
		if t, err = t.Advance(s.tip, fresh, differ); err != nil {
			return err
		}
		if err := w.Flush(); err != nil || !keep {
			return err
		}
		w.SetDocNote(x.timelineName(s.origin()), t.Encode())
		x.remember(historyMemo, memo{key: strings.Join(t.Keys(), " ")})
		return nil
	})
	return t, err
}

func (x *Indexer) timelineName(origin timeline.Origin) string {
	return x.own(fmt.Sprint("timeline", origin))
}

// knownTimeline returns the timeline as it was last stored, or an empty one.
func (x *Indexer) knownTimeline(a archive) *timeline.Timeline {
	ancestry := a.ancestry()
	t := timeline.Decode(x.Index.DocNote(x.timelineName(a.origin())))
	if t == nil || t.Ancestry != ancestry {
		return &timeline.Timeline{Ancestry: ancestry}
	}
	return t
}

// keepsHistory reports whether this checkout's history has been indexed, and so
// is to be kept current.
func (x *Indexer) keepsHistory() bool { return x.memo(historyMemo).checkout != "" }

// Files returns the paths that each of some git commits touched. If the clone
// lacks what some of them did, the rest come with a warning.
func (x *Indexer) Files(ctx context.Context, commits []string) (files [][]string, warning string, err error) {
	ids := make([]gitrepo.ID, len(commits))
	for i, commit := range commits {
		ids[i] = gitrepo.ID(commit)
	}
	byID, err := x.git.repo.Files(ctx, ids)
	if isMissing(err) {
		warning = fmt.Sprintf("the files of some commits are unknown: %v", err)
	} else if err != nil {
		return nil, "", err
	}
	for _, id := range ids {
		files = append(files, byID[id])
	}
	return files, warning, nil
}
