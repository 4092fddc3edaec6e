package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"bd-explore/internal/terminal"
)

// progressBar shows on a terminal how far indexing has come, once it has taken
// long enough to wonder.
type progressBar struct {
	out io.Writer
	// next is when it may be drawn.
	next  time.Time
	drawn bool
}

// progress returns the function that moves the bar, or nil if stderr is no terminal.
func (a *app) progress() func(done, total int64) {
	if !terminal.Is(a.stderr) {
		return nil
	}
	a.bar = &progressBar{out: a.stderr, next: time.Now().Add(500 * time.Millisecond)}
	return a.bar.draw
}

func (b *progressBar) draw(done, total int64) {
	const width = 30
	if now := time.Now(); now.After(b.next) && total > 0 {
		filled := int(width * done / total)
		fmt.Fprintf(b.out, "\rindexing %s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*done/total)
		b.next = now.Add(100 * time.Millisecond)
		b.drawn = true
	}
}

// clear makes way for other output. b may be nil.
func (b *progressBar) clear() {
	if b != nil && b.drawn {
		fmt.Fprint(b.out, "\r\x1b[K")
		b.drawn = false
	}
}
