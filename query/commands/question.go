package commands

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"bd-explore/query"
	"bd-explore/query/filter"
	"bd-explore/query/usage"
)

// searchRequest makes a request of the words of a question. A word of several
// lines is pasted text, and so is stdin where "-" stands alone or among filters.
func (o *Options) searchRequest(words []string) (query.SearchRequest, error) {
	req := query.SearchRequest{Scope: o.Scope(), Limit: orZero(o.Limit), Explain: o.Explain, Lines: o.Output().Lines(), ForProgram: o.JSON}
	var typed, pasted []string
	for _, word := range words {
		if strings.Contains(strings.TrimSpace(word), "\n") {
			pasted = append(pasted, word)
		} else {
			typed = append(typed, word)
		}
	}
	if o.Stdin != nil && slices.Contains(typed, "-") && filter.Parse(strings.Join(typed, " ")).Plain == "-" {
		text, err := io.ReadAll(io.LimitReader(o.Stdin, query.MaxQuestion+1))
		if err != nil {
			return req, fmt.Errorf("read the question from stdin: %w", err)
		}
		if strings.TrimSpace(string(text)) == "" {
			return req, usage.Errorf("- reads the question from stdin, which is empty")
		}
		typed = slices.DeleteFunc(typed, func(word string) bool { return word == "-" })
		pasted = append(pasted, string(text))
	}
	req.Question = strings.Join(typed, " ")
	req.Pasted = strings.Join(pasted, "\n")
	return req, nil
}
