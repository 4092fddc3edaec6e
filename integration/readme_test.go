package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manualPages returns the text of each page for users, by its path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../docs/*.md")
	check(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		check(t, err)
		pages[path] = string(text)
	}
	return pages
}

// sampleProject returns a sandbox in the project that the manual's samples ask about.
func sampleProject(t *testing.T) *sandbox {
	t.Helper()
	script, err := filepath.Abs("../docs/example/make.sh")
	check(t, err)
	s := newSandbox(t)
	s.must(script, "../shop")
	return s.in("../shop")
}

// A sample is a console block: one command, then its output. Rewrite the outputs with -update.
func TestTheManualShowsWhatItsCommandsPrint(t *testing.T) {
	t.Parallel()
	s := sampleProject(t)
	sample := regexp.MustCompile("(?s)(```console\n\\$ (.*?)\n).*?```")
	pages := manualPages(t)
	if !sample.MatchString(pages["../README.md"]) {
		t.Fatal("the README has no sample")
	}
	recalled := regexp.MustCompile("(?s)```text\nbd-explore: your edit .*?```")
	if !recalled.MatchString(pages["../README.md"]) {
		t.Fatal("the README does not show what recall says")
	}
	pages["../README.md"] = recalled.ReplaceAllLiteralString(pages["../README.md"], "```text\n"+recallOfTheReadmesEdit(t)+"```")
	for path, text := range pages {
		wantFile(t, path, sample.ReplaceAllStringFunc(text, func(block string) string {
			parts := sample.FindStringSubmatch(block)
			return parts[1] + s.must("sh", "-c", parts[2]) + "```"
		}))
	}
}

// recallOfTheReadmesEdit returns what an agent is told when it turns the sample project's retries back on.
func recallOfTheReadmesEdit(t *testing.T) string {
	t.Helper()
	const file, old, with = "pay/charge.go", "maxAttempts = 1", "maxAttempts = 3"
	s := sampleProject(t)
	s.write(file, []byte(strings.Replace(s.read(file), old, with, 1)))
	return s.told(toolCall{Tool: "Edit", Input: map[string]string{"file_path": s.path(file), "old_string": old, "new_string": with}})
}

func TestTheReadmesRunCommandWorksInAClone(t *testing.T) {
	t.Parallel()
	arguments := regexp.MustCompile(`(?m)^go run \./cmd/bd-explore (.*)$`).FindStringSubmatch(manualPages(t)["../README.md"])
	if arguments == nil {
		t.Fatal("the README has no run command")
	}
	root, err := filepath.Abs("..")
	check(t, err)
	wantText(t, newSandbox(t).in(root).must("sh", "-c", "bd-explore "+arguments[1]), "Turned automatic retries off")
}
