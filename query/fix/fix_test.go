package fix

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func anyLine(string) bool { return true }

// steps returns n lines that are all different.
func steps(n int) (text string) {
	for i := range n {
		text += fmt.Sprintf("\tstep%d(one%[1]d, other%[1]d)\n", i)
	}
	return text
}

func TestUndoes(t *testing.T) {
	t.Parallel()
	const (
		broken = "start()\nif tries < 3 {\n\tsend(req, timeout)\n}\nend()\n"
		guard  = "if req.Paid {\n\treturn\n}\n"
		retry  = "if tries < 3 && isSafe(req) {"
	)
	small := strings.Replace(broken, "if tries < 3 {", "// Only what may be repeated.\n"+retry, 1)
	large := guard + steps(20) + small
	for name, c := range map[string]struct{ fixed, old, new, want string }{
		"a revert":             {small, small, broken, retry},
		"its condition":        {small, "isSafe(req)", "req != nil", retry},
		"the file":             {small, small, "", retry},
		"commenting out":       {small, retry, "// " + retry, retry},
		"an operator":          {strings.Replace(broken, "<", "<=", 1), "<=", "<", "if tries <= 3 {"},
		"a number":             {strings.Replace(broken, "3", "1", 1), "< 1", "< 5", "if tries < 1 {"},
		"a large fix's check":  {large, guard, "", "if req.Paid {"},
		"what it took out":     {large, retry, "if tries < 3 {", retry},
		"much of a large fix":  {large, steps(10), "", "step0(one0, other0)"},
		"little of it":         {large, "one7", "two7", ""},
		"an older part":        {small, "< 3", "< 5", ""},
		"another line":         {small, "timeout", "never", ""},
		"its comment":          {small, "Only what", "What", ""},
		"one more argument":    {small, "isSafe(req)", "isSafe(ctx, req)", ""},
		"wrapping":             {small, "&& isSafe(req)", "&&\n\t\tisSafe(\n\t\t\treq,\n\t\t)", ""},
		"line ends and spaces": {small, "\n", " \r\n\t", ""},
		"a new name":           {small, "req", "request", ""},
		"a move":               {guard + broken, guard + broken, broken + guard, ""},
		"a message":            {broken + "log.Printf(\n\"paid twice\",\n)\n", "paid twice", "again", ""},
		"a version":            {broken + "Version = \"1.2.3\"\n", "2.3", "2.4", ""},
		"a small fix's value":  {steps(4) + "wait(90)\n" + broken, "90", "10", "wait(90)"},
		"one of its names":     {steps(4) + broken, "one2", "two2", ""},
		"a new design":         {small + steps(2*mostGone), small + steps(2*mostGone), strings.ToUpper(steps(mostGone)), ""},
	} {
		loss, isUndone := Compare(c.fixed, strings.ReplaceAll(c.fixed, c.old, c.new), anyLine).Undoes(broken, c.fixed)
		if isUndone != (c.want != "") || isUndone && loss.Line != c.want {
			t.Errorf("%s: got %v and %q, want %q", name, isUndone, loss.Line, c.want)
		}
	}
}

func TestIs(t *testing.T) {
	t.Parallel()
	for subject, want := range map[string]bool{
		"fix(pay): stop charging twice": true, "Prevent a second charge": true, `Revert "Retry charges"`: true, "p-a1: Fixed a race": true,
		"Fix a race and add a test": true, "fix(test): wait longer": false,
		"Add a prefix": false, "feat: refunds, with a fix": false, "Fix lint": false, "fix: tabs, colours, and the footer": false, "": false,
	} {
		if got := Is(subject, 1, false); got != want {
			t.Errorf("%q: got %v", subject, got)
		}
	}
	if !Is("Try only once", 1, true) || Is("Fix everything", mostFiles+1, true) {
		t.Error("work on a bug is a fix, unless it is sweeping")
	}
}

func TestMayHold(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		"pay.go": true, "db/lock.go": true, "latest.py": true, "Makefile": true,
		"pay_test.go": false, "tests/pay.py": false, "a.spec.ts": false, "README.md": false, "web/yarn.lock": false, "vendor/a/a.go": false,
	} {
		if got := MayHold(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}

func TestAFixMayGoWithTheCodeThatItMended(t *testing.T) {
	t.Parallel()
	const guard = "if paid {\n\treturn\n}\n"
	for n, want := range map[int]bool{2: true, leastRemoval: false} {
		if _, got := Compare(guard+steps(n), "", anyLine).Undoes(steps(n), guard+steps(n)); got != want {
			t.Errorf("with %d other lines: got %v", n, got)
		}
	}
}

func TestIsExplained(t *testing.T) {
	t.Parallel()
	const subject = "Fix double charges"
	if all := (Loss{Share: 1, lines: smallFix}); !all.IsExplained(1, []string{subject}) {
		t.Error("a subject explains the whole of a small fix")
	}
	for name, c := range map[string]struct {
		lines, files int
		body         string
		want         bool
	}{
		"a tiny fix's subject":        {1, 1, "", true},
		"a larger one's":              {5, 1, "", false},
		"a narrow fix's body":         {5, 2, "It was slow.", true},
		"a body about something else": {5, 6, "It would return an error.", false},
		"one that names the loss":     {30, 6, "Call isSafe first.", true},
		"one that describes it":       {30, 6, "Only a safe request is repeated.", true},
	} {
		loss := Loss{words: []string{"isSafe", "request", "return", "error"}, lines: c.lines}
		if got := loss.IsExplained(c.files, slices.DeleteFunc([]string{subject, c.body}, func(s string) bool { return s == "" })); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
