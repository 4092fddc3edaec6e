package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/dolt"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

// Where Dolt keeps its data within .beads.
const (
	embeddedDir = "embeddeddolt"
	serverDir   = "dolt"
)

const (
	defaultDatabase  = "beads"
	databaseVariable = "BEADS_DOLT_SERVER_DATABASE" // bd obeys it in embedded mode too
)

// Database is a Dolt database of bd's.
type Database struct {
	Dir     string // the .beads directory to run bd on
	Server  bool   // bd reaches it through a Dolt server
	Proxied bool   // and through its own proxy, where it refuses --readonly

	// Path is the directory that holds .dolt. It is "" unless the files there
	// are known to be the ones that bd's engine or server uses.
	Path string
	// Elsewhere says why Path is "", as a clause: "its Dolt server is on host db1".
	Elsewhere string

	// Env holds the NAME=value entries that lead bd to this database.
	Env []string

	// connect is nil unless there is a server to ask in place of the files. It is called once.
	connect    func(context.Context) (*dolt.Server, error)
	connecting sync.Once
	server     *dolt.Server
	refusal    error
}

// Place returns where the database is read: its files, or else its server. An
// error says, as a clause, why only bd can read it.
func (db *Database) Place(ctx context.Context) (dolt.Place, error) {
	if db.Path != "" {
		return dolt.Folder(db.Path), nil
	}
	if db.connect == nil {
		return nil, errors.New(db.Elsewhere)
	}
	db.connecting.Do(func() { db.server, db.refusal = db.connect(ctx) })
	if db.refusal != nil {
		return nil, fmt.Errorf("%s, and cannot be asked: %w", db.Elsewhere, db.refusal)
	}
	return db.server, nil
}

// NeedsBd reports whether there is a database that only bd can read, which is slow each time.
func (s *Store) NeedsBd(ctx context.Context) bool {
	db, _ := s.Database() // its error is for whoever reads the database
	if db == nil {
		return false
	}
	_, err := db.Place(ctx)
	return err != nil
}

// Close ends the connections to the server, if there are any.
func (db *Database) Close() error {
	if db.server == nil {
		return nil
	}
	return db.server.Close()
}

// Bd returns the bd to ask about what we cannot read of the database. It refuses
// if bd would change the files, as it does to a damaged journal even with --readonly.
func (db *Database) Bd(env environ.Env) (*bdcli.Client, error) {
	if db.Path != "" {
		if err := dolt.Folder(db.Path).CheckJournal(); err != nil {
			return nil, fmt.Errorf("not run, since it would try to repair the files (%w); copy %s before you next run bd", err, db.Path)
		}
	}
	return bdcli.Find(env.With(db.Env...))
}

// Database returns the Dolt database that bd opens for this store, or nil if
// there is none, as in a fresh clone. Where the settings do not tell which
// database that is, it returns an error and never another one.
func (s *Store) Database() (*Database, error) { return s.database() }

func (s *Store) findDatabase() (*Database, error) {
	home := s.home()
	if home.File != "" || home.refused != nil {
		return nil, nil
	}
	db, err := locator{home}.ownDatabase()
	if db == nil {
		return nil, err
	}
	s.closeWith(db)
	db.Dir = home.Dir
	db.Env = append(db.Env, "BEADS_DIR="+home.Dir, databaseVariable+"="+home.config().env.Get(databaseVariable))
	if s.Via != "" && !db.Server {
		db.Env = append(db.Env, "BD_DOLT_SHARED_SERVER=false")
	}
	return db, nil
}

// A locator applies the settings in a store's Dir, to find its database.
type locator struct{ *Store }

func (l locator) ownDatabase() (*Database, error) {
	c := l.config()
	switch {
	case c.metadata.err != nil && (hasDoltDir(l.Dir) || l.bdHasRun()):
		return nil, fmt.Errorf("cannot tell which database bd uses, since %s is not valid JSON; repair the file, or restore it from git",
			filepath.Join(l.Dir, metadataFile))
	case !l.ownsDolt():
		return nil, nil
	case !isFileName(c.databaseName()):
		return nil, fmt.Errorf("%q cannot be the name of a database; correct %s", c.databaseName(), l.whatNamesDatabase())
	case c.metadata.mode == "proxied-server":
		return l.proxiedDatabase()
	case c.namesServer():
		return l.servedDatabase()
	case c.sharesServer() && l.Via == "": // bd opens the store that it routes to without this setting
		return l.servedDatabase()
	}
	return l.embeddedDatabase()
}

// UsesDolt reports whether the project's beads live in Dolt, whether or not
// this clone has the database.
func (s *Store) UsesDolt() bool { return s.File == "" && s.home().ownsDolt() }

func (s *Store) ownsDolt() bool {
	c := s.config()
	switch m := c.metadata; {
	case m.backend != "":
		return m.backend == "dolt"
	case m.mode != "" || m.database != "" || isDir(s.Dir, embeddedDir):
		return true
	}
	// The settings may predate Dolt, and the user's own apply to every project.
	return (isDir(s.Dir, serverDir) || c.usesServer() && s.bdHasRun()) && !hasSQLite(s.Dir)
}

func (l locator) embeddedDatabase() (*Database, error) {
	root := filepath.Join(l.Dir, embeddedDir)
	name := l.config().databaseName()
	if !l.config().metadata.present {
		name = defaultDatabase
	}
	// bd's engine allows neither character in a name.
	name = strings.ReplaceAll(strings.ReplaceAll(name, "-", "_"), ".", "_")
	path, err := l.databaseIn(root, name)
	switch {
	case err != nil:
		return nil, err
	case path != "":
		return &Database{Path: path}, nil
	case !isDir(root) && isDir(l.Dir, serverDir) && !hasSQLite(l.Dir):
		return l.oldEmbeddedDatabase()
	}
	return nil, l.errIfOthersIn(root, name)
}

// oldEmbeddedDatabase returns that of bd 0.50 to 0.55, which kept it where later ones keep a server's.
func (l locator) oldEmbeddedDatabase() (*Database, error) {
	root := filepath.Join(l.Dir, serverDir)
	name := l.config().databaseName()
	path, err := l.databaseIn(root, name)
	if path == "" {
		return nil, cmp.Or(err, l.errIfOthersIn(root, name))
	}
	return &Database{Path: path}, nil
}

// databaseIn returns the directory of the named database, or "" if root has none such.
func (l locator) databaseIn(root, name string) (string, error) {
	path := filepath.Join(root, name)
	manifest, err := l.resolve(manifestOf(path))
	if err == nil {
		_, err = os.Stat(manifest)
	}
	switch {
	case err == nil:
		return path, nil
	case errors.Is(err, fs.ErrPermission), errors.Is(err, gitrepo.ErrEscapes):
		return "", fmt.Errorf("open bd's database: %w", err)
	}
	return "", nil
}

func manifestOf(database string) string { return filepath.Join(database, ".dolt", "noms", "manifest") }

// errIfOthersIn tells a root that lacks the named database from one that has none yet.
func (l locator) errIfOthersIn(root, name string) error {
	var others []string
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if exists(manifestOf(filepath.Join(root, entry.Name()))) {
			others = append(others, entry.Name())
		}
	}
	if len(others) == 0 {
		return nil
	}
	return fmt.Errorf("bd would use the database %q, but %s holds only %q; name the right one in %s",
		name, root, others, l.whatNamesDatabase())
}

// whatNamesDatabase says, for a message, where the database's name is set.
func (l locator) whatNamesDatabase() string {
	if l.redirectedFrom == "" && l.config().env.Get(databaseVariable) != "" {
		return databaseVariable
	}
	return "dolt_database in " + filepath.Join(cmp.Or(l.redirectedFrom, l.Dir), metadataFile)
}

func (c *config) databaseName() string {
	return cmp.Or(c.env.Get(databaseVariable), c.metadata.database, defaultDatabase)
}

// selectsAnotherDatabase reports whether bd is sent past the database that metadata.json names.
func (c *config) selectsAnotherDatabase() bool {
	return c.metadata.database != "" && c.databaseName() != c.metadata.database
}

func isFileName(name string) bool {
	return filepath.IsLocal(name) && name != "." && filepath.Base(name) == name
}

func hasDoltDir(dir string) bool { return isDir(dir, embeddedDir) || isDir(dir, serverDir) }

// HasSQLite reports whether the store has the SQLite database of an older bd, or of br.
func (s *Store) HasSQLite() bool {
	home := s.home()
	return home.File == "" && home.refused == nil && hasSQLite(home.Dir)
}

func hasSQLite(dir string) bool {
	files, _ := os.ReadDir(dir)
	inStore := filepath.Base(dir) == dirName // elsewhere a .db could be anything
	return slices.ContainsFunc(files, func(f os.DirEntry) bool {
		return f.Name() == "beads.db" || inStore && strings.HasSuffix(f.Name(), ".db")
	})
}
