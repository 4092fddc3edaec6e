package recall

import (
	"maps"
	"slices"
	"strings"
)

// Client is how one agent program tells of a tool's call.
type Client struct {
	// Event is its name for the moment after a call.
	Event string
	// tools holds how to read a call of each tool that can bring one of our moments about.
	tools map[string]func(*event) deeds
	// atTop is set if it takes context at the top of a reply, and not under hookSpecificOutput.
	atTop bool
}

// Claude is Claude Code.
func Claude() Client {
	return Client{Event: "PostToolUse", tools: map[string]func(*event) deeds{
		"Edit": edited, "MultiEdit": edited, "Write": edited, "Bash": ran, "PowerShell": ran,
	}}
}

// Codex reports apply_patch as a tool of its own even if the shell was asked to run it.
func Codex() Client {
	return Client{Event: "PostToolUse", tools: map[string]func(*event) deeds{
		"apply_patch": patched, "Bash": ran,
	}}
}

// Gemini is Gemini CLI.
func Gemini() Client {
	return Client{Event: "AfterTool", tools: map[string]func(*event) deeds{
		"replace": edited, "write_file": edited, "run_shell_command": ran,
	}}
}

// Cursor sends its own events to the hooks in Claude Code's settings too.
func Cursor() Client {
	return Client{Event: "postToolUse", atTop: true, tools: map[string]func(*event) deeds{
		"Write": edited, "StrReplace": edited, "Delete": edited, "Shell": ran,
	}}
}

// clientOf returns a client that sends such an event, if its tool concerns us.
func clientOf(e *event) (Client, bool) {
	for _, c := range []Client{Claude(), Codex(), Gemini(), Cursor()} {
		if c.Event == e.Name && c.tools[e.Tool] != nil {
			return c, true
		}
	}
	return Client{}, false
}

// Matcher names the tools after which the client is to run the hook.
func (c Client) Matcher() string { return strings.Join(slices.Sorted(maps.Keys(c.tools)), "|") }

// reply is what a hook prints. Codex refuses one with any other key.
type reply struct {
	Context string      `json:"additional_context,omitempty"`
	Nested  nestedReply `json:"hookSpecificOutput,omitzero"`
}

type nestedReply struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

func (c Client) reply(text string) reply {
	if c.atTop {
		return reply{Context: text}
	}
	return reply{Nested: nestedReply{c.Event, text}}
}
