package source

import (
	"context"
	"errors"
	"slices"

	"bd-explore/indexer/timeline"
)

// A new HEAD of git's is nearly always a few commits from the last: after a commit, an
// amendment, a rebase or a switch of branch. Its timeline is then spliced onto the condensed
// one of the last, which spares reading and writing the whole. With capitals for the commits
// that the condensed one has:
//
//	A - b - C - d - e - F      the last HEAD
//	                 \
//	                  x - y    the new one
//
// All that the two have in common leads to e, the joint. No commit between C and e
// changes a bead, so e goes straight onto C, and x and y follow.

// splice is what takes a condensed timeline to another tip.
type splice struct {
	// fresh is for Timeline.Advance.
	fresh []timeline.Commit
	// length is the new timeline's.
	length int
}

// findSplice returns the splice that takes t to the strand's tip, if that is near.
func (s strand) findSplice(ctx context.Context, t *timeline.Timeline) (splice, bool) {
	if len(t.Commits) == 0 {
		return splice{}, false
	}
	// joint goes back by first parents, and kept is the last commit of t that leads to it.
	kept := &t.Commits[len(t.Commits)-1]
	joint, err := s.commit(ctx, kept.ID)
	depth := 0
	for _, wanted := range []int{0, 1, 16, 128} {
		for ; depth < wanted && err == nil; depth++ {
			if len(joint.Parents) == 0 {
				return splice{}, false
			}
			if joint.ID == kept.ID {
				kept = &t.Commits[kept.From[0]]
			}
			joint, err = s.commit(ctx, joint.Parents[0])
		}
		if err != nil {
			break
		}
		limit := 32 + 3*depth
		fresh, isNear := after(ctx, s, joint.ID, s.tip, limit)
		if !isNear {
			continue
		}
		gone, isNear := after(ctx, s, joint.ID, t.Tip().ID, limit)
		if !isNear {
			continue
		}
		found := splice{fresh, t.Length - len(gone) + len(fresh)}
		if joint.ID != kept.ID {
			joint.Parents = []string{kept.ID}
			found.fresh = slices.Insert(fresh, 0, *joint)
		}
		return found, true
	}
	return splice{}, false
}

// after returns the commits from joint to tip, parents first, if there are
// at most limit of them and no other line of history comes in.
func after(ctx context.Context, a archive, joint, tip string, limit int) ([]timeline.Commit, bool) {
	commits, err := log(ctx, &rationed{a, limit}, map[string]bool{joint: true}, tip)
	isFirst := func(c timeline.Commit) bool { return len(c.Parents) == 0 }
	return commits, err == nil && !slices.ContainsFunc(commits, isFirst)
}

// rationed is an archive of which only so many commits may be read.
type rationed struct {
	archive
	left int
}

func (r *rationed) commit(ctx context.Context, id string) (*timeline.Commit, error) {
	if r.left == 0 {
		return nil, errors.New("too many commits")
	}
	r.left--
	return r.archive.commit(ctx, id)
}
