package answer

// Indexed is the result of bringing the index up to date.
type Indexed struct {
	// Commit is nil if the store has no committed export that is kept current.
	Commit *string `json:"commit"`
	// Beads counts the beads and memories, without tombstones.
	Beads int `json:"beads"`
	// Analysed counts the lines of beads and memories that were new to the index.
	Analysed int `json:"indexed"`
	// AnalysedWritings counts the commit messages and sections of documents that were.
	AnalysedWritings int `json:"indexed_writings"`
	// Commits is the length of the history, if that is indexed.
	Commits int `json:"commits,omitempty"`
	Meta
}

// Status is the state of a store and its index.
type Status struct {
	Store string  `json:"store"`
	Head  *string `json:"head"`
	// DoltHead is the last commit of the store's Dolt database, if it has one that can be read.
	DoltHead *string `json:"dolt_head"`
	// Reads is what a question reads by default.
	Reads Source       `json:"reads"`
	Index *IndexStatus `json:"index"`
	Hooks Hooks        `json:"hooks"`
	// Recall lists the agents' settings, the user's and the working directory's, that run the recall hook.
	Recall []RecallHook `json:"recall"`
	// Uncommitted is nil if counting the beads would need indexing.
	Uncommitted *int   `json:"uncommitted"`
	Cache       string `json:"cache"`
	CacheBytes  int64  `json:"cache_bytes"`
	// Project is set if bd lists the beads of Store for a project that has a store of its own. Via says why.
	Project string `json:"project,omitempty"`
	Via     string `json:"via,omitempty"`
	// Reach lists the stores that --everywhere adds, once for each setting that names one.
	Reach []Reach `json:"reach"`
	// Problems lists what is amiss, each with its fix.
	Problems []string `json:"problems"`
	Meta
}

// RecallHook is the recall hook in one client's settings.
type RecallHook struct {
	// Client is a target of the install command.
	Client  string `json:"client"`
	Project bool   `json:"project"`
	File    string `json:"file"`
	// Untrusted is set if the client skips it until the user trusts it.
	Untrusted bool `json:"untrusted,omitempty"`
}

// Reach is a store that another names.
type Reach struct {
	// Store is its .beads directory or, with Error, where that was looked for.
	Store string `json:"store"`
	// Prefix is set if the ids that start so are routed there.
	Prefix string `json:"prefix,omitempty"`
	Why    string `json:"why"`
	Error  string `json:"error,omitempty"`
}

// IndexStatus is what the index reflects.
type IndexStatus struct {
	// Commit is nil if it reflects the store as it now is.
	Commit *string `json:"commit"`
	// DoltCommit is the last Dolt commit that it has taken in, if any.
	DoltCommit *string `json:"dolt_commit"`
	Beads      int     `json:"beads"`
	// History is the commit up to which the history is indexed, if it is.
	History *string `json:"history"`
	// DoltHistory is the same for Dolt's commits.
	DoltHistory *string `json:"dolt_history"`
}

// Hooks is what Status says of the git hooks.
type Hooks struct {
	State HooksState `json:"state"`
	// Dir is where git looks for hooks.
	Dir string `json:"dir,omitempty"`
	// Export is always false. Scripts may read it.
	Export bool `json:"export"`
	// Problems lists what is amiss, each with its fix.
	Problems []string `json:"problems"`
	// Leftovers are the Problems that call for a fix even in a store that has no use for hooks.
	Leftovers []string `json:"-"`
}

// HooksState sums up the hooks.
type HooksState string

// The states of the hooks.
const (
	HooksInstalled   HooksState = "installed"   // all of them run
	HooksPartial     HooksState = "partial"     // some run
	HooksStopped     HooksState = "stopped"     // they were installed, and none runs
	HooksMissing     HooksState = "missing"     // there is no trace of them
	HooksUnavailable HooksState = "unavailable" // there is no checkout, or no git to ask
)
