package answer

// RobotHead starts each of the documents that have the shape of bv's.
type RobotHead struct {
	GeneratedAt string   `json:"generated_at"`
	DataHash    string   `json:"data_hash"`
	Warnings    []string `json:"warnings"`
}

// RobotNext is the first pick.
type RobotNext struct {
	RobotHead
	RobotPick
	// Claim and Show are lines for a POSIX shell, or "" if bd cannot act on the bead.
	Claim string `json:"claim_command"`
	Show  string `json:"show_command"`
}

// RobotNoPick stands for RobotNext if there is no pick. Its readers know it by its Message.
type RobotNoPick struct {
	RobotHead
	Message string `json:"message"`
}

// RobotPick is a Pick in short.
type RobotPick struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Score    float64  `json:"score"`
	Reasons  []string `json:"reasons"`
	Unblocks int      `json:"unblocks"`
}

// RobotTriage is a Triage in bv's shape.
type RobotTriage struct {
	RobotHead
	Triage RobotPlan `json:"triage"`
}

// RobotPlan is the content of a RobotTriage. Its lists are as in a Plan.
type RobotPlan struct {
	QuickRef        RobotCounts           `json:"quick_ref"`
	Recommendations []RobotRecommendation `json:"recommendations"`
	CheckFirst      []Check               `json:"check_first"`
	QuickWins       []QuickWin            `json:"quick_wins"`
	Blockers        []RobotBlocker        `json:"blockers_to_clear"`
}

// RobotCounts adds the first recommendations to Counts.
type RobotCounts struct {
	Counts
	TopPicks []RobotPick `json:"top_picks"`
}

// RobotRecommendation is a Pick with bv's keys, whose Breakdown hides the Pick's.
type RobotRecommendation struct {
	Pick
	Type      string         `json:"type"`
	Breakdown RobotBreakdown `json:"breakdown"`
}

// RobotBreakdown has the terms of a Breakdown under bv's keys. Staleness, Urgency and
// Risk are 0, so that it adds up to the score.
type RobotBreakdown struct {
	PageRank     float64 `json:"pagerank"`
	Downstream   float64 `json:"betweenness"`
	Unblocks     float64 `json:"blocker_ratio"`
	Staleness    float64 `json:"staleness"`
	Priority     float64 `json:"priority_boost"`
	CriticalPath float64 `json:"time_to_impact"`
	Urgency      float64 `json:"urgency"`
	Risk         float64 `json:"risk"`
}

// RobotBlocker repeats a Blocker's Unblocks under bv's key.
type RobotBlocker struct {
	Blocker
	UnblocksCount int `json:"unblocks_count"`
}

// RobotInsights is the cycles, and the beads that lead by each measure of the graph.
type RobotInsights struct {
	RobotHead
	// Cycles repeats the first id of each at its end.
	Cycles [][]string `json:"Cycles"`
	Insights
	Breaks []Break `json:"cycle_breaks"`
}

// ForRobots is the part of a Plan that only bv's JSON has.
type ForRobots struct {
	Insights Insights
	// Claim and Show are as in RobotNext.
	Claim, Show string
}

// Insights lists the beads that lead by each measure of the graph.
type Insights struct {
	Unblocks []Measure `json:"Bottlenecks"`
	Chain    []Measure `json:"Keystones"`
	PageRank []Measure `json:"Influencers"`
}

// Measure is one bead's value by some measure.
type Measure struct {
	ID    string  `json:"ID"`
	Value float64 `json:"Value"`
}
