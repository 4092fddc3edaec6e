package render

import "testing"

func TestMarkdownShowsTextAsItIs(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Rename snake_case, and & or": "Rename snake_case, and & or",
		"# Not a heading":             `\# Not a heading`,
		"12. Not a list":              `12\. Not a list`,
		"__init__ and *args":          `\_\_init\_\_ and \*args`,
		"<img> ![a](b) &amp; `c` \\":  "\\<img> !\\[a\\](b) \\&amp; \\`c\\` \\\\",
	} {
		sameText(t, markdown(text), want)
	}
}
