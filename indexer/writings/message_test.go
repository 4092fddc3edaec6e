package writings

import (
	"testing"

	"bd-explore/indexer/commits"
)

func TestWhatAMessageSays(t *testing.T) {
	t.Parallel()
	code := &commits.Commit{Files: 1, CodeFiles: 1}
	onlyBeads := &commits.Commit{Files: 1}
	for _, c := range []struct {
		commit        *commits.Commit
		message, want string
	}{
		{code, "Poll less\n", "Poll less|"},
		{code, "Poll less\r\n\r\nIt is billed.\r\n", "Poll less|It is billed.|"},
		{code, "Poll less\n\nIt is billed.\n\nRefs: a-1, a-2, a-3, a-4\nSigned-off-by: Ann Lee Smith <a@example.com>\n", "Poll less|It is billed.|"},
		{code, "Poll less\n\nReason: each wake-up is billed.\n", "Poll less|Reason: each wake-up is billed.|"},
		{code, "Squash\n\n* One\n\nCo-authored-by: A <a@example.com>\n\n* Two\n\n🤖 Generated with [a tool](url)\n", "Squash|* One\n\n* Two|"},
		{code, "Merge branch 'x'\n\n# Conflicts:\n#\ta.go\n", ""},
		{code, "Merge pull request #3 from a/b\n\nPoll less\n", "Merge pull request #3 from a/b|Poll less|"},
		{code, "bd sync: 2026-01-02", ""},
		{code, "", ""},
		{onlyBeads, "Close a-1", ""},
		{onlyBeads, "Drop a-1\n\nThe customer left.", "Drop a-1|The customer left.|"},
	} {
		got := ""
		if r := messageOf(c.commit, c.message); r != nil {
			for _, text := range r.Texts {
				got += text.Body + "|"
			}
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.message, got, c.want)
		}
	}
}
