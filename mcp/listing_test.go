package mcp

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func TestListing(t *testing.T) {
	t.Parallel()
	for golden, beads := range map[string]bool{"testdata/tools.jsonl": false, "testdata/tools-beads.jsonl": true} {
		var out, got bytes.Buffer
		input := `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{` + stateless + `}}}`
		if err := Serve(t.Context(), Config{Beads: beads}, strings.NewReader(input), &out); err != nil {
			t.Fatal(err)
		}
		var reply struct {
			Result struct{ Tools []json.RawMessage }
		}
		if err := json.Unmarshal(out.Bytes(), &reply); err != nil {
			t.Fatal(err)
		}
		for _, tool := range reply.Result.Tools {
			got.Write(append(tool, '\n'))
		}
		if *update {
			if err := os.WriteFile(golden, got.Bytes(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%s differs (%v); run with -update and read the diff. Got:\n%s", golden, err, &got)
		}
	}
}
