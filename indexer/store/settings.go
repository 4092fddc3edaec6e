package store

import (
	"bytes"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"
	"go.yaml.in/yaml/v3"
)

const (
	metadataFile    = "metadata.json"
	configFile      = "config.yaml"
	localConfigFile = "config.local.yaml"
	largestSettings = 1 << 20 // bytes; bd's own are a few thousand
	byteOrderMark   = "\uFEFF"
)

// settings holds the names that a store's settings give its export.
type settings struct {
	exportPath  string // in new bd
	jsonlExport string // in old bd
}

// parseSettings reads a metadata.json and a config.yaml. A file that does not
// parse counts as empty: history is full of conflict markers.
func parseSettings(metadata, config []byte) settings {
	values, _ := parseYAML(config)
	return settings{
		exportPath:  filepath.ToSlash(values.get("export.path")),
		jsonlExport: parseMetadata(metadata).jsonlExport,
	}
}

// metadata is what we need of metadata.json.
type metadata struct {
	present bool
	err     error // why the file does not parse

	jsonlExport string
	backend     string
	mode        string
	database    string
	dataDir     string
	host        string
	port        int
	socket      string
	user        string
	tls         bool
	projectID   string
}

func parseMetadata(data []byte) metadata {
	if data == nil {
		return metadata{}
	}
	doc, err := fastjson.ParseBytes(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	if err != nil {
		return metadata{present: true, err: err}
	}
	text := func(key string) string { return string(doc.GetStringBytes(key)) }
	m := metadata{
		present:     true,
		jsonlExport: text("jsonl_export"),
		backend:     text("backend"),
		mode:        strings.ToLower(text("dolt_mode")),
		database:    text("dolt_database"),
		dataDir:     text("dolt_data_dir"),
		host:        text("dolt_server_host"),
		port:        doc.GetInt("dolt_server_port"),
		socket:      text("dolt_server_socket"),
		user:        text("dolt_server_user"),
		tls:         doc.GetBool("dolt_server_tls"),
		projectID:   text("project_id"),
	}
	if older := text("database"); m.dataDir == "" && filepath.IsAbs(older) {
		m.dataDir = older
	}
	return m
}

// yamlValues holds the scalars and lists of YAML files, each under its keys as
// they were spelt: "export.auto" if flat, and "export" + below + "auto" if nested.
type yamlValues map[string][]string

const below = "\x00"

// parseYAML returns no values, and no error, for a file that has none of the keys that matter to us.
func parseYAML(data []byte) (yamlValues, error) {
	// bd's default file is all comments, and parsing it would be a good part of a query's time.
	var active []byte
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte(byteOrderMark))) {
		text := bytes.TrimSpace(line)
		if len(text) == 0 || text[0] == '#' {
			line = []byte("\n") // which keeps the number of a line that an error names
		}
		active = append(active, line...)
	}
	if !mentionsOurKeys(active) {
		return nil, nil
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(active, &doc); err != nil || len(doc.Content) == 0 {
		return nil, err
	}
	values := yamlValues{}
	values.addMapping("", doc.Content[0])
	return values, nil
}

// mentionsOurKeys reports whether text has the first word of any key that this package asks for.
func mentionsOurKeys(text []byte) bool {
	text = bytes.ToLower(text)
	words := []string{"export", "sync", "no-git-ops", "dolt", "db", "routing", "contributor", "repos", "external_projects"}
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

func (v yamlValues) addMapping(prefix string, node *yaml.Node) {
	if node.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := prefix + strings.ToLower(pair[0].Value)
		switch value := pair[1]; value.Kind {
		case yaml.MappingNode:
			v.addMapping(key+below, value)
		case yaml.SequenceNode:
			v[key] = scalars(value.Content...)
		default:
			v[key] = scalars(value)
		}
	}
}

func scalars(nodes ...*yaml.Node) []string {
	var texts []string
	for _, node := range nodes {
		if node.Kind == yaml.AliasNode {
			node = node.Alias
		}
		if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
			texts = append(texts, node.Value)
		}
	}
	return texts
}

// list returns the values of a dotted key. bd writes both spellings, and
// prefers the flat one, whichever file it is in.
func (v yamlValues) list(key string) []string {
	if flat := v[key]; len(flat) > 0 {
		return flat
	}
	return v[strings.Replace(key, ".", below, 1)]
}

func (v yamlValues) get(key string) string {
	if list := v.list(key); len(list) == 1 {
		return list[0]
	}
	return ""
}

// names returns, in order, the keys directly under a key.
func (v yamlValues) names(parent string) []string {
	var names []string
	for key := range v {
		dotted := strings.ReplaceAll(key, below, ".")
		if name, ok := strings.CutPrefix(dotted, parent+"."); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// settingLines yields the lines of a file, trimmed and numbered from 1, that are neither blank nor a comment.
func settingLines(data []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range strings.Split(strings.TrimPrefix(string(data), byteOrderMark), "\n") {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' && !yield(i+1, line) {
				return
			}
		}
	}
}

// iniValue returns the last value of a key under a heading, in a file like git's config.
func iniValue(data []byte, heading, key string) (found string) {
	var section string
	for _, line := range settingLines(data) {
		line, _, _ = strings.Cut(line, "#")
		name, value, _ := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		if strings.HasPrefix(name, "[") {
			section = name
		} else if strings.EqualFold(section, heading) && strings.EqualFold(name, key) {
			found = strings.TrimSpace(value)
		}
	}
	return found
}

func isTrue(value string) bool {
	on, _ := strconv.ParseBool(value)
	return on
}
