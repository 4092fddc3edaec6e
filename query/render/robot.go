package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"bd-explore/query/answer"
)

// The lengths of bv's lists, other than the recommendations.
const (
	robotTopPicks  = 3
	robotShortList = 5
)

// Robot writes a triage in the JSON shape of bv's --robot-KIND, where kind is
// triage, next or insights. It is indented as bv's is, if the budget allows.
// Budget 0 is no cap.
func Robot(t *answer.Triage, kind string, now time.Time, budget int) (string, error) {
	head := robotHead{now.UTC().Format(time.RFC3339), t.Snapshot.Digest, append([]string{}, t.Warnings...)}
	var document any
	switch kind {
	case "triage":
		document = robotTriage(head, &t.Triage)
	case "next":
		document = robotNext(head, &t.Triage)
	case "insights":
		document = robotInsights(head, &t.Triage)
	default:
		return "", fmt.Errorf("no robot report is called %q; use triage, next or insights", kind)
	}
	lines, err := fitJSON(cmp.Or(budget, unlimited), func() any { return document })
	if err != nil {
		return "", err
	}
	line := lines.String()
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(line), "", "  ")
	if budget != 0 && size(indented.String()) > budget {
		return line, err
	}
	return indented.String(), err
}

type robotHead struct {
	GeneratedAt string   `json:"generated_at"`
	DataHash    string   `json:"data_hash"`
	Warnings    []string `json:"warnings"`
}

type robotPick struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Score    float64  `json:"score"`
	Reasons  []string `json:"reasons"`
	Unblocks int      `json:"unblocks"`
}

func newRobotPick(p answer.Pick) robotPick {
	return robotPick{p.ID, p.Title, p.Score, p.Reasons, p.Unblocks}
}

func robotNext(head robotHead, t *answer.Plan) any {
	if len(t.Recommendations) == 0 {
		// To its readers, the presence of a message means that there is no pick.
		return struct {
			robotHead
			Message string `json:"message"`
		}{head, nextPick(t).String()}
	}
	p := t.Recommendations[0]
	return struct {
		robotHead
		robotPick
		Claim string `json:"claim_command"`
		Show  string `json:"show_command"`
	}{head, newRobotPick(p), t.Claim, t.Show}
}

// robotBreakdown has bv's eight terms. Those that we do not score are zero, so
// that it adds up to the score.
type robotBreakdown struct {
	PageRank     float64 `json:"pagerank"`
	Betweenness  float64 `json:"betweenness"`
	BlockerRatio float64 `json:"blocker_ratio"`
	Staleness    float64 `json:"staleness"`
	Priority     float64 `json:"priority_boost"`
	TimeToImpact float64 `json:"time_to_impact"`
	Urgency      float64 `json:"urgency"`
	Risk         float64 `json:"risk"`
}

type robotRecommendation struct {
	answer.Pick
	Type string `json:"type"`
	// Breakdown hides the Pick's.
	Breakdown robotBreakdown `json:"breakdown"`
}

type robotBlocker struct {
	answer.Blocker
	UnblocksCount int `json:"unblocks_count"`
}

func robotTriage(head robotHead, t *answer.Plan) any {
	type quickRef struct {
		answer.Counts
		TopPicks []robotPick `json:"top_picks"`
	}
	type report struct {
		QuickRef        quickRef              `json:"quick_ref"`
		Recommendations []robotRecommendation `json:"recommendations"`
		CheckFirst      []answer.Check        `json:"check_first"`
		QuickWins       []answer.QuickWin     `json:"quick_wins"`
		Blockers        []robotBlocker        `json:"blockers_to_clear"`
	}
	return struct {
		robotHead
		Triage report `json:"triage"`
	}{head, report{
		QuickRef: quickRef{t.Counts, convert(first(t.Recommendations, robotTopPicks), newRobotPick)},
		Recommendations: convert(t.Recommendations, func(p answer.Pick) robotRecommendation {
			b := p.Breakdown
			return robotRecommendation{p, p.Type, robotBreakdown{
				PageRank: b.PageRank, Betweenness: b.Downstream, BlockerRatio: b.Unblocks,
				Priority: b.Priority, TimeToImpact: b.CriticalPath,
			}}
		}),
		CheckFirst: append([]answer.Check{}, t.CheckFirst...),
		QuickWins:  first(t.QuickWins, robotShortList),
		Blockers:   convert(first(t.Blockers, robotShortList), func(b answer.Blocker) robotBlocker { return robotBlocker{b, b.Unblocks} }),
	}}
}

func robotInsights(head robotHead, t *answer.Plan) any {
	// bv repeats the first id of a cycle at its end, and capitalises these keys.
	cycles := convert(t.Cycles.Cycles, func(ring []string) []string { return slices.Concat(ring, ring[:1]) })
	return struct {
		robotHead
		Cycles                              [][]string
		Bottlenecks, Keystones, Influencers []answer.Measure
		Breaks                              []answer.Break `json:"cycle_breaks"`
	}{head, cycles, t.Insights.Unblocks, t.Insights.Chain, t.Insights.PageRank, t.Breaks}
}
