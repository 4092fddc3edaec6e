package gitrepo

import (
	"path/filepath"
	"strings"

	"bd-explore/internal/shell"
)

// Advise returns, in backticks, a command of git's that acts on this repository wherever it is run.
func (db *Objects) Advise(args ...string) string { return db.program.advise(args...) }

// AdviseOnMissing says, as a clause, what to do about objects that a clone lacks although it is not shallow.
func (db *Objects) AdviseOnMissing() string { return db.program.adviseOnMissing() }

func (p *program) advise(args ...string) string {
	words := []string{"git", "-C", shell.Quote(filepath.ToSlash(p.dir))}
	for _, arg := range args {
		words = append(words, shell.Quote(arg))
	}
	return "`" + strings.Join(words, " ") + "`"
}

func (p *program) adviseOnMissing() string {
	return "in a partial clone run " + p.advise("fetch", "--refetch", "--no-filter") + ", else " + p.advise("fsck")
}
