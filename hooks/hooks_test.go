//go:build unix

package hooks

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
	"bd-explore/internal/fence"
	"bd-explore/query/answer"
)

// fixture is a repository with a store, in a home whose bd-explore only logs its calls.
type fixture struct {
	t         testing.TB
	home, dir string
	env       environ.Env
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	git, err := exec.LookPath("git")
	must(t, err)
	f := &fixture{t: t, home: home, dir: filepath.Join(home, "my repo")}
	f.env = environ.Env{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + filepath.Dir(git) + ":/usr/bin:/bin"}
	f.write("../.gitconfig", "[user]\nname = tester\nemail = tester@example.com\n", 0o644)
	f.write("../.local/bin/bd-explore", "#!/bin/sh\ncat >/dev/null; printf '%s|' \"$@\" >>\"$HOME/calls\"; echo noise; exit 1\n", 0o755)
	f.write(".beads/issues.jsonl", `{"id":"t-1"}`+"\n", 0o644)
	f.git("init", "-q", "-b", "main")
	return f
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }
func (f *fixture) read(name string) string { return string(readFile(f.path(name))) }

// write leaves the writing to a child. Were this process to hold a script open
// while a parallel test forks, running the script would fail as "text file busy".
func (f *fixture) write(name, text string, perm fs.FileMode) {
	f.t.Helper()
	must(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	tee := exec.CommandContext(f.t.Context(), "tee", f.path(name))
	tee.Stdin = strings.NewReader(text)
	must(f.t, tee.Run())
	must(f.t, os.Chmod(f.path(name), perm))
}

func (f *fixture) run(stdin, program string, args ...string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = f.dir, f.env, strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s %q: %v: %s", program, args, err, out)
	}
	return string(out)
}

func (f *fixture) git(args ...string) string {
	f.t.Helper()
	return f.run("", "git", args...)
}

func (f *fixture) store(path string) *store.Store {
	f.t.Helper()
	st, err := store.Find(store.Options{Dir: f.dir, Path: path, Env: f.env})
	must(f.t, err)
	f.t.Cleanup(func() { must(f.t, st.Close()) })
	return st
}

func (f *fixture) apply(plan Plan, err error) Plan {
	f.t.Helper()
	must(f.t, err)
	must(f.t, plan.Apply())
	return plan
}

func (f *fixture) install() Plan {
	f.t.Helper()
	return f.apply(PlanInstall(f.t.Context(), f.store("")))
}

func (f *fixture) uninstall() Plan {
	f.t.Helper()
	return f.apply(PlanUninstall(f.t.Context(), f.store("")))
}

func (f *fixture) inspect() answer.Hooks { return Inspect(f.t.Context(), f.store(""), f.env) }

// files returns the mode and content of everything in the home directory.
func (f *fixture) files() map[string]string {
	files := map[string]string{}
	must(f.t, filepath.Walk(f.home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files[path] = info.Mode().String() + string(readFile(path))
		}
		return err
	}))
	return files
}

func wantText(t *testing.T, texts []string, part string) {
	t.Helper()
	if all := strings.Join(texts, "\n"); !strings.Contains(all, part) || part == "" && all != "" {
		t.Errorf("want %q, got %q", part, texts)
	}
}

const postCommitFile = ".git/hooks/post-commit"

func TestInstallAndUninstall(t *testing.T) {
	t.Parallel()
	script := func(text string, perm fs.FileMode) func(*fixture) {
		return func(f *fixture) { f.write(postCommitFile, text, perm) }
	}
	for _, c := range []struct {
		name  string
		setUp func(*fixture)
		home  string // the file that gets the post-commit block, if any
		state answer.HooksState
		note  string
	}{
		{"no hooks", func(*fixture) {}, postCommitFile, answer.HooksInstalled, ""},
		{"only a shebang", script(shebang, 0o755), postCommitFile, answer.HooksInstalled, ""},
		{"empty", script("", 0o700), postCommitFile, answer.HooksInstalled, ""},
		{"no shebang or final newline", script("exit 0", 0o755), postCommitFile, answer.HooksInstalled, ""},
		{"bash through env", script("#!/usr/bin/env -S bash -e\r\nexit\r\n", 0o750), postCommitFile, answer.HooksInstalled, ""},
		{"python", script("#!/usr/bin/env python3\n", 0o755), "", answer.HooksPartial, "not a shell script"},
		{"a binary", script("\x7fELF\x00", 0o755), "", answer.HooksPartial, "not a shell script"},
		{"switched off", script("#!/bin/sh\ndeploy\n", 0o644), "", answer.HooksPartial, "not executable"},
		{"symlink", func(f *fixture) {
			f.write("scripts/hook", shebang, 0o755)
			must(f.t, os.Symlink("../../scripts/hook", f.path(postCommitFile)))
		}, "", answer.HooksPartial, "symbolic link"},
		{"in the work tree", func(f *fixture) { f.git("config", "core.hooksPath", ".githooks") }, ".githooks/post-commit", answer.HooksInstalled, "commit the change"},
		{"global", func(f *fixture) { f.git("config", "--global", "core.hooksPath", "~/hooks") }, "", answer.HooksMissing, "other repositories"},
		{"global within the repository", func(f *fixture) { f.git("config", "--global", "core.hooksPath", f.path("hooks")) }, "", answer.HooksMissing, "other repositories"},
		{"linked out of the repository", func(f *fixture) {
			must(f.t, os.Symlink(f.home, f.path("hooks")))
			f.git("config", "core.hooksPath", "hooks")
		}, "", answer.HooksMissing, "other repositories"},
		{"husky", func(f *fixture) {
			f.git("config", "core.hooksPath", ".husky/_")
			f.write(".husky/post-commit", "npm test\n", 0o644)
			for _, event := range indexEvents() {
				f.write(".husky/_/"+event, shebang, 0o755)
			}
		}, ".husky/post-commit", answer.HooksInstalled, "commit the change"},
		{"husky not set up", func(f *fixture) { f.git("config", "core.hooksPath", ".husky/_") }, ".husky/post-commit", answer.HooksStopped, "npx husky"},
		{"pre-commit", script("#!/usr/bin/env bash\n# File generated by pre-commit\n", 0o755), postCommitFile + ".legacy", answer.HooksInstalled, ""},
		{"lefthook", script("#!/bin/sh\ncall_lefthook run\n", 0o755), "", answer.HooksPartial, "lefthook-local.yml"},
		{"lefthook configured", func(f *fixture) {
			f.write(postCommitFile, "#!/bin/sh\ncall_lefthook run\n", 0o755)
			f.write("lefthook-local.yml", blocks(defaultRel).lefthookEntry(postCommit), 0o644)
		}, "", answer.HooksInstalled, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			c.setUp(f)
			before := f.files()
			plan := f.install()
			wantText(t, plan.Notes, c.note)
			var edited []string
			for _, edit := range plan.Edits {
				if strings.Contains(string(edit.After), "run post-commit") {
					edited = append(edited, strings.TrimPrefix(edit.Path, f.dir+"/"))
				}
				if strings.Contains(string(edit.After), f.home) {
					t.Errorf("%s holds a path of this machine", edit.Path)
				}
			}
			wantText(t, edited, c.home)
			if status := f.inspect(); status.State != c.state {
				t.Errorf("got %+v, want %s", status, c.state)
			}
			if again := f.install(); len(again.Edits) > 0 {
				t.Errorf("a second install changed %s", again.Edits[0].Path)
			}
			f.uninstall()
			if after := f.files(); !maps.Equal(before, after) {
				t.Errorf("uninstall left %v, want %v", slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before)))
			}
		})
	}
}

func TestBlockLeavesTheRestOfAHookAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.write(".git/hooks/post-rewrite", "#!/bin/sh -eu\necho \"$1 $PATH\"\nexec cat\n", 0o755)
	f.install()
	want := "rebase " + f.env.Get("PATH") + "\nold new\n"
	for _, when := range []string{"failing", "gone"} {
		if got := f.run("old new\n", "sh", "-eu", ".git/hooks/post-rewrite", "rebase"); got != want {
			t.Errorf("with our binary %s: got %q, want %q", when, got, want)
		}
		must(t, os.RemoveAll(f.path("../.local")))
	}
	if got, want := f.read("../calls"), "hooks|run|post-rewrite|--store=.beads|rebase|"; got != want {
		t.Errorf("called with %q, want %q", got, want)
	}
}

func TestEachStoreHasItsOwnBlock(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const odd = `it's $(a) "sub" [x]*/.beads`
	f.write(odd+"/issues.jsonl", "{}\n", 0o644)
	before := f.files()
	f.install()
	f.apply(PlanInstall(t.Context(), f.store(odd)))
	f.uninstall()
	f.run("", "sh", postCommitFile)
	if got, want := f.read("../calls"), "hooks|run|post-commit|--store="+odd+"|"; got != want {
		t.Errorf("called with %q, want %q", got, want)
	}
	must(t, os.Remove(f.path("../calls")))
	f.apply(PlanUninstall(t.Context(), f.store(odd)))
	if !maps.Equal(before, f.files()) {
		t.Error("uninstalling both left a trace")
	}
}

func TestInstallRefuses(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.write(postCommitFile, shebang+blocks(defaultRel).markers().Start+"\n", 0o755)
	if _, err := PlanInstall(t.Context(), f.store("")); !errors.Is(err, fence.ErrUnbalanced) {
		t.Errorf("with half a block: %v", err)
	}
	must(t, os.RemoveAll(f.path(".git")))
	if _, err := PlanInstall(t.Context(), f.store("")); !errors.Is(err, ErrNoWorkTree) || f.inspect().State != answer.HooksUnavailable {
		t.Errorf("outside a repository: %v, %+v", err, f.inspect())
	}
}

func TestInspectNoticesHooksThatStopped(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		mishap  string
		state   answer.HooksState
		problem string
	}{
		{"true", answer.HooksInstalled, ""},
		{"git config core.hooksPath .beads/hooks", answer.HooksStopped, "the hooks are in .git/hooks, but git now runs those in .beads/hooks"},
		{"cd .git/hooks; mv post-merge post-merge.backup", answer.HooksPartial, "moved aside to .git/hooks/post-merge.backup"},
		{"cd .git/hooks; mv post-merge post-merge.old", answer.HooksPartial, "moved aside to .git/hooks/post-merge.old"},
		{"chmod -x .git/hooks/post-commit", answer.HooksPartial, "`chmod +x .git/hooks/post-commit`"},
		{"rm .git/hooks/post-rewrite", answer.HooksPartial, "post-rewrite does not run bd-explore"},
		{"rm -r ~/.local", answer.HooksStopped, "cannot find bd-explore"},
	} {
		f := newFixture(t)
		f.install()
		f.run("", "sh", "-c", c.mishap)
		status := f.inspect()
		if status.State != c.state {
			t.Errorf("after %s: got %+v, want %s", c.mishap, status, c.state)
		}
		wantText(t, status.Problems, c.problem)
		if f.uninstall(); f.inspect().State != answer.HooksMissing {
			t.Errorf("after %s, uninstall left %+v", c.mishap, f.inspect())
		}
	}
}

func TestWhichEventsCatchUp(t *testing.T) {
	t.Parallel()
	const picks, noPicks = "pick 1234567 x\n", "noop\n\n# Rebase\n"
	for _, c := range []struct {
		call, todo string // todo is that of a rebase under way
		want       bool
	}{
		{"post-commit", "", true},
		{"post-merge 0", "", true},
		{"post-checkout a b 1", "", true},
		{"post-checkout a a 0", "", false},
		{"post-rewrite amend", "", false},
		{"post-checkout a b 1", picks, false},
		{"post-commit", noPicks, false},
		{"post-rewrite rebase", noPicks, true},
		{"post-checkout a b 1", noPicks, true},
	} {
		f := newFixture(t)
		if c.todo != "" {
			f.write(".git/rebase-merge/git-rebase-todo", c.todo, 0o644)
		}
		words, got := strings.Fields(c.call), false
		must(t, Event{words[0], words[1:]}.Handle(t.Context(), store.Options{Dir: f.dir, Env: f.env}, func(context.Context, *store.Store) error {
			got = true
			return nil
		}))
		if got != c.want {
			t.Errorf("%s with todo %q: caught up is %v", c.call, c.todo, got)
		}
	}
}
