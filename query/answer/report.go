package answer

// Report is a Diff as release notes or a weekly report has it. A bead is in one of its lists, or heads a Shipment.
type Report struct {
	// Shipped is by the epic's id, and ends with what is under none. Every list of beads is most urgent first.
	Shipped []Shipment
	// Dropped was closed without being done, or deleted unfinished.
	Dropped []Closing
	// InProgress is all that is so at the end, however long it has been.
	InProgress []Work
	Reopened   []Ref
	New        []Ref
	// Ranges has one for each store.
	Ranges []Range
	Meta
}

// Shipment is what was done under one epic, or under none if Epic is nil.
type Shipment struct {
	Epic  *Epic
	Beads []Ref
}
