package bdcli

import (
	"fmt"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

func TestEachBdIsSyncedInItsOwnWay(t *testing.T) {
	g := gittest.Scratch(t)
	for bd, want := range map[string]string{
		`[ "$2" != --full ]`:                       "[sync]",
		`echo "--full   Full sync"`:                "[sync --full]",
		`echo "--dry-run   Deprecated: no-op"`:     "[dolt pull dolt push]",
		`echo 'unknown command "sync"' >&2; false`: "[dolt pull dolt push]",
	} {
		if got := fmt.Sprint(client(t, g, script(t, g, "bin", bd)).SyncCommands(t.Context())); got != want {
			t.Errorf("%s: got %s, want %s", bd, got, want)
		}
	}
}
