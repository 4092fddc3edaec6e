package audit

import "bd-explore/internal/shell"

type command struct {
	name     string
	operands []string
	flags    [][2]string
}

func (c command) with(flag, value string) command {
	c.flags = append(c.flags, [2]string{flag, value})
	return c
}

func (c command) String() string {
	line := shell.New(c.name, c.operands...)
	for _, flag := range c.flags {
		line = line.With(flag[0], flag[1])
	}
	return line.String()
}
