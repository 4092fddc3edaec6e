package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheReadmeShowsWhatItsCommandPrints(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile("../README.md")
	check(t, err)
	example := regexp.MustCompile("(?s)\\$ go run \\./cmd/bd-explore (.*?)\n(.*?)```").FindStringSubmatch(string(readme))
	if example == nil {
		t.Fatal("the README has no example")
	}
	root, err := filepath.Abs("..")
	check(t, err)
	wantEqual(t, "output", []string{newSandbox(t).in(root).must("sh", "-c", "bd-explore "+example[1])}, example[2])
}
