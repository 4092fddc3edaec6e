package snapshot

import (
	"crypto/rand"
	"strings"
)

// The names of files and directories, which doc.go describes.
const (
	currentName      = "current"
	lockName         = "lock"
	manifestsName    = "snapshots"
	generationPrefix = "gen-"
	docNoteSuffix    = ".docnote"
	manifestSuffix   = ".snap"
)

// TurnSuffix ends the names of the caller's own locks, which Clear leaves.
const TurnSuffix = ".turn"

func newGenerationName() string { return generationPrefix + strings.ToLower(rand.Text()[:12]) }
