package recall

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/order"
)

// ran reads the call of a shell. Its command is parsed, and no part of it is run or expanded.
func ran(e *event) deeds {
	if !strings.Contains(e.Input.Command, "bd") {
		return deeds{}
	}
	s := script{event: e, here: e.abs(e.dir(), cmp.Or(e.Input.Dir, e.Input.WorkingDir))}
	s.read(e.Input.Command)
	return s.deeds
}

// script gathers what the commands of a script asked bd to do.
type script struct {
	deeds
	event *event
	// here is the directory that it has got to.
	here string
}

func (s *script) read(text string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			s.command(wordsOf(call))
		}
		return true
	})
}

// unknown stands for a part of a word that only running the script would tell.
const unknown = "\x00"

func isUnknown(word string) bool { return strings.Contains(word, unknown) }

// wordsOf returns the assignments and then the arguments of a command, without their quotes.
func wordsOf(call *syntax.CallExpr) (words []string) {
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Value != nil {
			words = append(words, assign.Name.Value+"="+literal(assign.Value.Parts))
		}
	}
	for _, arg := range call.Args {
		words = append(words, literal(arg.Parts))
	}
	return words
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteString(unknown)
		}
	}
	return text.String()
}

// unescape takes out the backslashes that quote. Any other may be a part of a Windows path.
func unescape(text string) string {
	for _, quoted := range []string{`"`, "$", "`", " "} {
		text = strings.ReplaceAll(text, `\`+quoted, quoted)
	}
	return text
}

// programOf returns the name of the program that a word starts.
func programOf(word string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
}

// command takes in one simple command.
func (s *script) command(words []string) {
	start := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	if start < 0 {
		return
	}
	last := words[len(words)-1]
	switch programOf(words[start]) {
	case "cd", "pushd":
		s.here = s.event.abs(s.here, last)
	case "sh", "bash", "zsh":
		s.read(strings.ReplaceAll(last, unknown, "$_"))
	case "bd", "env", "command", "exec", "nice", "timeout", "npx", "bunx":
		if i := slices.IndexFunc(words, func(word string) bool { return programOf(word) == "bd" }); i >= 0 {
			s.bd(words[:i], parseArguments(words[i+1:]))
		}
	}
}

// What bd prints before an id, as text and as JSON.
const (
	saysCreated = `Created issue: `
	saysUpdated = `Updated issue: `
	saysClaimed = `(?:Claimed|Auto-claimed next ready) issue: `
	saysRefused = `Error (?:claiming|updating) `
	saysID      = `"id": ?"`
	saysNextID  = `"claimed": ?\{\s*` + saysID
)

// bd takes in one run of bd. before holds the words that precede its name.
func (s *script) bd(before []string, args arguments) {
	for flag := range args.flags {
		if bdcli.ChoosesDatabase(flag) {
			return // what this store says of the bead would be about another
		}
	}
	var claimed, filed []string
	switch verb, operands := args.verb(); {
	case verb == "create" || verb == "new" || verb == "q":
		if !args.has("--dry-run") {
			// Only the title tells which bead it is if the output went elsewhere.
			filed = append(s.idsAfter(saysCreated), cmp.Or(args.value("--title"), cmp.Or(operands...)))
		}
	case verb == "update" && (args.has("--claim") || args.value("--status", "-s") == "in_progress"):
		claimed = operands
		if len(operands) == 0 || slices.ContainsFunc(operands, isUnknown) {
			claimed = s.idsAfter(saysUpdated)
		}
	case verb == "ready" && args.has("--claim"):
		claimed = []string{cmp.Or(append(s.idsAfter(saysClaimed), s.idsAfter(saysID)...)...)}
	case args.has("--claim-next"):
		claimed = append(s.idsAfter(saysClaimed), s.idsAfter(saysNextID)...)
	}
	if len(claimed)+len(filed) == 0 {
		return
	}
	refused := s.idsAfter(saysRefused)
	claimed = slices.DeleteFunc(claimed, func(id string) bool { return isUnknown(id) || slices.Contains(refused, id) })
	s.Claimed = order.AppendNew(s.Claimed, claimed...)
	s.Filed = order.AppendNew(s.Filed, slices.DeleteFunc(filed, isUnknown)...)
	s.dir = s.event.abs(s.here, args.value("-C", "--directory"))
	s.env = slices.DeleteFunc(before, func(word string) bool { return !strings.HasPrefix(word, "BEADS_DIR=") })
}

// idsAfter returns the ids that follow a pattern in the output.
func (s *script) idsAfter(pattern string) (ids []string) {
	for _, match := range regexp.MustCompile(pattern+`([^\s":]+)`).FindAllStringSubmatch(s.event.printed(), -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// arguments is a command line of bd.
type arguments struct {
	flags map[string]string
	// words holds the verb and its operands.
	words []string
}

// isSwitch reports whether a flag takes no value, in the verbs that we read.
func isSwitch(name string) bool {
	const ofVerbs = " --claim --claim-next --json --silent --dry-run --force --ephemeral --no-history --validate --stdin "
	return strings.Contains(ofVerbs, " "+name+" ") || bdcli.IsSwitch(name)
}

func parseArguments(words []string) arguments {
	args := arguments{flags: map[string]string{}}
	for i := 0; i < len(words); i++ {
		name, value, hasValue := strings.Cut(words[i], "=")
		switch {
		case words[i] == "--":
			args.words = append(args.words, words[i+1:]...)
			return args
		case !strings.HasPrefix(name, "-"):
			args.words = append(args.words, words[i])
		case hasValue || isSwitch(name):
			args.flags[name] = value
		case len(name) > 2 && name[1] != '-': // as in -p1
			args.flags[name[:2]] = name[2:]
		case i+1 < len(words) && !strings.HasPrefix(words[i+1], "--"):
			i++
			args.flags[name] = words[i]
		}
	}
	return args
}

func (a arguments) verb() (verb string, operands []string) {
	if len(a.words) == 0 {
		return "", nil
	}
	return a.words[0], a.words[1:]
}

func (a arguments) has(flag string) bool {
	value, given := a.flags[flag]
	return given && value != "false"
}

// value returns that of a flag, by any of its names.
func (a arguments) value(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, a.flags[name])
	}
	return value
}
