package answer

// Recall is what an agent is to be told, unasked, about what it has just done. It is usually empty.
type Recall struct {
	// Fixes holds those that it has undone part of, the most undone first.
	Fixes []UndoneFix
	Twins []Twin
	// Claimed has a brief of each bead that it has claimed, without what bd show gives.
	Claimed []*Brief
	// Topics names each of those, so that none is told twice.
	Topics []string
}

// UndoneFix is a commit that mended a fault, and whose lines have been changed.
type UndoneFix struct {
	// Path is that of the file, and Line one of the lines as the fix left it.
	Path, Line string
	// Reasons holds the commit's message, and then its bead if it has one.
	Reasons []Relative
}

// Twin is an earlier bead that a new one likely repeats.
type Twin struct {
	// ID is the new one's.
	ID      string
	Earlier Relative
}
