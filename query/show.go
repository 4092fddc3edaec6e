package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/export"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/usage"
)

// ShowRequest asks for whole records.
type ShowRequest struct {
	Scope
	IDs []string
	// Offset skips that many characters of each one's prose.
	Offset int
}

// Show returns whole records: the beads first, and then the commit messages and sections of documents.
func (s *Service) Show(ctx context.Context, req ShowRequest) (*answer.Hits, error) {
	if len(req.IDs) == 0 || req.Offset < 0 {
		return nil, usage.Errorf("show needs an id, and an offset that is not negative")
	}
	ids := slices.DeleteFunc(slices.Clone(req.IDs), record.IsWriting)
	writingIDs := slices.DeleteFunc(slices.Clone(req.IDs), func(id string) bool { return !record.IsWriting(id) })
	return ask(ctx, s, req.Scope, indexer.Latest, corpus.IDs{Wanted: ids}, func(c *corpus.Corpus) (*answer.Hits, error) {
		beads, err := resolveEach(c, ids)
		if err != nil {
			return nil, err
		}
		a := &answer.Hits{Purpose: answer.Shown, Offset: req.Offset, Total: len(beads)}
		for _, one := range beads {
			hit, err := one.WholeHit(one.Doc())
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		}
		if len(writingIDs) == 0 {
			a.Meta = aboutThoseOf(c, beads)
			return a, nil
		}
		hits, err := wholeWritings(c.WithWritings(), writingIDs)
		a.Hits = append(a.Hits, hits...)
		a.Writings = len(hits)
		a.Meta = c.About()
		return a, err
	})
}

// wholeWritings returns the commit messages and the sections that ids name.
func wholeWritings(c *corpus.Corpus, ids []string) (hits []answer.Hit, err error) {
	for _, id := range ids {
		before := len(hits)
		for _, w := range c.Writings {
			for _, doc := range w.Find(id) {
				hits = append(hits, w.Hit(doc))
			}
		}
		switch {
		case len(hits) > before:
		case strings.HasPrefix(id, record.CommitPrefix):
			return nil, fmt.Errorf("%q is not a commit that leads to the one being read, or its message says nothing; `git show` prints any commit", id)
		default:
			return nil, fmt.Errorf("%q is in no committed document that is read; show takes doc:PATH or doc:PATH:FROM-TO, with the path from the root", id)
		}
	}
	return hits, nil
}

// Export returns beads as bd import takes them.
func (s *Service) Export(ctx context.Context, req ShowRequest) (*answer.Export, error) {
	if len(req.IDs) == 0 || req.Offset != 0 {
		return nil, usage.Errorf("show --format jsonl needs an id, and takes no offset")
	}
	return ask(ctx, s, req.Scope, indexer.Latest, corpus.IDs{Wanted: req.IDs}, func(c *corpus.Corpus) (*answer.Export, error) {
		beads, err := resolveEach(c, req.IDs)
		if err != nil {
			return nil, err
		}
		a := &answer.Export{Meta: aboutThoseOf(c, beads)}
		seen := map[string]bool{}
		for _, one := range beads {
			if seen[one.ID] {
				return nil, usage.Errorf("several of the stores have %q, and an export has an id once; give --store once", one.ID)
			}
			seen[one.ID] = true
			a.Lines = append(a.Lines, export.Importable(one.Snapshot.Line(one.Doc()), one.Bead(one.ID)))
		}
		return a, nil
	})
}

// resolveEach returns the beads that texts name, each once.
func resolveEach(c *corpus.Corpus, texts []string) (beads []corpus.Named, err error) {
	for _, text := range texts {
		found, err := c.Resolve(text)
		if err != nil {
			return nil, err
		}
		for _, one := range found {
			if !slices.ContainsFunc(beads, func(other corpus.Named) bool { return other.Beads == one.Beads && other.ID == one.ID }) {
				beads = append(beads, one)
			}
		}
	}
	return beads, nil
}

// aboutThoseOf is c.About for only the stores that have one of beads.
func aboutThoseOf(c *corpus.Corpus, beads []corpus.Named) answer.Meta {
	unused := func(part *corpus.Beads) bool {
		return !slices.ContainsFunc(beads, func(one corpus.Named) bool { return one.Beads == part })
	}
	return corpus.About(slices.DeleteFunc(slices.Clone(c.Parts), unused)...)
}
