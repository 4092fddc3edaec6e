package main

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"bd-explore/internal/bead"
	"bd-explore/query/code"
	"bd-explore/query/commands"
	"bd-explore/query/usage"
)

// asQuestion returns the question in a command line that cmd has refused,
// such as `history of the cache`. It returns nil for what looks like a mistake
// in using cmd, such as `history k-1 k-2` or `install claude and codex`.
func (a *app) asQuestion(cmd *subcommand, args []string, refusal error) *commands.Search {
	_, misused := errors.AsType[*usage.Error](refusal)
	_, noSuchID := errors.AsType[*bead.IDError](refusal)
	_, noSuchPath := errors.AsType[*code.PathError](refusal)
	if cmd.name == defaultCommand || !misused && !noSuchID && !noSuchPath {
		return nil
	}
	target, err := a.parse(named(defaultCommand), args)
	if err != nil {
		return nil // it has a flag of cmd's own
	}
	search := target.(*commands.Search)
	words := strings.Fields(strings.Join(search.Question, " "))
	switch {
	case len(words) < 2:
		return nil
	case opensQuestions(cmd.name) && isWord(words[1]) && !isAmbiguous(refusal):
		return search
	case len(words) < 3 || !continuesSentence(a.grammar(cmd), words[1:]):
		return nil
	}
	return search
}

// opensQuestions reports whether a command's name is as likely to be the first word
// of a question: `brief outage`, `audit log`. One more plain word then makes it one.
func opensQuestions(name string) bool {
	return name == "audit" || name == "blame" || name == "brief"
}

func isWord(text string) bool {
	text = strings.TrimRight(text, ",.?!")
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isAmbiguous reports whether err says that an id fits several beads.
func isAmbiguous(err error) bool {
	unresolved, ok := errors.AsType[*bead.IDError](err)
	return ok && len(unresolved.Candidates) > 0
}

// continuesSentence reports whether the words after cmd's name read as the rest of a sentence.
func continuesSentence(cmd *kong.Node, words []string) bool {
	// What completion offers after cmd, a user may have meant for it.
	flags, valueMenus := flagMenus(cmd)
	offered := slices.Concat(flags, operands(cmd))
	for _, m := range valueMenus {
		offered = append(offered, m.words...)
	}
	isArgument := func(word string) bool {
		word = strings.TrimRight(word, ",.?!")
		return slices.Contains(offered, word) || slices.Contains(offered, "--"+word) || !isWord(word)
	}
	hasArgument := slices.ContainsFunc(words, isArgument)
	switch {
	case isArgument(words[0]):
		return false
	case joinsWords(words[0]):
		return true
	case slices.ContainsFunc(words, joinsWords):
		return !hasArgument || len(cmd.Positional) == 0
	}
	// One word too many is a slip.
	return !hasArgument && !takesWords(cmd) && len(words) > len(cmd.Positional)+1
}

// joinsWords reports whether word belongs in an English sentence and in no command line.
func joinsWords(word string) bool {
	return slices.Contains(strings.Fields(`a an the my our me us this that of to in on for with without from about
		after before between during when while why how what which is are was were does did not`), strings.ToLower(word))
}
