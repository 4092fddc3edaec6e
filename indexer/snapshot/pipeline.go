package snapshot

import (
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// Building a segment takes several times the memory of its lines, so the
	// workers share a bound on those. More workers would make smaller segments,
	// and every segment costs every question.
	maxBuilding = 24 << 20
	maxWorkers  = 4
	// minBatch keeps a small store from being split over many segments.
	minBatch = 256 << 10
)

// pipeline numbers lines and builds them into segments, on all cores.
type pipeline struct {
	// saver takes the finished segments. If it is nil they stay in memory.
	saver *appender
	next  Doc
	// batchSize doubles, up to maxBatchSize, when more comes than was expected.
	batchSize, maxBatchSize int
	filling                 *batch
	// idle holds the builders that have no work.
	idle chan *builder
	// jobs holds those since the last finish.
	jobs []*job
	// collectsEarly is set once the pipeline has called collectEarly.
	collectsEarly bool
}

// job is the making of one segment. It has a segment or a panic when it is done,
// unless a job before it has a panic.
type job struct {
	done    chan struct{}
	segment *segment
	panic   *caught
}

// newPipeline returns a pipeline for about expected bytes of lines, numbered from next.
// expected is 0 if that is unknown.
func newPipeline(saver *appender, next Doc, expected int64) *pipeline {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	round := max(workers, 2)
	p := &pipeline{
		saver:        saver,
		next:         next,
		batchSize:    4 * minBatch,
		maxBatchSize: maxBuilding / round,
		filling:      &batch{},
		idle:         make(chan *builder, workers),
	}
	for range workers {
		p.idle <- &builder{}
	}
	if expected > 0 {
		// Equal batches, as many as fill whole rounds, end at the same time.
		batches := (expected/maxBuilding + 1) * int64(round)
		p.batchSize = int(max(expected/batches+1, minBatch))
	}
	return p
}

// builtARound reports whether each worker has had a batch since the last finish.
func (p *pipeline) builtARound() bool { return len(p.jobs) >= cap(p.idle) }

// add copies a line and returns its number.
func (p *pipeline) add(line []byte) Doc {
	doc := p.next
	p.next++
	b := p.filling
	if needed := len(b.text) + len(line); needed > cap(b.text) && len(b.text) > minBatch/8 {
		// This is no small update, so the batch will probably fill.
		room := max(p.batchSize+p.batchSize/16, needed)
		b.text = append(make([]byte, 0, room), b.text...)
	}
	b.add(line)
	if len(b.text) < p.batchSize {
		return doc
	}
	p.dispatch()
	// Two batches are of each size, so that the last is seldom left to work alone.
	if p.builtARound() && len(p.jobs)%2 == 0 && 2*p.batchSize <= p.maxBatchSize {
		p.batchSize *= 2
	}
	return doc
}

// dispatch hands the batch that is filling to a builder, waiting for one to be idle.
func (p *pipeline) dispatch() {
	b := p.filling
	if len(b.ends) == 0 {
		return
	}
	if len(b.text) > maxBuilding/8 && !p.collectsEarly {
		p.collectsEarly = true
		collectEarly()
	}
	base := p.next - Doc(len(b.ends))
	earlier := p.jobs
	j := &job{done: make(chan struct{})}
	p.jobs = append(p.jobs, j)
	u := <-p.idle
	p.filling = u.exchange(b)
	go func() {
		var built *segment
		j.panic = catch(func() { built = u.build(base) })
		// Segments are saved in the order of their numbers.
		if succeeded(earlier) && j.panic == nil {
			j.panic = catch(func() { j.segment = p.keep(built) })
		}
		close(j.done)
		p.idle <- u
	}()
}

// succeeded waits for the jobs, and reports whether each has its segment.
func succeeded(jobs []*job) bool {
	if len(jobs) == 0 {
		return true
	}
	last := jobs[len(jobs)-1]
	<-last.done
	return last.segment != nil
}

// keep takes a segment out of its builder's memory.
func (p *pipeline) keep(built *segment) *segment {
	if p.saver == nil {
		return built.clone()
	}
	return p.saver.add(built)
}

// finish commits and returns the segments of all lines added since it was last
// called. They can be read even if unsaved says why the disk does not have them.
func (p *pipeline) finish() (built []*segment, unsaved error) {
	p.dispatch()
	for _, j := range p.jobs {
		<-j.done
		if j.panic != nil {
			panic(j.panic)
		}
		built = append(built, j.segment)
	}
	p.jobs = nil
	if p.saver != nil {
		unsaved = p.saver.commit()
	}
	return built, unsaved
}

// close waits for the workers, whatever became of their work.
func (p *pipeline) close() {
	succeeded(p.jobs)
	if p.saver != nil {
		p.saver.stop()
	}
	if p.collectsEarly {
		collectAsUsual()
	}
}

// largeBuilds counts the large builds in this process, which has one collector.
var largeBuilds struct {
	sync.Mutex
	count   int
	usualGC int
}

// collectEarly keeps the heap from doubling during a large build. Nearly all of
// its memory is buffers, which cost the collector nothing to keep.
func collectEarly() {
	const largeBuildGC = 30
	largeBuilds.Lock()
	defer largeBuilds.Unlock()
	largeBuilds.count++
	if largeBuilds.count == 1 {
		largeBuilds.usualGC = debug.SetGCPercent(largeBuildGC)
	}
}

// collectAsUsual undoes collectEarly, once every build that called it is over.
func collectAsUsual() {
	largeBuilds.Lock()
	defer largeBuilds.Unlock()
	largeBuilds.count--
	if largeBuilds.count == 0 {
		debug.SetGCPercent(largeBuilds.usualGC)
	}
}
