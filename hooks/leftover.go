package hooks

import (
	"errors"
	"fmt"
	"path/filepath"

	"bd-explore/internal/plain"
)

// A repository may hold what `hooks install --export` of an older bd-explore
// wrote: a pre-commit block, a block in info/attributes that sets merge=union
// on the export, and a list of the beads that the database has held. Nothing
// reads them, and both an install and an uninstall remove them.

// removeLeftovers plans the removal of all three.
func (s site) removeLeftovers(plan *Plan) error {
	info := filepath.Join(s.Repo.CommonDir, "info")
	return errors.Join(
		s.removeBlocks(plan, preCommit),
		plan.edit(filepath.Join(info, "attributes"), s.removeAttributes),
		plan.edit(filepath.Join(info, "bd-explore-held"), func([]byte) ([]byte, error) { return nil, nil }),
	)
}

// removeAttributes takes out our block, and the file too if it held nothing else.
func (b blocks) removeAttributes(text []byte) ([]byte, error) {
	rest, err := b.markers().Remove(text)
	if len(rest) == 0 && len(text) > 0 {
		return nil, err
	}
	return rest, err
}

// describeLeftovers names each file that holds part of the export step.
func (s site) describeLeftovers() []string {
	var plan Plan
	if err := s.removeLeftovers(&plan); err != nil {
		return []string{err.Error()}
	}
	command := program + " hooks install"
	if s.Rel != defaultRel {
		command += " --store " + plain.ShellWord(s.Rel)
	}
	var problems []string
	for _, edit := range plan.Edits {
		problems = append(problems, fmt.Sprintf("%s holds part of the retired export step; run `%s` to remove it", s.show(edit.Path), command))
	}
	return append(problems, plan.Notes...)
}
