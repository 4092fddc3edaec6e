package snapshot

import (
	"iter"

	"github.com/RoaringBitmap/roaring"
)

// Doc is the number of a version within a generation.
type Doc = uint32

// Docs is a compact set of versions. It never changes, and its zero value is
// the empty set.
type Docs struct {
	// bitmap is nil if the set is empty.
	bitmap *roaring.Bitmap
}

func docsIn(bitmap *roaring.Bitmap) Docs {
	if bitmap.IsEmpty() {
		return Docs{}
	}
	return Docs{bitmap}
}

// DocsOf returns the set of the given versions. It is quickest if they ascend.
func DocsOf(docs ...Doc) Docs {
	if len(docs) == 0 {
		return Docs{}
	}
	return Docs{roaring.BitmapOf(docs...)}
}

// docsBetween returns the versions from start up to end.
func docsBetween(start, end Doc) Docs {
	bitmap := roaring.New()
	bitmap.AddRange(uint64(start), uint64(end))
	return docsIn(bitmap)
}

// Union returns the versions that are in any of the sets.
func Union(sets ...Docs) Docs {
	var bitmaps []*roaring.Bitmap
	for _, set := range sets {
		if !set.IsEmpty() {
			bitmaps = append(bitmaps, set.bitmap)
		}
	}
	switch len(bitmaps) {
	case 0:
		return Docs{}
	case 1:
		return Docs{bitmaps[0]}
	}
	return Docs{roaring.FastOr(bitmaps...)}
}

// Without returns the versions of d that are not in other.
func (d Docs) Without(other Docs) Docs {
	if d.IsEmpty() || other.IsEmpty() {
		return d
	}
	return docsIn(roaring.AndNot(d.bitmap, other.bitmap))
}

// IsEmpty reports whether the set has no version.
func (d Docs) IsEmpty() bool { return d.bitmap == nil }

// Contains reports whether doc is in the set.
func (d Docs) Contains(doc Doc) bool { return !d.IsEmpty() && d.bitmap.Contains(doc) }

// Len counts the versions.
func (d Docs) Len() int {
	if d.IsEmpty() {
		return 0
	}
	return int(d.bitmap.GetCardinality())
}

// All yields the versions in ascending order.
func (d Docs) All() iter.Seq[Doc] {
	return func(yield func(Doc) bool) {
		if !d.IsEmpty() {
			d.bitmap.Iterate(yield)
		}
	}
}

// Encode returns the set as bytes, which are nil for the empty set.
func (d Docs) Encode() []byte {
	if d.IsEmpty() {
		return nil
	}
	runs := d.bitmap.Clone()
	runs.RunOptimize()
	data, _ := runs.ToBytes() // writing to memory cannot fail
	return data
}

// DecodeDocs is the inverse of Encode. The set shares data. It is called inside
// Use, which takes bytes that are no set for damage.
func DecodeDocs(data []byte) Docs {
	docs, err := decodeDocs(data)
	if err != nil {
		panic(damage{err})
	}
	return docs
}

func decodeDocs(data []byte) (Docs, error) {
	if len(data) == 0 {
		return Docs{}, nil
	}
	bitmap := roaring.New()
	if _, err := bitmap.FromBuffer(data); err != nil {
		return Docs{}, err
	}
	return docsIn(bitmap), nil
}

// span is one more than the highest Doc in the set.
func (d Docs) span() Doc {
	if d.IsEmpty() {
		return 0
	}
	return d.bitmap.Maximum() + 1
}

// touches reports whether the segment holds one of the versions.
func (d Docs) touches(s *segment) bool {
	return !d.IsEmpty() && d.bitmap.IntersectsWithInterval(uint64(s.base), uint64(s.end()))
}

// dense returns the versions as a new Set.
func (d Docs) dense() *Set {
	if d.IsEmpty() {
		return &Set{}
	}
	return d.bitmap.ToBitSet()
}

// memory is about how many bytes the set takes.
func (d Docs) memory() int {
	if d.IsEmpty() {
		return 0
	}
	return int(d.bitmap.GetSizeInBytes())
}
