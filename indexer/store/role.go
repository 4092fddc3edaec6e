package store

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"bd-explore/internal/gitrepo"
)

// The roles that git's beads.role gives a user.
const (
	maintainer  = "maintainer"
	contributor = "contributor"
)

// A user is whoever runs bd in a repository, which is nil outside one.
type user struct{ repo *gitrepo.Repo }

// user returns the user in the working directory, whose repository need not be the store's.
func (s *Store) user() user {
	f := finder{env: s.env}
	repo := f.repoOf(s.workDir)
	if repo == nil {
		repo = f.repoOf(s.home().Dir) // of jj's workspaces, only the primary has one
	}
	return user{repo}
}

func (u user) close() {
	if u.repo != nil {
		_ = u.repo.Close() // only read
	}
}

// statedRole returns the role in the repository's own configuration, where
// `bd init` writes it, or "". It starts no process.
func (u user) statedRole() string {
	if u.repo == nil {
		return maintainer
	}
	return validRole(iniValue([]byte(readState(u.repo.CommonDir, "config")), "[beads]", "role"))
}

func validRole(text string) string {
	if role := strings.TrimSpace(text); role == maintainer || role == contributor {
		return role
	}
	return ""
}

// role returns the role that bd assumes. Where none is set, it guesses from the remotes.
func (u user) role(ctx context.Context) string {
	if role := u.statedRole(); role != "" {
		return role
	}
	git := func(args ...string) string {
		out, _ := u.repo.Git(ctx, args...) // what is not set is an error
		return out
	}
	if role := validRole(git("config", "--get", "beads.role")); role != "" {
		return role
	}
	origin := git("remote", "get-url", "--push", "origin")
	if origin == "" {
		return maintainer
	}
	upstream := git("remote", "get-url", "upstream")
	isFork := upstream != "" && repositoryName(upstream) != repositoryName(origin)
	canPush := strings.HasPrefix(origin, "ssh://") || strings.Contains(origin, "@")
	if canPush && !isFork {
		return maintainer
	}
	return contributor
}

// repositoryName returns "a/b" for both https://host/a/b and git@host:a/b.git.
func repositoryName(remote string) string {
	path := filepath.ToSlash(remote)
	if parsed, err := url.Parse(remote); err == nil {
		path = parsed.Path
	} else if _, afterHost, ok := strings.Cut(remote, ":"); ok {
		path = afterHost
	}
	return strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}
