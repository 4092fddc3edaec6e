package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/plain"
	"bd-explore/internal/safefile"
)

var errNoDatabase = errors.New("this clone has no Dolt database to export; `bd bootstrap` makes one, and a SQLite bd needs no such step")

// An exporter has all that the export step needs.
type exporter struct {
	bd       *bdcli.Client
	database string // the .beads directory that holds it
	path     string // of the export, in the work tree
	facts    string // the file that records what the database has held
}

func (s site) exporter(env environ.Env) (exporter, error) {
	path, err := s.publishable()
	if err != nil {
		return exporter{}, err
	}
	db := s.Database()
	if db == nil {
		return exporter{}, errNoDatabase
	}
	bd, err := bdcli.Find(env)
	if err != nil {
		return exporter{}, err
	}
	return exporter{bd.With("BEADS_DIR=" + db.Dir), db.Dir, path, s.factsFile()}, nil
}

// stageExport adds bd's beads to the commit being made in dir.
func (s site) stageExport(ctx context.Context, dir string, env environ.Env) error {
	// A redirect can lead to another checkout, whose files are not this commit's.
	if dir, _ = filepath.EvalSymlinks(dir); dir != s.Repo.WorkTree || !s.consented() {
		return nil
	}
	x, err := s.exporter(env)
	if errors.Is(err, errNoDatabase) {
		return nil
	}
	var ahead int
	if err == nil {
		ahead, err = x.stage(ctx, pending{s.Repo, env})
	}
	if err != nil {
		return fmt.Errorf("the export was not refreshed: %w", err)
	}
	if ahead == 0 {
		return nil
	}
	fetch := "bd import " + plain.ShellWord(x.path)
	if s.SyncRemote() != "" {
		fetch = "bd dolt pull"
	}
	return fmt.Errorf("kept what bd's database lacks (beads: %d); take it in with `%s`, or drop it with `bd export -o %s` and `git add`",
		ahead, fetch, plain.ShellWord(x.path))
}

// stage writes and stages the export. It returns on how many beads that is ahead of the database.
func (x exporter) stage(ctx context.Context, commit pending) (ahead int, err error) {
	staged, removed, err := commit.read(ctx, x.path)
	if err != nil || removed {
		return 0, err
	}
	var database bytes.Buffer
	if err := x.bd.Export(ctx, x.database, &database); err != nil {
		return 0, err
	}
	held := parseFacts(readFile(x.facts))
	edit, err := safefile.Plan(filepath.Join(commit.repo.WorkTree, x.path), 0o644, func(working []byte) ([]byte, error) {
		u, err := unite(database.Bytes(), staged, working, held)
		if err != nil {
			return nil, err
		}
		u.dropDeleted(func(id string) bool { return x.inHistory(ctx, id) })
		ahead = u.ahead()
		if text := u.text(); len(text) > 0 || working != nil {
			return text, nil
		}
		return nil, nil // an empty store needs no file
	})
	if err == nil {
		err = edit.Apply()
	}
	if err != nil || edit.After == nil {
		return 0, err
	}
	return ahead, errors.Join(commit.add(ctx, x.path), safefile.Write(x.facts, held.text(), 0o644))
}

// inHistory reports whether the database ever had the bead.
func (x exporter) inHistory(ctx context.Context, id string) bool {
	out, err := x.bd.Run(ctx, filepath.Dir(x.database), "history", "--json", "--readonly", "--limit=1", "--", id)
	var versions []struct{ Issue struct{ ID string } }
	// bd also takes the start of an id for the whole, so the id is compared.
	return err == nil && json.Unmarshal(out, &versions) == nil && len(versions) > 0 && versions[0].Issue.ID == id
}

// pending is the commit being made. Unlike all else that runs git it keeps the
// hook's environment, since under `git commit -a` and `git commit PATH` only
// GIT_INDEX_FILE leads to what will be committed.
type pending struct {
	repo *gitrepo.Repo
	env  environ.Env
}

// read returns what is staged at path, and whether the commit removes that file.
func (p pending) read(ctx context.Context, path string) (text []byte, removed bool, err error) {
	listed, err := p.git(ctx, "ls-files", "--", path)
	if err != nil {
		return nil, false, err
	}
	if len(listed) == 0 {
		listed, err = p.git(ctx, "diff", "--cached", "--name-only", "--", path)
		return nil, len(listed) > 0, err
	}
	text, err = p.git(ctx, "cat-file", "--filters", ":0:"+path)
	return text, false, err
}

func (p pending) add(ctx context.Context, path string) error {
	if _, err := p.git(ctx, "add", "--", path); err != nil {
		return err
	}
	// `git commit PATH` commits a temporary index, and holds the real one's next
	// state in its lock file. Left as it is, that would stage the old export again.
	lock := filepath.Join(p.repo.GitDir, "index.lock")
	if _, err := os.Stat(lock); err == nil && strings.HasPrefix(filepath.Base(p.env.Get("GIT_INDEX_FILE")), "next-index-") {
		_, err := pending{p.repo, p.env.With("GIT_INDEX_FILE=" + lock)}.git(ctx, "add", "--", path)
		return err
	}
	return nil
}

func (p pending) git(ctx context.Context, args ...string) ([]byte, error) {
	git := p.env.LookPath("git")
	if git == "" {
		return nil, gitrepo.ErrNoGit
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, git, append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = p.repo.WorkTree, p.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, &gitrepo.CommandError{Args: args, Stderr: strings.TrimSpace(stderr.String()), Err: err}
	}
	return out, nil
}
