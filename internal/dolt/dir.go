package dolt

import (
	"context"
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

// Folder is the Place of a database on this machine: the directory that holds its .dolt.
type Folder string

func (f Folder) nomsDir() string { return filepath.Join(string(f), ".dolt", "noms") }

// Fingerprint includes the branch, which changes without a write to the chunks.
func (f Folder) Fingerprint(context.Context) (string, error) {
	chunks, err := fingerprint(f.nomsDir())
	branch, _ := f.checkedOut() // Open says what is wrong with it
	return fmt.Sprint(f, " ", branch, " ", chunks), err
}

// Open spares the next call from reading the whole journal.
func (f Folder) Open(_ context.Context, cacheDir string) (*DB, error) {
	db, err := openDir(f.nomsDir(), cacheDir)
	if err != nil {
		return nil, err
	}
	if db.Head, err = f.checkedOut(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

const maxOpenTries = 10

// openDir opens the chunk store in a .dolt/noms directory, which Dolt may be
// writing to. If there is none, the error matches fs.ErrNotExist.
func openDir(nomsDir, cacheDir string) (*DB, error) {
	// What looks like damage may be a writer at work. It is damage if it stays while the files do.
	failedAt := ""
	for try := 1; ; try++ {
		db, err := tryOpenDir(nomsDir, cacheDir)
		if !errors.Is(err, ErrDamaged) && !errors.Is(err, errReplaced) {
			return db, err
		}
		now, _ := fingerprint(nomsDir)
		if now == failedAt || try == maxOpenTries {
			return nil, err
		}
		failedAt = now
	}
}

var errReplaced = errors.New("the Dolt database's files were replaced while it was being opened")

func tryOpenDir(nomsDir, cacheDir string) (*DB, error) {
	before, err := readManifest(Dir(nomsDir))
	if err != nil {
		return nil, err
	}
	cs := newChunkStore()
	err = cs.openFiles(nomsDir, before, cacheDir)
	if err == nil {
		err = checkSameFiles(nomsDir, before)
	}
	return cs.database(err)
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

// openFiles opens every file at once, since an open file outlives its removal.
// Chunks move only from the new generation to the old, whose manifest is therefore read second.
func (cs *chunkStore) openFiles(nomsDir string, m manifest, cacheDir string) error {
	cs.addFiles(Dir(nomsDir), m)
	oldDir := Dir(filepath.Join(nomsDir, "oldgen"))
	old, err := readManifest(oldDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	cs.addFiles(oldDir, old)
	for _, file := range cs.files {
		if err := file.open(); err != nil {
			return err
		}
	}
	if cs.ghosts, err = readGhosts(nomsDir); err != nil {
		return err
	}
	return cs.findRoot(Dir(nomsDir), m, cacheDir)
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

// CheckJournal gives ErrDamaged unless the journal, if there is one, is whole
// records up to its end. Dolt cuts off anything else when it opens the database,
// even to read. The records may be of a kind that we do not know.
func (f Folder) CheckJournal() error {
	nomsDir := f.nomsDir()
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

// fingerprint changes with every write to the chunk store in a .dolt/noms directory.
func fingerprint(nomsDir string) (string, error) {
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

// checkedOut gives the branch on which a session starts.
func (f Folder) checkedOut() (string, error) {
	text, err := disk.ReadFile(filepath.Join(string(f), ".dolt", "repo_state.json"))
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
