package health

import (
	"context"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/record"
)

// importedNote holds the key of the last export that the database had caught up with.
const importedNote cache.Note[string] = "imported"

// checkImported finds what HEAD's export has and bd's database never had, as
// after a pull that bd did not import. A database only moves on, so an export
// that it has once caught up with is not checked again.
func (c *Checker) checkImported(ctx context.Context, l *Lag, head timeline.Point, present source.Beads) {
	if importedNote.Get(c.cache) == head.Key || source.IsBackup(head.Key) {
		return
	}
	committed, err := c.sources.Git.Snapshot(ctx, head)
	if err != nil {
		return
	}
	differences := slices.DeleteFunc(snapshot.Compare(committed, present.Snapshot), func(d snapshot.Difference) bool {
		// bd imports neither a wisp nor, unasked, a memory.
		return d.Old == snapshot.None || committed.Shape(d.Old).Unexported() || committed.Shape(d.Old).Memory()
	})
	var docs []snapshot.Doc
	var ids []string
	if len(differences) > 0 {
		t, err := c.sources.Dolt.Timeline(ctx)
		if err != nil {
			return
		}
		db := database{now: present.Snapshot, ever: c.cache.Index.Compose(snapshot.Union(t.Docs(), present.Snapshot.Docs()), nil)}
		if cut, ok := t.LastCut(); ok {
			db.since = cut.Time
		}
		for _, d := range differences {
			if db.neverHad(committed, d) {
				docs = append(docs, d.Old)
				ids = append(ids, d.ID)
			}
		}
	}
	if len(docs) == 0 {
		importedNote.Set(c.cache, head.Key)
		return
	}
	l.Unimported = snapshot.DocsOf(docs...)
	const named = 3
	if len(ids) > named {
		ids = append(ids[:named], "…")
	}
	l.warnf("bd's database is behind the export committed on %s, in %s (%s); `%s` catches up",
		day(c.sources.Git.WrittenAt(ctx, head)), plain.Count(len(docs), "bead", "beads"), plain.Line(strings.Join(ids, ", ")), c.importLine(ctx))
}

// database is what a Dolt database has, and all that it is known to have had.
type database struct {
	now, ever *snapshot.Snapshot
	// since is when its history begins, if the rest was removed.
	since time.Time
}

// neverHad reports whether the exported side of a difference is news to the
// database, as opposed to something that was changed or deleted there since.
func (db database) neverHad(export *snapshot.Snapshot, d snapshot.Difference) bool {
	versions := db.ever.Versions(d.ID)
	if slices.ContainsFunc(versions, func(doc snapshot.Doc) bool { return db.ever.Digest(doc) == export.Digest(d.Old) }) {
		return false
	}
	updated := export.Updated(d.Old)
	if d.New == snapshot.None {
		isLater := func(doc snapshot.Doc) bool { return updated.Sub(db.ever.Updated(doc)) < time.Second }
		return updated.After(db.since) && !slices.ContainsFunc(versions, isLater)
	}
	// An import rounds times to the second, which makes no version newer.
	if updated.Sub(db.now.Updated(d.New)) >= time.Second {
		return true
	}
	// Comments, labels and edges leave updated_at alone. bd never removes a
	// comment; the other two may have gone in a part of the history that is lost.
	had := map[[2]string]bool{}
	for _, doc := range versions {
		db.ever.Bead(doc).Facts(func(f bead.Fact) { had[[2]string{f.Field, f.Value}] = true })
	}
	outdated := db.now.Updated(d.New).Sub(updated) >= time.Second
	news := false
	export.Bead(d.Old).Facts(func(f bead.Fact) {
		switch {
		case !f.Listed || had[[2]string{f.Field, f.Value}]:
		case outdated: // bd import would pass the bead over
		case f.Field == record.FieldComments.String():
			news = true
		case db.since.IsZero() && (f.Edge == nil || db.takesEdgeTo(f.Edge.To)):
			news = true
		}
	})
	return news
}

// takesEdgeTo reports whether bd would import an edge to id. It skips those to
// a bead that it lacks, or to a wisp.
func (db database) takesEdgeTo(id string) bool {
	target, found := db.now.Find(id)
	return found && !db.now.Shape(target).Unexported()
}
