package gitrepo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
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
func (r *Repo) currentLineage() *lineage {
	if l := r.lineage.Load(); l != nil {
		return l
	}
	return r.readLineage()
}

func (r *Repo) readLineage() *lineage {
	grafts, _ := disk.ReadFile(filepath.Join(r.CommonDir, "info", "grafts"))
	shallow, _ := disk.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	replacements, err := r.native.replaceRefs()
	if err != nil {
		replacements, err = r.program.replaceRefs(context.Background())
	}
	l := &lineage{replaced: replacements != "" || err != nil}
	if len(grafts)+len(shallow)+len(replacements) > 0 {
		sum := sha256.Sum256([]byte(string(grafts) + "\x00" + string(shallow) + "\x00" + replacements))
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
	r.program.setLineage(l.fingerprint)
	r.lineage.Store(l)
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
func (r *Repo) Shallow() bool { return exists(r.CommonDir, "shallow") }

// Ancestry returns a fingerprint that changes whenever the same commit may
// have other ancestors or, through a replace ref, another tree. It is "" in an
// ordinary repository, and always read afresh.
func (r *Repo) Ancestry() string { return r.readLineage().fingerprint }
