package dolt

// maxBlobSize bounds a value, since a few chunks that are used many times over can spell any length.
const maxBlobSize = 128 << 20

// blob reads a long value: the leaves of a tree, joined. Above the leaves, JSON
// has address map nodes, keyed by paths in the document.
func (cs *chunkStore) blob(address Hash) ([]byte, error) {
	if address.IsZero() {
		return nil, nil // The empty value has no chunk.
	}
	top, err := cs.node(address)
	if err != nil {
		return nil, err
	}
	if top.kind == blobType && top.level == 0 {
		return top.payload, nil
	}
	return cs.appendBlob(nil, top)
}

func (cs *chunkStore) appendBlob(value []byte, n *node) ([]byte, error) {
	if n.kind == rowNodeType || n.kind == addressMapType && n.level == 0 {
		return nil, damaged("a %s node is part of a value", n.kind.id)
	}
	if n.level == 0 {
		if len(value)+len(n.payload) > maxBlobSize {
			return nil, unsupported("a value of over %d MB", maxBlobSize>>20)
		}
		return append(value, n.payload...), nil
	}
	before := len(value)
	for i := range n.addressCount() {
		child, err := cs.node(n.address(i))
		if err != nil {
			return nil, err
		}
		if child.level >= n.level {
			return nil, damaged("node %s is out of place", n.address(i))
		}
		if value, err = cs.appendBlob(value, child); err != nil {
			return nil, err
		}
	}
	if len(value) == before {
		return nil, damaged("a part of a value is empty")
	}
	return value, nil
}
