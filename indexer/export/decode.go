package export

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"bd-explore/internal/bead"
)

// The reasons why a line is not a bead.
var (
	ErrConflictMarker = errors.New("a merge conflict marker")
	ErrLFSPointer     = errors.New("a Git LFS pointer, not the file it stands for")
	ErrNotJSON        = errors.New("not one complete JSON object")
	ErrNoID           = errors.New("an object with no id")
)

// Decoder turns lines into beads. It reuses its buffers, so it serves one
// goroutine; the beads it returns do not share them.
type Decoder struct {
	parser, nested fastjson.Parser
}

// Decode reads one line. Bytes that are not UTF-8 become U+FFFD.
func (d *Decoder) Decode(line []byte) (*bead.Bead, error) {
	line = cleaned(line)
	value, err := d.parser.ParseBytes(line)
	if err != nil || value.Type() != fastjson.TypeObject {
		return nil, whyNotJSON(line)
	}
	if text(value.Get("_type")) == bead.Memory {
		return memory(value)
	}
	b := &bead.Bead{}
	var implied []bead.Edge
	value.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if d.member(b, key, v) {
			return
		}
		// This comes first: once fastjson has read a string, it writes it with Go's escapes.
		b.Extra = append(b.Extra, bead.Member{Key: string(key), JSON: string(v.MarshalTo(nil))})
		d.extraField(b, key, v)
		implied = append(implied, impliedEdges(key, v)...)
	})
	if strings.TrimSpace(b.ID) == "" {
		return nil, ErrNoID
	}
	b.Status = cmp.Or(b.Status, bead.Open)
	b.Edges = withImplied(b.Edges, implied)
	return b, nil
}

// cleaned returns a line as valid UTF-8 without a byte order mark, which files joined with cat have in the middle.
func cleaned(line []byte) []byte {
	if !utf8.Valid(line) {
		line = bytes.ToValidUTF8(line, []byte("\ufffd"))
	}
	return bytes.TrimPrefix(line, []byte("\ufeff"))
}

func whyNotJSON(line []byte) error {
	opens := func(start string) bool { return bytes.HasPrefix(line, []byte(start)) }
	switch {
	case opens("<<<<<<<"), opens("======="), opens(">>>>>>>"), opens("|||||||"):
		return ErrConflictMarker
	case opens("version https://git-lfs"):
		return ErrLFSPointer
	}
	return ErrNotJSON
}

func memory(value *fastjson.Value) (*bead.Bead, error) {
	key := text(value.Get("key"))
	if key == "" {
		return nil, ErrNoID
	}
	return &bead.Bead{
		Card:        bead.Card{ID: bead.MemoryPrefix + key, Title: key, Type: bead.Memory},
		Description: text(value.Get("value")),
	}, nil
}

// member stores one member of a line in b. It returns false if the member
// belongs in Extra. The names that are not bd's come from stores with writers
// of their own, and give way to bd's.
func (d *Decoder) member(b *bead.Bead, key []byte, v *fastjson.Value) bool {
	switch string(key) {
	case "id":
		b.ID = text(v)
	case "title":
		b.Title = text(v)
	case "description":
		b.Description = cmp.Or(text(v), b.Description)
	case "body":
		b.Description = cmp.Or(b.Description, text(v))
	case "design":
		b.Design = text(v)
	case "acceptance_criteria":
		b.Acceptance = cmp.Or(text(v), b.Acceptance)
	case "acceptanceCriteria", "acceptance":
		b.Acceptance = cmp.Or(b.Acceptance, text(v))
	case "notes":
		b.Notes = text(v)
	case "close_reason":
		b.CloseReason = cmp.Or(text(v), b.CloseReason)
	case "closeReason", "closed_reason":
		b.CloseReason = cmp.Or(b.CloseReason, text(v))
	case "status":
		b.Status = text(v)
	case "issue_type":
		b.Type = cmp.Or(text(v), b.Type)
	case "type":
		b.Type = cmp.Or(b.Type, text(v))
	case "priority":
		// bd once left out a zero, so a missing priority is P0 by default.
		b.Priority = priority(v)
	case "assignee":
		b.Assignee = text(v)
	case "labels", "tags":
		b.Labels = append(b.Labels, texts(v)...)
	case "comments":
		b.Comments = comments(v)
	case "dependencies":
		b.Edges = d.edges(v)
	case "created_at", "createdAt":
		b.Created = instant(v)
	case "updated_at", "updatedAt":
		b.Updated = instant(v)
	case "closed_at", "closedAt":
		b.ClosedAt = instant(v)
	case "defer_until":
		b.DeferUntil = instant(v)
	case "heartbeat_at":
		b.Heartbeat = instant(v)
		return false
	case "pinned":
		b.Pinned = truth(v)
	case "ephemeral", "wisp":
		b.Ephemeral = b.Ephemeral || truth(v)
	case "compaction_level":
		level, _ := strconv.Atoi(text(v))
		b.Compacted = level > 0
		return false
	default:
		return false
	}
	return true
}

// extraField stores the text of a member of Extra, if it is one of record.ExtraFields.
func (d *Decoder) extraField(b *bead.Bead, key []byte, v *fastjson.Value) {
	switch string(key) {
	case "external_ref":
		b.ExternalRef = text(v)
	case "spec_id":
		b.SpecID = text(v)
	case "metadata":
		b.Metadata = d.data(v)
	case "payload":
		b.Payload = d.data(v)
	}
}

func comments(v *fastjson.Value) (list []bead.Comment) {
	for _, item := range items(v) {
		c := bead.Comment{Author: text(item.Get("author")), Created: instant(item.Get("created_at"))}
		if item.Type() == fastjson.TypeObject {
			c.Text = cmp.Or(text(item.Get("text")), text(item.Get("body")))
		} else {
			c.Text = text(item)
		}
		if c.Text != "" {
			list = append(list, c)
		}
	}
	return list
}
