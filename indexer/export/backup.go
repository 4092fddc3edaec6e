package export

import (
	"bytes"
	"strings"

	"github.com/valyala/fastjson"

	"bd-explore/internal/bead"
)

// Backup is the files that bd 0.57 to 0.63 wrote to .beads/backup, one for each
// table of its database. Any may be nil.
type Backup struct {
	Issues, Comments, Labels, Dependencies, Config []byte
}

// Join returns the export that has the same beads and memories. A line of Issues
// that is no bead stays as it is, and so gets the usual warning.
func (b Backup) Join() []byte {
	var arena fastjson.Arena
	whole := func(row *fastjson.Value) *fastjson.Value { return row }
	lists := []struct {
		name   string
		byBead map[string][]*fastjson.Value
	}{
		{"labels", byBead(b.Labels, func(row *fastjson.Value) *fastjson.Value { return row.Get("label") })},
		{"dependencies", byBead(b.Dependencies, whole)},
		{"comments", byBead(b.Comments, whole)},
	}
	var joined []byte
	for line := range bytes.Lines(b.Issues) {
		issue, err := fastjson.ParseBytes(line)
		if err != nil || issue.Type() != fastjson.TypeObject {
			joined = append(append(joined, bytes.TrimSpace(line)...), '\n')
			continue
		}
		for _, list := range lists {
			if items := list.byBead[text(issue.Get("id"))]; items != nil {
				array := arena.NewArray()
				for i, item := range items {
					array.SetArrayItem(i, item)
				}
				issue.Set(list.name, array)
			}
		}
		joined = append(issue.MarshalTo(joined), '\n')
	}
	for _, row := range rows(b.Config) {
		if key, ok := strings.CutPrefix(text(row.Get("key")), "kv.memory."); ok {
			row.Set("_type", arena.NewString(bead.Memory))
			row.Set("key", arena.NewString(key))
			joined = append(row.MarshalTo(joined), '\n')
		}
	}
	return joined
}

// byBead groups what item takes from each row by the bead that the row belongs to.
func byBead(file []byte, item func(row *fastjson.Value) *fastjson.Value) map[string][]*fastjson.Value {
	groups := map[string][]*fastjson.Value{}
	for _, row := range rows(file) {
		if value := item(row); value != nil {
			id := text(row.Get("issue_id"))
			groups[id] = append(groups[id], value)
		}
	}
	return groups
}

func rows(file []byte) (list []*fastjson.Value) {
	for line := range bytes.Lines(file) {
		if row, err := fastjson.ParseBytes(line); err == nil && row.Type() == fastjson.TypeObject {
			list = append(list, row)
		}
	}
	return list
}
