package integration

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// The README's picture is drawn from a real run. Redraw it with -update.
func TestThePictureShowsWhatItsCommandPrints(t *testing.T) {
	t.Parallel()
	const command = `bd-explore "why did we turn off retries?"`
	s := sampleProject(t).with("TERM=xterm", "PAGER=")
	shown := s.shellOnTerminal(fmt.Sprintf("stty cols %d rows 100; %s", pictureColumns, command))
	wantFile(t, filepath.Join("..", "docs", "example.svg"), picture("\x1b[2m$\x1b[0m "+command+"\n"+shown))
}

// The picture's terminal has this many columns. Its other measures are in pixels.
const (
	pictureColumns = 88
	cellWidth      = 9
	cellHeight     = 21
	pictureMargin  = 18
)

// picture draws a terminal that shows text, as SVG. Each run of one style is
// placed by its column, so it stays in line whatever the viewer's font.
func picture(text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"
  font-family="Menlo, 'DejaVu Sans Mono', 'Liberation Mono', monospace" font-size="15" fill="#d8dee9">
<title>A question and its answer in a terminal</title>
<style>text{white-space:pre} .s1{font-weight:bold} .s2{fill:#8a93a3} .s31{fill:#f47067} .s32{fill:#8ddb8c} .s33{fill:#f0c674} .s35{fill:#dcbdfb} .s36{fill:#6cd2dc}</style>
<rect width="100%%" height="100%%" rx="8" fill="#1c2128"/>
`, pictureColumns*cellWidth+2*pictureMargin, len(lines)*cellHeight+2*pictureMargin)
	run := regexp.MustCompile("\x1b\\[([0-9;]+)m([^\x1b]*)\x1b\\[0m|([^\x1b]+)")
	for row, line := range lines {
		column := 0
		for _, parts := range run.FindAllStringSubmatch(line, -1) {
			class := ""
			if style := parts[1]; style != "" {
				class = fmt.Sprintf(` class="s%s"`, strings.ReplaceAll(style, ";", " s"))
			}
			words := parts[2] + parts[3]
			x := pictureMargin + column*cellWidth
			baseline := pictureMargin + row*cellHeight + cellHeight*3/4
			fmt.Fprintf(&svg, "<text x=\"%d\" y=\"%d\" xml:space=\"preserve\"%s>%s</text>\n", x, baseline, class, html.EscapeString(words))
			column += utf8.RuneCountInString(words)
		}
	}
	return svg.String() + "</svg>\n"
}
