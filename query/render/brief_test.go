package render

import "testing"

func TestAHeadingIsNotLeftBeforeACut(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Why.\n\n## Scope\n":    "Why.",
		"Why.\n**Steps:**":      "Why.",
		"Why.\nAnd what for.\n": "Why.\nAnd what for.\n",
		"All that is selected:": "All that is selected:",
	} {
		sameText(t, withoutLastHeading(text), want)
	}
}
