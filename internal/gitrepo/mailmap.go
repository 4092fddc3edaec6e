package gitrepo

import (
	"cmp"
	"strings"
)

// MailmapFile is the path of the file that ParseMailmap reads.
const MailmapFile = ".mailmap"

// Person is a name and an address, as a commit gives them.
type Person struct{ Name, Email string }

// cutPerson reads "Name <address>" from the start of text, and reports whether it has an address.
func cutPerson(text string) (p Person, rest string, found bool) {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, found := strings.Cut(rest, ">")
	return Person{strings.TrimSpace(name), email}, rest, found
}

func (p Person) lowered() Person { return Person{strings.ToLower(p.Name), strings.ToLower(p.Email)} }

// Mailmap holds the proper names that a .mailmap gives, by what commits say in lower
// case. A key without a name stands for any. See gitmailmap(5).
//
// It is not left to git check-mailmap, which also reads the uncommitted file and the
// user's own, and would be a process for every question.
type Mailmap map[Person]string

// ParseMailmap reads the text of a .mailmap.
func ParseMailmap(text string) Mailmap {
	m := Mailmap{}
	for line := range strings.Lines(strings.ToValidUTF8(text, "\uFFFD")) {
		proper, rest, found := cutPerson(line)
		if !found || proper.Email == "" || strings.HasPrefix(line, "#") {
			continue
		}
		given, _, found := cutPerson(rest)
		if !found {
			given = Person{Email: proper.Email}
		}
		// A line that corrects only the address hides a more general one, but not an equal one.
		if proper.Name != "" || given.Name != "" {
			m[given.lowered()] = proper.Name
		}
	}
	return m
}

// Name returns the name by which a person is to be shown.
func (m Mailmap) Name(p Person) string {
	key := p.lowered()
	proper, found := m[key]
	if !found {
		proper = m[Person{Email: key.Email}]
	}
	return cmp.Or(proper, p.Name)
}
