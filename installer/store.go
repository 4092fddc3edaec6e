package installer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"bd-explore/hooks"
	"bd-explore/internal/bdcli"
)

const (
	memoryKey  = "bd-explore"
	memoryText = "Ask `bd-explore \"QUESTION\" --or \"WORDING\"`. Starting a bead: `bd-explore brief ID`. " +
		"Before changing code: `bd-explore blame PATH:LINE --about \"QUESTION\"`. Name the bead in each commit's subject."
)

var (
	errNoStore    = errors.New("there is no beads store here; run this inside one")
	errNoDatabase = errors.New("memories need the Dolt database of bd 0.58 or later, and this store has none")
)

func (p *planner) addHooks(ctx context.Context) {
	if p.Store == nil {
		p.skip(errNoStore)
		return
	}
	plan, err := hooks.PlanInstall(ctx, p.Store)
	if errors.Is(err, hooks.ErrNoWorkTree) {
		p.skip(err)
		return
	}
	p.adopt(plan, err)
}

func (p *planner) removeHooks(ctx context.Context) {
	if p.Store == nil {
		return
	}
	plan, err := hooks.PlanUninstall(ctx, p.Store)
	if !errors.Is(err, hooks.ErrNoWorkTree) {
		p.adopt(plan, err)
	}
}

// adopt makes the hooks' plan part of ours.
func (p *planner) adopt(plan hooks.Plan, err error) {
	if err != nil {
		p.fail(err, "")
		return
	}
	for _, edit := range plan.Edits {
		p.step(action(edit), edit.Path, func(context.Context) error { return edit.Apply() })
	}
	p.note(plan.Notes...)
}

func (p *planner) addMemory(ctx context.Context) {
	bd, text, err := p.memory(ctx)
	switch {
	case err != nil:
		p.skip(err)
	case text != memoryText:
		p.runBd(bd, "remember", memoryText, "--key", memoryKey)
	}
}

func (p *planner) removeMemory(ctx context.Context) {
	bd, text, err := p.memory(ctx)
	switch {
	case errors.Is(err, errNoStore) || errors.Is(err, errNoDatabase): // nowhere for one to be
	case err != nil:
		p.skip(err)
	case text != "":
		p.runBd(bd, "forget", memoryKey)
	}
}

func (p *planner) runBd(bd *bdcli.Client, args ...string) {
	p.step(args[0], memoryKey, func(ctx context.Context) error {
		_, err := bd.Run(ctx, args...)
		return err
	})
}

// memory returns the bd for the store, and what that remembers under our key.
func (h Host) memory(ctx context.Context) (*bdcli.Client, string, error) {
	if h.Store == nil {
		return nil, "", errNoStore
	}
	db, err := h.Store.Database()
	if err != nil {
		return nil, "", err
	}
	if db == nil {
		return nil, "", errNoDatabase
	}
	bd, err := bdcli.Find(h.Env.With(db.Env...))
	if err != nil {
		return nil, "", err
	}
	bd = bd.At(db.Dir)
	kind := bdcli.Dolt
	if db.Proxied {
		kind = bdcli.Proxied
	}
	out, err := bd.Run(ctx, "memories", "--json", kind.ReadOnly())
	if err != nil {
		return nil, "", err
	}
	var reply struct {
		Text string `json:"bd-explore"`
	}
	if err := json.Unmarshal(out, &reply); err != nil {
		return nil, "", fmt.Errorf("read bd's memories: %w", err)
	}
	return bd, reply.Text, nil
}
