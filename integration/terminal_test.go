package integration

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// onScreen runs a line of the shell on a terminal of 50 columns and 12 rows.
func (s *sandbox) onScreen(line string) string {
	s.t.Helper()
	return s.with("TERM=xterm", "NO_COLOR=1").shellOnTerminal("stty cols 50 rows 12; " + line)
}

// pagedMark starts each line that has gone through markingPager.
const (
	pagedMark    = "paged|"
	markingPager = "PAGER=sed 's/^/" + pagedMark + "/'"
)

// addProgram puts a shell script on the sandbox's PATH.
func (s *sandbox) addProgram(name, script string) {
	s.t.Helper()
	s.writeScript(filepath.Join(s.bin, name), script)
}

func TestLinesAreWrappedOnAScreen(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	for _, command := range []string{"platinum probe", "triage", "blast k-142", "history k-142"} {
		shown := s.onScreen("bd-explore --no-pager " + command)
		for line := range strings.Lines(shown) {
			if utf8.RuneCountInString(line) > 50+len("\n") {
				t.Errorf("%s: too wide: %q", command, line)
			}
		}
		wantEqual(t, "the words of "+command, strings.Fields(shown), strings.Fields(s.text(strings.Fields(command)...))...)
	}
	wantEqual(t, "JSON", []string{s.with(markingPager).onScreen("bd-explore probe --json")}, s.text("probe", "--json"))
}

func TestOnlyLongOutputForAPersonIsPaged(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln()).with(markingPager)
	for line, want := range map[string]bool{
		"bd-explore probe":                              true,
		"echo probe | bd-explore -":                     true,
		"GIT_PAGER=delta bd-explore probe":              true,
		"bd-explore celadon":                            false,
		"bd-explore probe --no-pager":                   false,
		"bd-explore probe | cat":                        false,
		"bd-explore probe </dev/null":                   false,
		"BD_EXPLORE_PAGER= bd-explore probe":            false,
		"GIT_PAGER=cat bd-explore probe":                false,
		"TERM=dumb bd-explore probe":                    false,
		"CI=true bd-explore probe":                      false,
		"CURSOR_AGENT=1 bd-explore probe":               false,
		"PAGER= bd-explore probe":                       false,
		"PAGER=no-such-pager bd-explore probe":          false,
		"PAGER='no-such-pager \"$x\"' bd-explore probe": false,
		"PAGER=false bd-explore probe":                  false,
	} {
		shown := s.onScreen(line)
		if strings.Contains(shown, pagedMark) != want || strings.Count(shown, " match") != 1 {
			t.Errorf("%s: want the answer once, and paged to be %v, in:\n%s", line, want, shown)
		}
	}
}

func TestAnAgentAtATerminalGetsWhatAPipeDoes(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln()).with(markingPager)
	wantEqual(t, "output", []string{s.onScreen("NO_COLOR= GEMINI_CLI=1 bd-explore probe")}, s.text("probe"))
}

func TestTheDefaultPagerIsLessWithColour(t *testing.T) {
	t.Parallel()
	s := stocked(t, kiln())
	s.addProgram("less", `echo "options: $LESS"`)
	wantEqual(t, "by default", []string{s.onScreen("bd-explore probe")}, "options: -R -FX\n")
	wantEqual(t, "the user's", []string{s.onScreen("LESS=-i bd-explore probe")}, "options: -R -i\n")
}

func TestWarningsComeFirstInThePager(t *testing.T) {
	t.Parallel()
	s := stocked(t, append(kiln(), "{broken\n"...)).with(markingPager)
	if shown := s.onScreen("bd-explore probe"); !strings.HasPrefix(shown, pagedMark+"warning: ") || strings.Count(shown, "warning: ") != 1 {
		t.Errorf("want one warning at the top of:\n%s", shown)
	}
	wantNoText(t, s.onScreen("bd-explore probe 2>errors"), "warning")
	wantText(t, s.read("errors"), "warning: ")
}

func TestAPagerMayEndEarlyOrOutliveAnInterrupt(t *testing.T) {
	t.Parallel()
	s := stocked(t, jsonl(issue{ID: "k-1", Title: "Long", Description: strings.Repeat("A line of the log.\n", 20_000)}))
	s.addProgram("interrupted", "kill -INT $PPID; sleep 0.1; echo still here; exit 2")
	const show = " bd-explore show k-1 --budget 900000; echo status $?"
	wantEqual(t, "quitting", []string{s.onScreen("PAGER=true" + show)}, "status 0\n")
	wantEqual(t, "Ctrl-C", []string{s.onScreen("PAGER=interrupted" + show)}, "still here\nstatus 0\n")
}
