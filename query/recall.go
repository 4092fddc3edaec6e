package query

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
	"bd-explore/query/alike"
	"bd-explore/query/answer"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
)

// Deeds is what an agent has just done.
type Deeds struct {
	Edited []Edit
	// Filed holds the id or else the title of each bead that it created, and Claimed the ids of those that it took on.
	Filed, Claimed []string
}

// Edit is a change that has been made to a file of the work tree.
type Edit struct {
	// Path is absolute.
	Path string
	// Replaced holds the lines, or parts of lines, that it took out. If Whole is set they are not known.
	Replaced []string
	Whole    bool
}

// RecallRequest asks what an agent should hear before it goes on.
type RecallRequest struct {
	Scope
	Deeds
	// Told reports whether the agent has heard of a topic.
	Told func(topic string) bool
}

// mostRecalled is how many things of one kind are told at once. More would leave no room to quote any.
const mostRecalled = 2

// Recall finds the fixes that an agent has undone, the beads that it has filed twice, and
// what is known of those that it has claimed. It would rather say nothing than too much.
func (s *Service) Recall(ctx context.Context, req RecallRequest) (*answer.Recall, error) {
	claimed := req.Claimed[:min(len(req.Claimed), mostRecalled)]
	at := s.at(req.Scope, indexer.Latest)
	read := corpus.At(at)
	if len(claimed) > 0 {
		read = besideWritings(at)
	}
	return askWith(ctx, s, req.Scope, read, corpus.IDs{Wanted: claimed}, func(c *corpus.Corpus) (*answer.Recall, error) {
		r := &recall{told: req.Told}
		for _, id := range claimed {
			r.addClaim(c, id)
		}
		r.addTwins(c.Parts[0], req.Filed)
		err := r.addFixes(c.Parts[0], req.Edited)
		return &r.Recall, err
	})
}

// recall is an answer being gathered.
type recall struct {
	answer.Recall
	told func(topic string) bool
}

// raise adds a topic, and reports whether it is new to the agent.
func (r *recall) raise(topic string) bool {
	if r.told(topic) || slices.Contains(r.Topics, topic) {
		return false
	}
	r.Topics = append(r.Topics, topic)
	return true
}

// recalledRelated is how many records that may help are given with a claim.
const recalledRelated = 3

// addClaim adds what a bead's brief has that bd show has not.
func (r *recall) addClaim(c *corpus.Corpus, id string) {
	// An id names no bead if the command failed, or was about another store.
	b, err := newBriefing(c, id)
	if err != nil || r.told("claimed "+b.id) || b.addRecord(recalledRelated) != nil {
		return
	}
	b.Check = checkOf(b.around, b.id) // though the bead has just ceased to be ready
	news := &answer.Brief{Bead: b.Bead, Check: b.Check, Documents: b.Documents, Related: b.Related}
	if b.Check == nil {
		news.Commits = b.Commits
	}
	news.Blockers = slices.DeleteFunc(b.Blockers, func(blocker answer.Relative) bool { return blocker.Bead.Live() })
	hasNews := news.Check != nil || len(news.Commits)+len(news.Blockers)+len(news.Documents)+len(news.Related) > 0
	if hasNews && r.raise("claimed "+b.id) {
		r.Claimed = append(r.Claimed, news)
	}
}

// addTwins adds the earlier beads that those just filed likely repeat.
func (r *recall) addTwins(b *corpus.Beads, filed []string) {
	measure := alike.New(b.Snapshot)
	for _, name := range filed {
		docs := b.Snapshot.Versions(name)
		if len(docs) == 0 {
			docs = b.Snapshot.Titled(name)
		}
		if len(docs) == 0 || len(r.Twins) == mostRecalled {
			continue
		}
		newest := slices.MaxFunc(docs, func(x, y snapshot.Doc) int { return b.Snapshot.Created(x).Compare(b.Snapshot.Created(y)) })
		subject := b.Snapshot.Bead(newest)
		match, found := measure.Duplicate(newest, b.Snapshot.All())
		if found && !match.Card.Created.After(subject.Created) && r.raise("filed "+subject.ID) {
			r.Twins = append(r.Twins, answer.Twin{ID: subject.ID, Earlier: relative(b, match.Card.ID, "")})
		}
	}
}

// addFixes adds the fixes that some edits have undone a part of.
func (r *recall) addFixes(b *corpus.Beads, edits []Edit) error {
	if len(edits) == 0 {
		return nil
	}
	repo, err := code.Open(b)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		undone, err := repo.Undone(edit.Path, edit.touches)
		if err != nil {
			return err
		}
		for _, fix := range undone {
			if len(r.Fixes) == mostRecalled {
				return nil
			}
			reasons := purposeOf(b, fix)
			if fix.IsExplained(fix.Commit.CodeFiles, proseOf(reasons)) && r.raise("undid "+fix.Commit.ID) {
				r.Fixes = append(r.Fixes, answer.UndoneFix{Path: fix.File, Line: fix.Line, Reasons: reasons})
			}
		}
	}
	return nil
}

// touches reports whether the edit may be what changed a line.
func (e Edit) touches(line string) bool {
	return e.Whole || slices.ContainsFunc(e.Replaced, func(part string) bool {
		part = strings.TrimSpace(part)
		return part != "" && strings.Contains(line, part)
	})
}

// proseOf returns the titles and texts of some records.
func proseOf(records []answer.Relative) (texts []string) {
	for _, r := range records {
		for _, text := range r.Record.Texts {
			if record.ProseFields.Has(text.Field) {
				texts = append(texts, text.Body)
			}
		}
	}
	return texts
}

// purposeOf returns the records that say what a fix was for.
func purposeOf(b *corpus.Beads, fix code.Undone) (reasons []answer.Relative) {
	for _, w := range corpus.Join(b).WithWritings().Writings {
		if doc, found := w.Commit(fix.Commit.ID); found {
			reasons = append(reasons, answer.Relative{Hit: w.Hit(doc)})
		}
	}
	if fix.Bead != "" {
		reasons = append(reasons, relative(b, fix.Bead, ""))
	}
	return reasons
}
