package store

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Where Dolt keeps its data within .beads.
const (
	embeddedDir = "embeddeddolt"
	serverDir   = "dolt"
)

// Database is a Dolt database of bd's.
type Database struct {
	Dir    string // the .beads directory to run bd on
	Server bool   // a Dolt server holds it, so no file tells when it changes

	manifests []string
}

// Database returns the Dolt database, or nil if there is none, as in a fresh
// clone. A linked worktree without one of its own shares the main checkout's.
func (s *Store) Database() *Database {
	if s.File != "" || s.refused != nil {
		return nil
	}
	if db := s.ownDatabase(); db != nil {
		return db
	}
	if main := s.mainStore(); main != nil {
		defer func() { _ = main.Close() }()
		if main.refused == nil {
			return main.ownDatabase()
		}
	}
	return nil
}

// mainStore returns the store of the main checkout, if s is in a linked worktree.
func (s *Store) mainStore() *Store { return finder{s.env}.inMainCheckout([]*Store{s}) }

func (s *Store) ownDatabase() *Database {
	config := s.settings()
	server := strings.Contains(strings.ToLower(config.doltMode), "server") ||
		isOn(s.env.Get("BEADS_DOLT_SERVER_MODE")) || isOn(s.env.Get("BEADS_DOLT_SHARED_SERVER"))
	// The settings come with a clone, but bd writes .local_version only where it has run.
	if server && (exists(s.Dir, ".local_version") || filepath.IsAbs(config.doltDir) && isDir(config.doltDir)) {
		return &Database{Dir: s.Dir, Server: true}
	}
	if manifests := s.manifests(config.doltDB); len(manifests) > 0 {
		return &Database{Dir: s.Dir, Server: server, manifests: manifests}
	}
	if isDir(s.Dir, serverDir) && !hasSQLite(s.Dir) {
		return &Database{Dir: s.Dir, Server: true}
	}
	return nil
}

func isOn(value string) bool { return value == "1" || strings.EqualFold(value, "true") }

// manifests returns the manifest of the named embedded database, or else of every one there is.
func (s *Store) manifests(name string) []string {
	manifest := func(db string) string { return filepath.Join(s.Dir, embeddedDir, db, ".dolt", "noms", "manifest") }
	if filepath.IsLocal(name) && exists(manifest(name)) {
		return []string{manifest(name)}
	}
	var all []string
	databases, _ := os.ReadDir(filepath.Join(s.Dir, embeddedDir))
	for _, db := range databases {
		if exists(manifest(db.Name())) {
			all = append(all, manifest(db.Name()))
		}
	}
	return all
}

// Fingerprint returns a text that changes with every write to the database, and
// whether there is one. It hashes the manifest, whose times even a read changes.
func (d *Database) Fingerprint() (string, bool) {
	if d.Server || len(d.manifests) == 0 {
		return "", false
	}
	h := sha256.New()
	for _, manifest := range d.manifests {
		data, err := os.ReadFile(manifest)
		if err != nil || len(data) == 0 {
			return "", false
		}
		h.Write(data)
	}
	return hex.EncodeToString(h.Sum(nil)[:16]), true
}

// HasSQLite reports whether the store has the SQLite database of an older bd, or of br.
func (s *Store) HasSQLite() bool {
	if s.File != "" || s.refused != nil {
		return false
	}
	main := s.inMainCheckout()
	return hasSQLite(s.Dir) || main != "" && hasSQLite(main)
}

func hasSQLite(dir string) bool {
	files, _ := os.ReadDir(dir)
	inStore := filepath.Base(dir) == dirName // elsewhere a .db could be anything
	return slices.ContainsFunc(files, func(f os.DirEntry) bool {
		return f.Name() == "beads.db" || inStore && strings.HasSuffix(f.Name(), ".db")
	})
}

// Stealth reports whether the store is meant to stay out of git, as
// `bd init --stealth` arranges by a setting and by a line in info/exclude.
func (s *Store) Stealth() bool {
	if s.settings().stealth || s.Repo == nil {
		return s.settings().stealth
	}
	exclude, _ := os.ReadFile(filepath.Join(s.Repo.CommonDir, "info", "exclude"))
	for line := range strings.Lines(string(exclude)) {
		if pattern := strings.Trim(strings.TrimPrefix(line, "**"), "/ \r\n"); pattern == dirName || pattern == s.Rel {
			return true
		}
	}
	return false
}
