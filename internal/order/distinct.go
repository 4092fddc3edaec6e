package order

import "slices"

// AppendNew adds to list each of texts that is not empty and not yet there, so a list keeps the order of first mention.
func AppendNew(list []string, texts ...string) []string {
	for _, text := range texts {
		if text != "" && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}
