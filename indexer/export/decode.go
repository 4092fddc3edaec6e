package export

import (
	"bytes"
	"errors"
	"slices"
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
	if !utf8.Valid(line) {
		line = bytes.ToValidUTF8(line, []byte("\ufffd"))
	}
	// Files joined with cat carry their byte order marks into the middle.
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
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
	if b.Status == "" {
		b.Status = bead.Open
	}
	b.Edges = withImplied(b.Edges, implied)
	return b, nil
}

// IsConflictMarker reports whether git wrote line to mark a merge conflict.
func IsConflictMarker(line []byte) bool {
	return slices.ContainsFunc([]string{"<<<<<<<", "=======", ">>>>>>>", "|||||||"}, func(marker string) bool {
		return bytes.HasPrefix(line, []byte(marker))
	})
}

func whyNotJSON(line []byte) error {
	if IsConflictMarker(line) {
		return ErrConflictMarker
	}
	if bytes.HasPrefix(line, []byte("version https://git-lfs")) {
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
		prefer(&b.Description, text(v))
	case "body":
		fill(&b.Description, text(v))
	case "design":
		b.Design = text(v)
	case "acceptance_criteria":
		prefer(&b.Acceptance, text(v))
	case "acceptanceCriteria", "acceptance":
		fill(&b.Acceptance, text(v))
	case "notes":
		b.Notes = text(v)
	case "close_reason":
		prefer(&b.CloseReason, text(v))
	case "closeReason", "closed_reason":
		fill(&b.CloseReason, text(v))
	case "status":
		b.Status = text(v)
	case "issue_type":
		prefer(&b.Type, text(v))
	case "type":
		fill(&b.Type, text(v))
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

func prefer(field *string, value string) {
	if value != "" {
		*field = value
	}
}

func fill(field *string, value string) {
	if *field == "" {
		*field = value
	}
}

func comments(v *fastjson.Value) (list []bead.Comment) {
	for _, item := range items(v) {
		c := bead.Comment{Author: text(item.Get("author")), Created: instant(item.Get("created_at"))}
		if item.Type() == fastjson.TypeObject {
			fill(&c.Text, text(item.Get("text")))
			fill(&c.Text, text(item.Get("body")))
		} else {
			c.Text = text(item)
		}
		if c.Text != "" {
			list = append(list, c)
		}
	}
	return list
}
