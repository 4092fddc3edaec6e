package corpus

import (
	"errors"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/analysis"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/document"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/writings"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// Writings is the commit messages and documents of a store's code, as part of a corpus.
type Writings struct {
	*writings.Writings
	// Of is the beads that they go with.
	Of *Beads
}

// WithWritings returns c with the writings of each part's code. Parts that are
// in one repository share theirs. Those that cannot be read are left out, with a warning.
func (c *Corpus) WithWritings() *Corpus {
	var all []*Writings
	for _, b := range c.Parts {
		w, err := b.Store.Index.Writings(b.Store.Context(), b.State)
		switch {
		case errors.Is(err, indexer.ErrNoCode):
		case err != nil:
			b.Store.Warn("commit messages and documents are left out: " + err.Error())
		case !slices.ContainsFunc(all, func(other *Writings) bool { return other.Snapshot.Key() == w.Snapshot.Key() }):
			all = append(all, &Writings{w, b})
		}
	}
	return join(c.Parts, all)
}

// Commit returns the version that is a commit's message, unless that says nothing.
func (w *Writings) Commit(hash string) (snapshot.Doc, bool) {
	return w.Snapshot.Find(record.CommitPrefix + hash)
}

// SetOf returns the messages of the commits with some hashes, and the sections of the documents at some paths.
func (w *Writings) SetOf(hashes, paths []string) *snapshot.Set {
	docs := w.Snapshot.NewSet()
	for _, hash := range hashes {
		if doc, found := w.Commit(hash); found {
			docs.Set(uint(doc))
		}
	}
	for _, path := range paths {
		for _, doc := range w.Sections(path) {
			docs.Set(uint(doc))
		}
	}
	return docs
}

// Sections returns the versions that are sections of the document at a path, in the order of their lines.
func (w *Writings) Sections(path string) []snapshot.Doc {
	if !document.Is(path) {
		return nil
	}
	docs := slices.DeleteFunc(w.Snapshot.Named(analysis.IDTerm(record.Section{Path: path}.ID())), func(doc snapshot.Doc) bool {
		return w.section(doc).Path != path || w.section(doc).First == 0
	})
	slices.SortFunc(docs, func(a, b snapshot.Doc) int { return w.section(a).First - w.section(b).First })
	return docs
}

func (w *Writings) section(doc snapshot.Doc) record.Section {
	s, _ := record.ParseSection(w.Snapshot.ID(doc))
	return s
}

// Find returns the versions that an id names: commit: and a revision, or doc: and a path
// with or without lines. It is nil if they have none.
func (w *Writings) Find(id string) []snapshot.Doc {
	if asked, isDoc := record.ParseSection(id); isDoc {
		return slices.DeleteFunc(w.Sections(asked.Path), func(doc snapshot.Doc) bool { return !w.section(doc).Overlaps(asked) })
	}
	rev := strings.TrimPrefix(id, record.CommitPrefix)
	if commit := w.Commits.Find(strings.ToLower(rev)); commit != nil { // which, unlike a revision, starts no git
		return w.Snapshot.Versions(record.CommitPrefix + commit.ID)
	}
	code, _ := w.Of.Store.Index.Code() // the writings are from there
	hash, _ := code.Resolve(w.Of.Store.Context(), rev)
	return w.Snapshot.Versions(record.CommitPrefix + hash)
}

// Hit returns a version with what the commits say of it.
func (w *Writings) Hit(doc snapshot.Doc) answer.Hit {
	r := w.Snapshot.Record(doc)
	hit := answer.Hit{Record: r, Store: w.Of.Store.Label}
	if w.Of.State.At.Named() && w.Of.State.At != indexer.All && w.Of.State.At != indexer.Now {
		hit.At = w.abbreviate(w.Commits.Commit(commits.Row(w.Commits.Len() - 1)).ID)
	}
	if r.Kind == record.Doc {
		hit.Origin.Path = w.section(doc).Path
		if changed := w.Commits.LastChange(hit.Origin.Path); changed != nil {
			r.Date = changed.AuthorTime
		}
		return hit
	}
	hit.Origin.Commit = strings.TrimPrefix(r.ID, record.CommitPrefix)
	r.ID = record.CommitPrefix + w.abbreviate(hit.Origin.Commit)
	if revert := w.revertOf(doc); revert != nil {
		hit.Outdated = "reverted by " + w.abbreviate(revert.ID)
	}
	return hit
}

// abbreviate returns git's usual seven digits of a hash, or as many more as tell it from the others.
func (w *Writings) abbreviate(hash string) string {
	digits := 7
	for digits < len(hash) && w.Commits.Find(hash[:digits]) == nil {
		digits++
	}
	return hash[:digits]
}

// revertOf returns the commit that took back the one whose message doc is, or nil.
func (w *Writings) revertOf(doc snapshot.Doc) *commits.Commit {
	hash, isCommit := strings.CutPrefix(w.Snapshot.ID(doc), record.CommitPrefix)
	if !isCommit {
		return nil
	}
	return w.Commits.RevertedBy(w.Commits.Find(hash).Row)
}

// successor is Corpus.Successor.
func (w *Writings) successor(doc snapshot.Doc) (by snapshot.Doc, isOutdated bool) {
	revert := w.revertOf(doc)
	if revert == nil {
		return snapshot.None, false
	}
	by, _ = w.Commit(revert.ID)
	return by, true
}
