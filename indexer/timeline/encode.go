package timeline

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/wire"
)

// Encode returns the timeline of one origin as bytes.
func (t *Timeline) Encode() []byte {
	const usualCommit = 160
	w := make(wire.Writer, 0, usualCommit*len(t.Commits))
	w.Text(t.Ancestry)
	w.Int(t.Length)
	w.Bytes(t.docs.Encode())
	w.Bytes(t.tipDocs[0].Encode())
	w.Int(len(t.Commits))
	for i := range t.Commits {
		c := &t.Commits[i]
		WritePoint(&w, c.Point)
		w.Text(c.Author)
		w.Time(c.AuthorTime)
		w.Text(c.Subject)
		w.Bool(c.Cut)
		w.Int(int(c.Gap))
		w.Bytes(c.added)
		writeRenames(&w, c.Renames)
		writeEntry(&w, c.Entry)
		w.Int(len(c.From))
		for p, parent := range c.From {
			w.Int(parent)
			w.Bytes(c.removed[p])
		}
	}
	return w
}

// Decode is the inverse of Encode. It returns nil if data is no timeline. The
// timeline shares data, which must not change.
func Decode(data []byte) *Timeline {
	r := wire.NewSharingReader(data)
	t := &Timeline{Ancestry: r.Text(), Length: r.Int(), docs: snapshot.DecodeDocs(r.Bytes())}
	t.tipDocs = []snapshot.Docs{snapshot.DecodeDocs(r.Bytes())}
	t.Commits = make([]Commit, r.Len())
	// The commits' lists are cut from these two.
	from := make([]int, 0, len(t.Commits))
	removed := make([]Delta, 0, len(t.Commits))
	for i := range t.Commits {
		c := &t.Commits[i]
		*c = Commit{
			Point: ReadPoint(&r), Author: r.Text(), AuthorTime: r.Time(), Subject: r.Text(),
			Cut: r.Bool(), Gap: Gap(r.Int()), added: r.Bytes(), Renames: readRenames(&r), Entry: readEntry(&r),
		}
		start := len(from)
		for range r.Len() {
			parent := r.Int()
			if parent < 0 || parent >= i {
				return nil
			}
			from = append(from, parent)
			removed = append(removed, r.Bytes())
		}
		c.From = slices.Clip(from[start:])
		c.removed = slices.Clip(removed[start:])
	}
	if r.Err() != nil || len(t.Commits) == 0 {
		return nil
	}
	return t
}

// Encode returns the past as bytes.
func (p *Past) Encode() []byte {
	var w wire.Writer
	w.Text(p.Basis.Tips)
	w.Text(p.Basis.Ancestry)
	w.Texts(p.Warnings)
	w.Int(p.Beads)
	w.Bytes(p.rows)
	w.Bytes(p.Docs.Encode())
	for _, points := range [][]Point{p.Tips, p.points} {
		w.Int(len(points))
		for _, point := range points {
			WritePoint(&w, point)
		}
	}
	writeRenames(&w, p.renames)
	writeNames(&w, p.Names)
	for _, docs := range p.tipDocs {
		w.Bytes(docs.Encode())
	}
	return w
}

// DecodePast is the inverse of Past.Encode. It returns nil if data is no past.
func DecodePast(data []byte) *Past {
	r := wire.NewSharingReader(data)
	p := &Past{
		Basis: Basis{Tips: r.Text(), Ancestry: r.Text()}, Warnings: r.Texts(),
		Beads: r.Int(), rows: slices.Clone(r.Bytes()), Docs: snapshot.DecodeDocs(r.Bytes()),
	}
	for _, points := range []*[]Point{&p.Tips, &p.points} {
		*points = make([]Point, r.Len())
		for i := range *points {
			(*points)[i] = ReadPoint(&r)
		}
	}
	p.renames = readRenames(&r)
	p.Names = readNames(&r)
	for range p.Tips {
		p.tipDocs = append(p.tipDocs, snapshot.DecodeDocs(r.Bytes()))
	}
	if r.Err() != nil {
		return nil
	}
	return p
}

func writeRenames(w *wire.Writer, renames []Rename) {
	w.Int(len(renames))
	for _, r := range renames {
		w.Text(r.From)
		w.Text(r.To)
		w.Int(int(r.Born))
	}
}

func readRenames(r *wire.Reader) (renames []Rename) {
	for range r.Len() {
		renames = append(renames, Rename{From: r.Text(), To: r.Text(), Born: int64(r.Int())})
	}
	return renames
}

func writeEntry(w *wire.Writer, e *Entry) {
	w.Bool(e != nil)
	if e == nil {
		return
	}
	w.Text(e.ID)
	w.Text(e.From)
	w.Text(e.To)
	w.Bool(e.Continues)
	w.Int(int(e.Version))
	w.Text(e.since)
	w.Int(len(e.Comments))
	for _, c := range e.Comments {
		w.Text(c.Author)
		w.Text(c.Text)
	}
}

func readEntry(r *wire.Reader) *Entry {
	if !r.Bool() {
		return nil
	}
	e := &Entry{ID: r.Text(), From: r.Text(), To: r.Text(), Continues: r.Bool(), Version: snapshot.Doc(r.Int()), since: r.Text()}
	for range r.Len() {
		e.Comments = append(e.Comments, bead.Comment{Author: r.Text(), Text: r.Text()})
	}
	return e
}

func writeNames(w *wire.Writer, n Names) {
	w.Int(len(n.former))
	for name, formers := range n.former {
		w.Text(name)
		w.Int(len(formers))
		for _, former := range formers {
			w.Text(former.id)
			w.Int(int(former.born))
		}
	}
	w.Int(len(n.moved))
	for id, name := range n.moved {
		w.Text(id)
		w.Text(name)
	}
	w.Int(len(n.born))
	for name, second := range n.born {
		w.Text(name)
		w.Int(int(second))
	}
}

func readNames(r *wire.Reader) Names {
	n := emptyNames()
	for range r.Len() {
		name := r.Text()
		for range r.Len() {
			n.addFormer(identity{r.Text(), int64(r.Int())}, name)
		}
	}
	for range r.Len() {
		id := r.Text()
		n.moved[id] = r.Text()
	}
	for range r.Len() {
		name := r.Text()
		n.born[name] = int64(r.Int())
	}
	return n
}

// WritePoint adds a point to w.
func WritePoint(w *wire.Writer, p Point) {
	w.Int(int(p.Origin))
	w.Text(p.ID)
	w.Time(p.Time)
	w.Text(p.Key)
}

// ReadPoint is the inverse of WritePoint.
func ReadPoint(r *wire.Reader) Point {
	return Point{Origin: Origin(r.Int()), ID: r.Text(), Time: r.Time(), Key: r.Text()}
}
