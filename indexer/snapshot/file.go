package snapshot

import (
	"crypto/rand"
	"strings"

	"bd-explore/internal/checked"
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
	// tempPattern matches the names of files that are being written.
	tempPattern = checked.TempPattern
)

func randomName() string { return strings.ToLower(rand.Text()[:12]) }

func appendChecksum(data []byte) []byte { return checked.Seal(data) }

func intact(file []byte) bool { return checked.Unseal(file) != nil }

func readChecked(path string) []byte { return checked.Read(path) }

func writeChecked(path string, data []byte) error { return checked.Write(path, data) }

func replace(path string, data []byte, sync bool) error { return checked.Replace(path, data, sync) }
