package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"bd-explore/query/answer"
)

// The lengths of bv's lists, other than the recommendations.
const (
	robotTopPicks  = 3
	robotShortList = 5
)

// A RobotReport gives a plan the shape of one of bv's --robot-* reports.
type RobotReport func(answer.RobotHead, *answer.Plan) any

// Robot writes a report of a triage. It is indented as bv's is, if the budget
// allows. Budget 0 is no cap.
func Robot(t *answer.Triage, report RobotReport, now time.Time, budget int) (string, error) {
	head := answer.RobotHead{GeneratedAt: now.UTC().Format(time.RFC3339), DataHash: t.Snapshot.Digest, Warnings: append([]string{}, t.Warnings...)}
	document := report(head, &t.Triage)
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

// RobotNext is the report of --robot-next.
func RobotNext(head answer.RobotHead, t *answer.Plan) any {
	if len(t.Recommendations) == 0 {
		return answer.RobotNoPick{RobotHead: head, Message: nextPick(t).String()}
	}
	return answer.RobotNext{RobotHead: head, RobotPick: robotPick(t.Recommendations[0]), Claim: t.Claim, Show: t.Show}
}

// RobotTriage is the report of --robot-triage.
func RobotTriage(head answer.RobotHead, t *answer.Plan) any {
	return answer.RobotTriage{RobotHead: head, Triage: answer.RobotPlan{
		QuickRef:        answer.RobotCounts{Counts: t.Counts, TopPicks: convert(first(t.Recommendations, robotTopPicks), robotPick)},
		Recommendations: convert(t.Recommendations, robotRecommendation),
		CheckFirst:      append([]answer.Check{}, t.CheckFirst...),
		QuickWins:       first(t.QuickWins, robotShortList),
		Blockers: convert(first(t.Blockers, robotShortList), func(b answer.Blocker) answer.RobotBlocker {
			return answer.RobotBlocker{Blocker: b, UnblocksCount: b.Unblocks}
		}),
	}}
}

// RobotInsights is the report of --robot-insights.
func RobotInsights(head answer.RobotHead, t *answer.Plan) any {
	cycles := convert(t.Cycles.Cycles, func(ring []string) []string { return slices.Concat(ring, ring[:1]) })
	return answer.RobotInsights{RobotHead: head, Cycles: cycles, Insights: t.Insights, Breaks: t.Breaks}
}

func robotPick(p answer.Pick) answer.RobotPick {
	return answer.RobotPick{ID: p.ID, Title: p.Title, Score: p.Score, Reasons: p.Reasons, Unblocks: p.Unblocks}
}

func robotRecommendation(p answer.Pick) answer.RobotRecommendation {
	b := p.Breakdown
	return answer.RobotRecommendation{Pick: p, Type: p.Type, Breakdown: answer.RobotBreakdown{
		PageRank: b.PageRank, Downstream: b.Downstream, Unblocks: b.Unblocks, Priority: b.Priority, CriticalPath: b.CriticalPath,
	}}
}
