package dolt

import "encoding/binary"

// The three kinds of tree node.
var (
	rowNodeType    = messageType{"TUPM", 11}
	addressMapType = messageType{"ADRM", 6}
	blobType       = messageType{"BLOB", 5}
)

const (
	maxLevel    = 16
	tupleFormat = 1
)

// node is a node of a prolly tree. Leaves have level 0. Above them, key i is
// the last key under child i.
type node struct {
	kind      messageType
	level     int
	keys      items
	values    items  // In a leaf of rows.
	addresses []byte // Of the children. In a leaf of an address map, its values.
	payload   []byte // In a leaf of a blob.
}

// items is a list of byte strings.
type items struct {
	data    []byte
	offsets []byte // Where each starts and where the last ends, in 2 bytes each.
}

func (it items) len() int { return max(len(it.offsets)/2-1, 0) }

func (it items) offset(i int) int { return int(binary.LittleEndian.Uint16(it.offsets[2*i:])) }

func (it items) at(i int) []byte { return it.data[it.offset(i):it.offset(i+1)] }

func (it items) valid() bool {
	for i := range it.len() {
		if it.offset(i) > it.offset(i+1) {
			return false
		}
	}
	return it.len() == 0 || it.offset(it.len()) <= len(it.data)
}

func (n *node) addressCount() int { return len(n.addresses) / hashSize }

func (n *node) address(i int) Hash { return Hash(n.addresses[i*hashSize:]) }

func parseNode(chunk []byte) (n *node, err error) {
	defer catchMalformed(&err)
	n = &node{kind: rowNodeType}
	switch messageID(chunk) {
	case addressMapType.id:
		n.kind = addressMapType
	case blobType.id:
		n.kind = blobType
	}
	m, err := parseMessage(chunk, n.kind)
	if err != nil {
		return nil, err
	}

	var complete bool
	switch n.kind {
	case rowNodeType:
		if m.uint8(2) > tupleFormat || m.uint8(5) > tupleFormat {
			return nil, unsupported("tuple formats %d and %d", m.uint8(2), m.uint8(5))
		}
		n.keys = items{m.bytes(0), m.vector(1, 2)}
		n.level = int(m.uint8(10))
		if n.level == 0 {
			n.values = items{m.bytes(3), m.vector(4, 2)}
			complete = n.values.len() == n.keys.len()
		} else {
			n.addresses = m.bytes(7)
			complete = n.addressCount() == n.keys.len()
		}
	case addressMapType:
		n.keys = items{m.bytes(0), m.vector(1, 2)}
		n.addresses = m.bytes(2)
		n.level = int(m.uint8(5))
		complete = n.addressCount() == n.keys.len()
	case blobType:
		n.payload = m.bytes(0)
		n.addresses = m.bytes(1)
		n.level = int(m.uint8(4))
		complete = true
	}
	childless := n.level > 0 && n.addressCount() == 0
	if !complete || childless || n.level > maxLevel || !n.keys.valid() || !n.values.valid() {
		return nil, damaged("malformed %s node", n.kind.id)
	}
	return n, nil
}

// parseAddressMap reads the top node of a map from names to addresses, which may be left out if empty.
func parseAddressMap(data []byte) (*node, error) {
	if len(data) == 0 {
		return &node{kind: addressMapType}, nil
	}
	return parseNodeOfKind(data, addressMapType)
}

func parseNodeOfKind(data []byte, kind messageType) (*node, error) {
	if id := messageID(data); id != kind.id {
		return nil, unsupported("message %q in place of %q", id, kind.id)
	}
	return parseNode(data)
}

func (cs *chunkStore) node(address Hash) (*node, error) {
	if n, ok := cs.nodes.get(address); ok {
		return n, nil
	}
	chunk, err := cs.chunk(address)
	if err != nil {
		return nil, err
	}
	n, err := parseNode(chunk)
	if err != nil {
		return nil, err
	}
	const overhead = 256
	cs.nodes.put(address, n, len(chunk)+overhead)
	return n, nil
}

// nodeAt reads a node whose kind and level follow from its parent's.
func (cs *chunkStore) nodeAt(address Hash, kind messageType, level int) (*node, error) {
	n, err := cs.node(address)
	if err != nil {
		return nil, err
	}
	if n.kind != kind || n.level != level || n.keys.len() == 0 {
		return nil, damaged("node %s is out of place", address)
	}
	return n, nil
}
