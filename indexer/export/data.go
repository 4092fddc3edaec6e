package export

import (
	"strings"

	"github.com/valyala/fastjson"

	"bd-explore/internal/bead"
)

// data reads any value as bead.Data. A string that holds a JSON object or list is read as that.
func (d *Decoder) data(v *fastjson.Value) bead.Data {
	written := strings.TrimSpace(string(v.GetStringBytes()))
	if strings.HasPrefix(written, "{") || strings.HasPrefix(written, "[") {
		if inner, err := d.nested.Parse(written); err == nil {
			v = inner
		}
	}
	return appendLeaves(nil, "", v)
}

// appendLeaves adds the values under v, which is at key. A key with nothing under it has the value "".
func appendLeaves(data bead.Data, key string, v *fastjson.Value) bead.Data {
	// Every leaf repeats its key, so long keys would multiply the size of a line.
	const longestKey = 200
	before := len(data)
	value := ""
	switch {
	case len(key) > longestKey:
		value = text(v)
	case v.Type() == fastjson.TypeObject:
		v.GetObject().Visit(func(name []byte, member *fastjson.Value) {
			path := string(name)
			if key != "" {
				path = key + "." + path
			}
			data = appendLeaves(data, path, member)
		})
	case v.Type() == fastjson.TypeArray:
		for _, item := range v.GetArray() {
			data = appendLeaves(data, key, item)
		}
	default:
		value = text(v)
	}
	if len(data) == before && key+value != "" {
		data = append(data, bead.Datum{Key: key, Value: value})
	}
	return data
}
