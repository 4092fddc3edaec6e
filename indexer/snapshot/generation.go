package snapshot

import (
	"github.com/blugelabs/bluge/index"

	"bd-explore/internal/checked"
	"bd-explore/internal/wire"
)

// generation is one numbering of the versions, and one Bluge index.
type generation struct {
	name     string
	files    *directory
	segments segmentList
	// tidied is the number of versions after the first build or the last Tidy.
	tidied Doc
}

// startGeneration makes an empty generation of that name the index's.
func (ix *Index) startGeneration(name string) {
	ix.generation = generation{name: name, files: newDirectory(ix.path(name))}
	ix.directories = append(ix.directories, ix.files)
}

// current is the content of the file of that name.
type current struct {
	// generation is "" if the file is missing or damaged.
	generation string
	tidied     Doc
	seals      []string
}

func (c current) encode() string {
	var w wire.Writer
	w.Text(c.generation)
	w.Uint(uint64(c.tidied))
	w.Texts(c.seals)
	return string(w)
}

func decodeCurrent(data string) current {
	r := wire.NewReader([]byte(data))
	c := current{generation: r.Text(), tidied: Doc(r.Uint()), seals: r.Texts()}
	if r.Err() != nil {
		return current{}
	}
	return c
}

// published is what the disk says the index is: the encoded current, and that
// generation's list of segments.
type published struct{ current, list string }

func (ix *Index) readPublished() published {
	p := published{current: string(ix.read(currentName))}
	name := decodeCurrent(p.current).generation
	if name == "" {
		return published{}
	}
	p.list = string(ix.read(name, itemName(index.ItemKindSnapshot, listEpoch)))
	return p
}

// adopt opens the segments of p. If p is nothing it starts a new generation.
func (ix *Index) adopt(p published) {
	c := decodeCurrent(p.current)
	if c.generation == "" {
		ix.startGeneration(newGenerationName())
	} else if c.generation != ix.name {
		ix.startGeneration(c.generation)
	}
	ix.files.list = p.list
	ix.files.seals = c.seals
	ix.segments = ix.files.open()
	ix.tidied = c.tidied
	ix.published = p
	ix.saved = ix.segments.count()
}

// refresh takes in what other processes have published, unless this one has
// numbered versions of its own.
func (ix *Index) refresh() {
	if ix.unsaved != nil || ix.locked {
		return
	}
	p := ix.readPublished()
	if p == ix.published {
		return
	}
	count := ix.saved
	before := ix.segments.numbering(count)
	name := ix.name
	ix.adopt(p)
	if count > 0 && (ix.name != name || ix.saved < count || ix.segments.numbering(count) != before) {
		panic(outdated("the index was replaced")) // and with it every Doc handed out
	}
}

// publish makes the generation, whose segments are committed, the current one,
// and removes any other. It renews the seals of a cache that was copied.
func (ix *Index) publish() error {
	c := current{generation: ix.name, tidied: ix.tidied}
	for _, s := range ix.segments {
		if s.large() {
			c.seals = append(c.seals, s.checked().seal)
		}
	}
	p := published{current: c.encode(), list: ix.files.list}
	if p.current != ix.published.current {
		previous := decodeCurrent(ix.published.current).generation
		if err := checked.Write(ix.path(currentName), []byte(p.current)); err != nil {
			ix.removeGenerationsBut(previous) // a disk that is full gets its room back
			return err
		}
		if previous != ix.name {
			ix.removeGenerationsBut(ix.name)
		}
	}
	ix.published = p
	ix.saved = ix.segments.count()
	return nil
}
