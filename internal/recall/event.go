package recall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/environ"
	"bd-explore/query"
)

// event is what any client says of a tool's call. Where they differ, it has each one's key.
type event struct {
	Name string `json:"hook_event_name"`
	Tool string `json:"tool_name"`

	Session      string `json:"session_id"`
	Conversation string `json:"conversation_id"`
	// Subagent is "" for the main agent.
	Subagent string `json:"agent_id"`

	Dir   string   `json:"cwd"`
	Roots []string `json:"workspace_roots"`

	Input    input  `json:"tool_input"`
	Response output `json:"tool_response"`
	Output   output `json:"tool_output"`

	// env is the hook's own, and so the agent's.
	env environ.Env
}

// input is the arguments of a tool.
type input struct {
	File string `json:"file_path"`
	Path string `json:"path"`
	replacement
	Edits []replacement `json:"edits"`

	// Command is a shell's, or a patch.
	Command    string `json:"command"`
	Dir        string `json:"dir_path"`
	WorkingDir string `json:"working_directory"`
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// output is the result of a tool.
type output struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	// Shown is what Gemini CLI gives its model.
	Shown string `json:"llmContent"`
}

// UnmarshalJSON takes an object, an object within a string, or a command's own text.
// A result of any other shape is empty, since most moments do without one.
func (o *output) UnmarshalJSON(data []byte) error {
	type object output
	var text string
	if json.Unmarshal(data, &text) == nil {
		data = []byte(text)
	}
	_ = json.Unmarshal(data, (*object)(o))
	if *o == (output{}) {
		o.Stdout = text
	}
	return nil
}

func readEvent(r io.Reader, env environ.Env) (*event, error) {
	const largest = 64 << 20
	data, err := io.ReadAll(io.LimitReader(r, largest))
	if err != nil {
		return nil, err
	}
	e := &event{env: env}
	// PowerShell may put a byte order mark before what it pipes.
	return e, json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), e)
}

// dir returns the agent's working directory.
func (e *event) dir() string { return nativePath(cmp.Or(e.Dir, cmp.Or(e.Roots...))) }

// printed returns what a shell command wrote.
func (e *event) printed() string {
	o := cmp.Or(e.Response, e.Output)
	return o.Stdout + o.Shown + "\n" + o.Stderr
}

// deeds is what a call did that may call for a word.
type deeds struct {
	query.Deeds
	// dir is where it did that, and env what it added to the environment.
	dir string
	env []string
}

// edited reads the call of a tool that changes, writes or removes one file.
func edited(e *event) deeds {
	edit := query.Edit{Path: e.abs(e.dir(), cmp.Or(e.Input.File, e.Input.Path))}
	replacements := append([]replacement{e.Input.replacement}, e.Input.Edits...)
	for _, r := range replacements {
		kept := strings.Split(r.New, "\n")
		for line := range strings.SplitSeq(r.Old, "\n") {
			if i := slices.Index(kept, line); i >= 0 {
				kept = slices.Delete(kept, i, i+1)
			} else {
				edit.Replaced = append(edit.Replaced, line)
			}
		}
	}
	edit.Whole = !slices.ContainsFunc(replacements, func(r replacement) bool { return r.Old != "" })
	return ofEdits(edit)
}

// patched reads a patch in Codex's format:
//
//	*** Update File: pay.go
//	@@
//	-const maxAttempts = 1
//	+const maxAttempts = 5
//	*** Delete File: refund.go
func patched(e *event) deeds {
	var edits []query.Edit
	for line := range strings.SplitSeq(e.Input.Command, "\n") {
		verb, path, _ := strings.Cut(strings.TrimSpace(line), " File: ")
		removed, isRemoval := strings.CutPrefix(line, "-")
		switch {
		case verb == "*** Update":
			edits = append(edits, query.Edit{Path: e.abs(e.dir(), path)})
		case verb == "*** Add", verb == "*** Delete": // adding overwrites
			edits = append(edits, query.Edit{Path: e.abs(e.dir(), path), Whole: true})
		case len(edits) == 0:
		case isRemoval:
			edits[len(edits)-1].Replaced = append(edits[len(edits)-1].Replaced, removed)
		case strings.HasPrefix(line, "*** Move to: "):
			edits[len(edits)-1].Path = "" // or all of the file would seem to be gone
		}
	}
	return ofEdits(edits...)
}

// ofEdits returns the deeds of those edits that took something out.
func ofEdits(edits ...query.Edit) deeds {
	edits = slices.DeleteFunc(edits, func(e query.Edit) bool { return e.Path == "" || !e.Whole && len(e.Replaced) == 0 })
	if len(edits) == 0 {
		return deeds{}
	}
	// The file may be in another worktree than the agent is, and its directory may have gone with it.
	dir := filepath.Dir(edits[0].Path)
	for !isDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return deeds{Deeds: query.Deeds{Edited: edits}, dir: dir}
}

// abs returns what a path of the agent's means in dir.
func (e *event) abs(dir, path string) string { return e.env.Abs(dir, nativePath(path)) }

// nativePath mends the /c:/project that Cursor writes on Windows.
func nativePath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		return rest
	}
	return path
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
