package gitrepo

import (
	"context"
	"io"
	"strings"
)

// notesRef is where git notes are kept unless a user's settings say otherwise.
const notesRef = "refs/notes/commits"

// Note is a text that git notes has attached to a commit.
type Note struct {
	Commit ID
	Text   string
}

// Notes returns those that the clone has, in the order of their commits' hashes.
func (r *Repo) Notes(ctx context.Context) ([]Note, error) {
	if !r.HasRef(ctx, notesRef) {
		return nil, nil
	}
	list, err := r.program.run(ctx, "notes", "--ref", notesRef, "list")
	if err != nil {
		return nil, err
	}
	var blobs, commits []ID
	for line := range strings.Lines(list) {
		blob, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		blobs = append(blobs, ID(blob))
		commits = append(commits, ID(commit))
	}
	texts := map[ID]string{}
	_, err = r.PresentBlobs(ctx, blobs, func(id ID, _ int64, content io.Reader) error {
		text, err := io.ReadAll(content)
		texts[id] = string(text)
		return err
	})
	notes := make([]Note, len(commits))
	for i, commit := range commits {
		notes[i] = Note{commit, texts[blobs[i]]}
	}
	return notes, err
}
