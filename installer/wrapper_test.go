package installer

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

const realBd = "#!/bin/sh\necho real\n"

func (m *machine) setPath(dirs ...string) {
	for i, dir := range dirs {
		dirs[i] = m.path(dir)
	}
	m.Env = m.Env.With("PATH=" + strings.Join(dirs, string(os.PathListSeparator)))
}

func skipIfCopied(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the wrapper is a copy here, which integration/windows tests")
	}
}

func TestWrapper(t *testing.T) {
	skipIfCopied(t)
	t.Parallel()
	const own = "home/.local/share/bd-explore/bin"
	for name, c := range map[string]struct {
		real       string
		path       []string
		link, note string
	}{
		"ahead on PATH":   {"usr", []string{"home/.local/bin", "usr"}, "home/.local/bin", "hash -r"},
		"behind on PATH":  {"usr", []string{"usr", "home/.local/bin"}, "home/.local/bin", "will not work until"},
		"where bd is too": {"home/.local/bin", []string{"home/.local/bin"}, own, own + `:"$PATH"`},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, map[string]string{c.real + "/bd": realBd})
			m.setPath(c.path...)
			before := m.tree()
			wantText(t, m.install(global(Wrapper)), c.note)
			if target, err := os.Readlink(m.path(c.link + "/bd")); err != nil || target != m.Executable {
				t.Errorf("the wrapper leads to %q: %v", target, err)
			}
			m.uninstall(global())
			m.wantTree(before)
		})
	}
}

func TestWrapperFollowsAMovedProgram(t *testing.T) {
	skipIfCopied(t)
	t.Parallel()
	for name, options := range map[string]Options{"by name": global(Wrapper), "by default": global()} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, map[string]string{"usr/bd": realBd, "home/.local/bin/bd": "-> /gone/bd-explore"})
			m.setPath("home/.local/bin", "usr")
			m.install(options)
			if target, _ := os.Readlink(m.path("home/.local/bin/bd")); target != m.Executable {
				t.Errorf("the wrapper leads to %q", target)
			}
		})
	}
}

func TestWrapperOnlyByName(t *testing.T) {
	m := newMachine(t, map[string]string{"bin/bd": realBd})
	m.install(global())
	m.install(global(All))
	m.wantAbsent("home/.local")
}

func TestTargetsThatCannotWorkHere(t *testing.T) {
	m := newMachine(t, nil)
	wantText(t, m.install(global(All)), "Skipped hooks: there is no beads store", "Skipped memory")
	plan, err := m.PlanInstall(t.Context(), global(Hooks, Memory, Wrapper))
	m.must(err)
	if len(plan.Failures) != 3 || len(plan.Steps) > 0 {
		t.Errorf("got failures %v and steps %v, want three failures", plan.Failures, plan.Steps)
	}
}
