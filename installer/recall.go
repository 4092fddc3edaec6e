package installer

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/installer/config"
	"bd-explore/internal/disk"
	"bd-explore/internal/plain"
	"bd-explore/internal/recall"
	"bd-explore/query/answer"
)

// recallArguments tell our hook from all others. The flag also makes a bd-explore
// that has no such command fail, where it would search for the word.
const recallArguments = " recall --after-tool"

// hook says where and how a client lists the commands to run after a tool's call.
type hook struct {
	recall.Client
	file string // "" if the client has no hooks
	// timeout, in the client's unit, is a last resort: the hook keeps a shorter one itself.
	timeout int
	// flat is set if an entry is one command, in a file with a version, and not a group of them.
	flat bool
	// trustFile is where the client notes the hooks that the user has let it run.
	trustFile string
	note      string
}

func (h hook) list() []string { return []string{"hooks", h.Event} }

// find returns the path of our command's object and of the entry that holds nothing else, which may be the same.
func (h hook) find(d *config.JSON) (command, entry []string) {
	for _, item := range d.Items(h.list()) {
		commands := [][]string{item}
		if !h.flat {
			commands = d.Items(config.Under(item, "hooks"))
		}
		for _, command := range commands {
			switch {
			case !strings.Contains(d.String(config.Under(command, "command")), recallArguments):
			case len(commands) == 1:
				return command, item
			default:
				return command, command
			}
		}
	}
	return nil, nil
}

// A flat file needs a version, which goes with the last hook if we wrote it.
const (
	versionKey = "version"
	// ownVersion is the key in [config.JSON.Empty] of a file that held only its version.
	ownVersion = "version alone"
)

// put lists a command line after the hooks that are there, or brings our entry up to date.
func (h hook) put(d *config.JSON, line string) error {
	if command, _ := h.find(d); command != nil {
		return d.Set(config.Under(command, "command"), config.String(line))
	}
	command := fmt.Sprintf(`"command": %s, "timeout": %d`, config.String(line), h.timeout)
	if !h.flat {
		command = fmt.Sprintf(`"hooks": [{"type": "command", %s}]`, command)
	} else if holdsOnlyVersion(d) {
		d.Empty[ownVersion] = ""
	} else if len(d.Items(nil)) == 0 {
		if err := d.Set([]string{versionKey}, "1"); err != nil {
			return err
		}
	}
	return d.Append(h.list(), config.Value(fmt.Sprintf(`{"matcher": %s, %s}`, config.String(h.Matcher()), command)))
}

func (h hook) strip(d *config.JSON) error {
	err := d.RemoveEach(func() []string {
		_, entry := h.find(d)
		return entry
	})
	if err != nil {
		return err
	}
	_, wasThere := d.Empty[ownVersion]
	delete(d.Empty, ownVersion)
	if h.flat && holdsOnlyVersion(d) && !wasThere {
		return d.Delete([]string{versionKey})
	}
	return nil
}

func holdsOnlyVersion(d *config.JSON) bool {
	return len(d.Items(nil)) == 1 && d.Has([]string{versionKey})
}

// recallLine returns the hook's command. It says nothing and succeeds where the program is missing or
// too old. PowerShell, which runs most clients' hooks on Windows, has no /dev/null and quotes otherwise.
func (p *planner) recallLine(c client) string {
	if p.OS == "windows" {
		return serverName + recallArguments + "; exit 0"
	}
	return plain.ShellWord(p.command(c)) + recallArguments + " 2>/dev/null; exit 0"
}

// recallLabel is what the plan calls the hook.
const recallLabel = "recall hook"

func (p *planner) addRecall(c client) {
	switch {
	case c.hook.file == "":
	case p.NoRecall:
		p.removeRecall(c)
	default:
		line := p.recallLine(c)
		p.labelled(recallLabel, func() {
			p.add(c.hook.file, 0o644, editingJSON(func(d *config.JSON) error { return c.hook.put(d, line) }))
		})
		p.note(c.hook.note)
	}
}

func (p *planner) removeRecall(c client) {
	if c.hook.file != "" {
		p.labelled(recallLabel, func() { p.remove(c.hook.file, editingJSON(c.hook.strip)) })
	}
}

// Recall lists the settings, the user's and the project's, that run the recall hook.
func (h Host) Recall() []answer.RecallHook {
	found := []answer.RecallHook{}
	for _, project := range []bool{false, true} {
		for _, c := range h.places(project).clients() {
			text, _ := disk.ReadFile(c.hook.file) // a missing file lists nothing
			command, _ := c.hook.find(&config.JSON{Text: string(text)})
			isListed := slices.ContainsFunc(found, func(r answer.RecallHook) bool { return r.File == c.hook.file })
			if command != nil && !isListed {
				found = append(found, answer.RecallHook{Client: c.name, Project: project, File: c.hook.file, Untrusted: c.hook.isUntrusted(command)})
			}
		}
	}
	return found
}

// isUntrusted reports whether Codex has never been allowed to run the command at a path. It knows a hook by its place.
func (h hook) isUntrusted(command []string) bool {
	if h.trustFile == "" {
		return false
	}
	text, _ := disk.ReadFile(h.trustFile) // a missing file trusts nothing
	trusted := config.TOML{Text: string(text)}
	key := fmt.Sprintf("%s:post_tool_use:%s:%s", h.file, command[2], command[4])
	return !trusted.Has([]string{"hooks", "state", key, "trusted_hash"})
}
