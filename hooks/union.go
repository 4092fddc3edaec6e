package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/valyala/fastjson"

	"bd-explore/indexer/export"
)

// A union is the export to commit. The database alone will not do: bd imports
// nothing in a clone without its hooks or with a Dolt remote, and it skips a
// bead edited here, along with whatever others attached to it. Comments, labels
// and edges leave updated_at alone, so they are united apart from the rest:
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
	held  facts    // what the database holds or is known to have held
}

// A version is a line of an export, with the little of it that decides a merge.
type version struct {
	ID        string    `json:"id"`
	Kind      string    `json:"_type"`
	Status    string    `json:"status"`
	UpdatedAt instant   `json:"updated_at"`
	Ephemeral bool      `json:"ephemeral"`
	Comments  []comment `json:"comments"`
	Labels    []string  `json:"labels"`
	Edges     []edge    `json:"dependencies"`

	line     []byte
	database []byte // the database's line for this bead, if it has one
}

// An edge is known by its target, as bd allows one for each pair.
type edge struct {
	To string `json:"depends_on_id"`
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
// are no bead, such as memories, it keeps only those that the user staged. It adds
// the database's facts to held.
func unite(database, staged, working []byte, held facts) (*union, error) {
	u := &union{byID: map[string]*version{}, held: held}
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
			if line = bytes.TrimSpace(line); len(line) == 0 || export.IsConflictMarker(line) {
				continue
			}
			v := &version{line: line}
			if err := json.Unmarshal(line, v); err != nil {
				return nil, fmt.Errorf("line %d of %s is no bead (%w); mend or delete it", number, source.name, err)
			}
			switch isBead := v.ID != "" && (v.Kind == "" || v.Kind == "issue"); {
			case isBead && source.database:
				v.database = line
				held.learn(v)
				u.add(v)
			case isBead:
				u.add(v)
			case source.staged:
				u.other = append(u.other, line)
			}
		}
	}
	return u, nil
}

// add keeps the later of two versions, the first on a tie, with what is attached to either.
func (u *union) add(v *version) {
	have := u.byID[v.ID]
	if have == nil {
		// bd would not import these, so they could never leave the export.
		if v.database != nil || v.Status != "tombstone" && !v.Ephemeral {
			u.beads, u.byID[v.ID] = append(u.beads, v), v
		}
		return
	}
	// What only a file has, and the database once had, was removed here.
	removed := func(fact string) bool { return u.held[fact] }
	// An import rounds times to the second, which makes no version newer.
	if v.UpdatedAt.Sub(have.UpdatedAt.Time) >= time.Second {
		v.database, removed = have.database, func(string) bool { return false }
		*have, *v = *v, *have
	}
	for i, label := range v.Labels {
		if !slices.Contains(have.Labels, label) && !removed(labelFact(v.ID, label)) {
			have.Labels = append(have.Labels, label)
			have.adopt(v, "labels", i)
		}
	}
	for i, e := range v.Edges {
		if !slices.Contains(have.Edges, e) && !removed(edgeFact(v.ID, e)) {
			have.Edges = append(have.Edges, e)
			have.adopt(v, "dependencies", i)
		}
	}
	for i, c := range v.Comments {
		if !slices.ContainsFunc(have.Comments, c.same) {
			have.Comments = append(have.Comments, c)
			have.adopt(v, "comments", i)
		}
	}
}

// same compares by content, since a comment's id does not survive every import.
func (c comment) same(other comment) bool {
	return c.Author == other.Author && c.Text == other.Text && c.CreatedAt.Sub(other.CreatedAt.Time).Abs() < time.Second
}

// adopt copies one item of a list from other's line to v's, whose keys and text stay as they are.
func (v *version) adopt(other *version, list string, i int) {
	line, err := fastjson.ParseBytes(v.line)
	from, fromErr := fastjson.ParseBytes(other.line)
	if err != nil || fromErr != nil {
		return // nested deeper than any bead
	}
	var arena fastjson.Arena
	length := len(line.GetArray(list))
	if length == 0 {
		line.Set(list, arena.NewArray())
	}
	line.Get(list).SetArrayItem(length, from.Get(list, strconv.Itoa(i)))
	if line.Exists("comment_count") {
		line.Set("comment_count", arena.NewNumberInt(len(v.Comments)))
	}
	v.line = line.MarshalTo(nil)
}

// dropDeleted removes the beads that the database lacks because they were
// deleted from it. inHistory asks bd whether it ever had one, which is slow.
func (u *union) dropDeleted(inHistory func(id string) bool) {
	const mostLookups = 5
	var held, strangers []string
	for _, v := range u.beads {
		if v.database == nil && u.held[beadFact(v.ID)] {
			held = append(held, v.ID)
		} else if v.database == nil {
			strangers = append(strangers, v.ID)
		}
	}
	deleted := map[string]bool{}
	// One lookup shows that this is still the database that held them, not a new one in its place.
	if len(held) > 0 && inHistory(held[0]) {
		for _, id := range held {
			deleted[id] = true
		}
	}
	// A bead may have come and gone between two commits. Many strangers mean a database that is behind.
	if len(strangers) <= mostLookups {
		for _, id := range strangers {
			deleted[id] = inHistory(id)
		}
	}
	u.beads = slices.DeleteFunc(u.beads, func(v *version) bool { return deleted[v.ID] })
}

// ahead counts the beads of which the union knows more than the database.
func (u *union) ahead() int {
	count := 0
	for _, v := range u.beads {
		if !bytes.Equal(v.line, v.database) {
			count++
		}
	}
	return count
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
