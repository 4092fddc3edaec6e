package gitrepo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/disk"
)

// lineage is whatever makes git see other ancestors than a commit records:
// the edge of a shallow clone, grafts and replace refs.
type lineage struct {
	parents     map[ID][]ID // overrides the recorded parents
	edge        map[ID]bool // commits whose parents a shallow clone left out
	replaced    bool        // there are replace refs, or may be
	fingerprint string
}

// currentLineage returns the lineage as it was first seen after the last Head.
func (db *Objects) currentLineage() *lineage {
	if l := db.lineage.Load(); l != nil {
		return l
	}
	return db.readLineage()
}

func (db *Objects) readLineage() *lineage {
	grafts, _ := disk.ReadFile(filepath.Join(db.native.commonDir, "info", "grafts"))
	shallow, _ := disk.ReadFile(filepath.Join(db.native.commonDir, "shallow"))
	replacements, err := refsUnder(context.Background(), db.native, db.program, "refs/replace/")
	l := &lineage{replaced: len(replacements) > 0 || err != nil}
	if len(grafts)+len(shallow)+len(replacements) > 0 {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%v", grafts, shallow, replacements))
		l.fingerprint = hex.EncodeToString(sum[:8])
		l.parents = map[ID][]ID{}
		l.edge = map[ID]bool{}
	}
	for line := range strings.Lines(string(grafts)) {
		if ids := parseIDs(line); len(ids) > 0 && ids[0].valid() {
			l.parents[ids[0]] = ids[1:]
		}
	}
	for _, id := range parseIDs(string(shallow)) {
		l.parents[id] = nil
		l.edge[id] = true
	}
	db.program.setLineage(l.fingerprint)
	db.lineage.Store(l)
	return l
}

func parseIDs(text string) []ID {
	var ids []ID
	for word := range strings.FieldsSeq(text) {
		ids = append(ids, ID(word))
	}
	return ids
}

// Shallow reports whether the clone lacks the older part of its history.
func (db *Objects) Shallow() bool { return exists(db.native.commonDir, "shallow") }

// Ancestry returns a fingerprint that changes whenever the same commit may
// have other ancestors or, through a replace ref, another tree. It is "" in an
// ordinary repository, and always read afresh.
func (db *Objects) Ancestry() string { return db.readLineage().fingerprint }

// GitGrafted is Git with each of some commits given another for its only parent. That takes the place of the
// repository's own grafts. It is to be used only for speed, since git does without them where there is no /dev/stdin.
func (r *Repo) GitGrafted(ctx context.Context, parents map[ID]ID, args ...string) (string, error) {
	if len(parents) == 0 {
		return r.Git(ctx, args...)
	}
	var grafts []byte
	// Git takes less time to read them in order.
	for _, commit := range slices.Sorted(maps.Keys(parents)) {
		grafts = fmt.Appendln(grafts, commit, parents[commit])
	}
	feed := func(cmd *exec.Cmd) {
		cmd.Stdin = bytes.NewReader(grafts)
		cmd.Env = append(cmd.Env, "GIT_GRAFT_FILE=/dev/stdin")
	}
	return r.program.runWith(ctx, feed, append([]string{"-c", "advice.graftFileDeprecated=false"}, args...)...)
}
