package installer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// ErrDeclined means that the user answered no, or gave no answer.
var ErrDeclined = errors.New("cancelled; nothing was changed")

// Prompt asks questions a line at a time.
type Prompt struct {
	in  *bufio.Scanner
	out io.Writer
}

// NewPrompt returns a Prompt that asks on out and reads the answers from in.
func NewPrompt(in io.Reader, out io.Writer) *Prompt {
	return &Prompt{bufio.NewScanner(in), out}
}

// Interview asks for the targets if o names none. The wrapper reaches beyond the
// user's own settings, so a first one gets a question of its own whose default is no.
func (q *Prompt) Interview(h Host, o Options) (Options, error) {
	if len(o.Targets) > 0 {
		return o, nil
	}
	offered := slices.DeleteFunc(h.Targets(o.Project), func(t Target) bool {
		return !t.Detected && (t.Name == Hooks || t.Name == Memory || t.Name == Wrapper)
	})
	var err error
	o.Targets, err = q.pick(offered)
	if err != nil || !h.canWrap() || h.hasStaleWrapper() {
		return o, err
	}
	fmt.Fprint(q.out, "\n`bd explore` needs a wrapper named bd ahead on PATH. It hands every other command to the real bd.\n")
	wrap, err := q.Confirm("Install the wrapper?", false)
	if wrap {
		o.Targets = append(o.Targets, Wrapper)
	}
	return o, err
}

func (q *Prompt) pick(offered []Target) ([]string, error) {
	var detected []string
	for i, t := range offered {
		mark := " "
		if t.Detected {
			mark = "x"
			detected = append(detected, t.Name)
		}
		fmt.Fprintf(q.out, "%2d [%s] %-14s  %s\n", i+1, mark, t.Name, t.Title)
	}
	for {
		answer, err := q.ask("Set up which? Numbers or names; Enter for those marked, q to quit:")
		if err != nil || answer == "q" {
			return nil, ErrDeclined
		}
		words := strings.Fields(strings.ReplaceAll(answer, ",", " "))
		for i, word := range words {
			if n, err := strconv.Atoi(word); err == nil && 1 <= n && n <= len(offered) {
				words[i] = offered[n-1].Name
			}
		}
		if len(words) == 0 {
			words = detected
		}
		names, err := ParseTargets(words)
		if err != nil {
			fmt.Fprintln(q.out, err)
		} else if len(names) > 0 {
			return names, nil
		}
	}
}

// Confirm asks until the answer is yes or no. Enter alone means byDefault.
func (q *Prompt) Confirm(question string, byDefault bool) (bool, error) {
	hint := " [y/N]"
	if byDefault {
		hint = " [Y/n]"
	}
	for {
		answer, err := q.ask(question + hint)
		switch {
		case err != nil:
			return false, err
		case answer == "":
			return byDefault, nil
		case answer == "y" || answer == "yes":
			return true, nil
		case answer == "n" || answer == "no":
			return false, nil
		}
	}
}

func (q *Prompt) ask(question string) (string, error) {
	fmt.Fprint(q.out, question, " ")
	if !q.in.Scan() {
		fmt.Fprintln(q.out)
		return "", ErrDeclined
	}
	return strings.ToLower(strings.TrimSpace(q.in.Text())), nil
}
