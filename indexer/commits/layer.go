package commits

import (
	"iter"
	"slices"

	"bd-explore/internal/checked"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// layer is the file of one tip: a table of the last rows of its index.
type layer struct {
	*checked.Table
	layerHeader
	tip gitrepo.ID
}

type layerHeader struct {
	// The layer has the rows from first on, up to but not including end.
	first, end Row
	// below is a tip whose index has the rows before first, or "" if there are none.
	below gitrepo.ID
	// mailmap is the text of the tip's .mailmap.
	mailmap string
}

func (h layerHeader) encode() (w wire.Writer) {
	w.Int(int(h.first))
	w.Int(int(h.end))
	w.Text(string(h.below))
	w.Text(h.mailmap)
	return w
}

func decodeLayerHeader(data []byte) layerHeader {
	r := wire.NewReader(data)
	return layerHeader{first: Row(r.Int()), end: Row(r.Int()), below: gitrepo.ID(r.Text()), mailmap: r.Text()}
}

// stack is the layers of an index, the lowest first. Each is used up to the row
// at which the next one starts.
type stack []*layer

func (s stack) top() *layer { return s[len(s)-1] }

// downFrom returns the layer that has a row, and those below it.
func (s stack) downFrom(row Row) stack {
	for len(s) > 1 && s.top().first > row {
		s = s[:len(s)-1]
	}
	return s
}

// list is what one layer has under a key: rows in order, each with some data.
type list struct {
	checked.Entry
	// end is the first row that the stack does not take from this layer.
	end Row
}

func (l list) items() iter.Seq2[Row, []byte] {
	return func(yield func(Row, []byte) bool) {
		for r := wire.NewReader(l.Value); r.More(); {
			row := Row(r.Int())
			if row >= l.end || !yield(row, r.Bytes()) {
				return
			}
		}
	}
}

func (l list) isEmpty() bool {
	r := wire.NewReader(l.Value)
	return Row(r.Int()) >= l.end
}

// lists returns those that are not empty and whose keys are from first to last,
// one layer after another.
func (s stack) lists(first, last string) (found []list, err error) {
	for i, l := range s {
		end := l.end
		if l != s.top() {
			end = s[i+1].first
		}
		entries, err := l.Between(first, last)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			found = append(found, list{e, end})
		}
	}
	return slices.DeleteFunc(found, list.isEmpty), nil
}
