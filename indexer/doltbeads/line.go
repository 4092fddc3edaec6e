package doltbeads

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"bd-explore/internal/dolt"
)

// lineWriter prints beads as encoding/json prints bd's structs.
type lineWriter struct {
	served bool
	line   []byte
	err    error
}

// bead gives a line that is valid until the next call.
func (w *lineWriter) bead(values []dolt.Value, r *related) ([]byte, error) {
	w.line = append(w.line[:0], `{"_type":"issue"`...)
	w.fields(beadFields[:beadAfterLease], values)
	if r.lease != nil {
		w.fields(leases.fields[leaseBead+1:], r.lease[leaseBead+1:])
	}
	w.fields(beadFields[beadAfterLease:beadAfterLists], values[beadAfterLease:])
	writeList(w, "labels", r.labels, w.string)
	writeList(w, "dependencies", r.edges, w.edge)
	writeList(w, "comments", r.comments, w.comment)
	w.fields(beadFields[beadAfterLists:], values[beadAfterLists:])
	w.number("dependency_count", int64(r.dependencyCount))
	w.number("dependent_count", int64(r.dependentCount))
	w.number("comment_count", int64(len(r.comments)))
	if r.isWisp && values[beadNoHistory].Int != 0 && values[beadEphemeral].Int == 0 {
		w.key("wisp_plane")
		w.raw("true")
	}
	w.raw("}")
	if w.err != nil {
		return nil, fmt.Errorf("bead %q: %w", values[beadID].Bytes, w.err)
	}
	return w.line, nil
}

func (w *lineWriter) edge(edge []dolt.Value) {
	w.raw("{")
	w.text("issue_id", edge[edgeBead].Bytes)
	w.text("depends_on_id", target(edge))
	w.text("type", edge[edgeType].Bytes)
	var created time.Time
	if edge[edgeTime].Kind != dolt.Null {
		created = edge[edgeTime].Time()
	}
	w.time("created_at", created)
	w.field(field{"created_by", text}, edge[edgeAuthor])
	// An edge's metadata is a string that holds JSON.
	if metadata := edge[edgeMetadata].Bytes; len(metadata) > 0 {
		w.text("metadata", w.asQueried(metadata))
	}
	w.field(field{"thread_id", text}, edge[edgeThread])
	w.raw("}")
}

func (w *lineWriter) comment(comment []dolt.Value) {
	w.raw("{")
	w.fields(commentFields, comment)
	w.raw("}")
}

func (w *lineWriter) fields(fields []field, values []dolt.Value) {
	for i, f := range fields {
		w.field(f, values[i])
	}
}

func (w *lineWriter) field(f field, value dolt.Value) {
	if !f.format.prints(value) {
		return
	}
	key := exportKey(f.column)
	switch f.format {
	case text, textAlways, textIfSet:
		w.text(key, value.Bytes)
	case textOrNumber:
		if value.Kind == dolt.Int {
			value.Bytes = strconv.AppendInt(nil, value.Int, 10)
		}
		w.text(key, value.Bytes)
	case textList:
		// bd, too, takes what does not parse for an empty list.
		var list []string
		if json.Unmarshal(value.Bytes, &list) == nil {
			writeList(w, key, list, func(item string) { w.string([]byte(item)) })
		}
	case number, numberAlways, numberIfSet:
		w.number(key, value.Int)
	case flag:
		w.key(key)
		w.raw("true")
	case timeAlways:
		if value.Time().IsZero() {
			value.Int = 0
		}
		w.time(key, value.Time())
	case timeIfSet:
		w.time(key, value.Time())
	case document:
		w.key(key)
		w.document(w.asQueried(value.Bytes))
	}
}

// prints reports whether a line has the key at all.
func (f format) prints(value dolt.Value) bool {
	switch f {
	case text, textList:
		return len(value.Bytes) > 0
	case number, flag:
		return value.Int != 0
	case textIfSet, numberIfSet, timeIfSet:
		return value.Kind != dolt.Null
	case document:
		return len(value.Bytes) > 0 && !isEmptyDocument(value)
	}
	return true
}

func isEmptyDocument(value dolt.Value) bool {
	return value.Kind == dolt.JSON && string(value.Bytes) == "{}"
}

// writeList prints a list unless it is empty.
func writeList[T any](w *lineWriter, key string, items []T, write func(T)) {
	if len(items) == 0 {
		return
	}
	w.key(key)
	w.raw("[")
	for i, item := range items {
		if i > 0 {
			w.raw(",")
		}
		write(item)
	}
	w.raw("]")
}

func (w *lineWriter) raw(s string) { w.line = append(w.line, s...) }

func (w *lineWriter) string(s []byte) { w.line = appendString(w.line, s, &goEscapes) }

func (w *lineWriter) key(key string) {
	if w.line[len(w.line)-1] != '{' {
		w.raw(",")
	}
	w.raw(`"`)
	w.raw(key)
	w.raw(`":`)
}

func (w *lineWriter) text(key string, s []byte) {
	w.key(key)
	w.string(s)
}

func (w *lineWriter) number(key string, n int64) {
	w.key(key)
	w.line = strconv.AppendInt(w.line, n, 10)
}

func (w *lineWriter) time(key string, t time.Time) {
	w.key(key)
	w.raw(`"`)
	w.line = t.AppendFormat(w.line, time.RFC3339Nano)
	w.raw(`"`)
}

func (w *lineWriter) document(text []byte) {
	compact, err := json.Marshal(json.RawMessage(text))
	w.fail(err)
	w.line = append(w.line, compact...)
}

// asQueried gives stored JSON as a query gives it to bd.
func (w *lineWriter) asQueried(stored []byte) []byte {
	if w.served || string(stored) == "{}" {
		return stored
	}
	var value any
	w.fail(json.Unmarshal(stored, &value))
	return appendMySQLJSON(nil, value)
}

func (w *lineWriter) fail(err error) {
	if err != nil {
		w.err = fmt.Errorf("%w: metadata: %w", dolt.ErrDamaged, err)
	}
}

func appendMemory(line, key, value []byte) []byte {
	line = append(line, `{"_type":"memory","key":`...)
	line = appendString(line, key, &goEscapes)
	line = append(line, `,"value":`...)
	line = appendString(line, value, &goEscapes)
	return append(line, '}')
}
