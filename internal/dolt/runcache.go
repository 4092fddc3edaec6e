package dolt

import (
	"bytes"
	"os"
	"path/filepath"

	"bd-explore/internal/checked"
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
		r, err := openRun(filepath.Join(j.cacheDir, name))
		if err != nil {
			return
		}
		if r.Start != start || !j.endsRun(r) {
			r.table.Close()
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
		r.table.Close()
	}
	j.runs = j.runs[:keep]
}

// setTail makes the run of what follows the saved ones. If that is long it saves
// the run, to spare the next reader the scan. Failing to is no error.
func (j *journal) setTail(tail stretch, places []place) {
	if j.cacheDir == "" || tail.End-tail.Start <= maxUnsavedTail {
		j.tail, _ = newRun(tail, places)
		return
	}
	level := 0
	if len(j.runs) > 0 && tail.End-j.runs[0].End <= maxSmallRun {
		level = 1
	}
	for i := len(j.runs) - 1; i >= level; i-- {
		earlier, err := j.runs[i].places()
		if err != nil {
			os.Remove(filepath.Join(j.cacheDir, runNames[0]))
			j.tail, _ = newRun(tail, places)
			return
		}
		places = append(places, earlier...)
		tail.Start = j.runs[i].Start
		j.dropRuns(i)
	}
	var content []byte
	j.tail, content = newRun(tail, places)
	_ = checked.Replace(filepath.Join(j.cacheDir, runNames[level]), content, false)
}
