package store

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"
	"go.yaml.in/yaml/v3"
)

const (
	metadataFile    = "metadata.json"
	configFile      = "config.yaml"
	largestSettings = 1 << 20 // bytes; bd's own are a few thousand
)

// settings is what we need of metadata.json and config.yaml. A file that does
// not parse counts as empty: history is full of conflict markers.
type settings struct {
	exportPath, jsonlExport   string // the export's name in new and in old bd
	autoExport, stealth       bool
	syncRemote, syncBranch    string
	doltMode, doltDB, doltDir string
}

func parseSettings(metadata, config []byte) settings {
	var s settings
	s.readConfig(config)
	s.readMetadata(metadata)
	return s
}

func (s *settings) readMetadata(data []byte) {
	if len(data) == 0 {
		return
	}
	doc, err := fastjson.ParseBytes(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err != nil {
		return
	}
	s.jsonlExport = string(doc.GetStringBytes("jsonl_export"))
	s.doltDB = string(doc.GetStringBytes("dolt_database"))
	s.doltDir = string(doc.GetStringBytes("dolt_data_dir"))
	if mode := doc.GetStringBytes("dolt_mode"); len(mode) > 0 {
		s.doltMode = string(mode)
	}
}

func (s *settings) readConfig(data []byte) {
	// bd's default file is all comments, and parsing it would be a good part of a query's time.
	var active []byte
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		if text := bytes.TrimSpace(line); len(text) > 0 && text[0] != '#' {
			active = append(active, line...)
		}
	}
	for _, word := range []string{"export", "sync", "no-git-ops", "dolt"} {
		if !bytes.Contains(active, []byte(word)) {
			continue
		}
		var doc yaml.Node
		if yaml.Unmarshal(active, &doc) == nil && len(doc.Content) > 0 {
			s.readMapping("", doc.Content[0])
		}
		return
	}
}

// readMapping takes "export.auto: true" and its nested spelling alike; bd writes both.
func (s *settings) readMapping(prefix string, node *yaml.Node) {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		key, value := prefix+strings.ToLower(node.Content[i].Value), node.Content[i+1]
		if value.Kind != yaml.ScalarNode || value.Tag == "!!null" {
			s.readMapping(key+".", value)
			continue
		}
		on, _ := strconv.ParseBool(value.Value)
		switch key {
		case "export.path":
			s.exportPath = filepath.ToSlash(value.Value)
		case "export.auto":
			s.autoExport = on
		case "no-git-ops":
			s.stealth = on
		case "sync.remote":
			s.syncRemote = value.Value
		case "sync-branch", "sync.branch":
			s.syncBranch = value.Value
		case "dolt.mode":
			s.doltMode = value.Value
		}
	}
}

// AutoExport reports whether bd keeps the export current (export.auto).
func (s *Store) AutoExport() bool { return s.settings().autoExport }

// SyncRemote returns the Dolt remote that bd syncs with (sync.remote), if any.
func (s *Store) SyncRemote() string { return s.settings().syncRemote }

// SyncBranch returns the branch that an older bd commits the export to, if any.
func (s *Store) SyncBranch() string { return s.settings().syncBranch }
