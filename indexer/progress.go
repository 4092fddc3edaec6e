package indexer

import "sync"

// jobSteps is what each job counts for, whether it is of bytes, commits or documents.
const jobSteps = 1000

// progress sums up the jobs of a request, which follow one another or go on at once.
// Neither of its numbers ever falls.
type progress struct {
	// report is nil if no one is watching.
	report func(done, total int64)

	mu          sync.Mutex
	done, total int64
}

// part returns the function by which one more worker tells how far its job has come.
// Another total, or less of it done, is its next job.
func (p *progress) part() func(done, total int64) {
	if p.report == nil {
		return func(int64, int64) {}
	}
	var lastDone, lastTotal, stepsLeft int64
	return func(done, total int64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if total <= 0 {
			return
		}
		if total != lastTotal || done < lastDone {
			p.total += jobSteps
			stepsLeft += jobSteps
		}
		lastDone = done
		lastTotal = total
		left := jobSteps * (total - done) / total
		p.done += stepsLeft - left
		stepsLeft = left
		p.report(p.done, p.total)
	}
}
