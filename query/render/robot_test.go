package render

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"bd-explore/query/answer"
)

func decodeRobot[T any](t *testing.T, a *answer.Triage, report RobotReport) (document T) {
	t.Helper()
	text, err := Robot(a, report, graphToday, 0)
	if err == nil {
		err = json.Unmarshal([]byte(text), &document)
	}
	if err != nil || strings.Contains(text, "null") {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return document
}

func TestRobotNext(t *testing.T) {
	t.Parallel()
	a := chainDeck(2).triage(nil)
	a.Triage.Claim = "bd update --status in_progress c-0000"
	a.Triage.Show = "bd show c-0000"
	sameText(t, fmt.Sprint(decodeRobot[map[string]any](t, a, RobotNext)),
		"map[claim_command:bd update --status in_progress c-0000 data_hash:d1 generated_at:2026-06-01T00:00:00Z id:c-0000 "+
			"reasons:[ready, at priority P2 closing it unblocks 1 bead starts the critical path, of 2 beads] "+
			"score:0.2763 show_command:bd show c-0000 title:Link unblocks:1 warnings:[]]")
	sameText(t, fmt.Sprint(decodeRobot[map[string]any](t, deck{}.triage(nil), RobotNext)),
		"map[data_hash:d1 generated_at:2026-06-01T00:00:00Z message:nothing is ready warnings:[]]")
}

func TestRobotTriage(t *testing.T) {
	t.Parallel()
	got := decodeRobot[struct {
		Triage struct {
			QuickRef        map[string]any `json:"quick_ref"`
			Recommendations []struct {
				ID, Type  string
				Score     float64
				Unblocks  int
				Breakdown map[string]float64
			}
		}
	}](t, chainDeck(3).triage(nil), RobotTriage).Triage
	counts := got.QuickRef
	pick := got.Recommendations[0]
	sameText(t, fmt.Sprint(counts["open_count"], counts["actionable_count"], counts["blocked_count"], counts["in_progress_count"]), "3 1 2 0")
	sameText(t, fmt.Sprintln(len(got.Recommendations), pick.ID, pick.Type, pick.Unblocks), "1 c-0000 task 1\n")
	sum := 0.0
	for key := range strings.FieldsSeq("pagerank betweenness blocker_ratio staleness priority_boost time_to_impact urgency risk") {
		term, ok := pick.Breakdown[key]
		sum += term
		if !ok {
			t.Errorf("the breakdown lacks %s", key)
		}
	}
	if math.Abs(sum-pick.Score) > 1e-9 {
		t.Errorf("the breakdown adds up to %v, not %v", sum, pick.Score)
	}
	decodeRobot[any](t, deck{}.triage(nil), RobotTriage)
}

func TestRobotInsights(t *testing.T) {
	t.Parallel()
	sameText(t, fmt.Sprint(decodeRobot[map[string]any](t, shopDeck().triage(nil), RobotInsights)["Cycles"]), "[[s-ios s-web s-ios]]")
	sameText(t, fmt.Sprint(decodeRobot[map[string]any](t, chainDeck(2).triage(nil), RobotInsights)["Keystones"]), "[map[ID:c-0000 Value:2]]")
}

func TestRobotIsHarmlessAndKeepsItsBudget(t *testing.T) {
	t.Parallel()
	d := shopDeck()
	for _, c := range d {
		c.Title += " \u009b31m \u202e"
	}
	a := d.triage(nil)
	a.Warnings = []string{"\u202e"}
	for kind, report := range map[string]RobotReport{"triage": RobotTriage, "next": RobotNext, "insights": RobotInsights} {
		for _, budget := range []int{0, MinBudget, 200, 400, 1500, 3000, DefaultBudget} {
			text, err := Robot(a, report, graphToday, budget)
			if err != nil || !json.Valid([]byte(text)) || strings.ContainsAny(text, "\u009b\u202e") || budget > 0 && size(text) > budget {
				t.Errorf("%s within %d: %v, %q", kind, budget, err, text)
			}
		}
	}
	sameText(t, decodeRobot[struct{ Title string }](t, a, RobotNext).Title, "Provision \u009b31m \u202e")
}
