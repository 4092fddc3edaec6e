package dolt

import (
	"fmt"
	"io"
	"strings"
)

const (
	manifestName    = "manifest"
	manifestVersion = "5"
	storageFormat   = "__DOLT__"
	maxManifestSize = 1 << 20
	journalName     = "vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv"
)

// manifest lists the files of one generation of chunks. Its text is
//
//	version:format:lock:root:gc generation[:file name:chunk count]...
type manifest struct {
	root       Hash // Behind the journal's for as long as a writer stays open.
	generation Hash // Changes with each garbage collection.
	hasJournal bool
	files      []string // Table files and archives, the latter without their suffix.
}

func readManifest(files Files) (manifest, error) {
	file, err := files.Open(manifestName)
	if err != nil {
		return manifest{}, err
	}
	defer file.Close()
	if file.Size() > maxManifestSize {
		return manifest{}, damaged("the manifest has %d bytes", file.Size())
	}
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		return manifest{}, fmt.Errorf("read Dolt's manifest: %w", err)
	}
	return parseManifest(string(text))
}

func parseManifest(text string) (manifest, error) {
	const header = 5
	fields := strings.Split(strings.TrimSpace(text), ":")
	if len(fields) < 2 {
		return manifest{}, damaged("the manifest is cut short")
	}
	if fields[0] != manifestVersion || fields[1] != storageFormat {
		return manifest{}, unsupported("manifest version %.20q, format %.20q", fields[0], fields[1])
	}
	if len(fields) < header || (len(fields)-header)%2 != 0 {
		return manifest{}, damaged("the manifest is cut short")
	}

	var m manifest
	var err error
	if m.root, err = ParseHash(fields[3]); err != nil {
		return manifest{}, damaged("the manifest's root is not a hash")
	}
	if m.generation, err = ParseHash(fields[4]); err != nil {
		return manifest{}, damaged("the manifest's generation is not a hash")
	}
	for i := header; i < len(fields); i += 2 {
		name := fields[i]
		// This also keeps a name from being a path to somewhere else.
		if _, err := ParseHash(name); err != nil {
			return manifest{}, damaged("the manifest names the file %.40q", name)
		}
		if name == journalName {
			m.hasJournal = true
		} else {
			m.files = append(m.files, name)
		}
	}
	return m, nil
}
