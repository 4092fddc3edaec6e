package indexer

import "sync"

// progress sums up pieces of work that go on at once. One that has ended leaves the
// sum, since the next counts something else: bytes, commits or documents.
type progress struct {
	// report is nil if no one is watching.
	report func(done, total int64)

	mu          sync.Mutex
	done, total int64
}

// part returns the function by which one more piece of work tells how far it has come.
func (p *progress) part() func(done, total int64) {
	if p.report == nil {
		return func(int64, int64) {}
	}
	var lastDone, lastTotal int64
	return func(done, total int64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done += done - lastDone
		p.total += total - lastTotal
		lastDone = done
		lastTotal = total
		p.report(p.done, p.total)
		if done >= total {
			p.done -= done
			p.total -= total
			lastDone = 0
			lastTotal = 0
		}
	}
}
