package integration

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// toolArgs are the arguments of a tool call.
type toolArgs = map[string]any

// mcpClient is the SDK's own client, talking to the binary.
type mcpClient struct {
	*sdk.ClientSession
	t testing.TB
}

// mcpSetup says how to start an mcpClient. The zero value is the newest revision, without roots.
type mcpSetup struct {
	revision, name string
	flags, roots   []string
	options        sdk.ClientOptions
	middleware     []sdk.Middleware
}

//nolint:staticcheck // roots are deprecated, but clients still offer them
func (s *sandbox) mcp(setup mcpSetup) mcpClient {
	s.t.Helper()
	if setup.roots == nil {
		setup.options.Capabilities = &sdk.ClientCapabilities{}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: setup.name, Version: "1"}, &setup.options)
	client.AddReceivingMiddleware(setup.middleware...)
	for _, dir := range setup.roots {
		client.AddRoots(&sdk.Root{URI: (&url.URL{Scheme: "file", Path: dir}).String()})
	}
	server := s.command(binary, append([]string{"serve", "--mcp"}, setup.flags...)...)
	server.Stderr = s.t.Output()
	session, err := client.Connect(s.t.Context(), &sdk.CommandTransport{Command: server}, &sdk.ClientSessionOptions{ProtocolVersion: setup.revision})
	check(s.t, err)
	s.t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, s.t}
}

func (s *sandbox) mcpWithBeads() mcpClient {
	s.t.Helper()
	return s.mcp(mcpSetup{flags: []string{"--tools", "beads"}})
}

func (c mcpClient) reply(wantError bool, params *sdk.CallToolParams) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), params)
	check(c.t, err)
	if len(result.Content) != 1 || result.StructuredContent != nil {
		c.t.Fatalf("%s %v: not one text: %+v", params.Name, params.Arguments, result)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != wantError {
		c.t.Fatalf("%s %v: isError is %t: %s", params.Name, params.Arguments, result.IsError, text)
	}
	return text
}

// call returns the text of a call that has to succeed.
func (c mcpClient) call(tool string, args toolArgs) string {
	c.t.Helper()
	return c.reply(false, &sdk.CallToolParams{Name: tool, Arguments: args})
}

// refusal returns the text of a call that has to fail.
func (c mcpClient) refusal(tool string, args toolArgs) string {
	c.t.Helper()
	return c.reply(true, &sdk.CallToolParams{Name: tool, Arguments: args})
}

// hits returns the ids that a tool lists, sorted.
func (c mcpClient) hits(tool string, args toolArgs) []string {
	c.t.Helper()
	return slices.Sorted(slices.Values(hitIDs(c.call(tool, args))))
}

func harbourBeads() []issue {
	return []issue{
		{ID: "h-1", Title: "Harbour epic", Type: "epic", Priority: 1},
		{ID: "h-2", Title: "Dredge the channel", Description: strings.Repeat("Silt settles <fast> & deep.\n", 40), Labels: []string{"sea", "big job"},
			Assignee: "ann lee", Dependencies: []dependency{{To: "h-1", Type: "parent-child"}}},
		{ID: "h-3", Title: "Move the walrus", Type: "bug", Priority: 2, Labels: []string{"sea"}, Dependencies: []dependency{{To: "h-2", Type: "blocks"}}},
		{ID: "h-4", Title: "Count the walrus herd", Priority: 2, Status: "closed", CloseReason: "There are nine."},
	}
}

// harbour is a repository with harbourBeads committed.
func harbour(t *testing.T) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.commit(jsonl(harbourBeads()...), "File the harbour works")
	return s
}

func TestMCPEveryRevision(t *testing.T) {
	t.Parallel()
	s := harbour(t)
	for _, revision := range sdk.SupportedProtocolVersions() {
		c := s.mcp(mcpSetup{revision: revision})
		hello := c.InitializeResult()
		wantEqual(t, "server", []string{hello.ProtocolVersion, hello.ServerInfo.Name}, revision, "bd-explore")
		list, err := c.ListTools(t.Context(), nil)
		check(t, err)
		if len(list.Tools) != 1 || !list.Tools[0].Annotations.ReadOnlyHint {
			t.Errorf("%s: the tools are %+v", revision, list.Tools)
		}
		wantEqual(t, revision, c.hits("bd_explore", toolArgs{"query": "walrus"}), "h-3", "h-4")
		wantText(t, c.refusal("bd_explore", toolArgs{"q": "walrus"}), `unknown argument "q"`)
		check(t, c.Close()) // the server's exit status
	}
}

func TestMCPSaysWhatTheCommandLineSays(t *testing.T) {
	t.Parallel()
	s := harbour(t)
	beads := harbourBeads()
	beads[2].Status = "in_progress"
	s.commit(jsonl(beads...), "Start on h-3")
	c := s.mcp(mcpSetup{})
	blanks := toolArgs{"query": "walrus", "blast": "", "show": nil, "at": "", "limit": 0, "budget": 0, "offset": 0, "triage": false, "store": ""}
	for line, args := range map[string]toolArgs{
		"walrus":                        blanks,
		"walrus -n 1 --at HEAD~1":       {"query": "walrus", "limit": 1, "at": "HEAD~1"},
		"silt --budget 400":             {"query": "silt", "budget": 400},
		"walrus status:open --at all":   {"query": "walrus status:open", "at": "all"},
		"narwhal":                       {"query": "narwhal"},
		"show h-2 h-4":                  {"show": "h-2, h-4"},
		"show h-4 h-2":                  {"show": []string{"h-4", "h-2"}, "wait_for_previous": true},
		"similar h-3 status:open":       {"similar": "h-3", "query": "status:open"},
		"show h-2 --offset 900":         {"show": "h-2", "offset": 900},
		"blast h-3":                     {"blast": "h-3"},
		"brief h-3":                     {"brief": "h-3"},
		"similar h-3":                   {"similar": "h-3"},
		"history h-3":                   {"history": "h-3"},
		"diff HEAD~1":                   {"diff": "HEAD~1"},
		"diff HEAD~1 type:bug":          {"diff": "HEAD~1", "query": "type:bug"},
		"audit type:bug":                {"audit": true, "query": "type:bug"},
		"diff HEAD HEAD~1":              {"diff": "HEAD..HEAD~1"},
		"triage":                        {"triage": true},
		"triage --label sea --epic h-1": {"triage": true, "query": "label:sea epic:h-1"},
	} {
		if got, want := c.call("bd_explore", args), s.text(strings.Fields(line)...); got != want {
			t.Errorf("%s\nMCP:\n%s\ncommand line:\n%s", line, got, want)
		}
	}
	for line, args := range map[string]toolArgs{
		"status:opne":        {"query": "status:opne"},
		"show h":             {"show": "h"},
		"walrus --at nosuch": {"query": "walrus", "at": "nosuch"},
		"walrus --budget 5":  {"query": "walrus", "budget": 5},
		"walrus --limit=-1":  {"query": "walrus", "limit": -1},
	} {
		wantText(t, s.run(strings.Fields(line)...).stderr, ": "+c.refusal("bd_explore", args))
	}
	wantText(t, c.refusal("bd_explore", toolArgs{"show": "h-1", "blast": "h-2"}), "show and blast")
	wantText(t, c.refusal("bd_explore", toolArgs{"similar": "h-1", "query": "walrus"}), "only filters")
	wantText(t, c.refusal("bd_explore", toolArgs{"query": "walrus", "limt": 1, "wait_for_previous": true}), `unknown argument "limt"`)
}

func TestMCPSeesTheNextCommit(t *testing.T) {
	t.Parallel()
	s := harbour(t)
	c, question := s.mcp(mcpSetup{}), toolArgs{"query": "lighthouse"}
	wantEqual(t, "before", c.hits("bd_explore", question))
	export := append(jsonl(append(harbourBeads(), issue{ID: "h-5", Title: "Paint the lighthouse"})...), "{broken\n"...)
	s.write(exportPath, export)
	wantEqual(t, "uncommitted", c.hits("bd_explore", question))
	wantEqual(t, "uncommitted, with the beads tools", s.mcpWithBeads().hits("bd_explore", question), "h-5")
	commit := s.commit(nil, "File the lighthouse")
	wantText(t, c.call("bd_explore", question), "═══ h-5 [", commit[:7], "line 6")
}

func TestMCPFindsStores(t *testing.T) {
	t.Parallel()
	first, second := harbour(t), newSandbox(t)
	second.commit(jsonl(issue{ID: "z-1", Title: "Feed the walrus"}), "File the zoo")
	outside := first.in(first.home)
	ask := func(store string) toolArgs { return toolArgs{"query": "walrus status:open", "store": store} }

	c := outside.mcp(mcpSetup{})
	wantText(t, c.refusal("bd_explore", ask("")), "no beads store", "as store")
	for range 2 {
		wantEqual(t, "first project", c.hits("bd_explore", ask(first.dir)), "h-3")
		wantEqual(t, "second project", c.hits("bd_explore", ask(second.dir)), "z-1")
	}
	c = outside.mcp(mcpSetup{flags: []string{"--store", second.dir}})
	wantEqual(t, "--store", c.hits("bd_explore", ask("")), "z-1")
	wantEqual(t, "store over --store", c.hits("bd_explore", ask(first.dir)), "h-3")

	for _, revision := range sdk.SupportedProtocolVersions() {
		c := outside.mcp(mcpSetup{revision: revision, roots: []string{first.bin, second.dir}})
		wantEqual(t, "roots in "+revision, c.hits("bd_explore", ask("")), "z-1")
		wantText(t, c.refusal("bd_explore", ask(first.bin)), "no beads store")
		c = outside.mcp(mcpSetup{revision: revision, roots: []string{first.bin}})
		wantText(t, c.refusal("bd_explore", ask("")), "no beads store", first.bin)
	}
	unexpanded := []string{"--store", "${workspaceFolder}"}
	wantEqual(t, "unexpanded, in a project", first.mcp(mcpSetup{flags: unexpanded}).hits("bd_explore", ask("")), "h-3")
	wantEqual(t, "unexpanded, with roots", outside.with("BD_EXPLORE_STORE=${workspaceFolder}").mcp(mcpSetup{roots: []string{second.dir}}).hits("bd_explore", ask("")), "z-1")
	wantEqual(t, "directory over roots", first.mcp(mcpSetup{roots: []string{second.dir}}).hits("bd_explore", ask("")), "h-3")
	wantText(t, outside.mcp(mcpSetup{roots: []string{first.dir, second.dir}}).call("bd_explore", ask("")), first.dir, second.dir)

	refuse := func(sdk.MethodHandler) sdk.MethodHandler {
		return func(context.Context, string, sdk.Request) (sdk.Result, error) { return nil, io.ErrNoProgress }
	}
	c = outside.mcp(mcpSetup{revision: "2025-06-18", roots: []string{first.dir}, middleware: []sdk.Middleware{refuse}})
	wantText(t, c.refusal("bd_explore", ask("")), "no beads store")
}

func TestMCPDefaultBudgetIsWhatTheClientShows(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(issue{ID: "h-1", Title: "Long", Description: strings.Repeat("Η θάλασσα είναι βαθιά.\n", 2000)}), "File it")
	bytesOf := func(text string) int { return len(text) }
	for _, client := range []struct {
		name  string
		shows int
		size  func(string) int
	}{
		{"claude-code", 24000, utf8.RuneCountInString},
		{"Visual Studio Code - Insiders", 8192, bytesOf},
		{"Visual-Studio-Code", 8192, bytesOf},
		{"github-copilot-developer", 8192, bytesOf},
		{"antigravity-client", 10000, bytesOf},
		{"codex-mcp-client", 11500, bytesOf},
	} {
		for _, revision := range []string{"2025-11-25", "2026-07-28"} {
			c := s.mcp(mcpSetup{name: client.name, revision: revision})
			if size := client.size(c.call("bd_explore", toolArgs{"show": "h-1"})); size > client.shows || size < client.shows*9/10 {
				t.Errorf("%s in %s: got %d, want nearly %d", client.name, revision, size, client.shows)
			}
			if size := utf8.RuneCountInString(c.call("bd_explore", toolArgs{"show": "h-1", "budget": 30000})); size < 27000 {
				t.Errorf("%s in %s: got %d of a budget of 30000", client.name, revision, size)
			}
		}
	}
}

func TestMCPReportsProgress(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.commit(jsonl(harbourBeads()...), "File the harbour works")
	s.withUnreadableDatabase()
	// Only a slow call reports, and a slow bd makes one on any machine.
	s.fakeBd(`sleep 0.3; cat "$BEADS_DIR/issues.jsonl"`)
	var reports atomic.Int32
	c := s.mcp(mcpSetup{middleware: []sdk.Middleware{func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if p, ok := req.GetParams().(*sdk.ProgressNotificationParams); ok && p.ProgressToken == "p" && p.Progress > 0 {
				reports.Add(1)
			}
			return next(ctx, method, req)
		}
	}}})
	wantText(t, c.reply(false, &sdk.CallToolParams{Name: "bd_explore", Arguments: toolArgs{"query": "walrus"}, Meta: sdk.Meta{"progressToken": "p"}}), "h-3")
	check(t, c.Close()) // waits for the handlers
	if reports.Load() == 0 {
		t.Error("no progress was reported")
	}
}

// withUnreadableDatabase gives the store a database that only bd can read.
func (s *sandbox) withUnreadableDatabase() {
	s.t.Helper()
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_mode":"embedded","dolt_database":"h"}`))
	s.write(".beads/embeddeddolt/h/.dolt/noms/manifest", []byte("1"))
}

// fakeBd puts a shell script on PATH as bd.
func (s *sandbox) fakeBd(script string) {
	s.t.Helper()
	s.writeScript(filepath.Join(s.bin, "bd"), script)
}

const mcpHello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`

func mcpRequest(id int, tool string, args toolArgs) string {
	params, _ := json.Marshal(sdk.CallToolParams{Name: tool, Arguments: args})
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`, id, params)
}

type mcpReply struct {
	ID     json.RawMessage
	Error  struct{ Message string }
	Result struct {
		Content []struct{ Text string }
		Tools   json.RawMessage
	}
}

// pipeMCP sends messages and ends the input at once. It returns the replies by
// id, all of which must have the framing of the messages.
func (s *sandbox) pipeMCP(headers bool, flags string, messages ...string) map[string][]mcpReply {
	s.t.Helper()
	var input bytes.Buffer
	for _, message := range append([]string{mcpHello}, messages...) {
		if headers {
			fmt.Fprintf(&input, "Content-Length: %d\r\n\r\n%s", len(message), message)
		} else {
			fmt.Fprintln(&input, message)
		}
	}
	replies := map[string][]mcpReply{}
	out := bufio.NewReader(strings.NewReader(s.fed(input.Bytes()).text(strings.Fields(flags)...)))
	for _, err := out.Peek(1); err == nil; _, err = out.Peek(1) {
		var body []byte
		if headers {
			header, err := textproto.NewReader(out).ReadMIMEHeader()
			check(s.t, err)
			size, err := strconv.Atoi(header.Get("Content-Length"))
			check(s.t, err)
			body, _ = io.ReadAll(io.LimitReader(out, int64(size)))
		} else {
			body, _ = out.ReadBytes('\n')
		}
		var reply mcpReply
		check(s.t, json.Unmarshal(body, &reply))
		replies[string(reply.ID)] = append(replies[string(reply.ID)], reply)
	}
	return replies
}

func TestMCPAnswersEachMessageOnce(t *testing.T) {
	t.Parallel()
	s := harbour(t)
	messages := []string{
		"{nonsense", `{"id":"bare","method":"ping"}`, `{"jsonrpc":"2.0","id":"method","method":"nosuch"}`,
		`{"pad":"` + strings.Repeat("x", 16<<20) + `"}`,
		mcpRequest(-1, "beads_create", toolArgs{"title": "Not on offer"}),
	}
	const calls = 50
	for id := range calls {
		messages = append(messages, mcpRequest(id+1, "bd_explore", toolArgs{"query": "walrus"}))
	}
	for headers, flags := range map[bool]string{false: "serve --mcp", true: "--mcp"} {
		replies := s.pipeMCP(headers, flags, messages...)
		want := s.text("walrus")
		for id := range calls {
			if r := replies[strconv.Itoa(id+1)]; len(r) != 1 || len(r[0].Result.Content) != 1 || r[0].Result.Content[0].Text != want {
				t.Fatalf("headers %t, call %d: got %+v", headers, id+1, r)
			}
		}
		for id, reasons := range map[string][]string{"": {"not JSON", "16 MiB"}, `"bare"`: {"jsonrpc"}, `"method"`: {"nosuch"}, "-1": {"unknown tool"}} {
			if len(replies[id]) != len(reasons) {
				t.Fatalf("headers %t, id %s: got %+v", headers, id, replies[id])
			}
			for i, reason := range reasons {
				wantText(t, replies[id][i].Error.Message, reason)
			}
		}
	}
}

func TestMCPListingIsShort(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	listing := string(s.pipeMCP(false, "serve --mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)["1"][0].Result.Tools)
	golden, err := os.ReadFile("../mcp/testdata/tools.jsonl")
	check(t, err)
	wantEqual(t, "listing", []string{listing}, "["+strings.TrimSpace(string(golden))+"]")
	if size := utf8.RuneCountInString(listing); size > 3000 {
		t.Errorf("the listing has %d characters", size)
	}
}

func TestMCPBeadsReadersNeedNoBd(t *testing.T) {
	t.Parallel()
	s := harbour(t)
	c := s.in(s.home).with("BEADS_WORKING_DIR=" + s.dir).mcpWithBeads()
	for _, q := range []struct {
		tool string
		args toolArgs
		want []string
	}{
		{"beads_list", nil, []string{"h-1", "h-2", "h-3", "h-4"}},
		{"beads_list", toolArgs{"status": "", "priority": "", "labels": []string{""}, "query": nil, "limit": 0}, []string{"h-1", "h-2", "h-3", "h-4"}},
		{"beads_list", toolArgs{"status": "open", "priority": 2}, []string{"h-3"}},
		{"beads_list", toolArgs{"priority": 0}, []string{"h-2"}},
		{"beads_list", toolArgs{"labels": []string{"sea", "big job"}}, []string{"h-2"}},
		{"beads_list", toolArgs{"assignee": "ann lee"}, []string{"h-2"}},
		{"beads_list", toolArgs{"assignee": `x" status:open`}, nil},
		{"beads_list", toolArgs{"issue_type": "bug"}, []string{"h-3"}},
		{"beads_list", toolArgs{"query": `walrus -"herd"`, "status": "closed"}, []string{"h-4"}},
		{"beads_ready", nil, []string{"h-1", "h-2"}},
		{"beads_ready", toolArgs{"labels": []string{"sea"}}, []string{"h-2"}},
		{"beads_blocked", nil, []string{"h-3"}},
		{"beads_show", toolArgs{"issue_id": "h-4"}, []string{"h-4"}},
	} {
		wantEqual(t, fmt.Sprint(q.tool, q.args), c.hits(q.tool, q.args), q.want...)
	}
	wantEqual(t, "tree", []string{c.call("beads_dep_tree", toolArgs{"issue_id": "h-3"})}, s.text("blast", "h-3", "--at", "now"))
	wantText(t, c.call("beads_stats", nil), "total: 4\nstatus closed: 1\nstatus open: 3\nready: 2\nblocked by others: 1")
	wantText(t, c.refusal("beads_create", toolArgs{"title": "x"}), "bd not found", "BEADS_PATH")
	wantText(t, c.refusal("beads_create", toolArgs{"title": "x", "workspace_root": s.bin}), "no beads store")
	guide, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "beads://quickstart"})
	check(t, err)
	wantText(t, guide.Contents[0].Text, "beads_ready")
}

func TestMCPRunsBdInTheChosenWorkspace(t *testing.T) {
	t.Parallel()
	s, other := harbour(t), harbour(t)
	s.fakeBd(`[ "$1" != sync ] || { echo 'Error: unknown command "sync" for "bd"' >&2; exit 1; }; echo "$* in $PWD for $BEADS_DIR"`)
	c := s.with("BEADS_ACTOR=ann", "BEADS_DIR="+s.path(".beads")).mcpWithBeads()
	there := " --actor=ann in " + other.dir + " for " + other.path(".beads")
	wantText(t, c.call("beads_sync", toolArgs{"workspace_root": other.dir}), "dolt pull"+there+"\ndolt push"+there)
	wantText(t, c.call("where_am_i", nil), "workspace: "+s.dir, "bd: "+s.bin, "actor: ann")
	wantText(t, c.refusal("set_context", toolArgs{"workspace_root": "nosuch"}), "not a directory")
	wantText(t, c.call("set_context", toolArgs{"workspace_root": other.dir}), "workspace: "+other.dir)
	wantText(t, c.call("beads_create", toolArgs{"title": "$(id)"}), "create --title=$(id)"+there)
	wantText(t, c.refusal("beads_update", toolArgs{"issue_id": "h-1", "notes": ""}), "nothing to update")
	wantText(t, c.call("beads_update", toolArgs{"issue_id": "h-1", "clear": []string{"", "acceptance_criteria"}}), "update --acceptance= --actor=ann -- h-1")
	wantText(t, c.refusal("beads_update", toolArgs{"issue_id": "h-1", "clear": "title"}), `cannot empty "title"`)
	wantText(t, c.refusal("beads_update", toolArgs{"issue_id": "h-1", "clear": "notes", "notes": "x"}), "both")
	s.write("lone.jsonl", jsonl(harbourBeads()...))
	wantText(t, c.refusal("beads_close", toolArgs{"issue_id": "h-1", "workspace_root": "lone.jsonl"}), "only an export")
	wantText(t, s.in(s.home).mcpWithBeads().refusal("beads_init", nil), "no place for a store")
}

func TestMCPWithRealBd(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"BD_EXPLORE_TEST_BD", "BD_EXPLORE_TEST_BD_SQLITE"} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t).withBd(variable).with("BEADS_ACTOR=ann")
			c := s.in(s.home).mcpWithBeads()
			wantText(t, c.call("set_context", toolArgs{"workspace_root": s.dir}), "beads_init")
			wantText(t, c.call("beads_init", toolArgs{"prefix": "zoo"}), "store: "+s.path(".beads"))
			wantText(t, c.call("beads_stats", nil), "total: 0")
			create := func(args toolArgs) string {
				return regexp.MustCompile(`zoo-\w+`).FindString(c.call("beads_create", args))
			}
			show := func(id string) string { return c.call("beads_show", toolArgs{"issue_id": id}) }

			first := create(toolArgs{
				"title": "--help $(id) the walrus", "description": "-d\nsecond line", "design": "--json", "acceptance": "It swims.",
				"priority": 0, "issue_type": "bug", "assignee": "ann", "labels": []string{"a,b", "-c"}, "deps": nil,
			})
			wantText(t, show(first), "--help $(id) the walrus", "second line", "--json", "It swims.", "P0", "bug")
			wantEqual(t, "labels", c.hits("beads_list", toolArgs{"labels": []string{"a,b", "-c"}, "assignee": "ann"}), first)
			second := create(toolArgs{"title": "-p", "priority": "", "deps": []string{first}})
			wantEqual(t, "blocked", c.hits("beads_blocked", nil), second)
			wantEqual(t, "ready", c.hits("beads_ready", nil), first)

			c.call("beads_update", toolArgs{"issue_id": second, "title": "--force", "status": "in_progress", "priority": "3", "notes": "Ask the narwhal.", "acceptance_criteria": "Dry."})
			wantText(t, c.call("bd_explore", toolArgs{"query": "narwhal"}), "--force", "IN_PROGRESS", "P3")
			c.call("beads_update", toolArgs{"issue_id": first, "clear": []string{"assignee", "description", "design", "acceptance_criteria", "notes"}})
			wantNoText(t, show(first), "ASSIGNEE", "second line", "DESIGN", "It swims.")
			c.call("beads_close", toolArgs{"issue_id": first, "reason": "--done"})
			wantEqual(t, "closed", c.hits("beads_list", toolArgs{"status": "closed"}), first)
			c.call("beads_reopen", toolArgs{"issue_id": first})
			third := create(toolArgs{"title": "Third"})
			c.call("beads_dep", toolArgs{"issue_id": third, "depends_on_id": second})
			wantText(t, c.call("beads_dep_tree", toolArgs{"issue_id": third}), first, second)
			wantText(t, c.refusal("beads_dep", toolArgs{"issue_id": first, "depends_on_id": third}), "cycle")

			for tool, args := range map[string]toolArgs{
				"beads_close":  {"issue_id": "--help"},
				"beads_reopen": {"issue_id": "--help"},
				"beads_update": {"issue_id": "--help", "status": "closed"},
				"beads_dep":    {"issue_id": "--help", "depends_on_id": first},
				"beads_show":   {"issue_id": "--help"},
			} {
				wantText(t, c.refusal(tool, args), "--help")
			}

			// A client need not wait for the reply to a write before it reads.
			replies := s.pipeMCP(false, "serve --mcp --tools beads",
				mcpRequest(1, "beads_create", toolArgs{"title": "Polish the tusks"}), mcpRequest(2, "beads_list", toolArgs{"query": "tusks"}))
			wantText(t, replies["2"][0].Result.Content[0].Text, "Polish the tusks")

			remote := filepath.Join(s.root, "remote.git")
			s.git("init", "-q", "--bare", remote)
			s.git("remote", "add", "origin", "file://"+remote)
			s.commit(nil, "Start")
			s.git("push", "-q", "-u", "origin", "main")
			create(toolArgs{"title": "Share the herring"})
			if variable == "BD_EXPLORE_TEST_BD_SQLITE" {
				c.call("beads_sync", nil)
				wantText(t, s.git("-C", remote, "grep", "herring", "main"), "Share the herring")
				return
			}
			// Consent to publish the issues with the code is the user's to give.
			wantText(t, c.refusal("beads_sync", nil), "bd sync --yes")
			backup := filepath.Join(s.root, "dolt-remote")
			s.must("bd", "dolt", "remote", "add", "origin", "file://"+backup)
			s.must("bd", "dolt", "push")
			wantText(t, c.call("beads_sync", nil), "pull", "push")
		})
	}
}
