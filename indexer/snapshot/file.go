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
	turnSuffix       = ".turn"
	noteSuffix       = ".note"
	docNoteSuffix    = ".docnote"
	manifestSuffix   = ".snap"
)

func randomName() string { return strings.ToLower(rand.Text()[:12]) }
