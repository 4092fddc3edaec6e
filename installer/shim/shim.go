// Package shim makes `bd explore` reach us. bd has no plugins, so this binary
// is linked as bd ahead of the real one on PATH. It answers explore itself and
// hands every other command line over untouched.
package shim

import (
	"path/filepath"
	"strings"

	"bd-explore/internal/bdcli"
)

// Invoked reports whether the program was started under the name bd.
func Invoked(argv0 string) bool {
	name := filepath.Base(argv0)
	return name == "bd" || strings.EqualFold(name, "bd.exe")
}

// Call is a `bd explore` command line in bd-explore's terms.
type Call struct {
	Args []string
	Dir  string   // given with -C, and perhaps relative; "" if not given
	Env  []string // NAME=value entries to add
}

// Route reports whether args, which exclude the program's name, are
// `[global flags] explore ...`, and translates them if so. As with any command
// of bd's, its global flags may also follow the command.
func Route(args []string) (Call, bool) {
	flags, command, rest := split(args)
	if command != "explore" {
		return Call{}, false
	}
	var call Call
	for len(rest) > 0 && rest[0] != "--" {
		f, after := cutFlag(rest)
		if f.mayFollow() {
			flags = append(flags, f)
			rest = after
		} else {
			call.Args = append(call.Args, rest[0])
			rest = rest[1:]
		}
	}
	// Not first, where they would hide a command's name; not after "--".
	for _, f := range flags {
		call.translate(f)
	}
	call.Args = append(call.Args, rest...)
	return call, true
}

// translate applies one of bd's global flags. Most mean nothing to a reader.
func (c *Call) translate(f flag) {
	switch f.name {
	case "-C", "--directory":
		c.Dir = f.value
	case "--json", "--format":
		if f.isOn() || f.value == "json" {
			c.Args = append(c.Args, "--json")
		}
	case "--no-color":
		if f.isOn() {
			c.Env = append(c.Env, "NO_COLOR=1")
		}
	case "-h", "--help":
		c.Args = append(c.Args, f.name)
	}
	// Better refused as an unknown flag than dropped, which would answer from the wrong store.
	if bdcli.ChoosesDatabase(f.name) {
		c.Args = append(c.Args, f.name)
	}
}

type flag struct {
	word        string // as it was typed
	name, value string
}

func (f flag) isOn() bool { return f.value == "" || f.value == "true" }

// mayFollow reports whether a word after the command is bd's flag, and neither
// one of ours nor part of the question.
func (f flag) mayFollow() bool {
	switch {
	case f.name == "--format":
		return f.value == "json"
	case f.name == "-C" && f.word != "-C":
		return strings.ContainsAny(f.word, "=/.") // -Cache leaves a word out of the question
	}
	return bdcli.TakesValue(f.name) || bdcli.IsSwitch(f.name)
}

// split divides a bd command line at its subcommand.
func split(args []string) (flags []flag, command string, rest []string) {
	for len(args) > 0 && args[0] != "--" {
		if !strings.HasPrefix(args[0], "-") {
			return flags, args[0], args[1:]
		}
		var f flag
		f, args = cutFlag(args)
		flags = append(flags, f)
	}
	return flags, "", nil
}

// cutFlag reads the first of args as a flag of bd's, with its value.
func cutFlag(args []string) (f flag, rest []string) {
	word := args[0]
	name, value, joined := strings.Cut(word, "=")
	switch {
	case name != "-C" && strings.HasPrefix(word, "-C"):
		return flag{word, "-C", word[len("-C"):]}, args[1:]
	case !joined && bdcli.TakesValue(name) && len(args) > 1:
		return flag{word, name, args[1]}, args[2:]
	}
	return flag{word, name, value}, args[1:]
}
