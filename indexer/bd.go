package indexer

import (
	"bytes"
	"context"
	"fmt"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bdcli"
	"bd-explore/query/answer"
)

// bdExport is the source that is a database, read by running bd.
type bdExport struct {
	*Indexer
	// dir is the .beads directory to run bd on.
	dir string
	// fingerprint changes with every write, if there is one.
	fingerprint func() (string, bool)
}

func (b bdExport) state(snap *snapshot.Snapshot) *State {
	return b.newState(snap, answer.Snapshot{Source: answer.FromDatabase})
}

func (b bdExport) known() *State {
	fingerprint, _ := b.fingerprint()
	if snap := b.recall(exportMemo, fingerprint); snap != nil {
		return b.state(snap)
	}
	return nil
}

func (b bdExport) present(ctx context.Context) (*State, error) {
	if state := b.known(); state != nil {
		return state, nil
	}
	before, _ := b.fingerprint()
	var exported bytes.Buffer
	bd, err := bdcli.Find(b.env)
	if err == nil {
		err = bd.Export(ctx, b.dir, bdcli.Dolt, &exported)
	}
	if err != nil {
		return nil, fmt.Errorf("read bd's database in %s: %w", b.dir, err)
	}
	key, err := b.readExport(&exported, int64(exported.Len()))
	if err != nil {
		return nil, fmt.Errorf("read bd's database: %w", err)
	}
	snap, err := b.readable(key)
	if err != nil {
		return nil, fmt.Errorf("read bd's database: %w", err)
	}
	if after, _ := b.fingerprint(); after != before {
		before = ""
	}
	b.remember(exportMemo, memo{fingerprint: before, key: key})
	return b.state(snap), nil
}
