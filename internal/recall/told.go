package recall

import (
	"os"
	"path/filepath"
	"time"

	"bd-explore/indexer/cache"
)

// told is what one agent has been told. Each topic is an empty file that is named
// by a hash, so nothing can be read from it and no lock is needed.
type told struct {
	dir string
	// agent is a session, or a subagent of one, which has not heard what its parent has.
	agent string
}

// remembered is how long a topic is kept, which is longer than sessions last.
const remembered = 7 * 24 * time.Hour

func (t told) path(topic string) string {
	return filepath.Join(t.dir, cache.Hash(t.agent+"\n"+topic))
}

func (t told) has(topic string) bool {
	_, err := os.Lstat(t.path(topic))
	return err == nil
}

// add reports whether the topic was new and is now noted. Of the hooks that race to add one, as
// two do where Cursor reads Claude Code's settings beside its own, it is true for just one.
func (t told) add(topic string) bool {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return false
	}
	file, err := os.OpenFile(t.path(topic), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	return err == nil && file.Close() == nil
}

// tidy removes what any agent was told long before now.
func (t told) tidy(now time.Time) {
	entries, _ := os.ReadDir(t.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > remembered {
			_ = os.Remove(filepath.Join(t.dir, entry.Name())) // the next tidying tries again
		}
	}
}
