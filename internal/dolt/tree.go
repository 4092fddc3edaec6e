package dolt

import "slices"

// frontier is a row of nodes across a tree, in key order. At first it is the top node alone.
type frontier struct {
	store     *chunkStore
	kind      messageType
	level     int
	top       *node
	addresses []Hash // Once it has left the top.
}

func (cs *chunkStore) frontier(top *node) *frontier {
	return &frontier{store: cs, kind: top.kind, level: top.level, top: top}
}

// next takes the first node off the frontier, or gives nil.
func (f *frontier) next() (*node, error) {
	if top := f.top; top != nil {
		f.top = nil
		return top, nil
	}
	if len(f.addresses) == 0 {
		return nil, nil
	}
	address := f.addresses[0]
	f.addresses = f.addresses[1:]
	return f.store.nodeAt(address, f.kind, f.level)
}

// descend replaces each node by its children, and gives the set of those.
func (f *frontier) descend() (map[Hash]bool, error) {
	var children []Hash
	set := make(map[Hash]bool, 128)
	for {
		n, err := f.next()
		if err != nil {
			return nil, err
		}
		if n == nil {
			break
		}
		for i := range n.addressCount() {
			child := n.address(i)
			if err := markSeen(set, child); err != nil {
				return nil, err
			}
			children = append(children, child)
		}
	}
	f.addresses = children
	f.level--
	return set, nil
}

// markSeen refuses a node that is twice in its tree. Keys are unique, and
// otherwise a few chunks could pose as a tree without end.
func markSeen(seen map[Hash]bool, address Hash) error {
	if seen[address] {
		return damaged("node %s is twice in its tree", address)
	}
	seen[address] = true
	return nil
}

// descendApart moves two frontiers down to their leaves, dropping on each
// level the nodes that both have. With b's leaf 2 rewritten as 2':
//
//	a: [1 2] [3 4]      [1 2]       2
//	b: [1 2'] [3 4]  →  [1 2']  →   2'
func descendApart(a, b *frontier) error {
	for a.level > 0 || b.level > 0 {
		level := max(a.level, b.level)
		var inA, inB map[Hash]bool
		var err error
		if a.level == level {
			if inA, err = a.descend(); err != nil {
				return err
			}
		}
		if b.level == level {
			if inB, err = b.descend(); err != nil {
				return err
			}
		}
		a.addresses = slices.DeleteFunc(a.addresses, func(h Hash) bool { return inB[h] })
		b.addresses = slices.DeleteFunc(b.addresses, func(h Hash) bool { return inA[h] })
	}
	return nil
}

// cursor steps through the entries of a frontier of leaves.
type cursor struct {
	leaves *frontier
	leaf   *node // Nil after the last entry.
	index  int
}

func newCursor(leaves *frontier) (*cursor, error) {
	c := &cursor{leaves: leaves, leaf: &node{}}
	return c, c.advance()
}

func (c *cursor) advance() (err error) {
	c.index++
	for c.leaf != nil && c.index >= c.leaf.keys.len() {
		c.leaf, err = c.leaves.next()
		c.index = 0
	}
	return err
}

func (c *cursor) key() []byte   { return c.leaf.keys.at(c.index) }
func (c *cursor) value() []byte { return c.leaf.values.at(c.index) }

// eachEntry visits every entry of a tree in key order.
func (cs *chunkStore) eachEntry(top *node, visit func(*cursor) error) error {
	leaves := cs.frontier(top)
	for leaves.level > 0 {
		if _, err := leaves.descend(); err != nil {
			return err
		}
	}
	c, err := newCursor(leaves)
	for err == nil && c.leaf != nil {
		if err := visit(c); err != nil {
			return err
		}
		err = c.advance()
	}
	return err
}

// eachAddress visits every entry of an address map.
func (cs *chunkStore) eachAddress(top *node, visit func(name []byte, address Hash)) error {
	return cs.eachEntry(top, func(c *cursor) error {
		visit(c.key(), c.leaf.address(c.index))
		return nil
	})
}

// seek visits the entries of a tree of rows whose keys start with the given fields.
func (cs *chunkStore) seek(top *node, order keyOrder, prefix [][]byte, visit func(key, value []byte) error) error {
	return cs.seekUnder(top, order, prefix, map[Hash]bool{}, visit)
}

func (cs *chunkStore) seekUnder(n *node, order keyOrder, prefix [][]byte, seen map[Hash]bool, visit func(key, value []byte) error) error {
	// Find the first key that is not before the prefix.
	first := 0
	for end := n.keys.len(); first < end; {
		middle := first + (end-first)/2
		comparison, err := order.compareToPrefix(n.keys.at(middle), prefix)
		if err != nil {
			return err
		}
		if comparison < 0 {
			first = middle + 1
		} else {
			end = middle
		}
	}

	for i := first; i < n.keys.len(); i++ {
		key := n.keys.at(i)
		comparison, err := order.compareToPrefix(key, prefix)
		if err != nil {
			return err
		}
		if n.level > 0 {
			if err := markSeen(seen, n.address(i)); err != nil {
				return err
			}
			child, err := cs.nodeAt(n.address(i), n.kind, n.level-1)
			if err != nil {
				return err
			}
			if err := cs.seekUnder(child, order, prefix, seen, visit); err != nil {
				return err
			}
		} else if comparison == 0 {
			if err := visit(key, n.values.at(i)); err != nil {
				return err
			}
		}
		if comparison > 0 {
			break
		}
	}
	return nil
}
