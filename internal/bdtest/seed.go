package bdtest

import (
	"fmt"
	"strings"
)

// Seed returns an export for `bd import` of the beads t-1 to t-n, with labels,
// comments and edges. From about 50 beads, no table fits in one node of a tree.
func Seed(n int) string {
	const when = `"created_at":"2026-01-02T03:04:05Z"`
	var export strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&export, `{"id":"t-%d","title":"Seed %d","description":"Text of seed %d",`, i, i, i)
		fmt.Fprintf(&export, `"status":"open","priority":%d,"issue_type":"task",%s,`, i%5, when)
		fmt.Fprintf(&export, `"labels":["seed","Group%d","é"],`, i%3)
		if i > 1 {
			fmt.Fprintf(&export, `"dependencies":[{"issue_id":"t-%d","depends_on_id":"t-%d","type":"%s",%s,"metadata":%q}],`,
				i, i/2, []string{"blocks", "related"}[i%2], when, []string{"{}", `{"long":"<a>","z":[1,2.5]}`}[i/2%2])
		}
		fmt.Fprintf(&export, `"comments":[{"id":"%d","issue_id":"t-%d","author":"ann","text":"On seed %d",%s}]}`, i, i, i, when)
		export.WriteString("\n")
	}
	return export.String()
}

// LongJSON returns an object that Dolt splits over several chunks.
func LongJSON() string {
	members := make([]string, 500)
	for i := range members {
		members[i] = fmt.Sprintf(`"k%d":["<v&>",%d,1.5,null,"é"]`, i, i)
	}
	return "{" + strings.Join(members, ",") + "}"
}
