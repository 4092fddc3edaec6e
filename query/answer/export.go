package answer

import "encoding/json"

// Export is beads as the lines of an export. It has no other form.
type Export struct {
	Lines []json.RawMessage
	Meta
}
