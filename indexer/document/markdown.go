package document

import (
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// blockParser reads Markdown's blocks, with CommonMark's priorities, and none of its inline syntax.
var blockParser = sync.OnceValue(func() parser.Parser {
	var parsers []util.PrioritizedValue[parser.BlockParser]
	for priority, p := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
	} {
		parsers = append(parsers, util.Prioritized(p, priority))
	}
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(parsers...))
})

// markdown reads the outline of a Markdown file. A heading inside a list is part of its item.
func markdown(lines []string) outline {
	source := strings.Join(lines, "")
	ends := make([]int, len(lines))
	size := 0
	for i, line := range lines {
		size += len(line)
		ends[i] = size
	}
	lineAt := func(offset int) int { return min(sort.SearchInts(ends, offset+1), len(lines)-1) }

	o := outline{isCode: make([]bool, len(lines))}
	root := blockParser().ParseStringSource(source)
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch block := node.(type) {
		case *ast.Heading:
			if text := block.Source(); entering && block.Parent() == root && len(text) > 0 {
				start, stop := text[0].Start, text[len(text)-1].Stop
				h := heading{lineAt(start), lineAt(stop-1) + 1, block.Level, strings.Join(strings.Fields(source[start:stop]), " ")}
				if block.HeadingKind == ast.HeadingKindSetext {
					h.end++
				}
				o.headings = append(o.headings, h)
			}
		case *ast.CodeBlock:
			if code := block.Value.Segments(); entering && block.CodeBlockKind == ast.CodeBlockKindFenced && len(code) > 0 {
				fenced := o.isCode[lineAt(code[0].Start)-1 : min(lineAt(code[len(code)-1].Start)+2, len(lines))]
				for i := range fenced {
					fenced[i] = true
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return o
}
