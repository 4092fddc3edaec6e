package installer

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/installer/config"
	"bd-explore/internal/disk"
	"bd-explore/internal/fence"
)

const (
	startMarker = "<!-- BD_EXPLORE_START -->"
	endMarker   = "<!-- BD_EXPLORE_END -->"
)

// instructions are in an agent's context for every task, so each line must earn its place.
const instructions = "## bd-explore\n" +
	"\n" +
	"Where a repository has a `.beads` directory, ask bd-explore before you grep or page through `bd list`.\n" +
	"One call quotes the issues, commit messages and documents that answer.\n" +
	"Use the `bd_explore` MCP tool, or `bd-explore` in the shell. Make changes with `bd`.\n" +
	"\n" +
	"- Why or how: always add two guesses at the answer's wording:\n" +
	"  `bd-explore \"why do we poll so seldom\" --or \"polling interval hours\" --or \"each wake-up is billed\"`.\n" +
	"  Narrow with `status:open`, `file:PATH`, `in:docs`. `show ID` prints a record whole.\n" +
	"- Before changing unfamiliar code: `blame PATH:FROM-TO --about \"QUESTION\"`, or `blame --diff`\n" +
	"- On picking up a bead: `brief ID`. `triage` says which to pick, and `blast ID` what waits for it.\n" +
	"- Before filing one: `similar \"TITLE\"`. Lost or finished work: `audit`\n" +
	"- Name the bead in each commit's subject, and say why in its body: `blame` depends on it.\n" +
	"\n" +
	"`--at REV` reads the past; `--at all` adds deleted beads.\n"

// guide says where a client looks for instructions.
type guide struct {
	files  []string // in the client's order of preference; an earlier one may hide a later
	create string   // the one to make if there is none
	hides  string   // a file that some client would stop reading if we made that one
	header string   // front matter, for a rule file that bears our name
}

// onlyIn returns the guide of a client that reads a single file.
func onlyIn(file, header string) guide {
	return guide{files: []string{file}, create: file, header: header}
}

// file returns the file that should hold our block, or "" if none may. The
// user's own file comes first, since a new one beside it could hide it.
func (g guide) file() string {
	own := firstOr(g.files, hasOwnText, "")
	if own != "" || hasOwnText(g.hides) {
		return own
	}
	return firstOr(g.files, exists, g.create)
}

// hasOwnText reports whether a file says anything besides our block.
func hasOwnText(path string) bool {
	text, err := disk.ReadFile(path)
	if err != nil {
		return exists(path)
	}
	rest, err := markers().Remove(text)
	return err != nil || !config.IsBlank(string(rest))
}

func (p *planner) addGuide(g guide) {
	chosen := g.file()
	for _, file := range g.files {
		if file == chosen {
			p.add(file, 0o644, g.put)
			return
		}
		// A file with only our block in it would hide the chosen one.
		p.remove(file, g.strip)
	}
	if len(g.files) > 0 {
		p.note(fmt.Sprintf("No instructions for %s: a new %s would hide %s from OpenCode. Create it yourself and run this again.",
			p.target, g.create, g.hides))
	}
}

// removeGuide takes our block out of every file but those in use by the
// clients that stay installed.
func (p *planner) removeGuide(g guide) {
	staying := slices.DeleteFunc(p.clients(), func(c client) bool { return p.isChosen(c.name) || !c.registered() })
	for _, file := range g.files {
		i := slices.IndexFunc(staying, func(c client) bool { return realPath(c.guide.file()) == realPath(file) })
		if i < 0 {
			p.remove(file, g.strip)
			continue
		}
		if text, _ := disk.ReadFile(file); markers().Has(text) {
			p.note(fmt.Sprintf("The instructions in %s stay, since %s reads them too.", file, staying[i].title))
		}
	}
}

func (g guide) put(text string, _ map[string]string) (string, error) {
	rest, err := g.strip(text, nil)
	if err == nil && rest == "" && g.header != "" {
		// All of the file is ours, so its front matter is renewed too.
		crlf := strings.Contains(text, "\r\n")
		text = g.header
		if crlf {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	out, err := markers().Put([]byte(text), []byte(instructions), fence.AtEnd)
	return string(out), err
}

func (g guide) strip(text string, _ map[string]string) (string, error) {
	out, err := markers().Remove([]byte(text))
	if g.header != "" && config.IsBlank(withoutFrontMatter(string(out))) {
		return "", err
	}
	return string(out), err
}

// withoutFrontMatter drops a leading section between lines of three dashes.
func withoutFrontMatter(text string) string {
	var end, fences int
	for line := range strings.Lines(text) {
		end += len(line)
		if strings.TrimSpace(line) == "---" {
			fences++
		}
		switch fences {
		case 0:
			return text
		case 2:
			return text[end:]
		}
	}
	return text
}

func markers() fence.Markers {
	return fence.Markers{Start: startMarker, End: endMarker}
}
