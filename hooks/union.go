package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/valyala/fastjson"
)

// A union is the export to commit. The database alone will not do: bd imports
// nothing in a clone without its hooks or with a Dolt remote, and it skips a
// bead edited here, along with the comments that others added to it. So
//
//	database    a (Tue)              b (Mon)
//	file        a (Mon, comment)     b (Tue)     c
//	union       a (Tue, comment)     b (Tue)     c
//
// If the files add nothing, the union is bd's export byte for byte.
type union struct {
	beads []*version // in the database's order, then the files'
	byID  map[string]*version
	other [][]byte // staged lines that are no bead
}

// A version is a line of an export, with the little of it that decides a merge.
type version struct {
	ID        string    `json:"id"`
	Kind      string    `json:"_type"`
	Status    string    `json:"status"`
	UpdatedAt instant   `json:"updated_at"`
	Ephemeral bool      `json:"ephemeral"`
	Comments  []comment `json:"comments"`

	line       []byte
	inDatabase bool
}

type comment struct {
	Author    string  `json:"author"`
	Text      string  `json:"text"`
	CreatedAt instant `json:"created_at"`
}

// An instant that cannot be read is the zero time, and so loses to any other.
type instant struct{ time.Time }

func (i *instant) UnmarshalJSON(text []byte) error {
	if i.Time.UnmarshalJSON(text) != nil {
		i.Time = time.Time{}
	}
	return nil
}

// unite merges bd's export with the staged and the working file. Of lines that
// are no bead, such as memories, it keeps only those that the user staged.
func unite(database, staged, working []byte) (*union, error) {
	u := &union{byID: map[string]*version{}}
	if bytes.Equal(working, staged) {
		working = nil
	}
	for _, source := range []struct {
		name             string
		text             []byte
		database, staged bool
	}{
		{name: "bd's export", text: database, database: true},
		{name: "the staged file", text: staged, staged: true},
		{name: "the file", text: working},
	} {
		number := 0
		for line := range bytes.Lines(bytes.TrimPrefix(source.text, []byte("\uFEFF"))) {
			number++
			if line = bytes.TrimSpace(line); len(line) == 0 || isConflictMarker(line) {
				continue
			}
			v := &version{line: line, inDatabase: source.database}
			if err := json.Unmarshal(line, v); err != nil {
				return nil, fmt.Errorf("line %d of %s is no bead (%w); mend or delete it", number, source.name, err)
			}
			if v.ID != "" && (v.Kind == "" || v.Kind == "issue") {
				u.add(v)
			} else if source.staged {
				u.other = append(u.other, line)
			}
		}
	}
	return u, nil
}

func isConflictMarker(line []byte) bool {
	return bytes.ContainsAny(line[:1], "<|=>") && bytes.HasPrefix(line, bytes.Repeat(line[:1], 7))
}

// add keeps the later of two versions, the first on a tie, with the comments of both.
func (u *union) add(v *version) {
	have := u.byID[v.ID]
	if have == nil {
		// bd would not import these, so they could never leave the export.
		if v.inDatabase || v.Status != "tombstone" && !v.Ephemeral {
			u.beads, u.byID[v.ID] = append(u.beads, v), v
		}
		return
	}
	// An import rounds times to the second, which makes no version newer.
	if v.UpdatedAt.Sub(have.UpdatedAt.Time) >= time.Second {
		v.inDatabase = have.inDatabase
		*have, *v = *v, *have
	}
	have.adoptComments(v)
}

// adoptComments adds the comments that only other has. Their ids do not
// survive every import, so comments are compared by content.
func (v *version) adoptComments(other *version) {
	for i, c := range other.Comments {
		if slices.ContainsFunc(v.Comments, func(own comment) bool {
			return own.Author == c.Author && own.Text == c.Text && own.CreatedAt.Sub(c.CreatedAt.Time).Abs() < time.Second
		}) {
			continue
		}
		line, err := fastjson.ParseBytes(v.line)
		from, fromErr := fastjson.ParseBytes(other.line)
		if err != nil || fromErr != nil {
			return // nested deeper than any bead
		}
		var arena fastjson.Arena
		if len(v.Comments) == 0 {
			line.Set("comments", arena.NewArray())
		}
		line.Get("comments").SetArrayItem(len(v.Comments), from.Get("comments", strconv.Itoa(i)))
		v.Comments = append(v.Comments, c)
		if line.Exists("comment_count") {
			line.Set("comment_count", arena.NewNumberInt(len(v.Comments)))
		}
		v.line = line.MarshalTo(nil)
	}
}

// strangers returns the ids of the beads that the database lacks.
func (u *union) strangers() []string {
	var ids []string
	for _, v := range u.beads {
		if !v.inDatabase {
			ids = append(ids, v.ID)
		}
	}
	return ids
}

func (u *union) drop(id string) {
	u.beads = slices.DeleteFunc(u.beads, func(v *version) bool { return v.ID == id })
}

func (u *union) text() []byte {
	text := []byte{}
	for _, v := range u.beads {
		text = append(append(text, v.line...), '\n')
	}
	for _, line := range u.other {
		text = append(append(text, line...), '\n')
	}
	return text
}
