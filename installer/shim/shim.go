// Package shim makes `bd explore` reach us. bd has no plugins, so this binary
// is linked as bd ahead of the real one on PATH. It answers explore itself and
// hands every other command line over untouched.
package shim

import (
	"path/filepath"
	"slices"
	"strings"
)

// Invoked reports whether the program was started under the name bd.
func Invoked(argv0 string) bool {
	name := filepath.Base(argv0)
	return name == "bd" || strings.EqualFold(name, "bd.exe")
}

// Call is a `bd explore` command line in bd-explore's terms.
type Call struct {
	Args []string
	Dir  string // given with -C, and perhaps relative; "" if not given
}

// Route reports whether args, which exclude the program's name, are
// `[global flags] explore ...`, and translates them if so.
func Route(args []string) (Call, bool) {
	flags, command, rest := split(args)
	if command != "explore" {
		return Call{}, false
	}
	var call Call
	var carried []string
	for _, f := range flags {
		switch f.name {
		case "-C", "--directory":
			call.Dir = f.value
		case "--json", "--format":
			if f.value == "" || f.value == "true" || f.value == "json" {
				carried = append(carried, "--json")
			}
		case "-h", "--help":
			carried = append(carried, f.name)
		case "--db", "--database", "--global":
			// These choose another store. Better refused as unknown flags
			// than dropped, which would answer from the wrong one.
			carried = append(carried, f.name)
		}
	}
	// Not first, where they would hide a command's name; not after "--".
	at := slices.Index(rest, "--")
	if at < 0 {
		at = len(rest)
	}
	call.Args = slices.Concat(rest[:at], carried, rest[at:])
	return call, true
}

type flag struct{ name, value string }

// split divides a bd command line at its subcommand.
func split(args []string) (flags []flag, command string, rest []string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") {
			return flags, arg, args[i+1:]
		}
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case name != "-C" && strings.HasPrefix(arg, "-C"):
			name, value = "-C", arg[len("-C"):]
		case !joined && takesValue(name) && i+1 < len(args):
			i++
			value = args[i]
		}
		flags = append(flags, flag{name, value})
	}
	return flags, "", nil
}

// takesValue knows the global flags of bd 0.22 to 1.3 that are not switches.
func takesValue(name string) bool {
	switch name {
	case "-C", "--directory", "--db", "--database", "--actor", "--format",
		"--dolt-auto-commit", "--mem-profile", "--lock-timeout":
		return true
	}
	return false
}
