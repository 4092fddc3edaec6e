package commits

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/checked"
	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
)

// keptTips is how many tips keep their index: those of a few branches and worktrees.
const keptTips = 8

// shelf is the directory of layers, as one Index sees it. It tries each file once,
// so a tip that another process stores meanwhile is never made to rest on itself.
type shelf struct {
	// dir is "" if nothing is kept.
	dir string
	// suffix follows the tip in a file's name.
	suffix string
	opened map[gitrepo.ID]*layer
	// tables is all that there is to close.
	tables []*checked.Table
}

func (c *Cache) newShelf() *shelf {
	return &shelf{dir: c.dir, suffix: c.suffix, opened: map[gitrepo.ID]*layer{}}
}

func (s *shelf) name(tip gitrepo.ID) string { return string(tip) + s.suffix }

// layer returns nil if the tip's file is missing or damaged.
func (s *shelf) layer(tip gitrepo.ID) *layer {
	if l, tried := s.opened[tip]; tried || s.dir == "" {
		return l
	}
	s.opened[tip] = nil
	table, err := checked.OpenTable(filepath.Join(s.dir, s.name(tip)))
	if err != nil {
		return nil
	}
	s.tables = append(s.tables, table)
	s.opened[tip] = &layer{table, decodeLayerHeader(table.Header), tip}
	return s.opened[tip]
}

// stack returns the index of a tip, or nil if a layer of it is not there.
func (s *shelf) stack(tip gitrepo.ID) stack {
	top := s.layer(tip)
	if top == nil {
		return nil
	}
	layers := stack{top}
	for layers[0].first > 0 {
		below := s.layer(layers[0].below)
		// Another process may have written the lower file again, to start at a later row.
		if below == nil || below.first >= layers[0].first {
			return nil
		}
		layers = slices.Insert(layers, 0, below)
	}
	return layers
}

// stackIn returns the index whose top layer is in a file, or nil.
func (s *shelf) stackIn(file string) stack {
	if tip, ok := strings.CutSuffix(file, s.suffix); ok {
		return s.stack(gitrepo.ID(tip))
	}
	return nil
}

// files lists the directory, the most recently written first.
func (s *shelf) files() (names []string) {
	entries, _ := os.ReadDir(s.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

// store writes the top layer of an index. It then removes the layers of the tip's
// ancestors and of all but the latest tips, unless one that stays rests on them.
// Failing to is no error: the next question builds the index again.
func (s *shelf) store(layers stack, content []byte) {
	top := layers.top()
	others := s.files()
	if s.dir == "" || checked.Replace(filepath.Join(s.dir, s.name(top.tip)), content, false) != nil {
		return
	}
	s.opened[top.tip] = top
	needed := map[string]bool{}
	index := newIndex(layers)
	tips := 0
	for _, file := range append([]string{s.name(top.tip)}, others...) {
		other := s.stackIn(file)
		isAncestor := other != nil && other.top() != top && index.Find(string(other.top().tip)) != nil
		if isAncestor || tips == keptTips {
			continue
		}
		tips++
		needed[file] = true
		for _, l := range other {
			needed[s.name(l.tip)] = true
		}
	}
	for _, file := range others {
		if !needed[file] {
			_ = disk.Remove(filepath.Join(s.dir, file))
		}
	}
}

func (s *shelf) close() {
	for _, table := range s.tables {
		_ = table.Close() // only read
	}
}
