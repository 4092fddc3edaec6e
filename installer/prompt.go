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

// Interview completes o by asking for what it leaves open. The two things that
// reach beyond the user's own settings, publishing the issues and wrapping bd,
// each get a question whose default is no.
func (q *Prompt) Interview(h Host, o Options) (Options, error) {
	var err error
	picking := len(o.Targets) == 0
	if picking {
		offered := slices.DeleteFunc(h.Targets(o.Project), func(t Target) bool {
			return t.Name == Wrapper || (t.Name == Hooks || t.Name == Memory) && !t.Detected
		})
		if o.Targets, err = q.pick(offered); err != nil {
			return o, err
		}
	}
	if !o.Export && o.includes(Hooks) && h.needsExport() {
		fmt.Fprint(q.out, "\nThis store keeps its issues in a Dolt database only, so git holds no history of them.\n"+
			"A pre-commit step can export and commit them. That publishes the issues with the code:\n"+
			"whoever can read the repository can read them.\n")
		if o.Export, err = q.Confirm("Commit the issues with the code?", false); err != nil {
			return o, err
		}
	}
	if picking && h.canWrap() {
		fmt.Fprint(q.out, "\n`bd explore` needs a wrapper named bd ahead on PATH. It hands every other command to the real bd.\n")
		wrap, err := q.Confirm("Install the wrapper?", false)
		if wrap {
			o.Targets = append(o.Targets, Wrapper)
		}
		return o, err
	}
	return o, nil
}

func (q *Prompt) pick(offered []Target) ([]string, error) {
	var detected []string
	for i, t := range offered {
		mark := " "
		if t.Detected {
			mark, detected = "x", append(detected, t.Name)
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
		switch answer, err := q.ask(question + hint); {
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
