package hooks

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"bd-explore/internal/fence"
	"bd-explore/internal/safefile"
)

// A hook can arrive with a commit, so its presence is no consent to publish.
// Consent is a block in info/attributes, which stays in its clone and which the
// step needs anyway: it has git merge the export by keeping both sides' lines.
// Otherwise two people who each add a bead would conflict at every pull.

func (s site) attributes() string { return filepath.Join(s.Repo.CommonDir, "info", "attributes") }

func (s site) consented() bool { return s.markers().Has(readFile(s.attributes())) }

func (s site) planConsent(ctx context.Context) (safefile.Edit, error) {
	export, err := s.publishable()
	if err != nil {
		return safefile.Edit{}, err
	}
	if _, err := s.Repo.Git(ctx, "check-ignore", "--quiet", "--", "./"+export); err == nil {
		return safefile.Edit{}, fmt.Errorf("git ignores %s, so it cannot be committed; remove the rule or leave out --export", export)
	}
	merge, err := s.Repo.Git(ctx, "check-attr", "merge", "--", export)
	if err != nil {
		return safefile.Edit{}, err
	}
	body := "# This clone commits bd's export. Undo: bd-explore hooks uninstall\n"
	// A merge driver that the user chose stays in charge.
	if strings.HasSuffix(merge, ": unspecified") || strings.HasSuffix(merge, ": union") {
		body += attributePattern(export) + " merge=union"
	}
	return safefile.Plan(s.attributes(), 0o644, func(text []byte) ([]byte, error) {
		return s.markers().Put(text, []byte(body), fence.AtEnd)
	})
}

func (s site) planWithdrawal() (safefile.Edit, error) {
	return safefile.Plan(s.attributes(), 0, func(text []byte) ([]byte, error) {
		rest, err := s.markers().Remove(text)
		if len(rest) == 0 && len(text) > 0 {
			return nil, err
		}
		return rest, err
	})
}

// publishable returns the export's path in the work tree, or why the step must not write it.
func (s site) publishable() (string, error) {
	if s.Stealth() {
		return "", errors.New("this is a stealth store, meant to stay out of git, and --export would commit its issues")
	}
	path := s.ExportPath()
	if path == "" || isSymlink(path) {
		return "", fmt.Errorf("the export in %s is a symbolic link, which --export does not write through; make it a file", s.Rel)
	}
	return s.show(path), nil
}

// attributePattern returns the pattern that matches one path: glob characters
// escaped, and the whole quoted as in C.
func attributePattern(path string) string {
	return `"/` + strings.NewReplacer(`\`, `\\\\`, `*`, `\\*`, `?`, `\\?`, `[`, `\\[`, `"`, `\"`).Replace(path) + `"`
}
