package passage

import (
	"testing"
)

func TestAReasonComesBeforePastedCode(t *testing.T) {
	const (
		code   = "```\nrate = limit(rate, 40)\n```\n\n"
		filler = "The shelves were rearranged on the same day, and the lamp was mended as well.\n\n"
		reason = "The rate is held at forty because the thickest pot cracked at\nanything faster. Slower would waste gas.\n\n"
	)
	body := code + filler + reason + "The door was oiled, and then it was painted green all over."
	text := matched(body, "rate")
	order := NewOrder([]Document{{Score: 1, Texts: []Text{text}}}, []float64{1}, Reason)
	if got := quoted(text, order.First(1)[0][0]); got != reason {
		t.Errorf("the first passage is %q", got)
	}
	if spans := order.First(order.Len() - 1)[0][0]; spans[0].Start != len(code) {
		t.Errorf("the code is not the last to be shown: %v", spans)
	}
}
