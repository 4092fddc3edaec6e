package doltbeads

import "bd-explore/internal/dolt"

// shape is what we know of one of bd's tables.
type shape struct {
	table    string
	fields   []field  // The columns that we read. An old schema may lack some.
	idFields []int    // Those that name a bead whose line depends on the row.
	ignored  []string // The columns that bd does not export.
	// needs names the columns without which answers would mislead. Every bd that
	// used Dolt has had them. "a or b" needs one of the two.
	needs []string
}

type field struct {
	column string
	format format
}

// format is the type of a column, and how and when an export prints it.
type format uint8

const (
	text         format = iota // Unless empty.
	textAlways                 // Even if NULL.
	textIfSet                  // Unless NULL.
	textOrNumber               // Always, as a string.
	textList                   // A JSON array of strings in a TEXT column, unless empty.
	number                     // Unless zero.
	numberAlways               // Even if NULL.
	numberIfSet                // Unless NULL.
	flag                       // Unless false.
	timeAlways                 // 1970 if NULL.
	timeIfSet                  // Unless NULL.
	document                   // Any JSON, unless {}.
)

func (f format) accepts(kind dolt.Kind) bool {
	switch kind {
	case dolt.Text:
		return f <= textList
	case dolt.Int:
		return f == textOrNumber || number <= f && f <= flag
	case dolt.Datetime:
		return f == timeAlways || f == timeIfSet
	case dolt.JSON:
		return f == document
	}
	return false
}

// A line has its bead's columns in this order. The lease comes after
// closed_by_session, and labels, edges and comments after original_size.
var beadFields = []field{
	{"id", textAlways},
	{"title", textAlways},
	{"description", text},
	{"design", text},
	{"acceptance_criteria", text},
	{"notes", text},
	{"spec_id", text},
	{"status", text},
	{"priority", numberAlways},
	{"issue_type", text},
	{"assignee", text},
	{"owner", text},
	{"estimated_minutes", numberIfSet},
	{"created_at", timeAlways},
	{"created_by", text},
	{"updated_at", timeAlways},
	{"started_at", timeIfSet},
	{"closed_at", timeIfSet},
	{"close_reason", text},
	{"closed_by_session", text},

	beadAfterLease: {"due_at", timeIfSet},
	{"defer_until", timeIfSet},
	{"external_ref", textIfSet},
	{"source_system", text},
	{"metadata", document},
	{"compaction_level", number},
	{"compacted_at", timeIfSet},
	{"compacted_at_commit", textIfSet},
	{"original_size", number},

	beadAfterLists: {"sender", text},
	beadEphemeral:  {"ephemeral", flag},
	beadNoHistory:  {"no_history", flag},
	{"wisp_type", text},
	{"storage_class", text},
	{"pinned", flag},
	{"is_template", flag},
	{"await_type", text},
	{"await_id", text},
	{"timeout_ns", number},
	{"waiters", textList},
	{"mol_type", text},
	{"work_type", text},
	{"event_kind", text},
	{"actor", text},
	{"target", text},
	{"payload", text},
}

const (
	beadID         = 0
	beadAfterLease = 20
	beadAfterLists = 29
	beadEphemeral  = 30
	beadNoHistory  = 31
)

// exportKey gives the name that a column has in a line.
func exportKey(column string) string {
	switch column {
	case "timeout_ns":
		return "timeout"
	case "granted_node":
		return "lease_granted_node"
	}
	return column
}

func beadShape(table string) *shape {
	needs := []string{
		"id", "title", "description", "design", "acceptance_criteria", "notes", "close_reason", "status", "priority",
		"issue_type", "assignee", "created_at", "updated_at", "closed_at", "defer_until", "ephemeral", "pinned",
	}
	return &shape{table: table, fields: beadFields, idFields: []int{beadID}, needs: needs, ignored: []string{
		"content_hash", "source_repo", "row_lock", "is_blocked",
		// Leases were columns for one migration. They are no part of history.
		"lease_expires_at", "heartbeat_at",
		// Earlier versions of bd had these, and a database may keep them.
		"hook_bead", "role_bead", "agent_state", "last_activity", "role_type", "rig",
		"quality_score", "crystallizes", "deleted_at", "deleted_by", "delete_reason", "original_type",
	}}
}

const (
	labelBead = iota
	labelText
)

func labelShape(table string) *shape {
	fields := []field{labelBead: {"issue_id", text}, labelText: {"label", text}}
	return &shape{table: table, fields: fields, idFields: []int{labelBead}, needs: []string{"issue_id", "label"}}
}

const (
	commentID = iota
	commentBead
	commentAuthor
	commentText
	commentTime
)

// commentFields are in the order of a line.
var commentFields = []field{
	commentID:     {"id", textOrNumber},
	commentBead:   {"issue_id", textAlways},
	commentAuthor: {"author", textAlways},
	commentText:   {"text", textAlways},
	commentTime:   {"created_at", timeAlways},
}

func commentShape(table string) *shape {
	return &shape{table: table, fields: commentFields, idFields: []int{commentBead}, needs: []string{"issue_id", "text"}, ignored: []string{"uuid_id"}}
}

const (
	edgeID = iota
	edgeBead
	edgeType
	edgeTime
	edgeAuthor
	edgeMetadata
	edgeThread
	edgeToIssue
	edgeToWisp
	edgeToExternal
	edgeToAny // Earlier schemas have this one in place of those three.
)

// An edge leads to the first of these that is not NULL.
var edgeTargets = []int{edgeToIssue, edgeToWisp, edgeToExternal, edgeToAny}

func edgeShape(table string) *shape {
	fields := []field{
		edgeID:         {"id", text},
		edgeBead:       {"issue_id", text},
		edgeType:       {"type", text},
		edgeTime:       {"created_at", timeAlways},
		edgeAuthor:     {"created_by", text},
		edgeMetadata:   {"metadata", document},
		edgeThread:     {"thread_id", text},
		edgeToIssue:    {"depends_on_issue_id", text},
		edgeToWisp:     {"depends_on_wisp_id", text},
		edgeToExternal: {"depends_on_external", text},
		edgeToAny:      {"depends_on_id", text},
	}
	needs := []string{"issue_id", "type", "depends_on_issue_id or depends_on_id"}
	return &shape{table: table, fields: fields, idFields: append([]int{edgeBead}, edgeTargets...), needs: needs}
}

const (
	eventBead = iota
	eventKind
	eventActor
	eventTime
	eventNew
)

func eventShape(table string) *shape {
	fields := []field{
		eventBead:  {"issue_id", text},
		eventKind:  {"event_type", text},
		eventActor: {"actor", text},
		eventTime:  {"created_at", timeAlways},
		eventNew:   {"new_value", text},
	}
	return &shape{table: table, fields: fields}
}

const leaseBead = 0

// After the first, the fields of leases are in the order of a line.
var leases = &shape{
	table: "leases",
	fields: []field{
		leaseBead: {"issue_id", text},
		{"lease_expires_at", timeIfSet},
		{"heartbeat_at", timeIfSet},
		{"granted_node", text},
	},
	idFields: []int{leaseBead},
	ignored:  []string{"holder", "granted_at"},
}

const (
	configKey = iota
	configValue
)

var config = &shape{table: "config", fields: []field{configKey: {"key", text}, configValue: {"value", text}}, needs: []string{"key", "value"}}

// plane is one of the two sets of tables in which bd keeps beads.
type plane struct {
	beads, labels, comments, edges, events *shape
}

var (
	issues = plane{
		beads:    beadShape("issues"),
		labels:   labelShape("labels"),
		comments: commentShape("comments"),
		edges:    edgeShape("dependencies"),
		events:   eventShape("events"),
	}
	// wisps are only in the working set. A wisp hides an issue with the same id.
	wisps = plane{
		beads:    beadShape("wisps"),
		labels:   labelShape("wisp_labels"),
		comments: commentShape("wisp_comments"),
		edges:    edgeShape("wisp_dependencies"),
		events:   eventShape("wisp_events"),
	}
	planes = []plane{issues, wisps}
)

// lineShapes are the tables from which the lines of beads are made.
var lineShapes = []*shape{
	issues.beads, issues.labels, issues.comments, issues.edges,
	wisps.beads, wisps.labels, wisps.comments, wisps.edges,
	leases,
}
