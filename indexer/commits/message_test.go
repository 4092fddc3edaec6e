package commits

import "testing"

func TestWhatAMessageSaysOfAnID(t *testing.T) {
	const absent = Role(-1)
	for message, want := range map[string]Role{
		"Add a sensor (k-1)":                          Cited,
		"Add a sensor (k-12)":                         absent,
		"Add a sensor (k-1.2)":                        absent,
		"Slow down\n\nCloses k-1.":                    Fixed,
		"Slow down\n\nCloses: k-1":                    Fixed,
		"Slow down (fixes k-2, k-3 and k-1)":          Fixed,
		"Fixes k-2, see k-1":                          Cited,
		"Resolved issue `k-1`":                        Fixed,
		"fix: k-1 crashes less":                       Cited,
		"fix(k-1): crash less":                        Cited,
		"This does not fix k-1":                       Cited,
		"Partially fixes k-1":                         Cited,
		"A first step to close k-1":                   Cited,
		"What it fixes\nk-1 is next":                  InProse,
		"Slow down\n\nThis prepares for k-1.":         InProse,
		"Slow down\n\n- k-1 was filed":                InProse,
		"Slow down\n\nAs was seen in\nk-1.":           InProse,
		"Slow down\n\nNote: like k-1":                 InProse,
		"Slow down\n\nBead: k-2, k-1":                 Cited,
		"Slow down\n\nPart of k-1 (the kiln)":         Cited,
		"Slow down\n\nk-2, k-1\n\nMore to come.":      Cited,
		"Slow down\n\n[k-1]":                          Cited,
		"Revert \"Fix k-1\"":                          Cited,
		"Merge branch 'k-1'":                          Cited,
		"Merge pull request #4 from me/fix-k-1-probe": InBranch,
		"Merge branch 'main' into k-1":                Target,
	} {
		got := absent
		for _, m := range mentionsIn(message, true) {
			if m.Word == "k-1" {
				got = m.Role
			}
		}
		if got != want {
			t.Errorf("%q: got role %d, want %d", message, got, want)
		}
	}
}

func TestPullRequestOf(t *testing.T) {
	for subject, want := range map[string]string{
		"Merge pull request #41 from me/probe": "#41",
		"Read the probe (#7) (#12)":            "#12",
		"Undo (#7) for now":                    "",
		"Point #2":                             "",
	} {
		if got := pullRequestOf(subject); got != want {
			t.Errorf("%q: got %q, want %q", subject, got, want)
		}
	}
}
