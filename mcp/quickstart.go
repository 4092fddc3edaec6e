package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const quickstart = `# Working with beads

Beads is an issue tracker that lives in the project's repository. Issues can wait for one another, so it knows what can be started.

1. set_context names the project, if where_am_i does not show it already. beads_init starts a store where there is none.
2. beads_ready lists what nothing blocks. beads_show gives a whole issue.
3. beads_update with status in_progress claims it.
4. bd_explore finds what was decided or tried before. Ask it with similar before filing, to avoid a duplicate.
5. beads_create files what you come across; deps ["discovered-from:ID"] records where.
6. beads_dep makes issue_id wait for depends_on_id. With dep_type parent-child, issue_id is the child.
7. beads_close ends the work. Say in reason what was done and why: the next reader will search for it.
8. beads_sync exchanges the store with its remote.

Priorities run from 0 (most urgent) to 4. The usual types are bug, feature, task, epic and chore.
`

func (s *server) addQuickstart() {
	resource := &sdk.Resource{URI: "beads://quickstart", Name: "quickstart", Description: "How to work with the beads tools.", MIMEType: "text/markdown"}
	s.sdk.AddResource(resource, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: quickstart}}}, nil
	})
}
