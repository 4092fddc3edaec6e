package export

import (
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"
)

// text reads any value as text: a list as its lines, and a number or an object
// as written. A missing value and null are "".
func text(v *fastjson.Value) string {
	if v == nil {
		return ""
	}
	switch v.Type() {
	case fastjson.TypeString:
		return string(v.GetStringBytes())
	case fastjson.TypeNull:
		return ""
	case fastjson.TypeArray:
		return strings.Join(texts(v), "\n")
	default:
		return v.String()
	}
}

// items reads any value as a list.
func items(v *fastjson.Value) []*fastjson.Value {
	if v.Type() == fastjson.TypeArray {
		return v.GetArray()
	}
	return []*fastjson.Value{v}
}

func texts(v *fastjson.Value) (list []string) {
	for _, item := range items(v) {
		if t := text(item); t != "" {
			list = append(list, t)
		}
	}
	return list
}

func truth(v *fastjson.Value) bool {
	is, _ := strconv.ParseBool(text(v))
	return is
}

// priority reads 1, 1.0, "1" and "P1". A value that is none of them is bd's
// default for a new bead, which is safer than making it the most urgent.
func priority(v *fastjson.Value) int {
	const usual = 2
	written := strings.TrimLeft(strings.TrimSpace(text(v)), "Pp")
	if written == "" {
		return 0
	}
	if n, err := strconv.ParseFloat(written, 64); err == nil && -1e6 < n && n < 1e6 {
		return int(n)
	}
	return usual
}

// instant reads a time as bd, SQLite, Dolt or Go print it. Without a zone it is
// UTC. A value that is no time, or the year 1 that stands for none, is zero.
func instant(v *fastjson.Value) time.Time {
	written := strings.TrimSpace(text(v))
	if written == "" {
		return time.Time{}
	}
	written, _, _ = strings.Cut(written, " m=")
	for _, layout := range [...]string{
		time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", time.DateTime,
		"2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 -0700", time.DateOnly,
	} {
		// Naming UTC also spares loading the local zone, which time.Parse would do.
		if t, err := time.ParseInLocation(layout, written, time.UTC); err == nil && t.Year() > 1 {
			if _, offset := t.Zone(); max(offset, -offset) < 24*60*60 { // Go parses +24:00 but cannot write it
				return t
			}
		}
	}
	return time.Time{}
}
