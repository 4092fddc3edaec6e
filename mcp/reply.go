package mcp

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bd-explore/query/answer"
	"bd-explore/query/commands"
	"bd-explore/query/render"
)

// now is the snapshot that includes what is not committed.
const now = "now"

// ask runs a command on the store of the call. Unless the call gives a budget,
// the reply is no longer than what the client shows.
func (c *call) ask(ctx context.Context, command commands.Command) (string, error) {
	options := command.Shared()
	named := filled(options.Stores...)
	found, err := inStore(ctx, c, cmp.Or(named...), func(path string) (answer.Answer, error) {
		options.Stores = named
		if len(named) == 0 {
			options.Stores = []string{path}
		}
		options.Progress = c.progress(ctx)
		return command.Ask(ctx, c.Service)
	})
	if err != nil {
		return "", err
	}
	about := found.About()
	about.Hints = append(about.Hints, c.notes...)
	output := command.Output()
	bytes := math.MaxInt
	if output.Budget == 0 {
		bytes = shownBytes(c.req.ClientInfo())
	}
	output.Cap = min(cmp.Or(output.Cap, render.DefaultBudget), bytes)
	for {
		lines, err := render.WithNotes(found, output)
		text := lines.Spell(asArgument)
		if err != nil || len(text) <= bytes {
			return text, err
		}
		output.Cap = min(output.Cap*bytes/len(text), output.Cap*19/20)
	}
}

// asArgument spells our advice for a model, which has arguments where a shell has
// flags: "at: all". Warnings, hints and errors keep their flags, since they quote the
// store and the user; the tool's description says how to read those.
func asArgument(flag, value string) string {
	if value == "" {
		return flag
	}
	return flag + ": " + value
}

// shownBytes returns how many bytes of a reply a client puts before its model. It
// cuts a longer one, or replaces it with the name of a file.
func shownBytes(client *sdk.Implementation) int {
	var name string
	if client != nil {
		name = strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(client.Name))
	}
	switch {
	case strings.Contains(name, "visualstudiocode"), name == "codeoss", name == "vscodium", strings.Contains(name, "copilot"):
		return 8192
	case strings.Contains(name, "antigravity"):
		return 10000
	case strings.Contains(name, "codex"):
		return 11500 // with a model that it does not know, it cuts the middle out of about 12,000
	}
	return math.MaxInt
}

// progressInterval is the least time before a progress notification, and between two.
const progressInterval = 200 * time.Millisecond

// progress returns a function that tells the client how far indexing has come,
// or nil if it has not asked to be told.
func (c *call) progress(ctx context.Context) func(done, total int64) {
	token := c.req.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	last := time.Now()
	sent := int64(0) // the protocol wants each notification to be further on
	return func(done, total int64) {
		if done <= sent || time.Since(last) < progressInterval {
			return
		}
		last = time.Now()
		sent = done
		// If the client is gone, the reply will find that out.
		_ = c.req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(done), Total: float64(total), Message: "indexing",
		})
	}
}
