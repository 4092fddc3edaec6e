package dolt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/disk"
)

const maxOpenTries = 10

// OpenDir opens the chunk store in a .dolt/noms directory, which Dolt may be
// writing to. If there is none, the error matches fs.ErrNotExist.
//
// Unless cacheDir is "", OpenDir keeps files there that spare the next call
// from reading the whole journal. Each database needs its own cacheDir.
func OpenDir(nomsDir, cacheDir string) (*DB, error) {
	// What looks like damage may be a writer at work. It is damage if it stays while the files do.
	failedAt := ""
	for try := 1; ; try++ {
		db, err := tryOpenDir(nomsDir, cacheDir)
		if !errors.Is(err, ErrDamaged) && !errors.Is(err, errReplaced) {
			return db, err
		}
		fingerprint, _ := Fingerprint(nomsDir)
		if fingerprint == failedAt || try == maxOpenTries {
			return nil, err
		}
		failedAt = fingerprint
	}
}

var errReplaced = errors.New("the Dolt database's files were replaced while it was being opened")

func tryOpenDir(nomsDir, cacheDir string) (*DB, error) {
	before, err := readManifest(Dir(nomsDir))
	if err != nil {
		return nil, err
	}
	db := newDB()
	err = db.openDir(nomsDir, before, cacheDir)
	if err == nil {
		err = checkSameFiles(nomsDir, before)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// checkSameFiles catches a garbage collection, which starts a new journal under the old name.
func checkSameFiles(nomsDir string, before manifest) error {
	after, err := readManifest(Dir(nomsDir))
	if err != nil {
		return err
	}
	if after.generation != before.generation || after.hasJournal != before.hasJournal || !slices.Equal(after.files, before.files) {
		return errReplaced
	}
	return nil
}

// openDir opens every file at once, since an open file outlives its removal.
// Chunks move only from the new generation to the old, whose manifest is therefore read second.
func (db *DB) openDir(nomsDir string, m manifest, cacheDir string) error {
	db.addFiles(Dir(nomsDir), m)
	oldDir := Dir(filepath.Join(nomsDir, "oldgen"))
	old, err := readManifest(oldDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	db.addFiles(oldDir, old)
	for _, file := range db.files {
		if err := file.open(); err != nil {
			return err
		}
	}
	if db.ghosts, err = readGhosts(nomsDir); err != nil {
		return err
	}
	return db.readRoot(Dir(nomsDir), m, cacheDir)
}

// readGhosts reads the list that dolt clone --depth leaves, if there is one.
func readGhosts(nomsDir string) (map[Hash]bool, error) {
	text, err := disk.ReadFile(filepath.Join(nomsDir, "ghostObjects.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	ghosts := map[Hash]bool{}
	for line := range strings.FieldsSeq(string(text)) {
		hash, err := ParseHash(line)
		if err != nil {
			return nil, damaged("ghostObjects.txt has the line %.40q", line)
		}
		ghosts[hash] = true
	}
	return ghosts, err
}

// Ghosts counts the commits that a shallow clone left behind.
func (db *DB) Ghosts() int { return len(db.ghosts) }

// CheckJournal gives ErrDamaged unless the journal in a .dolt/noms directory, if
// there is one, is whole records up to its end. Dolt cuts off anything else when it
// opens the database, even to read. The records may be of a kind that we do not know.
func CheckJournal(nomsDir string) error {
	file, err := Dir(nomsDir).Open(journalName)
	if errors.Is(err, fs.ErrNotExist) {
		if m, _ := readManifest(Dir(nomsDir)); m.hasJournal {
			return errNoJournal
		}
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	for records := newScanner(file, 0); records.offset < file.Size(); {
		offset := records.offset
		data, err := records.next()
		if err != nil {
			return err
		}
		if _, ok := cutChecksum(data); !ok || len(data) < lengthSize+checksumSize {
			return errUnreadableFrom(offset)
		}
	}
	return nil
}

// Fingerprint gives a string that changes with every write to the chunk store
// in a .dolt/noms directory. Take it before OpenDir, so that a write in between
// makes the fingerprint look old rather than the data look new.
func Fingerprint(nomsDir string) (string, error) {
	text, err := disk.ReadFile(filepath.Join(nomsDir, manifestName))
	if err != nil {
		return "", err
	}
	// A running server appends to the journal and leaves the manifest alone.
	journalSize := int64(0)
	info, err := os.Stat(filepath.Join(nomsDir, journalName))
	if err == nil {
		journalSize = info.Size()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return fmt.Sprintf("%s+%d", hashOf(text), journalSize), nil
}

// NomsDir gives the place of the chunk store in a database's directory.
func NomsDir(databaseDir string) string { return filepath.Join(databaseDir, ".dolt", "noms") }

// CheckedOut gives the branch on which a session starts in a database's directory.
func CheckedOut(databaseDir string) (string, error) {
	text, err := disk.ReadFile(filepath.Join(databaseDir, ".dolt", "repo_state.json"))
	if err != nil {
		return "", err
	}
	var state struct {
		Head string `json:"head"`
	}
	if err := json.Unmarshal(text, &state); err != nil {
		return "", damaged("repo_state.json: %v", err)
	}
	branch, ok := strings.CutPrefix(state.Head, branchPrefix)
	if !ok {
		return "", unsupported("repo_state.json has the head %q", state.Head)
	}
	return branch, nil
}
