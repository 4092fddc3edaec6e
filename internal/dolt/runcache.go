package dolt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"bd-explore/internal/disk"
)

// The cache directory holds up to two runs: a large one from the start of the
// journal, and a small one that follows it. Saving the tail rewrites only the
// small one, until that has grown enough to be merged into the large one.
//
// Each file is checked against the journal when it is loaded, so processes may
// replace them in any order, and a crash needs no care.
var runNames = [...]string{"journal-offsets-0", "journal-offsets-1"}

const (
	// maxUnsavedTail is how much journal costs about as much to scan as a small run costs to save.
	maxUnsavedTail = 256 << 10
	// maxSmallRun is how much journal the small run may cover.
	maxSmallRun = 16 << 20
)

// loadRuns opens the saved runs that describe this journal.
func (j *journal) loadRuns() {
	if j.cacheDir == "" {
		return
	}
	start := int64(0)
	for _, name := range runNames {
		file, err := Dir(j.cacheDir).Open(name)
		if err != nil {
			return
		}
		r, err := openRun(file)
		if err != nil || r.Start != start || !j.endsRun(r) {
			file.Close()
			return
		}
		j.runs = append(j.runs, r)
		start = r.End
	}
}

// endsRun reports whether the journal has the run's last record where the run ends.
func (j *journal) endsRun(r *run) bool {
	last, err := readSpan(j.file, r.End-rootRecordSize, rootRecordSize)
	return err == nil && bytes.Equal(last, r.Last[:])
}

// dropRuns closes all runs but the first few.
func (j *journal) dropRuns(keep int) {
	for _, r := range j.runs[keep:] {
		r.file.Close()
	}
	j.runs = j.runs[:keep]
}

// saveTail spares the next reader a long tail. Failing to is no error.
func (j *journal) saveTail() {
	if j.cacheDir == "" || j.tail.End-j.tail.Start <= maxUnsavedTail {
		return
	}
	level := 0
	if len(j.runs) > 0 && j.tail.End-j.runs[0].End <= maxSmallRun {
		level = 1
	}
	if merged := j.runs[level:]; len(merged) > 0 {
		entries := bytes.Clone(j.tail.entries)
		for _, r := range merged {
			var err error
			if entries, err = r.appendEntries(entries); err != nil {
				os.Remove(filepath.Join(j.cacheDir, runNames[0]))
				return
			}
		}
		j.tail = newRun(merged[0].Start, j.tail.End, j.tail.Last, entries)
		j.dropRuns(level)
	}
	_ = saveRun(j.tail, j.cacheDir, runNames[level])
}

// saveRun does not wait for the disk: what a crash damages fails its checksum.
func saveRun(r *run, dir, name string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, name+".*.tmp")
	if err != nil {
		return err
	}
	_, headErr := file.Write(r.encodeHead())
	_, entriesErr := file.Write(r.entries)
	err = errors.Join(headErr, entriesErr, file.Close())
	if err == nil {
		err = disk.Rename(file.Name(), filepath.Join(dir, name))
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}
