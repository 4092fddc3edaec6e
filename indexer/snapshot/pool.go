package snapshot

import (
	"bytes"
	"cmp"
	"path/filepath"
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
	// Nearly all of that memory is buffers, which cost the collector nothing to
	// keep. So a large build collects early rather than letting the heap double.
	largeBuildGC = 30
)

// minBatch keeps a small store from being split over many segments.
const minBatch = 256 << 10

// pool numbers lines and builds them into segments, on all cores.
type pool struct {
	// dir is where segments are saved; "" keeps them in memory.
	dir       string
	next      Doc
	batchSize int
	// maxBatchSize is how far batches grow when more comes than was expected.
	maxBatchSize int
	current      *batch
	// idle holds the builders that have no work.
	idle    chan *builder
	running sync.WaitGroup
	jobs    []*job
	// usualGC is the collector's setting, if the pool has changed it.
	usualGC int
	// unsaved is why a finished segment is in memory although dir is set.
	unsaved error
}

type job struct {
	segment         *segment
	failed, unsaved error
}

// start readies the pool for about expected bytes of lines, numbered from next.
func (p *pool) start(dir string, next Doc, expected int64) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	p.dir, p.next, p.idle = dir, next, make(chan *builder, workers)
	for range workers {
		p.idle <- &builder{}
	}
	if expected == 0 {
		p.batchSize = 4 * minBatch
		p.maxBatchSize = maxBuilding / max(workers, 2)
		return
	}
	// Equal batches, as many as fill whole rounds, end at the same time.
	batches := (expected/maxBuilding + 1) * int64(max(workers, 2))
	p.batchSize = int(max(expected/batches+1, minBatch))
	p.maxBatchSize = maxBuilding / max(workers, 2)
}

// builtARound reports whether each worker has had a batch since the last finish.
func (p *pool) builtARound() bool { return len(p.jobs) > 0 && len(p.jobs) >= cap(p.idle) }

// add copies a line and returns its number.
func (p *pool) add(line []byte) Doc {
	if p.current == nil {
		p.current = &batch{}
	}
	if b := p.current; len(b.text)+len(line) > cap(b.text) && len(b.text) > minBatch/8 {
		// This is no small update, so the batch will probably fill.
		b.text = append(make([]byte, 0, max(p.batchSize+p.batchSize/16, len(b.text)+len(line))), b.text...)
	}
	p.current.add(line)
	if p.next++; len(p.current.text) >= p.batchSize {
		p.dispatch()
		if p.builtARound() && p.batchSize < p.maxBatchSize {
			p.batchSize = min(2*p.batchSize, p.maxBatchSize)
		}
	}
	return p.next - 1
}

// dispatch hands the current batch to a builder, waiting for one to be idle.
func (p *pool) dispatch() {
	b := p.current
	if b == nil || len(b.ends) == 0 {
		return
	}
	if len(b.text) > maxBuilding/8 && p.usualGC == 0 {
		p.usualGC = debug.SetGCPercent(largeBuildGC)
	}
	count := Doc(len(b.ends))
	j := &job{segment: &segment{base: p.next - count, count: count}}
	p.jobs = append(p.jobs, j)
	u := <-p.idle
	// The builder's last batch is done with, so its memory serves for the next.
	if p.current, u.last = u.last, b; p.current != nil {
		p.current.text, p.current.ends = p.current.text[:0], p.current.ends[:0]
	}
	p.running.Go(func() {
		defer func() { p.idle <- u }()
		j.failed = guard(func() error {
			data, err := u.build(b)
			if err != nil {
				return err
			}
			if j.segment.size, j.segment.weight = len(data), weigh(data, j.segment.base, count); p.dir != "" {
				j.unsaved = j.segment.save(filepath.Join(p.dir, randomName()+segmentSuffix), data)
			}
			if j.segment.path == "" {
				j.segment.data = bytes.Clone(data)
			}
			return nil
		})
	})
}

// close waits for the workers, whatever became of their work.
func (p *pool) close() {
	if p.running.Wait(); p.usualGC != 0 {
		debug.SetGCPercent(p.usualGC)
	}
}

// finish returns the segments of all lines added since it was last called.
func (p *pool) finish() (built []*segment, err error) {
	p.dispatch()
	p.running.Wait()
	for _, j := range p.jobs {
		built, err, p.unsaved = append(built, j.segment), cmp.Or(err, j.failed), cmp.Or(p.unsaved, j.unsaved)
	}
	p.jobs = nil
	return built, err
}
